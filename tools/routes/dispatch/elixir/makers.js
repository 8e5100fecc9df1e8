// The values that a link can start with.

const { giving } = require('../pieces');

/** @type {Record<string, import('../types').Sort>} */
const sorts = {
  module: {
    idle: 'QUIET',
    top: [
      'defmodule PORT do @callback RUN(term) :: term end',
      'defmodule QUIET do @behaviour PORT; def RUN(box), do: box end',
    ],
  },
  struct: {
    idle: '0',
    top: ['defprotocol BASE do def RUN(it, box) end', 'defimpl BASE, for: Integer do def RUN(_, box), do: box end'],
  },
  fun: { idle: '(&Function.identity/1)' },
  mfa: { idle: '{Function, :identity, []}' },
  // A module or a map, for `x.name`. Nothing can be passed, so from here on the chain takes a new box.
  named: { idle: '%{RUN: 0}' },
  printable: { idle: '"a"' },
  enumerable: { idle: '[1]' },
  sorter: { idle: ':asc' },
};

const [atom, struct, fun, mfa, named, printable, enumerable, sorter] = Object.keys(sorts).map(giving);
const DEFINITION = 'def RUN(OUT) do NEXT end';
const IMPLEMENTATION = 'def RUN(_, OUT) do NEXT end';
const PLAIN = 'defmodule Real$ do def act(OUT) do NEXT end end';

/** @type {Record<string, import('../types').Maker>} */
const makers = {
  behaviour: { ...atom('Real$', `defmodule Real$ do @behaviour PORT; ${DEFINITION} end`), named: true },
  'undeclared-behaviour': atom('Real$', `defmodule Real$ do ${DEFINITION} end`),
  'other-behaviour': atom(
    'Real$',
    'defmodule Other$ do @callback RUN(term) :: term; @callback size() :: term end',
    `defmodule Real$ do @behaviour Other$; def size, do: 1; ${DEFINITION} end`,
  ),
  delegate: atom('Front$', PLAIN, 'defmodule Front$ do @behaviour PORT; defdelegate RUN(box), to: Real$, as: :act end'),
  overridable: atom(
    'Real$',
    `defmodule Using$ do defmacro __using__(_) do quote do def RUN(box), do: hook(box); def hook(box), do: box; defoverridable hook: 1 end end end`,
    'defmodule Real$ do use Using$; def hook(OUT) do super(OUT); NEXT end end',
  ),
  'default-argument': atom('Real$', 'defmodule Real$ do def RUN(box, act \\\\ fn OUT -> NEXT end), do: act.(box) end'),
  'concatenated-name': atom('Module.concat(ROOT, "Real$")', `defmodule Real$ do ${DEFINITION} end`),
  'name-from-text': atom('String.to_atom("Elixir.ROOT." <> "Real$")', `defmodule Real$ do ${DEFINITION} end`),
  'module-of-struct': atom('struct(Real$).__struct__', `defmodule Real$ do defstruct []; ${DEFINITION} end`),
  'struct-implements': {
    ...struct(
      'struct(Real$)',
      'defmodule Real$ do defstruct [] end',
      `defimpl BASE, for: Real$ do ${IMPLEMENTATION} end`,
    ),
    named: true,
  },
  'struct-literal': struct(
    'Real$.new()',
    `defmodule Real$ do defstruct [:size]; def new, do: %__MODULE__{size: 1}; defimpl BASE do ${IMPLEMENTATION} end end`,
  ),
  'map-made-struct': struct(
    'Map.put(%{}, :__struct__, Real$)',
    'defmodule Real$ do defstruct [] end',
    `defimpl BASE, for: Real$ do ${IMPLEMENTATION} end`,
  ),
  'atom-implements': struct(':loud', `defimpl BASE, for: Atom do ${IMPLEMENTATION} end`),
  'derived-from-any': struct(
    'struct(Real$)',
    `defimpl BASE, for: Any do ${IMPLEMENTATION} end`,
    'defmodule Real$ do @derive BASE; defstruct [] end',
  ),
  'anonymous-fun': fun('(fn OUT -> NEXT end)'),
  'remote-capture': fun('(&Real$.act/1)', PLAIN),
  'partial-capture': fun('(&Real$.act(&1, 2))', 'defmodule Real$ do def act(OUT, _) do NEXT end end'),
  'private-capture': fun('Real$.give()', 'defmodule Real$ do def give, do: &act/1; defp act(OUT) do NEXT end end'),
  'function-capture': fun('Function.capture(Real$, :act, 1)', PLAIN),
  'capture-in-literal': fun(
    'Table$.all().main',
    PLAIN,
    'defmodule Table$ do @all %{main: &Real$.act/1}; def all, do: @all end',
  ),
  'struct-default': fun('struct(Job$).act', PLAIN, 'defmodule Job$ do defstruct act: &Real$.act/1 end'),
  triple: mfa('{Real$, :act, []}', PLAIN),
  'triple-with-computed-name': mfa('{Real$, String.to_atom("a" <> String.downcase("CT")), []}', PLAIN),
  'module-with-name': named('Real$', 'defmodule Real$ do def RUN do OUT = 1; NEXT end end'),
  'printable-struct': printable(
    'struct(Real$)',
    'defmodule Real$ do defstruct []; defimpl String.Chars do def to_string(_) do OUT = 1; NEXT; "a" end end end',
  ),
  'enumerable-struct': {
    ...enumerable(
      'struct(Real$)',
      `defmodule Real$ do defstruct []; defimpl Enumerable do def count(_), do: {:error, __MODULE__}; def member?(_, _), do: {:error, __MODULE__}; def slice(_), do: {:error, __MODULE__};
   def reduce(_, state, step) do OUT = 1; NEXT; Enumerable.reduce([1], state, step) end end end`,
    ),
    named: true,
  },
  'comparing-module': sorter('Real$', 'defmodule Real$ do def compare(OUT, _) do NEXT; :eq end end'),
};

/** @type {Record<string, import('../types').BuiltIn>} */
const builtIns = {
  'io-as-behaviour': { ...atom('IO'), run: 'puts', impure: true },
  'rand-as-behaviour': { ...atom(':rand'), run: 'uniform', impure: true },
  'captured-puts': { ...fun('(&IO.puts/1)'), impure: true },
  'triple-of-puts': { ...mfa('{IO, :puts, []}'), impure: true },
  'rand-with-name': { ...named(':rand'), run: 'uniform', impure: true },
  'integer-as-behaviour': { ...atom('Integer'), run: 'digits', impure: false },
  'captured-abs': { ...fun('(&abs/1)'), impure: false },
  'math-with-name': { ...named(':math'), run: 'pi', impure: false },
};

module.exports = { sorts, makers, builtIns };
