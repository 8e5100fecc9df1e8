// The values that a link can start with.

const { giving } = require('../pieces');

const PORT = [
  'interface PORT { void RUN(Box box); }',
  'static class QUIET implements PORT { public void RUN(Box box) {} }',
];

/** @type {Record<string, import('../types').Sort>} */
const sorts = {
  port: { type: 'PORT', idle: 'new QUIET()', top: PORT },
  base: {
    type: 'BASE',
    idle: 'new BASE.Idle()',
    top: [
      ...PORT,
      'abstract static class BASE { abstract void RUN(Box box); static final class Idle extends BASE { void RUN(Box box) {} } }',
    ],
  },
  fn: { type: 'Consumer<Box>', idle: '((Consumer<Box>) Main::ignore)', top: ['static void ignore(Box box) {}'] },
  collection: { type: 'Collection<Box>', idle: 'List.<Box>of()', hasContract: true },
  comparator: { type: 'Comparator<Box>', idle: 'Comparator.comparingInt(Box::twice)', hasContract: true },
};

const METHOD = 'public void RUN(Box OUT) { NEXT }';

const [port, base, fn, collection, comparator] = ['port', 'base', 'fn', 'collection', 'comparator'].map(giving);

/** @type {Record<string, import('../types').Piece>} */
const NAMED = {
  'class-implements': port('new Real$()', `static final class Real$ implements PORT { ${METHOD} }`),
  'class-overrides': port('new Real$()', `static final class Real$ extends QUIET { ${METHOD} }`),
  'class-inherits-method': port(
    'new Real$()',
    `static class Parent$ { ${METHOD} }`,
    'static final class Real$ extends Parent$ implements PORT {}',
  ),
  'record-implements': port('new Real$(1)', `record Real$(int size) implements PORT { ${METHOD} }`),
  'default-method': port(
    'new Real$()',
    'interface Wider$ extends PORT { default void RUN(Box OUT) { NEXT } }',
    'static final class Real$ implements Wider$ {}',
  ),
  'private-interface-method': port(
    'new Real$()',
    'interface Wider$ extends PORT { default void RUN(Box box) { step(box); } private void step(Box OUT) { NEXT } }',
    'static final class Real$ implements Wider$ { public void RUN(Box box) { Wider$.super.RUN(box); } }',
  ),
  'bridge-method': port(
    'new Real$()',
    'abstract static class Task$<T> implements PORT { abstract T open(Box box); abstract void step(T item); public void RUN(Box box) { step(open(box)); } }',
    'static final class Real$ extends Task$<Box> { Box open(Box box) { return box; } void step(Box OUT) { NEXT } }',
  ),
  'enum-constant-body': port(
    'Kind$.LOUD',
    `enum Kind$ implements PORT { PLAIN, LOUD { ${METHOD} }; public void RUN(Box box) {} }`,
  ),
  'exception-implements': port(
    'new Real$()',
    `static final class Real$ extends RuntimeException implements PORT { ${METHOD} }`,
  ),
  'collection-implements': port(
    'new Real$()',
    `static final class Real$ extends ArrayList<String> implements PORT { ${METHOD} }`,
  ),
  subclass: base('new Real$()', `static final class Real$ extends BASE { ${METHOD} }`),
  'hook-method': base(
    'new Real$()',
    'static class Task$ extends BASE { final void RUN(Box box) { hook(box); } protected void hook(Box box) {} }',
    'static final class Real$ extends Task$ { protected void hook(Box OUT) { NEXT } }',
  ),
  'consumer-class': fn(
    'new Real$()',
    'static final class Real$ implements Consumer<Box> { public void accept(Box OUT) { NEXT } }',
  ),
};

/** @type {Record<string, import('../types').Maker>} */
const makers = {
  ...Object.fromEntries(Object.entries(NAMED).map(([name, piece]) => [name, { ...piece, named: true }])),
  'anonymous-class': port(`new PORT() { ${METHOD} }`),
  'anonymous-override': port(`new QUIET() { ${METHOD} }`),
  'port-lambda': port('((PORT) OUT -> { NEXT })'),
  'serializable-lambda': port('((PORT & java.io.Serializable) OUT -> { NEXT })'),
  'subinterface-lambda': port(
    '((Wider$) OUT -> { NEXT })',
    'interface Wider$ extends PORT { void step(Box box); default void RUN(Box box) { step(box); } }',
  ),
  'constructor-reference': port('((PORT) Work$::new)', 'static final class Work$ { Work$(Box OUT) { NEXT } }'),
  'dynamic-proxy': port(
    'proxy$()',
    `static PORT proxy$() { return (PORT) java.lang.reflect.Proxy.newProxyInstance(PORT.class.getClassLoader(), new Class<?>[] { PORT.class },
      (self$, method$, all$) -> { Box OUT = (Box) all$[0]; NEXT return null; }); }`,
  ),
  'anonymous-subclass': base(`new BASE() { ${METHOD} }`),
  lambda: fn('((Consumer<Box>) OUT -> { NEXT })'),
  'static-reference': fn('((Consumer<Box>) Main::act$)', 'static void act$(Box OUT) { NEXT }'),
  curried: fn('make$.apply(1)', 'static final IntFunction<Consumer<Box>> make$ = level$ -> OUT -> { NEXT };'),
  'local-class': port(
    'make$()',
    `static PORT make$() { class Local implements PORT { ${METHOD} } return new Local(); }`,
  ),
  'cloned-subclass': port(
    'new Real$().copy()',
    'static class Parent$ extends QUIET implements Cloneable { Parent$ copy() { try { return (Parent$) clone(); } catch (CloneNotSupportedException e) { throw new IllegalStateException(); } } }',
    `static final class Real$ extends Parent$ { ${METHOD} }`,
  ),
  'made-from-class': port(
    'create(Real$.class)',
    `public static final class Real$ implements PORT { ${METHOD} }`,
    'static <T> T create(Class<T> type) { try { return type.getConstructor().newInstance(); } catch (ReflectiveOperationException e) { throw new IllegalStateException(); } }',
  ),
  'enum-from-class': port(
    'EnumSet.allOf(Kind$.class).iterator().next()',
    `enum Kind$ implements PORT { LOUD; ${METHOD} }`,
  ),
  'list-subclass': collection(
    'new Real$()',
    'static final class Real$ extends ArrayList<Box> { public boolean contains(Object item) { Box OUT = (Box) item; NEXT return false; } }',
  ),
  'own-collection': collection(
    'new AbstractCollection<Box>() { public int size() { return 0; } public Iterator<Box> iterator() { return Collections.emptyIterator(); } public boolean contains(Object item$) { Box OUT = (Box) item$; NEXT return false; } }',
  ),
  'comparator-lambda': comparator('((Comparator<Box>) (OUT, other$) -> { NEXT return 0; })'),
  'comparator-class': comparator(
    'Order$.ONE',
    'enum Order$ implements Comparator<Box> { ONE; public int compare(Box OUT, Box other) { NEXT return 0; } }',
  ),
};

/** @type {Record<string, import('../types').BuiltIn>} */
const builtIns = {
  'println-as-consumer': { ...fn('((Consumer<Box>) System.out::println)'), impure: true },
  'println-as-port': { ...port('((PORT) System.out::println)'), impure: true },
  'unbound-writer': { ...port('((PORT) Box::bump)'), impure: true },
  'null-check-as-port': { ...port('((PORT) Objects::requireNonNull)'), impure: false },
  'unbound-reader': { ...fn('((Consumer<Box>) Box::twice)'), impure: false },
};

module.exports = { sorts, makers, builtIns };
