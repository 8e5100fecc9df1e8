defmodule Purity.Check.Purity do
  @moduledoc """
  A Credo check: a function that is claimed pure, by an annotation or in `purity.toml`, must have no effect that its
  claim does not waive. The answers come from the build, so run `mix compile` first.
  """

  # It has no `use Credo.Check`, so it is there whether Mix compiles Credo before this library or after it.
  alias Credo.Execution.ExecutionIssues
  @compile {:no_warn_undefined, [Credo.Check, Credo.IssueMeta, Credo.SourceFile, ExecutionIssues]}

  for {name, value} <- [
        base_priority: :high,
        category: :warning,
        docs_uri: "",
        elixir_version: ">= 1.14.0",
        explanation: @moduledoc,
        explanation_for_params: [],
        explanations: [check: @moduledoc],
        id: "Purity.Check.Purity",
        param_defaults: [],
        param_names: [],
        run_on_all?: true,
        scheduled_in_group: 1,
        tags: []
      ] do
    @doc false
    @spec unquote(name)() :: term()
    def unquote(name)(), do: unquote(value)
  end

  @doc false
  @spec exit_status() :: non_neg_integer()
  def exit_status, do: Credo.Check.to_exit_status(category())

  @doc false
  @spec run_on_all_source_files(struct(), [struct()], keyword()) :: :ok
  def run_on_all_source_files(exec, source_files, params) do
    by_name = Map.new(source_files, &{&1.filename, &1})
    issues = Purity.Issues.find(for file <- source_files, do: {file.filename, Credo.SourceFile.source(file)})
    if issues != [], do: ExecutionIssues.append(exec, Enum.map(issues, &to_credo(&1, by_name[&1.file], params)))
    :ok
  end

  defp to_credo(issue, source_file, params) do
    params = if issue.fails?, do: params, else: Keyword.merge(params, priority: :low, exit_status: 0)
    options = [message: issue.message, line_no: issue.line]
    Credo.Check.format_issue(Credo.IssueMeta.for(source_file, params), options, __MODULE__)
  end
end
