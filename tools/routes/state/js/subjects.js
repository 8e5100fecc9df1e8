// The kinds of subject, the ways to write and read each, and the places where it is kept.

/** @typedef {import('../types').Hops} Hops */

/** Ways to use the number that any subject has. @param {string} number @returns {Hops} */
const uses = (number) => ({
  print: { code: `console.log(${number});` },
  sum: { top: ['let total = 0;'], code: `total += ${number};` },
  compare: { code: `if (${number} > 100) { throw new RangeError('too large'); }` },
});

/** @type {Hops} */
const FIELD_WRITES = {
  assign: { code: 'IN.count = 99;' },
  increment: { code: 'IN.count++;' },
  'computed-key': { code: `const key$ = 'count'; IN[key$] += 2;` },
  'object-assign': { code: 'Object.assign(IN, { count: 99 });' },
  'write-helper': { top: ['function bump(target) { target.count += 1; }'], code: 'bump(IN);' },
};

/** @type {Hops} */
const FIELD_READS = {
  ...uses('IN.count'),
  'write-copy': { code: 'const copy$ = { ...IN }; copy$.count += 1; console.log(copy$.count);' },
  stringify: { code: 'console.log(JSON.stringify(IN));' },
};

/** @type {Hops} */
const ARRAY_READS = {
  'write-copy': { code: 'const copy$ = IN.slice(); copy$.unshift(99); console.log(copy$.length);' },
  join: { code: `console.log(IN.join(', '));` },
};

const COUNTER = `class Counter {
  constructor(count) { this.count = count; }
  add(amount) { this.count += amount; }
  twice() { return this.count * 2; } }`;

/** @type {Record<string, import('../types').Shape>} */
const SHAPES = {
  object: { make: '{ count: 3 }', number: 'IN.count', writes: FIELD_WRITES, reads: FIELD_READS },
  instance: {
    classes: { Counter: COUNTER },
    make: 'new Counter(3)',
    number: 'IN.count',
    writes: { ...FIELD_WRITES, 'write-method': { code: 'IN.add(1);' } },
    reads: { ...FIELD_READS, 'read-method': { code: 'console.log(IN.twice());' } },
  },
  deep: {
    make: '{ limits: { count: 3 }, uses: 0 }',
    number: 'IN.limits.count',
    writes: {
      increment: { code: 'IN.limits.count++;' },
      'replace-part': { code: 'IN.limits = { count: 99 };' },
      'write-through-copy': { code: 'const copy$ = { ...IN }; copy$.limits.count += 1;' },
    },
    reads: {
      ...uses('IN.limits.count'),
      'write-copy': { code: 'const copy$ = { ...IN }; copy$.limits = { count: 99 }; console.log(copy$.uses);' },
    },
  },
  array: {
    make: '[3, 1, 2]',
    number: 'IN[0]',
    writes: {
      assign: { code: 'IN[0] = 99;' },
      fill: { code: 'IN.fill(99);' },
      sort: { code: 'IN.sort((a, b) => a - b);' },
      unshift: { code: 'IN.unshift(99);' },
    },
    reads: { ...uses('IN[0]'), ...ARRAY_READS },
  },
  stack: {
    make: '[3, 1, 2]',
    number: 'IN.length',
    writes: {
      push: { code: 'IN.push(4);' },
      splice: { code: 'IN.splice(0, 1);' },
      truncate: { code: 'IN.length = 0;' },
    },
    reads: { ...uses('IN.length'), ...ARRAY_READS },
  },
  map: {
    make: `new Map([['count', 3]])`,
    number: `(IN.get('count') ?? 0)`,
    writes: {
      set: { code: `IN.set('count', 99);` },
      delete: { code: `IN.delete('count');` },
      clear: { code: 'IN.clear();' },
    },
    reads: {
      ...uses(`IN.get('count')`),
      'write-copy': { code: `const copy$ = new Map(IN); copy$.set('count', 99); console.log(copy$.size);` },
    },
  },
};

/** @type {Record<string, import('../types').Home>} */
const HOMES = {
  const: { top: ['const SUBJECT = MAKE;'], root: 'SUBJECT' },
  let: { top: ['let subject = MAKE;'], root: 'subject' },
  factory: { top: ['function create() { return MAKE; }', 'const SUBJECT = create();'], root: 'SUBJECT' },
  nested: { top: ['const CONFIG = { main: MAKE, spare: MAKE };'], root: 'CONFIG', path: '.main', sibling: '.spare' },
  frozen: { top: ['const CONFIG = Object.freeze({ parts: [MAKE] });'], root: 'CONFIG', path: '.parts[0]' },
  static: { top: ['class Defaults { static main = MAKE; }'], root: 'Defaults', path: '.main' },
};

module.exports = { SHAPES, HOMES };
