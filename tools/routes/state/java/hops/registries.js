// Hops through static state, most of which a second driver picks up.

/** @type {import('../../types').Hops} */
module.exports = {
  'hook-list': {
    top: ['private static final List<Runnable> HOOKS$ = new ArrayList<>();'],
    code: 'HOOKS$.add(() -> { TYPE OUT = IN; NEXT });',
    later: 'HOOKS$.forEach(Runnable::run);',
  },
  listeners: {
    top: [
      'private static final List<Consumer<TYPE>> LISTENERS$ = new CopyOnWriteArrayList<>();',
      'private static void publish$(TYPE item) { for (Consumer<TYPE> listener : LISTENERS$) { listener.accept(item); } }',
    ],
    code: 'LISTENERS$.add(OUT -> { NEXT }); publish$(IN);',
  },
  'late-listener': {
    top: ['private static Consumer<TYPE> listener$ = item -> {};', 'private static TYPE item$;'],
    code: 'item$ = IN; listener$ = OUT -> { NEXT };',
    later: 'listener$.accept(item$);',
  },
  'late-singleton': {
    top: [
      'static final class App$ { static App$ instance; private final TYPE item; App$(TYPE item) { this.item = item; } void perform() { TYPE OUT = item; NEXT } }',
    ],
    code: 'if (App$.instance == null) { App$.instance = new App$(IN); }',
    later: 'if (App$.instance != null) { App$.instance.perform(); }',
  },
  'set-variable': {
    top: ['private static TYPE current$;', 'private static void setCurrent$(TYPE item) { current$ = item; }'],
    code: 'setCurrent$(IN);',
    later: 'TYPE OUT = current$; if (OUT != null) { NEXT }',
  },
  'variable-relay': {
    top: [
      'private static TYPE inbox$;',
      'private static TYPE outbox$;',
      'private static void forward$() { outbox$ = inbox$; }',
    ],
    code: 'inbox$ = IN;',
    later: 'forward$(); TYPE OUT = outbox$; if (OUT != null) { NEXT }',
  },
  'named-registry': {
    top: ['private static final Map<String, TYPE> REGISTRY$ = new ConcurrentHashMap<>();'],
    code: 'REGISTRY$.putIfAbsent("main", IN);',
    later: 'for (TYPE OUT : REGISTRY$.values()) { NEXT }',
  },
  'enum-singleton': {
    top: ['enum Context$ { INSTANCE; TYPE item; }'],
    code: 'Context$.INSTANCE.item = IN;',
    later: 'TYPE OUT = Context$.INSTANCE.item; if (OUT != null) { NEXT }',
  },
  'own-bus': {
    top: [
      'static final class Bus<V> { private final List<Consumer<V>> handlers = new ArrayList<>(); void on(Consumer<V> handler) { handlers.add(handler); } void send(V item) { handlers.forEach(handler -> handler.accept(item)); } }',
      'private static final Bus<TYPE> BUS$ = new Bus<>();',
    ],
    code: 'BUS$.on(OUT -> { NEXT }); BUS$.send(IN);',
  },
  'thread-local': {
    top: [
      'private static final ThreadLocal<TYPE> LOCAL$ = new ThreadLocal<>();',
      'private static void handle$() { TYPE OUT = LOCAL$.get(); if (OUT != null) { NEXT } }',
    ],
    code: 'LOCAL$.set(IN); handle$();',
  },
  'atomic-reference': {
    top: ['private static final AtomicReference<TYPE> LATEST$ = new AtomicReference<>();'],
    code: 'LATEST$.compareAndSet(null, IN);',
    later: 'TYPE OUT = LATEST$.getAndSet(null); if (OUT != null) { NEXT }',
  },
  'atomic-update': {
    code: 'AtomicReference<TYPE> cell$ = new AtomicReference<>(); cell$.updateAndGet(old$ -> IN); TYPE OUT = cell$.get(); NEXT',
  },
};
