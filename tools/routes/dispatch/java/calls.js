// Calls that are written out, calls that the platform makes, and how the reader comes by its value.

const { piece, taking } = require('../pieces');

/** @typedef {Record<string, import('../types').Piece>} Pieces */
/** @typedef {import('../types').Entry} Entry */

const [onPort, onBase, onFunction] = ['port', 'base', 'fn'].map((sort) => taking(sort));

/** @type {Pieces} */
const sites = {
  'interface-call': onPort('PORT port$ = IT; port$.RUN(IN);'),
  'bounded-parameter': onPort('use$(IT, IN);', 'static <T extends PORT> void use$(T port, Box box) { port.RUN(box); }'),
  'pattern-match': onPort('Object any$ = IT; if (any$ instanceof PORT port$) { port$.RUN(IN); }'),
  'unbound-reference': onPort('BiConsumer<PORT, Box> call$ = PORT::RUN; call$.accept(IT, IN);'),
  'each-port': onPort('List.<PORT>of(IDLE, IT).forEach(port$ -> port$.RUN(IN));'),
  'virtual-call': onBase('BASE base$ = IT; base$.RUN(IN);'),
  'array-of-subclasses': onBase('for (BASE base$ : new BASE[] { IDLE, IT }) { base$.RUN(IN); }'),
  accept: onFunction('Consumer<Box> act$ = IT; act$.accept(IN);'),
  'if-present': onFunction('Optional.of(IN).ifPresent(IT);'),
  'stream-peek': onFunction('Stream.of(IN).peek(IT).toList();'),
  'for-each-remaining': onFunction('List.of(IN).iterator().forEachRemaining(IT);'),
  'method-handle': onPort(
    'call$(IT, IN);',
    'static void call$(PORT port, Box box) { try { java.lang.invoke.MethodHandles.lookup().findVirtual(PORT.class, "RUN", java.lang.invoke.MethodType.methodType(void.class, Box.class)).invoke(port, box); } catch (Throwable e) { throw new IllegalStateException(); } }',
  ),
  contains: taking('collection')('Collection<Box> all$ = IT; all$.contains(IN);'),
  'remove-all': taking('collection')('new ArrayList<>(List.of(IN)).removeAll(IT);'),
  'stream-max': taking('comparator')('Stream.of(IN, IN).max(IT);'),
  'priority-queue': taking('comparator')(
    'Queue<Box> queue$ = new PriorityQueue<Box>(2, IT); queue$.add(IN); queue$.add(IN);',
  ),
  'binary-search': taking('comparator')('Arrays.binarySearch(new Box[] { IN }, IN, IT);'),
};

