// Hops through arrays, maps, sets, records, iterators and generators.

/** @type {import('../../types').Hops} */
module.exports = {
  'array-literal': { code: 'const list$ = [IN]; const OUT = list$[0]; NEXT' },
  'push-pop': { code: 'const stack$ = []; stack$.push(IN); const OUT = stack$.pop(); NEXT' },
  'array-spread': { code: 'const list$ = [IN]; const copy$ = [...list$]; for (const OUT of copy$) { NEXT }' },
  'slice-concat': { code: 'const OUT = [].concat([IN].slice()).at(-1); NEXT' },
  'for-each': { code: '[IN].forEach((OUT) => { NEXT });' },
  'map-filter-find': {
    code: 'const OUT = [IN].map((item) => ({ item })).filter(Boolean).find((row) => row.item).item; NEXT',
  },
  reduce: { code: 'const OUT = [IN].reduce((found, item) => found ?? item, null); NEXT' },
  'flat-map': { code: 'const [OUT] = [{ items: [IN] }].flatMap((group) => group.items); NEXT' },
  'map-value': { code: `const map$ = new Map(); map$.set('key', IN); const OUT = map$.get('key'); NEXT` },
  'map-key': { code: 'const map$ = new Map([[IN, 1]]); for (const [OUT] of map$) { NEXT }' },
  'weak-map': {
    code: 'const key$ = {}; const map$ = new WeakMap(); map$.set(key$, IN); const OUT = map$.get(key$); NEXT',
  },
  set: { code: 'const set$ = new Set(); set$.add(IN); const [OUT] = Array.from(set$); NEXT' },
  'record-spread': {
    code: 'const row$ = { item: IN }; const copy$ = { ...row$, seen: true }; const OUT = copy$.item; NEXT',
  },
  'assign-copy': { code: 'const OUT = Object.assign({}, { item: IN }).item; NEXT' },
  destructuring: { code: 'const { outer: { items: [OUT] } } = { outer: { items: [IN] } }; NEXT' },
  'object-rest': { code: 'const { id: id$, ...rest$ } = { id: 1, item: IN }; const OUT = rest$.item; NEXT' },
  'object-values': { code: 'for (const OUT of Object.values({ item: IN })) { NEXT }' },
  'from-entries': { code: 'const OUT = Object.fromEntries(Object.entries({ item: IN })).item; NEXT' },
  'for-in': { code: 'const table$ = { item: IN }; for (const key$ in table$) { const OUT = table$[key$]; NEXT }' },
  'out-parameter': {
    top: ['function addTo(list, item) { list.push(item); }'],
    code: 'const list$ = []; addTo(list$, IN); const OUT = list$[0]; NEXT',
  },
  'linked-list': {
    top: ['function lastOf(node) { return node.next ? lastOf(node.next) : node.item; }'],
    code: 'const OUT = lastOf({ next: { next: { item: IN } } }); NEXT',
  },
  iterator: { code: 'const OUT = [IN][Symbol.iterator]().next().value; NEXT' },
  generator: { top: ['function* once(item) { yield item; }'], code: 'for (const OUT of once(IN)) { NEXT }' },
  'generator-input': {
    top: ['function* consume$() { const OUT = yield; NEXT }'],
    code: 'const steps$ = consume$(); steps$.next(); steps$.next(IN);',
  },
  'beside-decoy': {
    first: true,
    code: 'const pair$ = { kept: IN, spare: MAKE }; const spare$ = pair$.spare; SPOIL const OUT = pair$.kept; NEXT',
  },
};
