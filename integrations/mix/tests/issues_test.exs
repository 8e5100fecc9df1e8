defmodule IssuesTest do
  use ExUnit.Case, async: true

  @claims """
  defmodule Claims do
    use Purity

    @pure_fun true
    @doc "Says hello."
    def loud(name \\\\ "you"), do: IO.puts(name)

    @pure_fun except: [:time]
    def idle(amount), do: amount + 1

    # credo:disable-for-next-line PureFun.Check.Purity
    @pure_fun true
    def excused, do: self()

    defmodule Whole do
      use Purity
      @pure_fun_module true

      def now, do: System.os_time()

      # credo:disable-for-next-line Purity.Check.Purity
      def excused, do: self()
    end
  end
  """

  @list """
  sources = for file <- Path.wildcard("lib/*.ex"), do: {file, File.read!(file)}
  for issue <- Purity.Issues.find(sources), do: IO.puts("> \#{issue.file}:\#{issue.line} \#{issue.fails?} \#{issue.message}")
  """

  defp issues(root) do
    {output, 0} = Host.mix(root, ["run", "--no-compile", "--no-start", "-e", @list])
    for "> " <> issue <- String.split(output, "\n"), do: issue
  end

  defp places(issues), do: issues |> Enum.map(&Enum.take(String.split(&1), 2)) |> Enum.uniq() |> Enum.sort()

  test "issues sit on annotations, and a claim outside the build is unchecked" do
    root = Host.create(%{"mix.exs" => Host.mix_exs(:claims), "lib/claims.ex" => @claims})
    assert {_, 0} = Host.mix(root, ["compile"])
    assert places(issues(root)) == [~w(lib/claims.ex:19 true), ~w(lib/claims.ex:4 true), ~w(lib/claims.ex:8 false)]

    File.write!(Path.join(root, "lib/claims.ex"), @claims <> "# Edited.\n")
    File.write!(Path.join(root, "lib/new.ex"), "defmodule New do\n  use Purity\n  @pure_fun_module true\nend\n")
    stale = issues(root)
    assert Enum.all?(stale, &(&1 =~ "true This claim is unchecked"))
    assert Enum.map(places(stale), &hd/1) == ~w(lib/claims.ex:17 lib/claims.ex:4 lib/claims.ex:8 lib/new.ex:3)
  end

  test "claims in purity.toml are shown, and every kind of disabling comment works" do
    source = """
    defmodule Core do
      def shown, do: self()
      # credo:disable-for-lines:1 PureFun.Check.Purity
      def lines, do: self()
      def previous, do: self()
      # credo:disable-for-previous-line /purefun/
    end
    """

    claim = ~s([[claim]]\nmatch = "Core"\n)
    root = Host.create(%{"mix.exs" => Host.mix_exs(:core), "lib/core.ex" => source, "purity.toml" => claim})
    assert {_, 0} = Host.mix(root, ["deps.compile"])
    {json, 1} = System.cmd("mix", ~w(purity --check --format json), cd: root, env: [{"MIX_ENV", "dev"}])
    assert length(Purity.JSON.decode!(json)["findings"]) == 3
    assert places(issues(root)) == [~w(lib/core.ex:2 true)]
    assert {"warning\n", 0} = Host.mix(root, ["run", "-e", "IO.puts(Purity.Check.Purity.category())"])
  end

  test "with no annotations the program is not even looked for" do
    root = Host.create(%{"mix.exs" => Host.mix_exs(:plain), "lib/plain.ex" => "defmodule Plain do\nend\n"})
    assert {output, 0} = Host.mix(root, ["run", "-e", @list], [{"PURITY_BIN", "/no/such/program"}])
    refute output =~ "> lib/"
  end
end
