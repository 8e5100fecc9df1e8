defmodule Purity.Annotations do
  @moduledoc false
  # Where a source file makes its claims.

  @typedoc "`functions` has the line to report for each id: that of its `@pure_fun`, or else of its `def`."
  @type claims :: %{module: String.t(), lines: [pos_integer()], functions: %{String.t() => pos_integer()}}

  @doc "The claims of each module that makes any."
  @spec find(String.t()) :: [claims()]
  def find(text) do
    with true <- String.contains?(text, "@pure_fun"),
         {:ok, tree} <- Code.string_to_quoted(text, warnings: false, emit_warnings: false) do
      tree |> modules([]) |> Enum.reject(&(&1.lines == []))
    else
      _ -> []
    end
  end

  defp modules({:defmodule, _, [{:__aliases__, _, names}, [do: body]]}, outer) do
    module(outer ++ List.delete(names, :__MODULE__), body)
  end

  defp modules({:defimpl, _, [{:__aliases__, _, protocol} | rest]}, outer) do
    options = Enum.concat(rest)

    case options[:for] do
      {:__aliases__, _, type} -> module(protocol ++ type, options[:do])
      _ -> module(protocol ++ outer, options[:do])
    end
  end

  defp modules(tree, outer), do: Enum.flat_map(statements(tree) -- [tree], &modules(&1, outer))

  defp module(names, body) do
    name = names |> Enum.filter(&is_atom/1) |> Enum.join(".")
    {claims, _} = Enum.reduce(statements(body), {%{module: name, lines: [], functions: %{}}, nil}, &read/2)
    [claims | Enum.flat_map(statements(body), &modules(&1, names))]
  end

  # What a module's body runs, in order. A `quote` is for other modules, and is never entered.
  defp statements({:__block__, _, trees}), do: Enum.flat_map(trees, &statements/1)

  defp statements({form, _, [_ | _] = arguments}) when form in [:if, :unless, :for] do
    for blocks when is_list(blocks) <- arguments, {_, block} <- blocks, tree <- statements(block), do: tree
  end

  defp statements(tree), do: [tree]

  defp read({:@, meta, [{attribute, _, [value]}]}, {claims, pending}) when attribute in [:pure_fun, :pure_fun_module] do
    lines = if value == false, do: claims.lines, else: claims.lines ++ [meta[:line]]
    {%{claims | lines: lines}, if(attribute == :pure_fun, do: meta[:line], else: pending)}
  end

  defp read({kind, meta, [head | _]}, {claims, pending}) when kind in [:def, :defp, :defdelegate] do
    found = Map.new(signatures(head), &{"#{claims.module}.#{&1}", pending || meta[:line]})

    {%{
       claims
       | functions: if(pending, do: Map.merge(claims.functions, found), else: Map.merge(found, claims.functions))
     }, nil}
  end

  defp read(_statement, state), do: state

  defp signatures({:when, _, [head | _]}), do: signatures(head)
  defp signatures({name, _, nil}), do: ["#{name}/0"]
  defp signatures({name, _, arguments}) when is_atom(name), do: Enum.map(Purity.arities(arguments), &"#{name}/#{&1}")
  defp signatures(_unquoted), do: []
end
