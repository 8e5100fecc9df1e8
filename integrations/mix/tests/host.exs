defmodule Host do
  @moduledoc "A Mix project that depends on this one."

  @library Path.expand("..", __DIR__)

  @spec mix_exs(atom(), keyword()) :: String.t()
  def mix_exs(app, settings \\ []) do
    project = [app: app, version: "1.0.0", deps: [{:purity, path: @library, runtime: false}]] ++ settings

    """
    defmodule #{Macro.camelize("#{app}")}.MixProject do
      use Mix.Project
      def project, do: #{inspect(project)}
    end
    """
  end

  @spec create(%{String.t() => String.t()}) :: Path.t()
  def create(files) do
    root = Path.join(System.tmp_dir!(), "purity host #{System.pid()}-#{System.unique_integer([:positive])}")
    ExUnit.Callbacks.on_exit(fn -> File.rm_rf!(root) end)

    for {name, text} <- files do
      File.mkdir_p!(Path.dirname(Path.join(root, name)))
      File.write!(Path.join(root, name), text)
    end

    root
  end

  @spec mix(Path.t(), [String.t()], [{String.t(), String.t() | nil}]) :: {String.t(), non_neg_integer()}
  def mix(root, arguments, env \\ []) do
    System.cmd("mix", arguments, cd: root, stderr_to_stdout: true, env: [{"MIX_ENV", "dev"} | env])
  end
end