/** @type {[supertype: string, members: string, uses: Record<string, string>][]} Each use is of `it$`, an `Odd$`. */
const UNASKED = [
  [
    'extends Number',
    'public int intValue() { NEXT return 1; } public long longValue() { return 1; } public float floatValue() { return 1; } public double doubleValue() { return 1; }',
    { 'byte-value': 'it$.byteValue();' },
  ],
  [
    'implements Formattable',
    'public void formatTo(Formatter to, int flags, int width, int precision) { NEXT }',
    { formattable: 'String.format(Locale.ROOT, "%s", it$);' },
  ],
  [
    'extends java.io.InputStream',
    'public int read() { NEXT return -1; }',
    {
      'read-all-bytes': 'try { it$.readAllBytes(); } catch (java.io.IOException e$) { Math.abs(1); }',
      'buffered-stream':
        'try { new java.io.BufferedInputStream(it$).read(); } catch (java.io.IOException e$) { Math.abs(1); }',
    },
  ],
  [
    'extends AbstractMap<String, String>',
    'public Set<Map.Entry<String, String>> entrySet() { NEXT return Set.of(); }',
    { 'map-copy': 'Map.copyOf(it$);', 'map-default': 'it$.getOrDefault("a", "b");' },
  ],
  [
    'extends RuntimeException',
    'public Throwable getCause() { NEXT return null; }',
    { 'own-cause': 'Throwable thrown$ = it$; thrown$.getCause();' },
  ],
  [
    '',
    'public String toString() { NEXT return "a"; }',
    {
      concatenation: 'String text$ = "a" + it$;',
      'list-to-string': 'List.of(it$).toString();',
      'builder-append': 'new StringBuilder().append(it$);',
      'string-format': 'String.format(Locale.ROOT, "%s", it$);',
      'record-to-string': 'record Pair$(Object first) {} new Pair$(it$).toString();',
      'deep-to-string': 'Arrays.deepToString(new Object[][] { { it$ } });',
      'assertion-message': 'new AssertionError(it$);',
      'optional-to-string': 'String.valueOf(Optional.of(it$));',
    },
  ],
  [
    '',
    'public int hashCode() { NEXT return 1; }',
    {
      'hash-set': 'new HashSet<Object>().add(it$);',
      'objects-hash': 'Objects.hash(1, it$);',
      distinct: 'Stream.of(it$, "a").distinct().toList();',
      'grouping-by': 'Stream.of(1).collect(Collectors.groupingBy(one$ -> it$));',
      'set-of': 'Set.of(it$, "a", "b");',
    },
  ],
  [
    '',
    'public boolean equals(Object other) { NEXT return false; }',
    {
      'list-contains': 'new ArrayList<Object>(List.of(1)).contains(it$);',
      'list-equals': 'List.of(it$).equals(List.of(1));',
    },
  ],
  [
    'implements Comparable<Odd$>',
    'public int compareTo(Odd$ other) { NEXT return 0; }',
    {
      'tree-set': 'new TreeSet<>(List.of(it$));',
      'natural-sort': 'Arrays.sort(new Object[] { it$, it$ });',
      'collections-max': 'Collections.max(List.of(it$, it$));',
    },
  ],
  [
    'implements Iterable<String>',
    'public Iterator<String> iterator() { NEXT return List.of("a").iterator(); }',
    {
      'for-each-loop': 'for (String item$ : it$) { item$.length(); }',
      'string-join': 'String.join(",", it$);',
      'default-for-each': 'it$.forEach(String::length);',
    },
  ],
  [
    'extends AbstractList<String>',
    'public int size() { return 1; } public String get(int at) { NEXT return "a"; }',
    {
      'list-copy': 'new ArrayList<>(it$);',
      'list-view': 'Collections.unmodifiableList(it$).get(0);',
      'list-stream': 'it$.stream().toList();',
    },
  ],
  [
    'extends LinkedHashMap<String, String>',
    'protected boolean removeEldestEntry(Map.Entry<String, String> eldest) { NEXT return false; }',
    { 'eldest-entry': 'it$.put("a", "b");' },
  ],
  [
    'implements CharSequence',
    'public int length() { NEXT return 0; } public char charAt(int at) { return 0; } public CharSequence subSequence(int from, int to) { return ""; }',
    { 'regex-input': 'java.util.regex.Pattern.matches("a", it$);', 'content-equals': '"a".contentEquals(it$);' },
  ],
  [
    'extends RuntimeException',
    'public String getMessage() { NEXT return "a"; }',
    {
      'wrapped-cause': 'new IllegalStateException(it$);',
      'caught-message': 'try { throw it$; } catch (RuntimeException caught$) { caught$.getMessage(); }',
    },
  ],
  ['implements AutoCloseable', 'public void close() { NEXT }', { 'try-with-resources': 'try (it$) { Math.abs(1); }' }],
  [
    'extends java.io.Writer',
    'public void write(char[] text, int from, int size) { NEXT } public void flush() {} public void close() {}',
    {
      'print-writer': 'new java.io.PrintWriter(it$).print("a");',
      formatter: 'new Formatter(it$, Locale.ROOT).format("a");',
    },
  ],
  [
    'extends ThreadLocal<String>',
    'protected String initialValue() { NEXT return "a"; }',
    { 'initial-value': 'it$.get();' },
  ],
  [
    'implements Executor',
    'public void execute(Runnable job) { NEXT }',
    { 'own-executor': 'CompletableFuture.runAsync(() -> {}, it$);' },
  ],
  [
    'implements java.time.temporal.TemporalAdjuster',
    'public java.time.temporal.Temporal adjustInto(java.time.temporal.Temporal date) { NEXT return date; }',
    { 'date-adjuster': 'java.time.LocalDate.EPOCH.with(it$);' },
  ],
];

