// Calls that are written out, calls that the language makes unasked, and how the reader comes by its value.

/** @typedef {Record<string, import('../types').Piece>} Pieces */

/** @type {Pieces} */
const sites = {
  'method-call': { takes: 'port', code: 'IT.RUN(IN);' },
  'typed-local': { takes: 'port', code: 'const port$: PORT = IT; port$.RUN(IN);' },
  'optional-call': { takes: 'port', code: '(IT as Partial<PORT> | undefined)?.RUN?.(IN);' },
  'typed-parameter': {
    takes: 'port',
    top: ['function use$(port: PORT, box: Box): void { port.RUN(box); }'],
    code: 'use$(IT, IN);',
  },
  'bounded-parameter': {
    takes: 'port',
    top: ['function use$<T extends PORT>(port: T, box: Box): void { port.RUN(box); }'],
    code: 'use$(IT, IN);',
  },
  'call-by-name': {
    takes: 'port',
    top: ['function send(to: any, name: string, box: Box): void { to[name](box); }'],
    code: `send(IT, 'RUN', IN);`,
  },
  'each-port': { takes: 'port', code: '([IDLE, IT] as PORT[]).forEach((port$) => port$.RUN(IN));' },
  'plain-call': { takes: 'fn', code: 'const act$: Action = IT; act$(IN);' },
  'function-call': { takes: 'fn', code: '(IT as Action).call(undefined, IN);' },
  'reflect-apply': { takes: 'fn', code: 'Reflect.apply(IT, undefined, [IN]);' },
  'array-map': { takes: 'fn', code: '[IN].map(IT as Action);' },
  'array-from': { takes: 'fn', code: 'Array.from([IN], IT as Action);' },
  'map-for-each': { takes: 'fn', code: 'new Map([[1, IN]]).forEach(IT as Action);' },
  'new-and-call': { takes: 'class', code: 'const Type$: new () => PORT = IT; new Type$().RUN(IN);' },
  'picked-type': {
    takes: 'port',
    top: [`function use$(port: Readonly<Pick<PORT, 'RUN'>> | null, box: Box): void { if (port) { port.RUN(box); } }`],
    code: 'use$(IT, IN);',
  },
  'borrowed-method': {
    takes: 'port',
    code: 'const port$: PORT = IT; const { RUN: method$ } = port$; method$.call(port$, IN);',
  },
  'promise-then': { takes: 'fn', code: 'Promise.resolve(IN).then(IT as Action);' },
  'sort-comparator': { takes: 'fn', code: '[IN, IN].sort(IT as any);' },
};

/** An object with a member that goes on, and something that makes the language call that member.
 * @param {string} member @param {string} use What is done with `it$`. @returns {[string, import('../types').Piece][]} */
function bothForms(member, use) {
  /** @param {string} box */
  const filled = (box) => member.replace('ACT', `const OUT: Box = ${box}; NEXT`);
  const declared = `class Odd$ { constructor(private box: Box) {} ${filled('this.box')} }`;
  return [
    ['literal', { code: `const it$: any = { ${filled('IN')} }; ${use}` }],
    ['class', { top: [declared], code: `const it$: any = new Odd$(IN); ${use}` }],
  ];
}

