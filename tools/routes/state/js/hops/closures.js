// Hops through calls, closures and bound functions.

/** @type {import('../../types').Hops} */
module.exports = {
  identity: { top: ['function same(item) { return item; }'], code: 'const OUT = same(IN); NEXT' },
  argument: { top: ['function handle$(OUT) { NEXT }'], code: 'handle$(IN);' },
  accessor: { first: true, top: ['function current$() { return IN; }'], code: 'const OUT = current$(); NEXT' },
  'default-parameter': { first: true, top: ['function handle$(OUT = IN) { NEXT }'], code: 'handle$();' },
  thunk: {
    top: ['function constant(item) { return () => item; }'],
    code: 'const get$ = constant(IN); const OUT = get$(); NEXT',
  },
  callback: { top: ['function withItem(item, use) { use(item); }'], code: 'withItem(IN, (OUT) => { NEXT });' },
  curried: { top: ['const feed = (item) => (use) => use(item);'], code: 'feed(IN)((OUT) => { NEXT });' },
  compose: {
    top: ['const pipe = (...steps) => (input) => steps.reduce((item, step) => step(item), input);'],
    code: 'pipe((item) => [item], ([OUT]) => { NEXT })(IN);',
  },
  'captured-variable': {
    code: 'let kept$; const keep$ = (item) => { kept$ = item; }; keep$(IN); const OUT = kept$; NEXT',
  },
  'closure-cell': {
    top: ['function cell() { let held; return { put(item) { held = item; }, take: () => held }; }'],
    code: 'const cell$ = cell(); cell$.put(IN); const OUT = cell$.take(); NEXT',
  },
  'bound-argument': {
    top: ['function handle$(OUT) { NEXT }'],
    code: 'const bound$ = handle$.bind(null, IN); bound$();',
  },
  'bound-this': {
    top: ['function handle$() { const OUT = this.item; NEXT }'],
    code: 'const bound$ = handle$.bind({ item: IN }); bound$();',
  },
  'call-this': { top: ['function handle$() { const OUT = this; NEXT }'], code: 'handle$.call(IN);' },
  'apply-rest': {
    top: ['function handle$(...items) { const OUT = items[1]; NEXT }'],
    code: 'handle$.apply(null, [0, IN]);',
  },
  arguments: {
    top: ['function firstArgument() { return arguments[0]; }'],
    code: 'const OUT = firstArgument(IN); NEXT',
  },
  'handler-table': {
    top: ['const handlers$ = { skip() {}, use(OUT) { NEXT } };'],
    code: `for (const name$ of ['skip', 'use']) { handlers$[name$](IN); }`,
  },
};
