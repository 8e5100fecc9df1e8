// Finds out what a function does by running it.
'use strict';

const { inspect } = require('node:util');

/** How far into a result the parts that it shares with the input are looked for. */
const DEPTHS = [0, 1, 2];

/**
 * What every function in the fixtures is given.
 * @param {string} url
 */
const sample = (url) => ({
  url,
  name: 'Ada',
  count: 2,
  since: new Date(0),
  flags: { wide: true, dark: false },
  user: { id: 1, address: { city: 'Oslo' } },
  rows: [
    { id: 2, kind: 'b', tags: ['x'], owner: { id: 7 } },
    { id: 1, kind: 'a', tags: ['y'], owner: { id: 8 } },
  ],
});

/**
 * @param {unknown} value
 * @param {number} depth
 * @returns {object[]}
 */
function objectsAt(value, depth) {
  if (typeof value !== 'object' || value === null) return [];
  return depth === 0 ? [value] : Object.values(value).flatMap((part) => objectsAt(part, depth - 1));
}

/** @param {unknown} value */
const show = (value) => inspect(value, { depth: null });

/**
 * Calls a function twice. Gives the classes of its effects, and the depths at which its result holds part of its input.
 * @param {(input: object) => unknown} subject
 * @param {{ url: string, requests: number }} server
 */
async function watch(subject, server) {
  const effects = new Set();
  const [input, requests, { now }, { random }] = [sample(server.url), server.requests, Date, Math];
  const before = show(input);
  const parts = new Set([0, 1, 2, 3].flatMap((depth) => objectsAt(input, depth)));
  Date.now = () => (effects.add('time'), now());
  Math.random = () => (effects.add('random'), random());
  const RealDate = Date;
  globalThis.Date = new Proxy(RealDate, {
    construct: (_, parts, heir) => (
      parts.length === 0 && effects.add('time'),
      Reflect.construct(RealDate, parts, heir)
    ),
  });
  const result = await subject(input);
  const first = show(result);
  const second = show(await subject(sample(server.url)));
  [globalThis.Date, RealDate.now, Math.random] = [RealDate, now, random];

  if (server.requests > requests) return { effects: ['network'], shared: [] };
  if (show(input) !== before) effects.add('mutation');
  if (first !== second && effects.size === 0) effects.add('mutable_state');
  const shared = DEPTHS.filter((depth) => objectsAt(result, depth).some((part) => parts.has(part)));
  return { effects: [...effects], shared };
}

module.exports = { DEPTHS, watch };
