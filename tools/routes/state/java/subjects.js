// The kinds of subject, the ways to write and read each, and the places where it is kept.

/** Ways to use the number that any subject has. @param {string} number @returns {import('../types').Hops} */
const uses = (number) => ({
  print: { code: `System.out.println(${number});` },
  sum: { top: ['private static int total;'], code: `total += ${number};` },
  compare: { code: `if (${number} > 100) { throw new IllegalStateException("too large"); }` },
});

const COUNTER = `int count;
  Counter(int count) { this.count = count; }
  void add(int amount) { count += amount; }
  int twice() { return count * 2; }`;

/** @type {Record<string, import('../types').Shape>} */
const SHAPES = {
  instance: {
    classes: { Counter: COUNTER },
    type: 'Counter',
    make: 'new Counter(3)',
    number: 'IN.count',
    writes: {
      assign: { code: 'IN.count = 99;' },
      increment: { code: 'IN.count++;' },
      'write-method': { code: 'IN.add(1);' },
      'write-reference': { code: 'IntConsumer add$ = IN::add; add$.accept(1);' },
      'write-helper': { top: ['private static void bump(Counter target) { target.count += 1; }'], code: 'bump(IN);' },
    },
    reads: {
      ...uses('IN.count'),
      'read-method': { code: 'System.out.println(IN.twice());' },
      'write-copy': { code: 'Counter copy$ = new Counter(IN.count); copy$.add(1); System.out.println(copy$.count);' },
    },
  },
  deep: {
    classes: { Counter: COUNTER, Account: 'Counter limit; Account(Counter limit) { this.limit = limit; }' },
    type: 'Account',
    make: 'new Account(new Counter(3))',
    number: 'IN.limit.count',
    writes: {
      increment: { code: 'IN.limit.count++;' },
      'replace-part': { code: 'IN.limit = new Counter(99);' },
      'write-through-copy': { code: 'Account copy$ = new Account(IN.limit); copy$.limit.add(1);' },
    },
    reads: {
      ...uses('IN.limit.count'),
      'write-copy': { code: 'Account copy$ = new Account(IN.limit); copy$.limit = new Counter(99);' },
    },
  },
  array: {
    type: 'int[]',
    make: 'new int[] { 3, 1, 2 }',
    number: 'IN[0]',
    writes: {
      assign: { code: 'IN[0] = 99;' },
      fill: { code: 'Arrays.fill(IN, 99);' },
      sort: { code: 'Arrays.sort(IN);' },
      arraycopy: { code: 'System.arraycopy(new int[] { 99 }, 0, IN, 0, 1);' },
    },
    reads: {
      ...uses('IN[0]'),
      'write-copy': { code: 'int[] copy$ = IN.clone(); copy$[0] = 99; System.out.println(Arrays.toString(copy$));' },
    },
  },
  list: {
    type: 'List<Integer>',
    make: 'new ArrayList<>(List.of(3, 1, 2))',
    number: 'IN.get(0)',
    writes: {
      set: { code: 'IN.set(0, 99);' },
      add: { code: 'IN.add(0, 99);' },
      sort: { code: 'Collections.sort(IN);' },
      'write-view': { code: 'IN.subList(0, 1).set(0, 99);' },
    },
    reads: {
      ...uses('IN.get(0)'),
      'write-copy': {
        code: 'List<Integer> copy$ = new ArrayList<>(IN); copy$.add(99); System.out.println(copy$.size());',
      },
    },
  },
  map: {
    type: 'Map<String, Integer>',
    make: 'new HashMap<>(Map.of("count", 3))',
    number: 'IN.getOrDefault("count", 0)',
    writes: {
      put: { code: 'IN.put("count", 99);' },
      merge: { code: 'IN.merge("count", 1, Integer::sum);' },
      clear: { code: 'IN.clear();' },
      'write-view': { code: 'IN.keySet().remove("count");' },
    },
    reads: {
      ...uses('IN.get("count")'),
      'write-copy': { code: 'Map<String, Integer> copy$ = new HashMap<>(IN); copy$.put("count", 99);' },
    },
  },
};

/** @type {Record<string, import('../types').Home>} */
const HOMES = {
  final: { top: ['private static final TYPE SUBJECT = MAKE;'], root: 'SUBJECT' },
  'not-final': { top: ['private static TYPE subject = MAKE;'], root: 'subject' },
  'static-block': { top: ['static final TYPE SUBJECT;', 'static { SUBJECT = MAKE; }'], root: 'SUBJECT' },
  factory: {
    top: ['private static TYPE create() { return MAKE; }', 'private static final TYPE SUBJECT = create();'],
    root: 'SUBJECT',
  },
  nested: {
    top: [
      'static final class Config { final TYPE main = MAKE; final TYPE spare = MAKE; }',
      'private static final Config CONFIG = new Config();',
    ],
    root: 'CONFIG',
    path: '.main',
    sibling: '.spare',
  },
  'in-map': {
    top: ['private static final Map<String, TYPE> PARTS = Map.of("main", MAKE);'],
    root: 'PARTS',
    path: '.get("main")',
  },
};

module.exports = { SHAPES, HOMES };
