defmodule Purity.Issues do
  @moduledoc false
  # Puts the findings of `purity check` on the lines of annotations. It knows nothing of Credo.

  alias Purity.Annotations

  @names ["Purity.Check.Purity", "PureFun.Check.Purity"]
  @unchecked "This claim is unchecked: "

  @type issue :: %{file: String.t(), line: pos_integer(), message: String.t(), fails?: boolean()}

  @doc "Takes the name and text of each source file. It analyses once, and not at all if nothing is claimed."
  @spec find([{String.t(), String.t()}]) :: [issue()]
  def find(sources) do
    # Scripts, such as tests, are never in the build.
    claimed =
      for {file, text} <- sources,
          Path.extname(file) == ".ex",
          claims <- Annotations.find(text),
          do: {file, claims}

    has_regions? = has_configuration?()
    findings = if claimed == [] and not has_regions?, do: [], else: check()
    annotated = for {file, claims} <- claimed, issue <- of_module(claims, file, findings), do: {file, issue}
    configured = if has_regions?, do: of_regions(sources, findings, annotated), else: []
    texts = Map.new(sources)

    for {file, {line, message, fails?}} <- annotated ++ configured,
        not disabled?(texts[file], line),
        uniq: true,
        do: %{file: file, line: line, message: message, fails?: fails?}
  end

  defp has_configuration? do
    above = File.cwd!() |> Path.split() |> Enum.scan(&Path.join(&2, &1))
    Enum.any?(above ++ Map.values(Mix.Project.apps_paths() || %{}), &File.exists?(Path.join(&1, "purity.toml")))
  end

  # With no annotation to sit on, an issue goes where the effect enters. One that is in no source goes on the first.
  defp of_regions([], _findings, _annotated), do: []
  defp of_regions([{first, _} | _], :failed, _annotated), do: [{first, {1, why_unchecked(nil, first, :failed), true}}]

  defp of_regions([{first, _} | _] = sources, findings, annotated) do
    names = Map.new(sources, fn {file, _} -> {Path.expand(file), file} end)
    shown = MapSet.new(annotated, fn {_, {_, message, _}} -> String.replace_prefix(message, @unchecked, "") end)

    for %{"message" => message, "code" => code} = finding <- findings,
        code != "discarded-result" and message not in shown,
        file = names[Path.expand(finding["file"] || ".")] || (code == "unmatched-claim" && first) do
      line = if code == "unmatched-claim", do: 1, else: max(finding["line"], 1)
      {file, {line, message, finding["severity"] == "error"}}
    end
  end

  defp check do
    case Purity.Program.run(["check", "--format=json"]) do
      {output, status} when status in [0, 1] -> Purity.JSON.decode!(output)["findings"]
      {_, _} -> :failed
    end
  end

  defp of_module(claims, file, findings) do
    case why_unchecked(claims.module, file, findings) do
      nil ->
        for finding <- findings, finding["code"] != "discarded-result", line <- lines(finding, claims) do
          {line, finding["message"], finding["severity"] == "error"}
        end

      reason ->
        for line <- claims.lines, do: {line, @unchecked <> reason, true}
    end
  end

  defp why_unchecked(_module, _file, :failed), do: "`purity check` could not run; has `mix compile` been run?"

  defp why_unchecked(module, file, findings) do
    is_about_file = &(&1["code"] == "unchecked" and Path.expand(&1["function"]) == Path.expand(file))
    lib = Path.join(Mix.Project.build_path(), "lib")
    is_built = &File.exists?(Path.join([lib, &1, "ebin", "Elixir.#{module}.beam"]))

    cond do
      stale = Enum.find(findings, is_about_file) -> stale["message"]
      not Enum.any?(File.ls!(lib), is_built) -> "#{module} is missing from the build; run `mix compile`"
      true -> nil
    end
  end

  # A function that a macro wrote has no line of its own, and answers to its module's claim.
  defp lines(%{"function" => id}, %{module: module, functions: functions, lines: lines}) do
    cond do
      is_map_key(functions, id) -> [functions[id]]
      id == module or String.replace(id, ~r"\.[^.]+/\d+$", "") == module -> Enum.take(lines, 1)
      true -> []
    end
  end

  # Credo applies these comments itself, but does not know that the check also goes by its name in pure_fun.
  defp disabled?(text, line) do
    comment = ~r/#\s*credo:disable-for-(?<reach>[a-z-]+)(:(?<count>-?\d+))?\s*(?<check>\S*)/
    numbered = text |> String.split("\n") |> Enum.with_index(1)

    Enum.any?(numbered, fn {code, number} ->
      found = Regex.named_captures(comment, code)
      found != nil and names_this_check?(found["check"]) and reaches?(found, line - number)
    end)
  end

  defp names_this_check?("/" <> pattern) do
    case Regex.compile(String.trim_trailing(pattern, "/"), "i") do
      {:ok, regex} -> Enum.any?(@names, &Regex.match?(regex, "Elixir." <> &1))
      {:error, _} -> false
    end
  end

  defp names_this_check?(name), do: name in ["" | @names]

  defp reaches?(%{"reach" => "this-file"}, _distance), do: true
  defp reaches?(%{"reach" => "next-line"}, distance), do: distance == 1
  defp reaches?(%{"reach" => "previous-line"}, distance), do: distance == -1

  defp reaches?(%{"reach" => "lines", "count" => count}, distance) when count != "" do
    lines = String.to_integer(count)
    distance in min(lines, 0)..max(lines, 0)//1
  end

  defp reaches?(_comment, _distance), do: false
end
