// Hops through calls, lambdas and method references.

/** @type {import('../../types').Hops} */
module.exports = {
  identity: { top: ['private static <V> V same(V item) { return item; }'], code: 'TYPE OUT = same(IN); NEXT' },
  argument: { top: ['private static void handle$(TYPE OUT) { NEXT }'], code: 'handle$(IN);' },
  accessor: {
    first: true,
    top: ['private static TYPE current$() { return IN; }'],
    code: 'TYPE OUT = current$(); NEXT',
  },
  varargs: {
    top: ['private static Object lastOf(Object... items) { return items[items.length - 1]; }'],
    code: 'TYPE OUT = (TYPE) lastOf("first", IN); NEXT',
  },
  supplier: {
    top: ['private static <V> Supplier<V> constant(V item) { return () -> item; }'],
    code: 'TYPE OUT = constant(IN).get(); NEXT',
  },
  runnable: { code: 'Runnable action$ = () -> { TYPE OUT = IN; NEXT }; action$.run();' },
  callback: {
    top: ['private static <V> void withItem(V item, Consumer<V> use) { use.accept(item); }'],
    code: 'withItem(IN, OUT -> { NEXT });',
  },
  curried: { code: 'Function<TYPE, Runnable> make$ = OUT -> () -> { NEXT }; make$.apply(IN).run();' },
  'function-compose': {
    code: 'Function<TYPE, List<TYPE>> wrap$ = item$ -> List.of(item$); TYPE OUT = wrap$.andThen(list$ -> list$.get(0)).apply(IN); NEXT',
  },
  'consumer-chain': { code: 'Consumer<TYPE> skip$ = item$ -> {}; skip$.andThen(OUT -> { NEXT }).accept(IN);' },
  'static-reference': {
    top: ['static final class Actions$ { static void handle(TYPE OUT) { NEXT } }'],
    code: 'Consumer<TYPE> use$ = Actions$::handle; use$.accept(IN);',
  },
  'bound-reference': {
    code: 'List<TYPE> list$ = new ArrayList<>(); Consumer<TYPE> keep$ = list$::add; keep$.accept(IN); TYPE OUT = list$.get(0); NEXT',
  },
  'constructor-reference': {
    top: ['record Wrapped(TYPE item) {}'],
    code: 'Function<TYPE, Wrapped> wrap$ = Wrapped::new; Function<Wrapped, TYPE> open$ = Wrapped::item; TYPE OUT = open$.apply(wrap$.apply(IN)); NEXT',
  },
  'captured-cell': {
    code: 'Object[] cell$ = new Object[1]; Runnable keep$ = () -> cell$[0] = IN; keep$.run(); TYPE OUT = (TYPE) cell$[0]; NEXT',
  },
};
