if Code.ensure_loaded?(Credo.Check) do
  defmodule Purity.Check.Purity do
    use Credo.Check,
      run_on_all: true,
      category: :warning,
      base_priority: :high,
      explanations: [
        check: """
        A function marked `@pure_fun`, or in a module marked `@pure_fun_module`, must have no effect that its claim
        does not waive. The answers come from the build, so run `mix compile` first.
        """
      ]

    @doc false
    @impl true
    def run_on_all_source_files(exec, source_files, params) do
      by_name = Map.new(source_files, &{&1.filename, &1})
      issues = Purity.Issues.find(for file <- source_files, do: {file.filename, Credo.SourceFile.source(file)})
      append_issues_and_timings(Enum.map(issues, &to_credo(&1, by_name[&1.file], params)), exec)
      :ok
    end

    defp to_credo(issue, source_file, params) do
      params = if issue.fails?, do: params, else: Keyword.merge(params, priority: :low, exit_status: 0)
      format_issue(Credo.IssueMeta.for(source_file, params), message: issue.message, line_no: issue.line)
    end
  end
end