/** @param {string} supertype @param {string} members */
const odd = (supertype, members) =>
  `static final class Odd$ ${supertype} { private final Box OUT; Odd$(Box box) { OUT = box; } ${members} }`;

/** @type {Pieces} */
const hidden = {
  ...Object.fromEntries(
    UNASKED.flatMap(([supertype, members, uses]) =>
      Object.entries(uses).map(([name, use]) => [
        name,
        piece(`Odd$ it$ = new Odd$(IN); ${use}`, odd(supertype, members)),
      ]),
    ),
  ),
  'comparator-key': piece(
    'new ArrayList<>(List.of(IN, IN)).sort(Comparator.comparing((Box OUT) -> { NEXT return 1; }));',
  ),
  'map-comparator': piece('new TreeMap<Box, String>((OUT, other$) -> { NEXT return 0; }).put(IN, "a");'),
  'compute-if-absent': piece(
    'new HashMap<String, String>().computeIfAbsent("a", key$ -> { Box OUT = IN; NEXT return key$; });',
  ),
  'collector-finisher': piece(
    'Stream.of(IN).collect(Collectors.collectingAndThen(Collectors.toList(), all$ -> { Box OUT = all$.get(0); NEXT return 1; }));',
  ),
  'stream-on-close': piece('Stream.of(1).onClose(() -> { Box OUT = IN; NEXT }).close();'),
  'future-stage': piece('CompletableFuture.completedFuture(IN).thenAccept(OUT -> { NEXT });'),
  'overridden-in-constructor': piece(
    'new Child$(IN);',
    'static class Parent$ { Parent$(Box box) { start(box); } void start(Box box) {} }',
    'static final class Child$ extends Parent$ { Child$(Box box) { super(box); } void start(Box OUT) { NEXT } }',
  ),
};

const READER = 'public void reader(Box box) { BODY }';
const BUILT = 'return Main.build()::reader;';

/** The reader is a method, and `build` makes its object.
 * @param {string} held @param {string} members @param {string} build @returns {Entry} */
const service = (held, members, build) => ({
  held,
  top: [`public static class Service { ${members} ${READER} }`, `public static Service build() { ${build} }`],
  code: BUILT,
});

/** @param {string} takes @param {string[]} callbacks @returns {Entry} */
const argument = (takes, callbacks) => ({
  takes,
  callbacks,
  held: 'part',
  top: ['public static void reader(Box box, SORT part) { BODY }', 'public static SORT build() { return IT; }'],
  code: 'var given = Main.build(); return box -> Main.reader(box, given);',
});

/** @param {string} takes @returns {Entry} */
const injected = (takes) => ({
  takes,
  unseen: true,
  held: 'part',
  top: [`public static class Service { SORT part = IDLE; ${READER} }`],
  code: 'Service service = new Service(); service.part = IT; return service::reader;',
});

