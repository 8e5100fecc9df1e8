defmodule PurityTest do
  use ExUnit.Case, async: true

  defp attributes(body) do
    name = "Claimed#{System.unique_integer([:positive])}"
    [{module, _}] = Code.compile_string("defmodule #{name} do\nuse Purity\n#{body}\nend")
    Keyword.delete(module.module_info(:attributes), :vsn)
  end

  defp annotated(body),
    do: body |> attributes() |> Keyword.get_values(:pure_fun_annotated) |> Enum.concat() |> Enum.sort()

  test "a claim covers the next function only, at each of its arities" do
    body = """
    @pure_fun true
    def fee(amount, rate \\\\ 1), do: half(amount) * rate
    def other, do: 1
    @pure_fun except: [:time]
    defp half(amount), do: amount / 2
    """

    assert annotated(body) == [{:fee, 1}, {:fee, 2}, {:half, 1, [:time]}]
  end

  test "a def that a macro writes is covered" do
    assert annotated("for name <- [:a, :b] do\n@pure_fun true\ndef unquote(name)(), do: 1\nend") == [a: 0, b: 0]
  end

  test "a module makes a claim, and a function opts out" do
    found = attributes("@pure_fun_module except: [:time]\n@pure_fun false\ndef loud, do: 1")
    assert Enum.sort(found) == [pure_fun_exempt: [loud: 0], pure_fun_module: [except: [:time]]]
  end

  test "a mistake in a claim fails the compile" do
    for {body, message} <- [
          {"@pure_fun except: [:tiem]\ndef f, do: 1", ~r/:tiem, which is not a class; did you mean :time/},
          {"@pure_fun_module except: [:randon]", ~r/did you mean :random/},
          {"@pure_fun :yes\ndef f, do: 1", ~r/takes true, false or/},
          {"def f, do: 1\n@pure_fun true", ~r/has no function after it/},
          {"@pure_fun true\ndefmacro m, do: 1", ~r/m is a macro/}
        ] do
      assert_raise CompileError, message, fn -> attributes(body) end
    end
  end

  test "JSON is read with its escapes" do
    assert Purity.JSON.decode!(~S({ "a": [1, null, true, {}, []], "é\n\u001b\"": "" }) <> "\n") ==
             %{"a" => [1, nil, true, %{}, []], "é\n\e\"" => ""}
  end
end
