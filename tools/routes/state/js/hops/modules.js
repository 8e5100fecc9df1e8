// Hops that cross into a second module.

/** @type {import('../../types').Hops} */
module.exports = {
  'module-function': { other: ['function take$(OUT) { NEXT }'], takes: ['take$'], code: 'take$(IN);' },
  'module-namespace': {
    other: ['function take$(OUT) { NEXT }'],
    takes: ['take$'],
    link: 'namespace',
    code: 'OTHER.take$(IN);',
  },
  'module-dynamic': {
    other: ['function take$(OUT) { NEXT }'],
    takes: ['take$'],
    link: 'dynamic',
    code: 'import(OTHER).then((loaded) => loaded.take$(IN));',
  },
  'module-wrapper': {
    other: ['function wrap(item) { return { item }; }'],
    takes: ['wrap'],
    code: 'const OUT = wrap(IN).item; NEXT',
  },
  'module-class': {
    other: ['class Parcel { constructor(item) { this.item = item; } open(use) { use(this.item); } }'],
    takes: ['Parcel'],
    code: 'new Parcel(IN).open((OUT) => { NEXT });',
  },
  'module-variable': {
    other: ['let kept$;', 'function keep$(item) { kept$ = item; }', 'function recall$() { return kept$; }'],
    takes: ['keep$', 'recall$'],
    code: 'keep$(IN);',
    later: 'const OUT = recall$(); if (OUT) { NEXT }',
  },
  'module-list': {
    other: ['const shared$ = [];'],
    takes: ['shared$'],
    code: 'shared$.push(IN);',
    later: 'for (const OUT of shared$) { NEXT }',
  },
  'commonjs-helper': {
    commonjs: true,
    other: ['function relay(item, use) { use(item); }'],
    takes: ['relay'],
    code: 'relay(IN, (OUT) => { NEXT });',
  },
  'commonjs-hooks': {
    commonjs: true,
    other: [
      'const hooks$ = [];',
      'function addHook$(hook) { hooks$.push(hook); }',
      'function runHooks$() { hooks$.forEach((hook) => hook()); }',
    ],
    takes: ['addHook$', 'runHooks$'],
    code: 'addHook$(() => { const OUT = IN; NEXT });',
    later: 'runHooks$();',
  },
};