/** @type {Record<string, Entry>} */
const entries = {
  alone: piece('return Main::reader;', 'public static void reader(Box box) { BODY }'),
  'constructor-injected': service(
    'part',
    'private final SORT part; Service(SORT part) { this.part = part; }',
    'return new Service(IT);',
  ),
  'field-initialiser': service('part', 'private final SORT part = IT;', 'return new Service();'),
  'setter-injected': service(
    'part',
    'private SORT part = IDLE; void set(SORT given) { part = given; }',
    'Service made = new Service(); made.set(IT); return made;',
  ),
  'list-injected': service(
    'parts.get(0)',
    'private final List<SORT> parts = new ArrayList<>();',
    'Service made = new Service(); made.parts.add(IT); return made;',
  ),
  'map-injected': service(
    'parts.get("a")',
    'private final Map<String, SORT> parts; Service(Map<String, SORT> parts) { this.parts = parts; }',
    'return new Service(Map.of("a", IT));',
  ),
  'provider-injected': service(
    'source.get()',
    'private final Supplier<SORT> source; Service(Supplier<SORT> source) { this.source = source; }',
    'return new Service(() -> IT);',
  ),
  'subclass-supplies': service(
    'part()',
    'protected SORT part() { return IDLE; }',
    'return new Service() { protected SORT part() { return IT; } };',
  ),
  'generic-superclass': {
    held: 'part',
    top: [
      'static class Holder<T> { protected T part; }',
      `public static final class Service extends Holder<SORT> { ${READER} }`,
      'public static Service build() { Service made = new Service(); made.part = IT; return made; }',
    ],
    code: BUILT,
  },
  'enum-method': {
    held: 'part',
    top: [
      `public enum Service { PLAIN(IDLE), LOUD(IT); private final SORT part; Service(SORT part) { this.part = part; } ${READER} }`,
    ],
    code: 'return Service.LOUD::reader;',
  },
  'framework-injects-port': injected('port'),
  'framework-injects-subclass': injected('base'),
  'subclass-argument': argument('base', []),
  'port-argument': argument('port', ['port']),
  'callback-argument': argument('fn', ['fn']),
  'optional-injected': service(
    'part.orElseThrow()',
    'private final Optional<SORT> part; Service(Optional<SORT> part) { this.part = part; }',
    'return new Service(Optional.of(IT));',
  ),
  'object-injected': service(
    '((SORT) part)',
    'private final Object part; Service(Object part) { this.part = part; }',
    'return new Service(IT);',
  ),
  'reference-injected': service(
    'part.get()',
    'final AtomicReference<SORT> part = new AtomicReference<>(IDLE);',
    'Service made = new Service(); made.part.set(IT); return made;',
  ),
  'settings-injected': service(
    'settings.part()',
    'record Settings(SORT part) {} private final Settings settings; Service(Settings settings) { this.settings = settings; }',
    'return new Service(new Service.Settings(IT));',
  ),
  'builder-injected': service(
    'part',
    'private SORT part = IDLE; static final class Builder { SORT part; Builder with(SORT given) { part = given; return this; } Service build() { Service made = new Service(); made.part = part; return made; } }',
    'return new Service.Builder().with(IT).build();',
  ),
  'default-method-reader': {
    held: 'part()',
    top: [
      'public interface Service { SORT part(); default void reader(Box box) { BODY } }',
      'static final class Plain implements Service { public SORT part() { return IDLE; } }',
      'public static Service build() { return () -> IT; }',
    ],
    code: BUILT,
  },
  'record-argument': {
    held: 'context.part()',
    top: [
      'public record Context(SORT part) {}',
      'public static void reader(Box box, Context context) { BODY }',
      'public static Context build() { return new Context(IT); }',
    ],
    code: 'var given = Main.build(); return box -> Main.reader(box, given);',
  },
  'inner-class-reader': {
    held: 'part',
    top: [
      `public static final class Outer { private final SORT part; Outer(SORT part) { this.part = part; } public final class Service { ${READER} } }`,
      'public static Outer.Service build() { return new Outer(IT).new Service(); }',
    ],
    code: BUILT,
  },
  'subclass-list-argument': {
    takes: 'base',
    held: 'parts.get(0)',
    top: ['public static void reader(Box box, List<? extends SORT> parts) { BODY }'],
    code: 'List<SORT> given = List.of(IT); return box -> Main.reader(box, given);',
    unseen: true,
  },
};

module.exports = { sites, hidden, entries };
