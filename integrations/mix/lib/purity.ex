defmodule Purity do
  @moduledoc """
  Lets a module claim that its functions are pure. `mix purity --check` holds it to that.

      defmodule Payments.Core do
        use Purity

        @pure_fun true
        def fee(amount, rate), do: round(amount * rate)

        @pure_fun except: [:time]
        def offer(amount), do: {DateTime.utc_now(), fee(amount, 0.03)}
      end

  `@pure_fun_module` takes the same values and covers every public function, and `@pure_fun false` opts one out.
  The claims are kept as attributes of the `.beam` file, so nothing of this library is needed at run time.
  """

  @classes ~w(io file network system time random process process_dictionary message message_receive ets
              persistent_term mutable_state code_loading port tracing mutation dynamic_call higher_order unknown)a

  @doc "The effects and lost trails that a claim may waive."
  @spec classes() :: [atom()]
  def classes, do: @classes

  defmacro __using__(_options) do
    quote do
      Module.register_attribute(__MODULE__, :pure_fun_annotated, accumulate: true, persist: true)
      Module.register_attribute(__MODULE__, :pure_fun_exempt, accumulate: true, persist: true)
      Module.register_attribute(__MODULE__, :pure_fun_module, persist: true)
      @on_definition Purity
      @before_compile Purity
    end
  end

  @doc false
  @spec __on_definition__(Macro.Env.t(), atom(), atom(), [Macro.t()], [Macro.t()], Macro.t()) :: :ok
  def __on_definition__(env, kind, name, arguments, _guards, _body) do
    case Module.delete_attribute(env.module, :pure_fun) do
      nil ->
        :ok

      _ when kind in [:defmacro, :defmacrop] ->
        fail(env, "@pure_fun is for functions, and #{name} is a macro")

      claim ->
        waivers = waivers(claim, "@pure_fun", env)
        Enum.each(arities(arguments), &persist(env.module, name, &1, waivers))
    end
  end

  defmacro __before_compile__(env) do
    if Module.get_attribute(env.module, :pure_fun) != nil, do: fail(env, "@pure_fun has no function after it")
    waivers(Module.get_attribute(env.module, :pure_fun_module) || false, "@pure_fun_module", env)
    nil
  end

  @doc false
  @spec arities([Macro.t()]) :: Range.t()
  def arities(arguments), do: Enum.count(arguments, &(not match?({:\\, _, _}, &1)))..length(arguments)

  defp persist(module, name, arity, :exempt), do: Module.put_attribute(module, :pure_fun_exempt, {name, arity})
  defp persist(module, name, arity, []), do: Module.put_attribute(module, :pure_fun_annotated, {name, arity})

  defp persist(module, name, arity, except),
    do: Module.put_attribute(module, :pure_fun_annotated, {name, arity, except})

  defp waivers(true, _attribute, _env), do: []
  defp waivers(false, _attribute, _env), do: :exempt

  defp waivers([except: classes], attribute, env) when is_list(classes) do
    case Enum.reject(classes, &(&1 in @classes)) do
      [] ->
        classes

      [wrong | _] ->
        nearest = Enum.max_by(@classes, &String.jaro_distance(inspect(&1), inspect(wrong)))
        fail(env, "#{attribute} waives #{inspect(wrong)}, which is not a class; did you mean #{inspect(nearest)}?")
    end
  end

  defp waivers(other, attribute, env) do
    fail(env, "#{attribute} takes true, false or `except: [CLASS, ...]`, and not #{inspect(other)}")
  end

  @spec fail(Macro.Env.t(), String.t()) :: no_return()
  defp fail(env, description), do: raise(CompileError, file: env.file, line: env.line, description: description)
end
