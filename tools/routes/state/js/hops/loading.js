// Hops that an initialiser begins and a driver ends.

/** @type {import('../../types').Hops} */
module.exports = {
  'load-alias': { first: true, top: ['const alias$ = IN;'], later: 'const OUT = alias$; NEXT' },
  'load-table': {
    first: true,
    top: [`const table$ = new Map([['main', { item: IN }]]);`],
    later: `const OUT = table$.get('main').item; NEXT`,
  },
  'load-instance': {
    first: true,
    top: [
      'class Store$ { constructor(item) { this.item = item; } use() { const OUT = this.item; NEXT } }',
      'const store$ = new Store$(IN);',
    ],
    later: 'store$.use();',
  },
  'load-closure': {
    first: true,
    top: ['function makeAction$(OUT) { return () => { NEXT }; }', 'const action$ = makeAction$(IN);'],
    driver: 'action$',
  },
  'load-bound': {
    first: true,
    top: ['function handle$(OUT) { NEXT }', 'const action$ = handle$.bind(null, IN);'],
    driver: 'action$',
  },
  'load-iife': { first: true, top: ['const api$ = ((OUT) => ({ use() { NEXT } }))(IN);'], later: 'api$.use();' },
  'load-static-block': {
    first: true,
    top: ['class Setup$ { static item; static { this.item = IN; } }'],
    later: 'const OUT = Setup$.item; NEXT',
  },
  'load-generator': {
    first: true,
    top: ['function* steps$(OUT) { yield; NEXT }', 'const paused$ = steps$(IN);', 'paused$.next();'],
    later: 'paused$.next();',
  },
};
