defmodule Purity.Program do
  @moduledoc false
  # Runs the `purity` program on the current Mix project.

  @doc "Gives the standard output and the exit status."
  @spec run([String.t()]) :: {String.t(), non_neg_integer()}
  def run(arguments) do
    program = find()
    configuration = Path.join(Mix.Project.build_path(), "purity-#{System.pid()}.toml")
    File.mkdir_p!(Path.dirname(configuration))
    File.write!(configuration, Purity.Settings.to_toml(Purity.Settings.read()))

    try do
      System.cmd(program, arguments ++ ["--config", configuration], env: environment())
    after
      File.rm(configuration)
    end
  end

  defp find do
    case System.get_env("PURITY_BIN", "") do
      "" ->
        bundled = Path.join([Application.app_dir(:purity), "priv", "purity"])

        System.find_executable(bundled) || System.find_executable("purity") ||
          Mix.raise("""
          The `purity` program is not on PATH. Install it from a checkout of its repository, with
              cargo install --locked --path crates/purity_cli
          or set PURITY_BIN to its path.\
          """)

      path ->
        System.find_executable(path) || System.find_executable(Path.expand(path)) ||
          Mix.raise("PURITY_BIN is #{path}, which is not a program")
    end
  end

  # Tells it which build this is, and which OTP and Elixir made it.
  defp environment do
    separator = if match?({:win32, _}, :os.type()), do: ";", else: ":"
    folders = [Path.join(:code.root_dir(), "bin"), Path.expand("../../bin", :code.lib_dir(:elixir))]

    [
      {"MIX_BUILD_PATH", Mix.Project.build_path()},
      {"PATH", Enum.join(folders ++ [System.get_env("PATH", "")], separator)},
      {"CLICOLOR_FORCE", if(IO.ANSI.enabled?(), do: "1")}
    ]
  end
end
