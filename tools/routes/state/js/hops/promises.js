// Hops through promises and async functions.

/** @type {import('../../types').Hops} */
module.exports = {
  'promise-then': { code: 'Promise.resolve(IN).then((OUT) => { NEXT });' },
  'promise-chain': {
    code: 'new Promise((resolve) => resolve(IN)).then((item) => ({ item })).then(({ item: OUT }) => { NEXT });',
  },
  'promise-catch': { code: 'Promise.reject(IN).catch((OUT) => { NEXT });' },
  'promise-all': { code: 'Promise.all([1, Promise.resolve(IN)]).then(([, OUT]) => { NEXT });' },
  'promise-settled': { code: 'Promise.allSettled([IN]).then(([{ value: OUT }]) => { NEXT });' },
  await: {
    top: [
      'async function load(item) { await null; return item; }',
      'async function handle$(item) { const OUT = await load(item); NEXT }',
    ],
    code: 'handle$(IN);',
  },
  'await-rejection': {
    top: ['async function refuse(item) { throw item; }'],
    code: '(async () => { try { await refuse(IN); } catch (OUT) { NEXT } })();',
  },
  'for-await': {
    top: ['async function* stream(item) { yield item; }'],
    code: '(async () => { for await (const OUT of stream(IN)) { NEXT } })();',
  },
  deferred: {
    top: ['let release$;'],
    code: 'new Promise((resolve) => { release$ = resolve; }).then(() => { const OUT = IN; NEXT });',
    later: 'release$?.();',
  },
  'kept-promise': {
    top: ['let pending$;'],
    code: 'pending$ = Promise.resolve(IN);',
    later: 'return pending$?.then((OUT) => { NEXT });',
  },
};
