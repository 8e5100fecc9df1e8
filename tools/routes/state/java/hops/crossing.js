// Hops that cross into a second top-level class.

/** @type {import('../../types').Hops} */
module.exports = {
  'class-static': { other: ['static void take$(TYPE OUT) { NEXT }'], code: 'OTHER.take$(IN);' },
  'class-instance': {
    other: [
      'private final TYPE item$;',
      'OTHER(TYPE item) { item$ = item; }',
      'void perform() { TYPE OUT = item$; NEXT }',
    ],
    code: 'new OTHER(IN).perform();',
  },
  'class-wrapper': {
    other: ['static <V> List<V> wrap(V item) { return Collections.singletonList(item); }'],
    code: 'TYPE OUT = OTHER.wrap(IN).get(0); NEXT',
  },
  'class-callback': {
    other: ['static <V> void relay(V item, Consumer<V> use) { use.accept(item); }'],
    code: 'OTHER.relay(IN, OUT -> { NEXT });',
  },
  'class-field': {
    other: ['static TYPE kept$;'],
    code: 'OTHER.kept$ = IN;',
    later: 'TYPE OUT = OTHER.kept$; if (OUT != null) { NEXT }',
  },
  'class-hooks': {
    other: [
      'static final Queue<Runnable> HOOKS$ = new ArrayDeque<>();',
      'static void addHook(Runnable hook) { HOOKS$.add(hook); }',
      'static void runHooks() { while (!HOOKS$.isEmpty()) { HOOKS$.poll().run(); } }',
    ],
    code: 'OTHER.addHook(() -> { TYPE OUT = IN; NEXT });',
    later: 'OTHER.runHooks();',
  },
};
