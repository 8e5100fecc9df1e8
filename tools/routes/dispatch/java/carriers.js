// The ways in which a value is kept or wrapped.

const { piece, taking } = require('../pieces');

/** @typedef {Record<string, import('../types').Piece>} Pieces */

const wraps = taking('port', 'port');
const composes = taking('fn', 'fn');

/** @param {string} lookup */
const heldByEnum = (lookup) =>
  piece(lookup, 'enum Kind$ { PLAIN(IDLE), LOUD(IT); final SORT held; Kind$(SORT held) { this.held = held; } }');

/** @type {Pieces} */
const KEEPERS = {
  constant: piece('kept$', 'static final SORT kept$ = IT;'),
  'interface-constant': piece('Defaults$.main', 'interface Defaults$ { SORT main = IT; }'),
  'enum-field': heldByEnum('Kind$.LOUD.held'),
  'enum-values': heldByEnum('Kind$.values()[1].held'),
  'enum-by-name': heldByEnum('Kind$.valueOf("LOUD").held'),
  'constant-map': piece(
    'table$.get("main")',
    'static final Map<String, SORT> table$ = Map.of("spare", IDLE, "main", IT);',
  ),
  'registered-at-load': piece(
    'all$.getOrDefault("main", IDLE)',
    'static final Map<String, SORT> all$ = new HashMap<>();',
    'static { all$.put("main", IT); }',
  ),
  'registered-later': {
    ...piece('all$.get(0)', 'static final List<SORT> all$ = new ArrayList<>(List.of(IDLE));'),
    wire: 'all$.add(0, IT);',
  },
  'set-later': { ...piece('current$', 'static SORT current$ = IDLE;'), wire: 'current$ = IT;' },
  'singleton-set-later': {
    ...piece('Hub$.ONE.held', 'enum Hub$ { ONE; SORT held = IDLE; }'),
    wire: 'Hub$.ONE.held = IT;',
  },
  'thread-local': piece('local$.get()', 'static final ThreadLocal<SORT> local$ = ThreadLocal.withInitial(() -> IT);'),
  factory: piece('create$()', 'static SORT create$() { return IT; }'),
  'through-object': piece('((SORT) erase(IT))', 'static Object erase(Object item) { return item; }'),
  'last-of-varargs': piece(
    'Main.<SORT>last(IDLE, IT)',
    '@SafeVarargs static <T> T last(T... items) { return items[items.length - 1]; }',
  ),
  'generic-record': piece('new Cell<SORT>(IT).item()', 'record Cell<T>(T item) {}'),
  optional: piece('Optional.<SORT>of(IT).orElse(IDLE)'),
  'atomic-reference': piece('new AtomicReference<SORT>(IT).get()'),
  stream: piece('Stream.<SORT>of(IDLE, IT).skip(1).findFirst().get()'),
  'copied-list': piece('new ArrayDeque<SORT>(List.of(IDLE, IT)).getLast()'),
  'enum-map': piece(
    'table$().get(TimeUnit.DAYS)',
    'static Map<TimeUnit, SORT> table$() { Map<TimeUnit, SORT> all = new EnumMap<>(TimeUnit.class); all.put(TimeUnit.DAYS, IT); return all; }',
  ),
  'weak-reference': piece('new java.lang.ref.WeakReference<SORT>(kept$).get()', 'static final SORT kept$ = IT;'),
  'array-copy': piece(
    '((SORT) copy(new Object[] { IT })[0])',
    'static Object[] copy(Object[] from) { Object[] to = new Object[1]; System.arraycopy(from, 0, to, 0, 1); return to.clone(); }',
  ),
  thrown: piece(
    'pass$(IT)',
    'static final class Carrier$ extends RuntimeException { SORT held = IDLE; }',
    'static SORT pass$(SORT given) { try { Carrier$ made = new Carrier$(); made.held = given; throw made; } catch (Carrier$ caught) { return caught.held; } }',
  ),
  'set-by-reflection': piece(
    'inject$(IT)',
    'static final class Bean$ { SORT held = IDLE; }',
    'static SORT inject$(SORT given) { try { Bean$ bean = new Bean$(); Bean$.class.getDeclaredField("held").set(bean, given); return bean.held; } catch (ReflectiveOperationException e) { throw new IllegalStateException(); } }',
  ),
  'grouped-stream': piece('Stream.<SORT>of(IT).collect(Collectors.partitioningBy(Objects::nonNull)).get(true).get(0)'),
  'container-by-class': piece(
    'container$.<SORT>find("main")',
    'static final class Container { private final Map<String, Supplier<?>> all = new HashMap<>(); Container bind(String name, Supplier<?> make) { all.put(name, make); return this; } <T> T find(String name) { return (T) all.get(name).get(); } }',
    'static final Container container$ = new Container().bind("main", () -> IT);',
  ),
};

