// Hops through arrays, collections, Optional, streams and iterators.

/** @type {import('../../types').Hops} */
module.exports = {
  array: { code: 'Object[] array$ = { IN }; TYPE OUT = (TYPE) array$[0]; NEXT' },
  'array-copy': { code: 'Object[] array$ = { IN }; TYPE OUT = (TYPE) Arrays.copyOf(array$, 2).clone()[0]; NEXT' },
  arraycopy: {
    code: 'Object[] array$ = new Object[1]; System.arraycopy(new Object[] { IN }, 0, array$, 0, 1); TYPE OUT = (TYPE) array$[0]; NEXT',
  },
  'array-list': { code: 'List<TYPE> list$ = new ArrayList<>(); list$.add(IN); TYPE OUT = list$.get(0); NEXT' },
  'list-copy': {
    code: 'List<TYPE> list$ = new LinkedList<>(List.of(IN)); for (TYPE OUT : List.copyOf(list$)) { NEXT }',
  },
  'unmodifiable-view': {
    code: 'List<TYPE> list$ = new ArrayList<>(); List<TYPE> view$ = Collections.unmodifiableList(list$); list$.add(IN); TYPE OUT = view$.get(0); NEXT',
  },
  'to-array': { code: 'TYPE OUT = (TYPE) Collections.singleton(IN).toArray()[0]; NEXT' },
  deque: { code: 'Deque<TYPE> stack$ = new ArrayDeque<>(); stack$.push(IN); TYPE OUT = stack$.pop(); NEXT' },
  set: { code: 'Set<TYPE> set$ = new HashSet<>(); set$.add(IN); set$.forEach(OUT -> { NEXT });' },
  'map-value': {
    code: 'Map<String, TYPE> map$ = new HashMap<>(); map$.put("key", IN); TYPE OUT = map$.get("key"); NEXT',
  },
  'map-entries': {
    code: 'for (Map.Entry<String, TYPE> entry$ : new TreeMap<>(Map.of("key", IN)).entrySet()) { TYPE OUT = entry$.getValue(); NEXT }',
  },
  'map-key': {
    code: 'Map<TYPE, String> map$ = new IdentityHashMap<>(); map$.put(IN, "seen"); map$.forEach((OUT, label$) -> { NEXT });',
  },
  'compute-if-absent': {
    code: 'Map<String, List<TYPE>> groups$ = new HashMap<>(); groups$.computeIfAbsent("key", key$ -> new ArrayList<>()).add(IN); TYPE OUT = groups$.get("key").get(0); NEXT',
  },
  optional: { code: 'TYPE OUT = Optional.ofNullable(IN).filter(Objects::nonNull).orElseThrow(); NEXT' },
  'optional-callback': { code: 'Optional.of("key").map(key$ -> IN).ifPresent(OUT -> { NEXT });' },
  'stream-for-each': { code: 'Stream.of(IN).filter(Objects::nonNull).forEach(OUT -> { NEXT });' },
  'stream-collect': {
    code: 'TYPE OUT = Stream.of(List.of(IN)).flatMap(List::stream).collect(Collectors.toList()).get(0); NEXT',
  },
  'stream-grouping': {
    code: 'TYPE OUT = Stream.of(IN).collect(Collectors.groupingBy(item$ -> "key")).get("key").get(0); NEXT',
  },
  iterator: {
    code: 'Iterator<TYPE> items$ = Arrays.asList(IN).iterator(); while (items$.hasNext()) { TYPE OUT = items$.next(); NEXT }',
  },
  'out-parameter': {
    top: ['private static <V> void addTo(Collection<V> items, V item) { items.add(item); }'],
    code: 'List<TYPE> list$ = new ArrayList<>(); addTo(list$, IN); TYPE OUT = list$.get(0); NEXT',
  },
  'linked-nodes': {
    top: [
      'static final class Node { Node next; TYPE item; TYPE last() { return next == null ? item : next.last(); } }',
    ],
    code: 'Node head$ = new Node(); head$.next = new Node(); head$.next.item = IN; TYPE OUT = head$.last(); NEXT',
  },
  'beside-decoy': {
    first: true,
    top: ['record Pair(TYPE kept, TYPE spare) {}'],
    code: 'Pair pair$ = new Pair(IN, MAKE); TYPE spare$ = pair$.spare(); SPOIL TYPE OUT = pair$.kept(); NEXT',
  },
};
