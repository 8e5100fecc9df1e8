// Makes arguments. Keys and texts come from the function's own file, so that a writer is given keys that readers use.

const { Random } = require('../../../routes/random');

const NUMBERS = [0, 1, 2, 3, 0.5, -1, 12];
const TEXTS = ['', 'a', 'one two', '12', '1.2.3', 'a@b.co', '2024-02-29T12:00:00Z'];
const MOST_DEPTH = 2;
const MOST_KEYS = 10;

/** @param {string} source @param {RegExp} pattern */
const harvest = (source, pattern) => [...new Set([...source.matchAll(pattern)].map((match) => match[1]))];

/** What every object has is left alone, or an argument would not be ordinary data. @param {string} source */
const keysIn = (source) =>
  harvest(source, /\.([a-z]\w*)\b(?!\()/gi).filter(
    (key) => !(key in {}) && !['length', 'then', 'prototype'].includes(key),
  );

class Inputs {
  /** @param {Function} code @param {string} source That of its file. */
  constructor(code, source) {
    this.random = new Random(1);
    this.arity = code.length;
    this.ownKeys = keysIn(String(code)).slice(0, MOST_KEYS);
    this.keys = ['a', ...keysIn(source)];
    this.texts = [...TEXTS, ...harvest(source, /['"]([\w -]{1,20})['"]/g).slice(0, 2 * TEXTS.length)];
  }

  /** @param {number} depth @returns {(() => unknown)[]} */
  kinds(depth) {
    const { random } = this;
    const flat = [() => random.pick(NUMBERS), () => random.pick(this.texts)];
    if (depth === MOST_DEPTH) return flat;
    const inner = () => random.pick(this.kinds(depth + 1))();
    const keys = () => [...this.ownKeys, random.pick(this.keys), random.pick(this.keys)];
    const object = () => Object.fromEntries(keys().map((key) => [key, inner()]));
    return [
      ...flat,
      ...flat,
      object,
      object,
      () => random.chance(50),
      () => Array.from({ length: 4 }, () => random.pick(NUMBERS)),
      () => Array.from({ length: 2 }, inner),
      () => new Date(Date.UTC(2024, random.below(12), 1 + random.below(28))),
      () => (/** @type {unknown} */ value) => value,
    ];
  }

  /** Arguments of one function are often of one kind. `length` leaves out those with defaults, so some get more. */
  list(arity = this.arity) {
    const favoured = [0, 1].map(() => this.random.pick(this.kinds(0)));
    return Array.from({ length: arity + this.random.below(2) }, () => this.random.pick(favoured)());
  }
}

module.exports = { Inputs };