const FORWARD = 'public void RUN(Box box) { inner.RUN(box); }';

/** @type {Pieces} */
const WRAPPERS = {
  'forwarding-class': wraps(
    'new Forward$(IT)',
    `static final class Forward$ implements PORT { private final PORT inner; Forward$(PORT inner) { this.inner = inner; } ${FORWARD} }`,
  ),
  'forwarding-record': wraps(
    'new Forward$<PORT>(IT)',
    `record Forward$<T extends PORT>(T inner) implements PORT { ${FORWARD} }`,
  ),
  'forwarding-setter': wraps(
    'new Forward$().using(IT)',
    `static final class Forward$ implements PORT { private PORT inner = IDLE; Forward$ using(PORT given) { inner = given; return this; } ${FORWARD} }`,
  ),
  'forwarding-delegate': wraps(
    'wrap$(IT)',
    'abstract static class Forwarding$ implements PORT { abstract PORT delegate(); public void RUN(Box box) { delegate().RUN(box); } }',
    'static PORT wrap$(PORT inner) { return new Forwarding$() { PORT delegate() { return inner; } }; }',
  ),
  'forwarding-inner-class': wraps(
    'new Outer$(IT).new View()',
    `static final class Outer$ { private final PORT inner; Outer$(PORT inner) { this.inner = inner; } final class View implements PORT { ${FORWARD} } }`,
  ),
  'forwarding-supplier': wraps(
    'new Lazy$(() -> IT)',
    'record Lazy$(Supplier<PORT> source) implements PORT { public void RUN(Box box) { source.get().RUN(box); } }',
  ),
  composite: wraps(
    'new All$(List.of(IDLE, IT))',
    'record All$(List<PORT> parts) implements PORT { public void RUN(Box box) { for (PORT part : parts) { part.RUN(box); } } }',
  ),
  'bound-reference': taking('port', 'fn')('((Consumer<Box>) ((PORT) IT)::RUN)'),
  'port-in-subclass': taking('port', 'base')(
    'adapt$(IT)',
    `static BASE adapt$(PORT inner) { return new BASE() { ${FORWARD} }; }`,
  ),
  'subclass-as-port': taking('base', 'port')('((PORT) ((BASE) IT)::RUN)'),
  'forwarding-subclass': taking('base', 'base')(
    'new Forward$(IT)',
    `static final class Forward$ extends BASE { private final BASE inner; Forward$(BASE inner) { this.inner = inner; } ${FORWARD} }`,
  ),
  'and-then': composes('IDLE.andThen(IT)'),
  reduced: composes('Stream.<Consumer<Box>>of(IDLE, IT).reduce(Consumer::andThen).get()'),
  'consumer-as-port': taking('fn', 'port')('((PORT) ((Consumer<Box>) IT)::accept)'),
  'function-in-field': taking('fn', 'port')(
    'new Adapter$(IT)',
    'record Adapter$(Consumer<Box> act) implements PORT { public void RUN(Box box) { act.accept(box); } }',
  ),
  'enum-of-functions': taking('fn', 'port')(
    'Step$.LOUD',
    `enum Step$ implements PORT { PLAIN(IDLE), LOUD(IT); private final Consumer<Box> act; Step$(Consumer<Box> act) { this.act = act; }
      public void RUN(Box box) { act.accept(box); } }`,
  ),
  'unmodifiable-view': taking('collection', 'collection')('Collections.<Box>unmodifiableCollection(IT)'),
  'synchronized-view': taking('collection', 'collection')('Collections.<Box>synchronizedCollection(IT)'),
  'collection-as-port': taking('collection', 'port')('((PORT) ((Collection<Box>) IT)::contains)'),
  reversed: taking('comparator', 'comparator')('Collections.<Box>reverseOrder(IT)'),
  'nulls-first': taking('comparator', 'comparator')('Comparator.<Box>nullsFirst(IT)'),
  'then-comparing': taking('comparator', 'comparator')('IDLE.thenComparing((Comparator<Box>) IT)'),
  'sorted-set': taking('comparator', 'collection')(
    'sorted$(IT)',
    'static Collection<Box> sorted$(Comparator<Box> order) { return new AbstractCollection<Box>() { public int size() { return 0; } public Iterator<Box> iterator() { return Collections.emptyIterator(); } public boolean contains(Object item) { return new TreeSet<>(order).add((Box) item); } }; }',
  ),
};

module.exports = { ...KEEPERS, ...WRAPPERS };
