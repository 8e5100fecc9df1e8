// The ways in which a value is kept or wrapped.

const { piece, taking } = require('../pieces');

/** A function of a module of its own, so that the compiler cannot see through it. @param {string} definition */
const help = (definition) => `defmodule Help$ do ${definition} end`;

/** @type {Record<string, import('../types').Piece>} */
module.exports = {
  returned: piece('Help$.give()', help('def give, do: IT')),
  'default-value': piece('Help$.choose()', help('def choose(chosen \\\\ IT), do: chosen')),
  'keyword-option': piece(
    'Help$.choose(size: 1, use: IT)',
    help('def choose(options), do: Keyword.get(options, :use, IDLE)'),
  ),
  'keyword-default': piece('Keyword.get([size: 1], :use, IT)'),
  'merged-options': piece(
    'Help$.settle(use: IT)[:use]',
    help('def settle(given), do: Keyword.merge([use: IDLE], given)'),
  ),
  'validated-options': piece('Keyword.fetch!(Keyword.validate!([use: IT], use: IDLE), :use)'),
  'map-field': piece('Help$.open(%{main: IT, spare: IDLE})', help('def open(all), do: all.main')),
  'map-update': piece('Help$.swap(%{main: IDLE}, IT).main', help('def swap(all, new), do: %{all | main: new}')),
  'computed-key': piece(
    'Help$.find(%{"main" => IT, "spare" => IDLE}, "MAIN")',
    help('def find(all, key), do: Map.fetch!(all, String.downcase(key))'),
  ),
  'collected-map': piece('Enum.into([main: IT], %{spare: IDLE}).main'),
  'struct-field': piece('struct!(Cell$, item: IT).item', 'defmodule Cell$ do defstruct [:item] end'),
  'access-path': piece('get_in(%{a: [b: [IDLE, IT]]}, [:a, :b, Access.at(1)])'),
  'put-in': piece('put_in(%{a: %{b: IDLE}}, [:a, :b], IT).a.b'),
  'with-clause': piece('(with {:ok, it$} <- Help$.wrap(IT) do it$ end)', help('def wrap(item), do: {:ok, item}')),
  'last-reduced': piece('Enum.reduce([IDLE, IT], nil, fn it$, _ -> it$ end)'),
  zipped: piece('([:a] |> Enum.zip([IT]) |> Map.new() |> Map.values() |> hd())'),
  queue: piece(':queue.get(:queue.in(IT, :queue.new()))'),
  thrown: piece('(try do throw(IT) catch it$ -> it$ end)'),
  serialised: piece(':erlang.binary_to_term(:erlang.term_to_binary(IT))'),
  'forwarding-module': taking('module', 'module')(
    'Front$',
    'defmodule Front$ do @behaviour PORT; def RUN(box), do: inner().RUN(box); def inner, do: IT end',
  ),
  'name-round-trip': taking('module', 'module')('(IT |> Atom.to_string() |> String.to_atom())'),
  'module-captured': taking('module', 'fun')('Help$.capture(IT)', help('def capture(module), do: &module.RUN/1')),
  'module-in-triple': taking('module', 'mfa')('{IT, :RUN, []}'),
  'module-in-struct': taking('module', 'struct')(
    'struct(Adapter$, module: IT)',
    'defmodule Adapter$ do defstruct [:module]; defimpl BASE do def RUN(it, box), do: it.module.RUN(box) end end',
  ),
  'forwarding-struct': taking('struct', 'struct')(
    'struct(Forward$, inner: IT)',
    'defmodule Forward$ do defstruct [:inner]; defimpl BASE do def RUN(%{inner: inner}, box), do: BASE.RUN(inner, box) end end',
  ),
  'forwarding-list': taking('struct', 'struct')(
    '[IDLE, IT]',
    'defimpl BASE, for: List do def RUN(all, box), do: Enum.map(all, &BASE.RUN(&1, box)) end',
  ),
  'struct-captured': taking('struct', 'fun')('Help$.close(IT)', help('def close(it), do: &BASE.RUN(it, &1)')),
  composed: taking('fun', 'fun')(
    'Help$.compose([IDLE, IT])',
    help('def compose(all), do: Enum.reduce(all, fn f, g -> &f.(g.(&1)) end)'),
  ),
  'fun-in-struct': taking('fun', 'struct')(
    'struct(Adapter$, act: IT)',
    'defmodule Adapter$ do defstruct [:act]; defimpl BASE do def RUN(it, box), do: it.act.(box) end end',
  ),
  'fun-implements': taking('fun', 'struct')(
    'IT',
    'defimpl BASE, for: Function do def RUN(act, box), do: act.(box) end',
  ),
  'fun-in-module': taking('fun', 'module')(
    'Front$',
    'defmodule Front$ do @behaviour PORT; def RUN(box), do: IT.(box) end',
  ),
  'triple-captured': taking('mfa', 'fun')('Help$.close(IT)', help('def close({m, f, a}), do: &apply(m, f, [&1 | a])')),
  'name-captured': taking('named', 'fun')('Help$.close(IT)', help('def close(it), do: fn _ -> it.RUN end')),
  'map-set': piece('hd(MapSet.to_list(MapSet.new([IT])))'),
  'map-key': piece('hd(Map.keys(%{IT => 1}))'),
  'balanced-tree': piece(':gb_trees.get(1, :gb_trees.insert(1, IT, :gb_trees.empty()))'),
  'tuple-element': piece('elem(put_elem(List.to_tuple([IDLE, IDLE]), 1, IT), 1)'),
  grouped: piece('hd(Enum.group_by([IT], fn _ -> :a end).a)'),
  'lazy-default': piece('Map.get_lazy(%{}, :a, fn -> IT end)'),
  'stream-cycle': piece('Enum.at(Stream.cycle([IDLE, IT]), 1)'),
  'rescued-field': piece(
    '(try do raise Carrier$, held: IT rescue error$ in Carrier$ -> error$.held end)',
    'defmodule Carrier$ do defexception [:held, message: "a"] end',
  ),
  'made-fun': taking('module', 'fun')(':erlang.make_fun(IT, :RUN, 1)'),
  'module-as-struct-name': taking('module', 'module')(
    'Help$.name(%{__struct__: IT})',
    help('def name(%name{}), do: name'),
  ),
  'fun-in-stream': taking('fun', 'enumerable')('Stream.each([1], IT)'),
  'fun-in-unfold': taking('fun', 'enumerable')('Stream.unfold(1, fn box$ -> IT.(box$); nil end)'),
  'stream-concat': taking('enumerable', 'enumerable')('Stream.concat(IDLE, IT)'),
  'stream-flat-map': taking('enumerable', 'enumerable')('Stream.flat_map([IT], fn it$ -> it$ end)'),
  'fun-in-printable': taking('fun', 'printable')(
    'struct(Text$, act: IT)',
    'defmodule Text$ do defstruct [:act]; defimpl String.Chars do def to_string(it) do it.act.(1); "a" end end end',
  ),
  'printable-captured': taking('printable', 'fun')('Help$.close(IT)', help('def close(it), do: fn _ -> "a#{it}" end')),
  'fun-as-sorter': taking('fun', 'sorter')(
    'Help$.order(IT)',
    help('def order(act), do: fn box, _ -> act.(box); true end'),
  ),
};
