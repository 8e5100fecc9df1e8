defmodule Purity.Settings do
  @moduledoc false
  # The `purity:` or `pure_fun:` key of `mix.exs`, and its translation to the form of `purity.toml`.

  @type t :: %{known: %{mfa() => term()}, presets: [atom()]}

  @doc "In an umbrella, the root's settings win over those of its applications."
  @spec read() :: t()
  def read do
    members =
      for {app, path} <- Mix.Project.apps_paths() || %{}, do: Mix.Project.in_project(app, path, fn _ -> own() end)

    settings = Enum.concat(members) ++ own()

    case Enum.uniq(Keyword.keys(settings)) -- [:known, :presets] do
      [] -> :ok
      [key | _] -> Mix.raise("mix.exs sets #{inspect(key)} for purity, which takes only :known and :presets")
    end

    %{
      known: settings |> Keyword.get_values(:known) |> Enum.concat() |> Map.new(),
      presets: settings |> Keyword.get_values(:presets) |> Enum.concat() |> Enum.uniq()
    }
  end

  defp own, do: Enum.flat_map([:pure_fun, :purity], &Keyword.get(Mix.Project.config(), &1, []))

  @spec to_toml(t()) :: iodata()
  def to_toml(%{known: known, presets: presets}) do
    ["presets = ", array(presets), "\n[known]\n", Enum.map(Enum.sort(known), &entry/1)]
  end

  defp entry({{module, name, arity}, verdict} = entry) when is_atom(module) and is_atom(name) and is_integer(arity) do
    id =
      case Atom.to_string(module) do
        "Elixir." <> module -> "#{module}.#{name}/#{arity}"
        module -> "#{module}:#{name}/#{arity}"
      end

    [value(id), " = ", verdict(verdict) || malformed(entry), "\n"]
  end

  defp entry(entry), do: malformed(entry)

  defp verdict(:pure), do: value("pure")
  defp verdict({:hof, positions}) when is_list(positions), do: ["{ conditional = ", array(positions), " }"]

  defp verdict({:impure, classes}) do
    classes = List.wrap(classes)
    if classes -- Purity.classes() == [], do: ["{ impure = ", array(classes), " }"]
  end

  defp verdict(_other), do: nil

  @spec malformed(term()) :: no_return()
  defp malformed(entry) do
    Mix.raise("""
    mix.exs has #{inspect(entry)} under :known, which takes
        {Module, :name, arity} => :pure | {:impure, CLASS} | {:hof, [POSITION]}
    The classes are #{Enum.map_join(Purity.classes(), ", ", &inspect/1)}.\
    """)
  end

  defp array(items), do: ["[", Enum.map_intersperse(items, ", ", &value/1), "]"]

  defp value(number) when is_integer(number), do: Integer.to_string(number)
  defp value(text), do: [?", String.replace(to_string(text), ["\\", "\""], &("\\" <> &1)), ?"]
end
