// The ways in which a value is kept, wrapped, or put in place of another.

const { piece, taking } = require('../pieces');

/** @typedef {Record<string, import('../types').Piece>} Pieces */

const wraps = taking('port', 'port');
const toFunction = taking('port', 'fn');
const toPort = taking('fn', 'port');
const composes = taking('fn', 'fn');

/** @type {Pieces} */
const KEEPERS = {
  constant: { top: ['const kept$: SORT = IT;'], code: 'kept$' },
  'frozen-table': {
    top: ['const table$: { main: SORT, spare: SORT } = Object.freeze({ main: IT, spare: IDLE });'],
    code: 'table$.main',
  },
  'keyed-table': {
    top: [
      'const table$: Record<string, SORT> = { spare: IDLE, main: IT };',
      'function find$(key: string): SORT { return table$[key.trim()]; }',
    ],
    code: `find$('main')`,
  },
  'registered-at-load': {
    top: ['const all$: Map<string, SORT> = new Map();', `all$.set('main', IT);`],
    code: `(all$.get('main') ?? IDLE)`,
  },
  'registered-later': { top: ['const all$: SORT[] = [IDLE];'], wire: 'all$.unshift(IT);', code: 'all$[0]' },
  'set-later': {
    top: ['let current$: SORT = IDLE;', 'function set$(next: SORT): void { current$ = next; }'],
    wire: 'set$(IT);',
    code: 'current$',
  },
  'static-field': { top: ['class Defaults$ { static main: SORT = IT; }'], code: 'Defaults$.main' },
  factory: { top: ['function create$(): SORT { return IT; }'], code: 'create$()' },
  'default-parameter': { top: ['function choose$(chosen: SORT = IT): SORT { return chosen; }'], code: 'choose$()' },
  'default-in-pattern': {
    top: ['function choose$({ chosen = IT }: { chosen?: SORT }): SORT { return chosen; }'],
    code: 'choose$({})',
  },
  identity: { top: ['function same<T>(item: T): T { return item; }'], code: 'same<SORT>(IT)' },
  'through-unknown': { top: ['function erase(item: unknown): unknown { return item; }'], code: '(erase(IT) as SORT)' },
  'last-of-rest': {
    top: ['function last<T>(...items: T[]): T { return items[items.length - 1]; }'],
    code: 'last<SORT>(IDLE, IT)',
  },
  'private-field': {
    top: [
      'class Cell<T> { #item: T; constructor(item: T) { this.#item = item; } get item(): T { return this.#item; } }',
    ],
    code: 'new Cell<SORT>(IT).item',
  },
  'merged-options': {
    top: ['function settle$(given: { use?: SORT }): { use: SORT } { return { use: IDLE, ...given }; }'],
    code: 'settle$({ use: IT }).use',
  },
  'object-values': { code: 'Object.values<SORT>({ spare: IDLE, main: IT })[1]' },
  'array-find': { code: '([IDLE, IT] as SORT[]).find((_, at) => at === 1)!' },
  yielded: { top: ['function* once<T>(item: T): Generator<T> { yield item; }'], code: '[...once<SORT>(IT)][0]' },
  'enum-table': piece(
    'table$[Kind$.Loud]',
    'enum Kind$ { Plain, Loud }',
    'const table$: Record<Kind$, SORT> = { [Kind$.Plain]: IDLE, [Kind$.Loud]: IT };',
  ),
  'weak-map': piece('new WeakMap<object, SORT>([[Math, IT]]).get(Math)!'),
  'weak-reference': piece('new WeakRef<SORT>(IT).deref()!'),
  'error-cause': piece(`(new Error('a', { cause: IT }).cause as SORT)`),
  'arguments-object': piece('second$(0, IT)', 'function second$(...all: unknown[]): SORT { return arguments[1]; }'),
  swapped: piece(
    'swap$(IDLE, IT)',
    'function swap$(first: SORT, second: SORT): SORT { [first, second] = [second, first]; return first; }',
  ),
  'logical-assignment': piece(
    'fill$({}, IT)',
    'function fill$(slot: { use?: SORT }, given: SORT): SORT { slot.use ??= given; return slot.use; }',
  ),
  flattened: piece('([[IDLE], [IT]] as SORT[][]).flat().reduce((_, last) => last)'),
  'container-by-token': piece(
    '(container$.resolve(token$) as SORT)',
    'class Container { private all = new Map<unknown, () => unknown>(); bind(token: unknown, make: () => unknown): this { this.all.set(token, make); return this; } resolve(token: unknown): unknown { return this.all.get(token)!(); } }',
    'const token$: symbol = Symbol();',
    'const container$: Container = new Container().bind(token$, () => IT);',
  ),
};

const FORWARD = 'RUN(box: Box): unknown { return this.inner.RUN(box); }';

