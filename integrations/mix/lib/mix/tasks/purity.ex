defmodule Mix.Tasks.Purity do
  @shortdoc "Tells which functions have side effects"

  @moduledoc """
  Compiles the project, and tells which of its functions are pure.

      mix purity                      # every module
      mix purity Payments.Core        # one module; also Payments.Core.fee, Payments.Core.fee/2 or fee/2
      mix purity --check              # fail if a `@pure_fun` claim is not kept

  ## Options

    * `--all`, `--unknown`, `--private` - list pure, unknown or private functions too
    * `--no-deps` - follow no dependencies
    * `--format FORMAT` - `text` or `json`; with `--check`, also `sarif` or `github`
    * `--no-compile` - analyse the build as it is

  `known` and `presets` are read from `purity:` or `pure_fun:` in `mix.exs`.
  """

  use Mix.Task

  @listing [all: :boolean, unknown: :boolean, private: :boolean]
  @switches @listing ++ [check: :boolean, deps: :boolean, compile: :boolean, format: :string]

  @impl Mix.Task
  @spec run([String.t()]) :: :ok
  def run(arguments) do
    {options, filters} = OptionParser.parse!(arguments, strict: @switches)
    if Keyword.get(options, :compile, true), do: compile()

    command =
      if options[:check],
        do: ["check"],
        else: ["report" | for({flag, _} <- @listing, options[flag], do: "--#{flag}")]

    flags =
      Enum.flat_map(options, fn
        {:deps, false} -> ["--no-deps"]
        {:format, format} -> ["--format=#{format}"]
        _ -> []
      end)

    {output, status} = Purity.Program.run(command ++ flags ++ Enum.map(filters, &"--only=#{&1}"))
    IO.write(output)
    if status == 0, do: :ok, else: exit({:shutdown, status})
  end

  # What the compiler prints is progress, and must not get into a report.
  defp compile do
    leader = Process.group_leader()
    Process.group_leader(self(), Process.whereis(:standard_error))

    try do
      Mix.Task.run("compile")
    after
      Process.group_leader(self(), leader)
    end
  end
end
