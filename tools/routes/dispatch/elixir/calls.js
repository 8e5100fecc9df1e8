// Calls that are written out, calls that Elixir's library makes, and how the reader comes by its value.

const { piece, taking } = require('../pieces');

/** @typedef {Record<string, import('../types').Piece>} Pieces */
/** @typedef {import('../types').Entry} Entry */

const [onModule, onStruct, onFun, onTriple, onNamed] = ['module', 'struct', 'fun', 'mfa', 'named'].map((sort) =>
  taking(sort),
);

/** @type {Pieces} */
const sites = {
  'remote-call': onModule('it$ = IT; it$.RUN(IN)'),
  'apply-module': onModule('apply(IT, :RUN, [IN])'),
  'apply-by-name': onModule(
    'Send$.to(IT, :RUN, [IN])',
    'defmodule Send$ do def to(module, name, all), do: apply(module, name, all) end',
  ),
  'each-module': onModule('for it$ <- [IDLE, IT], do: it$.RUN(IN)'),
  'protocol-call': onStruct('BASE.RUN(IT, IN)'),
  'protocol-captured': onStruct('Enum.zip_with([IT], [IN], &BASE.RUN/2)'),
  'implementation-for': onStruct('it$ = IT; BASE.impl_for!(it$).RUN(it$, IN)'),
  'fun-call': onFun('it$ = IT; it$.(IN)'),
  'apply-fun': onFun('apply(IT, [IN])'),
  'lazy-stream': onFun('[IN] |> Stream.map(IT) |> Stream.run()'),
  'map-update-fun': onFun('Map.update!(%{a: IN}, :a, IT)'),
  'update-in': onFun('update_in(%{a: [IN]}, [:a, Access.all()], IT)'),
  'access-filter': onFun('get_in([IN], [Access.filter(IT)])'),
  'sort-key': onFun('Enum.sort_by([IN, IN], IT)'),
  'erlang-map': onFun(':lists.map(IT, [IN])'),
  'apply-triple': onTriple('{m$, f$, a$} = IT; apply(m$, f$, [IN | a$])'),
  'name-without-parentheses': onNamed('it$ = IT; it$.RUN'),
  'name-in-helper': onNamed('Read$.name(IT)', 'defmodule Read$ do def name(it), do: it.RUN end'),
  'name-of-each': onNamed('Enum.map([IDLE, IT], & &1.RUN)'),
  tapped: onFun('tap(IN, IT)'),
  'group-value': onFun('Enum.group_by([IN], fn _ -> 1 end, IT)'),
  'access-key-update': onFun('update_in(%{}, [Access.key(:a, IN)], IT)'),
  'keyword-update': onFun('Keyword.update([a: IN], :a, 0, IT)'),
  'erlang-apply': onTriple('{m$, f$, a$} = IT; :erlang.apply(&apply/3, [m$, f$, [IN | a$]])'),
  'joined-value': taking('printable')('Enum.join([IN, IT])'),
  'query-value': taking('printable')('URI.encode_query(%{a: IT})'),
  'counted-value': taking('enumerable')('Enum.count(IT)'),
  'zipped-value': taking('enumerable')('Enum.zip([[1, 2], IT])'),
  'value-into-set': taking('enumerable')('MapSet.new(IT)'),
  'sorted-with': taking('sorter')('Enum.sort([IN, IN], IT)'),
  'sorted-by-with': taking('sorter')('Enum.sort_by([1, 2], fn _ -> IN end, IT)'),
};

const ODD = '%{box: OUT}';

/** @type {[members: string, uses: Record<string, string>][]} Each use is of `it$`, a struct of `Odd$`. */
const UNASKED = [
  [
    `defimpl String.Chars do def to_string(${ODD}) do NEXT; "a" end end`,
    {
      interpolation: '"a#{it$}"',
      'enum-join': 'Enum.join([it$], ",")',
      'encode-query': 'URI.encode_query(a: it$)',
      'map-join': 'Enum.map_join([1], fn _ -> it$ end)',
    },
  ],
  [`defimpl List.Chars do def to_charlist(${ODD}) do NEXT; [] end end`, { 'to-charlist': 'Kernel.to_charlist(it$)' }],
  [
    `defimpl Inspect do def inspect(${ODD}, _) do NEXT; "a" end end`,
    { inspect: 'inspect(it$)', 'nested-inspect': 'inspect(%{a: [it$]})' },
  ],
  [
    `defimpl Enumerable do def count(_), do: {:error, __MODULE__}; def member?(_, _), do: {:error, __MODULE__}; def slice(_), do: {:error, __MODULE__};
      def reduce(${ODD}, state, step) do NEXT; Enumerable.reduce([{1, 2}], state, step) end end`,
    {
      comprehension: 'for item$ <- it$, do: item$',
      membership: '1 in it$',
      'map-new': 'Map.new(it$)',
      'flat-map': 'Enum.flat_map([1], fn _ -> it$ end)',
      concat: 'Enum.concat([[1], it$])',
      'stream-zip': 'Enum.to_list(Stream.zip([1], it$))',
    },
  ],
  [
    `defimpl Collectable do def into(${ODD}) do {[], fn _, _ -> NEXT end} end end`,
    { 'enum-into': 'Enum.into([1], it$)', 'for-into': 'for item$ <- [1], into: it$, do: item$' },
  ],
  [`def fetch(${ODD}, _) do NEXT; :error end`, { brackets: 'it$[:a]', 'get-in-struct': 'get_in(%{a: it$}, [:a, :b])' }],
  [`def get_and_update(${ODD} = it, _, _) do NEXT; {1, it} end`, { 'put-in-struct': 'put_in(it$, [:a], 1)' }],
  [
    `def compare(${ODD}, _) do NEXT; :eq end`,
    {
      'sort-by-module': 'Enum.sort([it$, it$], {:desc, Odd$})',
      'max-by-module': 'Enum.max([it$, it$], Odd$)',
      'keysort-by-module': 'List.keysort([{it$}, {it$}], 0, Odd$)',
    },
  ],
];

