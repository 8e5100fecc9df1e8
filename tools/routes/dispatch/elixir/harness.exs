# Compiles and runs programs, leaves each one's modules in its `ebin`, and prints a JSON list of which readers had an
# effect.
#
#   elixir harness.exs FOLDER SEED...

defmodule Harness do
  @spec main([String.t()]) :: :ok
  def main([folder | seeds]) do
    Code.compiler_options(docs: false, debug_info: false)

    answers =
      for seed <- seeds do
        user = Module.concat("P#{seed}", Outside)
        compile(Path.join(folder, seed), user)
        has_effect?(user.start())
      end

    IO.puts("[#{Enum.join(answers, ",")}]")
  end

  @spec compile(Path.t(), module) :: :ok
  defp compile(home, user) do
    source = Path.join(home, "lib/program.ex")
    File.write!(source, Code.format_file!(source))
    File.mkdir_p!(Path.join(home, "ebin"))

    for {module, code} <- Code.compile_file(source), module != user do
      File.write!(Path.join(home, "ebin/#{module}.beam"), code)
    end

    :ok
  end

  @spec has_effect?((integer -> term)) :: boolean
  defp has_effect?(reader) do
    {:ok, console} = StringIO.open("")

    watched = fn ->
      Process.group_leader(self(), console)
      before = Process.info(self(), [:dictionary, :messages])
      reader.(1)
      before != Process.info(self(), [:dictionary, :messages])
    end

    Task.await(Task.async(watched)) or StringIO.flush(console) != ""
  end
end

Harness.main(System.argv())
