defmodule Purity.JSON do
  @moduledoc false
  # Reads what the `purity` program writes. Elixir has no decoder of its own before 1.18.

  @escapes %{?b => ?\b, ?f => ?\f, ?n => ?\n, ?r => ?\r, ?t => ?\t}

  @spec decode!(String.t()) :: term()
  def decode!(text) do
    {value, ""} = value(skip(text))
    value
  end

  defp value("null" <> rest), do: {nil, skip(rest)}
  defp value("true" <> rest), do: {true, skip(rest)}
  defp value("false" <> rest), do: {false, skip(rest)}
  defp value("\"" <> rest), do: string(rest, "")
  defp value("[" <> rest), do: items(skip(rest), ?], &value/1, [])

  defp value("{" <> rest) do
    {pairs, rest} = items(skip(rest), ?}, &pair/1, [])
    {Map.new(pairs), rest}
  end

  defp value(text) do
    {number, rest} = Integer.parse(text)
    {number, skip(rest)}
  end

  defp pair(text) do
    {key, ":" <> rest} = value(text)
    {value, rest} = value(skip(rest))
    {{key, value}, rest}
  end

  defp items(<<close, rest::binary>>, close, _item, done), do: {Enum.reverse(done), skip(rest)}
  defp items("," <> rest, close, item, done), do: items(skip(rest), close, item, done)

  defp items(text, close, item, done) do
    {next, rest} = item.(text)
    items(rest, close, item, [next | done])
  end

  defp string("\"" <> rest, done), do: {done, skip(rest)}

  defp string(<<"\\u", hex::binary-4, rest::binary>>, done),
    do: string(rest, done <> <<String.to_integer(hex, 16)::utf8>>)

  defp string(<<"\\", sign, rest::binary>>, done), do: string(rest, done <> <<Map.get(@escapes, sign, sign)>>)
  defp string(<<byte, rest::binary>>, done), do: string(rest, done <> <<byte>>)

  defp skip(<<blank, rest::binary>>) when blank in ~c" \t\r\n", do: skip(rest)
  defp skip(text), do: text
end