/** @type {Pieces} */
const WRAPPERS = {
  'forwarding-class': wraps(
    'new Forward$(IT)',
    `class Forward$ implements PORT { constructor(private readonly inner: PORT) {} ${FORWARD} }`,
  ),
  'forwarding-inherited-field': wraps(
    'new Forward$(IT)',
    'class Holder$ { constructor(protected inner: PORT) {} }',
    `class Forward$ extends Holder$ implements PORT { ${FORWARD} }`,
  ),
  'forwarding-setter': wraps(
    'new Forward$().using(IT)',
    `class Forward$ { inner: PORT = IDLE; using(inner: PORT): this { this.inner = inner; return this; } ${FORWARD} }`,
  ),
  'forwarding-assigned-options': wraps(
    'new Forward$({ inner: IT })',
    `class Forward$ { inner: PORT = IDLE; constructor(options: { inner?: PORT }) { Object.assign(this, options); } ${FORWARD} }`,
  ),
  'forwarding-closure': wraps(
    'wrap$(IT)',
    'function wrap$(inner: PORT): PORT { return { RUN: (box) => inner.RUN(box) }; }',
  ),
  composite: wraps(
    'new All$([IDLE, IT])',
    'class All$ implements PORT { constructor(private parts: PORT[]) {} RUN(box: Box): void { for (const part of this.parts) { part.RUN(box); } } }',
  ),
  'object-create': wraps('(Object.create(IT) as PORT)'),
  'set-prototype': wraps('(Object.setPrototypeOf(IDLE, IT) as PORT)'),
  'empty-proxy': wraps('new Proxy<PORT>(IT, {})'),
  bound: toFunction('bind$(IT)', 'function bind$(port: PORT): Action { return port.RUN.bind(port); }'),
  captured: toFunction('close$(IT)', 'const close$ = (port: PORT): Action => (box) => port.RUN(box);'),
  piped: composes(
    'pipe(IDLE, IT)',
    'function pipe(...steps: Action[]): Action { return (box) => steps.map((step) => step(box)); }',
  ),
  'spread-arguments': composes(
    'relay(IT)',
    'function relay(act: Action): Action { return function (this: unknown, ...all: [Box]) { return act.apply(this, all); }; }',
  ),
  'bound-function': composes('(IT as Action).bind(null)'),
  instantiated: taking('class', 'port')(
    'build$(IT)',
    'function build$(type: new () => PORT): PORT { return new type(); }',
  ),
  'reflect-construct': taking('class', 'port')('(Reflect.construct(IT, []) as PORT)'),
  extended: taking('class', 'class')(
    'extend$(IT)',
    'function extend$(parent: new () => PORT): new () => PORT { return class extends parent {}; }',
  ),
  'reflecting-proxy': wraps(
    'mirror$(IT)',
    'function mirror$(inner: PORT): PORT { return new Proxy({} as PORT, { get: (_, key) => Reflect.get(inner, key).bind(inner) }); }',
  ),
  'wrapped-by-names': wraps(
    `(pick$(IT, ['RUN']) as PORT)`,
    'function pick$(from: any, names: string[]): unknown { return Object.fromEntries(names.map((name) => [name, (box: Box) => from[name](box)])); }',
  ),
  'forwarding-getter': wraps(
    'new Forward$({ all: [IT] })',
    `class Forward$ { constructor(private readonly kept: Readonly<{ all: PORT[] }> ) {} get inner(): PORT { return this.kept.all[0]; } ${FORWARD} }`,
  ),
  'emitter-listener': composes(
    'listen$(IT)',
    `import { EventEmitter as Emitter$ } from 'node:events';`,
    `function listen$(act: Action): Action { return (box) => new Emitter$().on('go', act).emit('go', box); }`,
  ),
};

