defmodule TaskTest do
  use ExUnit.Case, async: true

  @core """
  defmodule Payments.Core do
    use Purity

    @pure_fun true
    def fee(amount, rate), do: round(amount * rate)

    def settle(amounts, rule), do: Enum.map(amounts, rule)

    @pure_fun true
    def charge(amount, rate), do: {:ok, log(fee(amount, rate))}

    defp log(amount), do: IO.inspect(amount)
  end
  """

  test "it compiles, reports, filters and checks" do
    root = Host.create(%{"mix.exs" => Host.mix_exs(:shop), "lib/core.ex" => @core})

    assert {report, 0} = Host.mix(root, ["purity"])
    assert report =~ ~r"charge/2 +impure: performs I/O \(IO.inspect/1\) via Payments.Core.log/1"
    assert report =~ ~r"settle/2 +pure if the fun given as argument 2 is pure"
    refute report =~ "fee/2"

    assert {all, 0} = Host.mix(root, ~w(purity --all --private --unknown --no-deps))
    assert all =~ ~r"fee/2 +pure" and all =~ ~r"log/1 +impure"

    for filter <- ["Payments.Core.fee", "Payments.Core.fee/2", "fee/2"] do
      assert {one, 0} = Host.mix(root, ["purity", filter])
      assert one =~ "fee/2" and not (one =~ "charge/2")
    end

    assert {failure, 1} = Host.mix(root, ~w(purity --check))
    assert failure =~ "Payments.Core.charge/2"
    File.write!(Path.join(root, "lib/core.ex"), String.replace(@core, "IO.inspect(amount)", "amount"))
    assert {_, 0} = Host.mix(root, ~w(purity --check))

    assert {missing, 1} = Host.mix(root, ["purity"], [{"PURITY_BIN", "/no/such/program"}])
    assert missing =~ "PURITY_BIN is /no/such/program"
  end

  test "an umbrella's settings and those of its applications teach it about libraries" do
    known = %{{Lib.Cache, :get, 1} => {:impure, :ets}, {:money, :add, 2} => :pure, {Lib.Fold, :run, 2} => {:hof, [2]}}

    root =
      Host.create(%{
        "mix.exs" => Host.mix_exs(:all, apps_path: "apps", purity: [presets: [:gettext]]),
        "apps/shop/mix.exs" => Host.mix_exs(:shop, build_path: "../../_build", pure_fun: [known: known]),
        "apps/shop/lib/shop.ex" => """
        defmodule Shop do
          def cached(key), do: Lib.Cache.get(key)
          def sum(a), do: :money.add(a, a)
          def fold(items, step), do: Lib.Fold.run(items, step)
          def greeting, do: Gettext.gettext(Shop, "Hello")
        end
        """
      })

    assert {report, 0} = Host.mix(root, ~w(purity --all))
    assert report =~ ~r"cached/1 +impure: uses an ETS table"
    assert report =~ ~r"sum/1 +pure\n"
    assert report =~ ~r"fold/2 +pure if the fun given as argument 2"
    assert report =~ ~r"greeting/0 +impure: uses the process dictionary"
  end

  test "what `purity suggest` writes compiles and passes" do
    source = "defmodule Fees do\n  def fee(amount, rate \\\\ 2), do: amount * rate\nend\n"
    root = Host.create(%{"mix.exs" => Host.mix_exs(:fees), "lib/fees.ex" => source})
    assert {_, 0} = Host.mix(root, ["compile"])
    assert {_, 0} = System.cmd(System.fetch_env!("PURITY_BIN"), ~w(suggest --write), cd: root)
    assert File.read!(Path.join(root, "lib/fees.ex")) =~ "  use Purity\n  @pure_fun_module true\n\n  def fee("
    assert {checked, 0} = Host.mix(root, ~w(purity --check))
    assert checked =~ "2 claims"
  end

  test "a setting that it cannot read is named" do
    settings = %{known: %{{Lib, :get, 1} => {:impure, :etz}}, presets: []}
    assert_raise Mix.Error, ~r/:etz.* under :known/, fn -> Purity.Settings.to_toml(settings) end
  end
end
