// Hops that an initialiser begins and a driver ends.

/** @type {import('../../types').Hops} */
module.exports = {
  'load-alias': { first: true, top: ['private static final TYPE ALIAS$ = IN;'], later: 'TYPE OUT = ALIAS$; NEXT' },
  'load-table': {
    first: true,
    top: ['private static final Map<String, List<TYPE>> TABLE$ = Map.of("main", List.of(IN));'],
    later: 'TYPE OUT = TABLE$.get("main").get(0); NEXT',
  },
  'load-instance': {
    first: true,
    top: ['record Store$(TYPE OUT) { void use() { NEXT } }', 'private static final Store$ STORE$ = new Store$(IN);'],
    later: 'STORE$.use();',
  },
  'load-closure': {
    first: true,
    top: [
      'private static Runnable makeAction$(TYPE OUT) { return () -> { NEXT }; }',
      'private static final Runnable ACTION$ = makeAction$(IN);',
    ],
    later: 'ACTION$.run();',
  },
  'load-enum': {
    first: true,
    top: ['enum Choice$ { ONLY(IN); final TYPE item; Choice$(TYPE item) { this.item = item; } }'],
    later: 'TYPE OUT = Choice$.ONLY.item; NEXT',
  },
  'load-lazy-holder': {
    first: true,
    top: ['static final class Lazy$ { static final TYPE ITEM = IN; }'],
    later: 'TYPE OUT = Lazy$.ITEM; NEXT',
  },
  'load-interface': {
    first: true,
    top: ['interface Constants$ { Optional<TYPE> ITEM = Optional.of(IN); }'],
    later: 'TYPE OUT = Constants$.ITEM.get(); NEXT',
  },
  'load-thread-local': {
    first: true,
    top: ['private static final ThreadLocal<TYPE> LOCAL$ = ThreadLocal.withInitial(() -> IN);'],
    later: 'TYPE OUT = LOCAL$.get(); NEXT',
  },
};