/** @type {[member: string, uses: Record<string, string>][]} */
const UNASKED = [
  [
    'async *[Symbol.asyncIterator](): AsyncGenerator<number> { ACT yield 1; }',
    { 'for-await': '(async () => { for await (const item$ of it$) { Math.abs(item$); } })();' },
  ],
  [`get [Symbol.toStringTag](): string { ACT return 'a'; }`, { 'string-tag': 'Object.prototype.toString.call(it$);' }],
  [
    'get [Symbol.isConcatSpreadable](): boolean { ACT return false; }',
    { 'concat-spreadable': '([] as unknown[]).concat(it$);' },
  ],
  ['get cause(): number { ACT return 1; }', { 'error-options': `new Error('a', it$);` }],
  [
    'toJSON(): number { ACT return 1; }',
    { 'to-json': 'JSON.stringify(it$);', 'nested-to-json': 'JSON.stringify({ all: [it$] }, null, 2);' },
  ],
  [
    `toString(): string { ACT return 'a'; }`,
    {
      concatenation: `const text$ = 'a' + it$;`,
      'array-join': '[it$].join();',
      'default-sort': '[it$, 1].sort();',
      'error-message': 'new Error(it$);',
      'property-key': 'const found$ = ({ a: 1 } as any)[it$];',
      'string-argument': `'abc'.includes(it$);`,
      'regex-test': '/a/.test(it$);',
      'parse-int': 'parseInt(it$, 10);',
      'encode-uri': 'encodeURIComponent(it$);',
      'search-params': 'new URLSearchParams({ a: it$ });',
    },
  ],
  [
    'valueOf(): number { ACT return 1; }',
    {
      comparison: 'const less$ = it$ < 2;',
      'loose-equality': 'const same$ = it$ == 1;',
      'math-argument': 'Math.max(it$, 0);',
      'slice-argument': '[1, 2].slice(it$);',
      'typed-array-store': 'new Uint8Array(1)[0] = it$;',
    },
  ],
  ['[Symbol.toPrimitive](): number { ACT return 1; }', { 'to-primitive': 'Number(it$);' }],
  [
    'get size(): number { ACT return 1; }',
    {
      getter: 'const size$ = it$.size;',
      'getter-in-pattern': 'const { size: size$ } = it$;',
      'reflect-get': `Reflect.get(it$, 'size');`,
      'inherited-getter': 'const size$ = Object.create(it$).size;',
    },
  ],
  ['get length(): number { ACT return 0; }', { 'array-like': 'Array.from(it$);' }],
  [
    'set size(size: number) { ACT }',
    { setter: 'it$.size = 1;', 'setter-by-assign': 'Object.assign(it$, { size: 1 });' },
  ],
  [
    '*[Symbol.iterator](): Generator<number[]> { ACT yield [1, 2]; }',
    {
      'for-of': 'for (const item$ of it$) { item$.length; }',
      'array-spread': 'const all$ = [...it$];',
      'new-map': 'new Map(it$);',
      'entries-of': 'Object.fromEntries(it$);',
      'yield-star': '(function* () { yield* it$; })().next();',
    },
  ],
  [
    '[Symbol.iterator](): Iterator<number> { return { next: () => ({ done: false, value: 1 }), return: () => { ACT return { done: true, value: 0 }; } }; }',
    { 'return-on-break': 'for (const item$ of it$) { break; }', 'return-on-pattern': 'const [first$] = it$;' },
  ],
  ['[Symbol.hasInstance](): boolean { ACT return true; }', { 'has-instance': 'const is$ = IN instanceof it$;' }],
  [`[Symbol.replace](): string { ACT return 'a'; }`, { 'symbol-replace': `'abc'.replace(it$, 'd');` }],
  [
    'then(done: (value: number) => void): void { ACT done(1); }',
    { awaited: '(async () => { await it$; })();', resolved: 'Promise.resolve(it$);' },
  ],
];

const OWN_GETTER = '{ get size() { const OUT = IN; NEXT return 1; } }';

/** @type {Pieces} */
const hidden = {
  ...Object.fromEntries(
    UNASKED.flatMap(([member, uses]) =>
      Object.entries(uses).flatMap(([name, use]) =>
        bothForms(member, use).map(([form, piece]) => [`${name}-${form}`, piece]),
      ),
    ),
  ),
  'getter-by-spread': { code: `const it$ = ${OWN_GETTER}; const copy$ = { ...it$ };` },
  'getter-by-entries': { code: `Object.entries(${OWN_GETTER});` },
  'getter-by-stringify': { code: `JSON.stringify([${OWN_GETTER}]);` },
  'getter-by-clone': { code: `structuredClone(${OWN_GETTER});` },
  'defined-getter': {
    code: `const it$: any = Object.defineProperty({}, 'size', { get() { const OUT = IN; NEXT } }); const size$ = it$.size;`,
  },
  'proxy-has': { code: `const has$ = 'a' in new Proxy({}, { has() { const OUT = IN; NEXT return true; } });` },
  'sent-to-generator': {
    top: ['function* consume$(): Generator<number, void, Action> { const act = yield 1; act({ count: 0 }); }'],
    code: 'const run$ = consume$(); run$.next(); run$.next(() => { const OUT = IN; NEXT });',
  },
  'generator-finally': {
    top: ['function* produce$(OUT: Box): Generator<number> { try { yield 1; } finally { NEXT } }'],
    code: 'const [first$] = produce$(IN);',
  },
  'json-reviver': { code: `JSON.parse('1', () => { const OUT = IN; NEXT });` },
  'replace-callback': { code: `'a'.replace(/a/, () => { const OUT = IN; NEXT return 'b'; });` },
  'tagged-template': {
    top: ['function tag$(_: TemplateStringsArray, OUT: Box): void { NEXT }'],
    code: 'tag$`a${IN}`;',
  },
  'map-subclass': {
    top: ['class Watched$ extends Map<number, Box> { set(key: number, OUT: Box): this { NEXT return this; } }'],
    code: 'new Watched$([[1, IN]]);',
  },
  'thrown-function': { code: 'try { throw (OUT: Box) => { NEXT }; } catch (act$) { (act$ as Action)(IN); }' },
  'overridden-in-constructor': {
    top: [
      'class Parent$ { constructor(box: Box) { this.start$(box); } start$(box: Box): void {} }',
      'class Child$ extends Parent$ { start$(OUT: Box): void { NEXT } }',
    ],
    code: 'new Child$(IN);',
  },
};