const ERROR = `defmodule Error$ do defexception [:box]; def message(${ODD}) do NEXT; "a" end end`;

/** @type {Pieces} */
const hidden = {
  ...Object.fromEntries(
    UNASKED.flatMap(([members, uses]) =>
      Object.entries(uses).map(([name, use]) => [
        name,
        piece(`it$ = struct(Odd$, box: IN); ${use}`, `defmodule Odd$ do defstruct [:box]; ${members} end`),
      ]),
    ),
  ),
  'exception-message': piece('Exception.message(struct(Error$, box: IN))', ERROR),
  'rescued-message': piece('try do raise Error$, box: IN rescue error$ -> Exception.message(error$) end', ERROR),
  'exception-callback': piece(
    'try do raise Error$, IN rescue _ -> 1 end',
    'defmodule Error$ do defexception [:message]; def exception(OUT) do NEXT; %__MODULE__{} end end',
  ),
  'inspect-option': piece('Kernel.inspect(IN, inspect_fun: fn OUT, _ -> NEXT; "a" end)'),
  'fun-in-path': piece('get_in(IN, [fn :get, OUT, _ -> NEXT end])'),
  'fun-in-update-path': piece('put_in(IN, [fn :get_and_update, OUT, _ -> NEXT; {1, 2} end], 3)'),
  'fun-as-enumerable': piece('Enum.to_list(fn _, _ -> OUT = IN; NEXT; {:done, []} end)'),
  'stream-after': piece('Enum.to_list(Stream.resource(fn -> IN end, &{:halt, &1}, fn OUT -> NEXT end))'),
  'regex-replacement': piece('Regex.replace(~r/a/, "a", fn _ -> OUT = IN; NEXT; "b" end)'),
  'string-replacement': piece('String.replace("a", "a", fn _ -> OUT = IN; NEXT; "b" end)'),
  'merge-resolver': piece('Keyword.merge([a: IN], [a: 2], fn _, OUT, _ -> NEXT end)'),
  'strftime-option': piece('Calendar.strftime(~D[2024-02-29], "%B", month_names: fn _ -> OUT = IN; NEXT; "a" end)'),
  'calendar-of-date': piece(
    'Date.leap_year?(%{calendar: Calendar$, year: IN, month: 1, day: 1})',
    'defmodule Calendar$ do def leap_year?(OUT) do NEXT; true end end',
  ),
  'zone-database': piece(
    'DateTime.shift_zone(~U[2024-02-29 00:00:00Z], "Nowhere", Zones$)',
    'defmodule Zones$ do def time_zone_period_from_utc_iso_days(_, _) do OUT = 1; NEXT; {:error, :time_zone_not_found} end end',
  ),
};

/** @param {string} takes @param {string} parameter @param {string} held @param {string} given @returns {Entry} */
const argument = (takes, parameter, held, given) => ({
  takes,
  held,
  callbacks: ['fun'],
  top: [`defmodule Main do def reader(box, ${parameter}) do BODY end; def build, do: ${given} end`],
  code: 'given = Main.build(); &Main.reader(&1, given)',
});

/** @type {Record<string, Entry>} */
const entries = {
  // An argument is taken to be no stream with effects, so only the project's own implementation is handed in.
  'enumerable-argument': {
    takes: 'enumerable',
    unseen: true,
    held: 'part',
    top: ['defmodule Main do def reader(box, part) do BODY end end'],
    code: 'given = IT; &Main.reader(&1, given)',
  },
  alone: piece('&Main.reader/1', 'defmodule Main do def reader(box) do BODY end end'),
  ...Object.fromEntries(
    ['module', 'struct', 'fun', 'mfa', 'printable'].flatMap((sort) => [
      [`${sort}-argument`, argument(sort, 'part', 'part', 'IT')],
      [`${sort}-in-context`, argument(sort, 'context', 'context.part', '%{part: IT}')],
      [`${sort}-in-options`, argument(sort, 'options', 'Keyword.get(options, :part, IDLE)', '[part: IT]')],
    ]),
  ),
};

module.exports = { sites, hidden, entries };