/** @type {Pieces} */
const OVERRIDES = {
  member: toPort('({ RUN: IT })'),
  'spread-override': toPort('({ ...plain$, RUN: IT })', 'const plain$: PORT = { RUN: IDLE };'),
  'spread-second': toPort(
    'merge$({ RUN: IT })',
    'function merge$(given: Partial<PORT>): PORT { return { RUN: IDLE, ...given }; }',
  ),
  'assign-override': toPort('Object.assign(new QUIET(), { RUN: IT })'),
  'create-with-descriptor': toPort('(Object.create(new QUIET(), { RUN: { value: IT } }) as PORT)'),
  'create-then-assign': toPort(
    'derive$(IT)',
    'function derive$(act: Action): PORT { const child = Object.create(new QUIET()); child.RUN = act; return child; }',
  ),
  'define-property': toPort(`Object.defineProperty(new QUIET(), 'RUN', { value: IT })`),
  'from-entries': toPort(`(Object.fromEntries([['RUN', IT]]) as unknown as PORT)`),
  'copied-in-loop': toPort(
    'copyInto(new QUIET(), { RUN: IT })',
    'function copyInto<T>(target: T, source: any): T { for (const key in source) { (target as any)[key] = source[key]; } return target; }',
  ),
  'replaced-on-fresh': toPort(
    'patch$(IT)',
    'function patch$(act: Action): QUIET { const port = new QUIET(); port.RUN = act; return port; }',
  ),
  'replaced-at-load': toPort('shared$', 'const shared$: QUIET = new QUIET();', 'shared$.RUN = IT;'),
  'replaced-later': { ...toPort('shared$', 'const shared$: QUIET = new QUIET();'), wire: 'shared$.RUN = IT;' },
  'assigned-later': {
    ...toPort('shared$', 'const shared$: PORT = { RUN(box: Box) {} };'),
    wire: 'Object.assign(shared$, { RUN: IT });',
  },
  'reflect-set-later': {
    ...toPort('shared$', 'const shared$: QUIET = new QUIET();'),
    wire: `Reflect.set(shared$, 'RUN', IT);`,
  },
  'prototype-replaced-later': {
    ...toPort('new Plain$()', 'class Plain$ { RUN(box: Box): unknown { return 0; } }'),
    wire: 'Plain$.prototype.RUN = IT;',
  },
  'function-in-field': toPort(
    'new Adapter$(IT)',
    'class Adapter$ implements PORT { constructor(private act: Action) {} RUN(box: Box): void { this.act(box); } }',
  ),
  'copied-descriptors': toPort('Object.defineProperties(new QUIET(), Object.getOwnPropertyDescriptors({ RUN: IT }))'),
  'uncovered-by-delete': toPort(
    'uncover$(IT)',
    'function uncover$(act: Action): PORT { const child = Object.create({ RUN: act }); child.RUN = IDLE; delete child.RUN; return child; }',
  ),
  'assigned-in-pattern': toPort(
    'patch$(IT)',
    'function patch$(act: Action): PORT { const port: PORT = new QUIET(); [port.RUN] = [act]; return port; }',
  ),
  'replaced-by-helper': toPort(
    'patch$(IT)',
    'function install(target: any, name: string, value: unknown): void { target[name] = value; }',
    `function patch$(act: Action): PORT { const port = new QUIET(); install(port, 'RUN', act); return port; }`,
  ),
};

/** @param {string} needs @param {string} decorator @param {string} decorated */
const decorates = (needs, decorator, decorated) => ({ ...toPort('new Plain$()', decorator, decorated), needs });
const PLAIN = 'RUN(box: Box): unknown { return 0; }';
const ON_METHOD = `class Plain$ { @using$(IT) ${PLAIN} }`;
const ON_CLASS = `@using$(IT) class Plain$ { ${PLAIN} }`;
const ON_FIELD = 'class Plain$ { @using$(IT) RUN: Action = IDLE; }';
/** @param {string} decorator */
const using = (decorator) => `function using$(act: Action): any { return ${decorator}; }`;
const SUBCLASSING = using('(parent: any) => class extends parent { RUN(box: Box) { return act(box); } }');

/** @type {Pieces} */
const DECORATORS = {
  'legacy-method-changed': decorates(
    'legacy',
    using(
      '(_: object, key: string, found: PropertyDescriptor) => { const old = found.value; found.value = function (box: Box) { act(box); return old.call(this, box); }; }',
    ),
    ON_METHOD,
  ),
  'legacy-method-returned': decorates(
    'legacy',
    using('(_: object, key: string, found: PropertyDescriptor) => ({ ...found, value: act })'),
    ON_METHOD,
  ),
  'legacy-class-replaced': decorates('legacy', SUBCLASSING, ON_CLASS),
  'legacy-class-patched': decorates('legacy', using('(type: any) => { type.prototype.RUN = act; }'), ON_CLASS),
  'legacy-field': decorates(
    'legacy',
    using('(home: object, key: string) => { Object.defineProperty(home, key, { get: () => act, set() {} }); }'),
    ON_FIELD,
  ),
  'standard-method': decorates(
    'standard',
    using('(old: Action) => function (this: unknown, box: Box) { act(box); return old.call(this, box); }'),
    ON_METHOD,
  ),
  'standard-initializer': decorates(
    'standard',
    using(
      '(_: Action, context: any) => { context.addInitializer(function (this: any) { this[context.name] = act; }); }',
    ),
    ON_METHOD,
  ),
  'standard-class': decorates('standard', SUBCLASSING, ON_CLASS),
  'standard-field': decorates('standard', using('() => () => act'), ON_FIELD),
  'standard-accessor': decorates(
    'standard',
    using('() => ({ get: () => act })'),
    'class Plain$ { @using$(IT) accessor RUN: Action = IDLE; }',
  ),
};

module.exports = { ...KEEPERS, ...WRAPPERS, ...OVERRIDES, ...DECORATORS };