const READER = 'reader(box: Box): void { BODY }';
const BUILT = 'const service = build(); return (box) => service.reader(box);';

/** The reader is a method, and `build` makes its object.
 * @param {string} held @param {string} members @param {string} build @returns {import('../types').Entry} */
const service = (held, members, build) => ({
  held,
  top: [`class Service { ${members} ${READER} }`, `function build(): Service { ${build} }`],
  code: BUILT,
});

/** @param {string} parameter @param {string} held @param {string} given @returns {import('../types').Entry} */
const argument = (parameter, held, given) => ({
  held,
  top: [
    `function reader(box: Box, ${parameter}): void { BODY }`,
    `function build(): Parameters<typeof reader>[1] { return ${given}; }`,
    'function use(box: Box): void { reader(box, build()); }',
  ],
  code: 'const given = build(); return (box) => reader(box, given);',
});

/** @type {Record<string, import('../types').Entry>} */
const entries = {
  alone: { top: [`function ${READER}`], code: 'return reader;' },
  'constructor-injected': service(
    'this.part',
    'constructor(private readonly part: SORT) {}',
    'return new Service(IT);',
  ),
  'private-injected': service(
    'this.#part',
    '#part: SORT; constructor(part: SORT = IDLE) { this.#part = part; }',
    'return new Service(IT);',
  ),
  'property-injected': service(
    'this.part',
    'part: SORT = IDLE;',
    'const made = new Service(); made.part = IT; return made;',
  ),
  'bag-injected': service(
    'this.needs.part',
    'constructor(private needs: { part: SORT }) {}',
    'return new Service({ part: IT });',
  ),
  'list-injected': service(
    'this.parts[0]',
    'private parts: SORT[] = []; add(part: SORT): this { this.parts.push(part); return this; }',
    'return new Service().add(IT);',
  ),
  'subclass-supplies': {
    held: 'this.part()',
    top: [
      `class Service { protected part(): SORT { return IDLE; } ${READER} }`,
      'class Special extends Service { protected part(): SORT { return IT; } }',
      'function build(): Service { return new Special(); }',
    ],
    code: BUILT,
  },
  'closure-injected': {
    held: 'part',
    top: [
      `function serve(part: SORT) { function ${READER} return { reader }; }`,
      'function build() { return serve(IT); }',
    ],
    code: BUILT,
  },
  'framework-injected': {
    held: 'this.part',
    takes: 'port',
    needs: 'typed',
    unseen: true,
    top: [`class Service { constructor(private readonly part: PORT) {} ${READER} }`],
    code: 'const service = new Service(IT); return (box) => service.reader(box);',
  },
  'typed-argument': { ...argument('part: PORT', 'part', 'IT'), takes: 'port', needs: 'typed' },
  'typed-context': { ...argument('{ part }: { part: PORT }', 'part', '{ part: IT }'), takes: 'port', needs: 'typed' },
  'untyped-argument': { ...argument('part: any', '(part as SORT)', 'IT'), callbacks: ['port', 'fn', 'class'] },
  'callback-argument': { ...argument('part: Action', 'part', 'IT'), takes: 'fn', callbacks: ['fn'] },
  'map-injected': service(
    `this.parts.get('a')!`,
    'constructor(private parts: ReadonlyMap<string, SORT>) {}',
    `return new Service(new Map([['a', IT]]));`,
  ),
  'provider-injected': service(
    'this.source()',
    'constructor(private source: () => SORT) {}',
    'return new Service(() => IT);',
  ),
  'assigned-options': service(
    'this.part',
    'part: SORT = IDLE; constructor(options: { part?: SORT }) { Object.assign(this, options); }',
    'return new Service({ part: IT });',
  ),
  'generic-superclass': {
    held: 'this.part',
    top: [
      'class Holder<T> { constructor(protected part: T) {} }',
      `class Service extends Holder<SORT> { ${READER} }`,
      'function build(): Service { return new Service(IT); }',
    ],
    code: BUILT,
  },
  'literal-service': {
    held: 'this.part',
    top: [
      `const plain = { part: IDLE as SORT, ${READER} };`,
      'function build() { return { ...plain, part: IT as SORT }; }',
    ],
    code: BUILT,
  },
  'typed-list': { ...argument('parts: readonly PORT[]', 'parts[0]', '[IT]'), takes: 'port', needs: 'typed' },
};

module.exports = { sites, hidden, entries };
