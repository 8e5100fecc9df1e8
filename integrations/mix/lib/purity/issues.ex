defmodule Purity.Issues do
  @moduledoc false
  # Puts the findings of `purity check` on the lines of annotations. It knows nothing of Credo.

  alias Purity.Annotations

  @type issue :: %{file: String.t(), line: pos_integer(), message: String.t(), fails?: boolean()}

  @doc "Takes the name and text of each source file. It analyses once, and not at all if they make no claims."
  @spec find([{String.t(), String.t()}]) :: [issue()]
  def find(sources) do
    # Scripts, such as tests, are never in the build.
    claimed =
      for {file, text} <- sources,
          Path.extname(file) == ".ex",
          claims <- Annotations.find(text),
          do: {file, text, claims}

    findings = if claimed == [], do: [], else: check()

    for {file, text, claims} <- claimed,
        {line, message, fails?} <- of_module(claims, file, findings),
        not disabled?(text, line),
        uniq: true,
        do: %{file: file, line: line, message: message, fails?: fails?}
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
        for line <- claims.lines, do: {line, "This claim is unchecked: #{reason}", true}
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

  defp disabled?(text, line) do
    comment = ~r/#\s*credo:disable-for-(?<reach>next-line|this-file)\s+(Purity|PureFun)\.Check\.Purity\b/
    numbered = text |> String.split("\n") |> Enum.with_index(1)

    Enum.any?(numbered, fn {code, number} ->
      case Regex.named_captures(comment, code) do
        %{"reach" => reach} -> reach == "this-file" or number == line - 1
        nil -> false
      end
    end)
  end
end
