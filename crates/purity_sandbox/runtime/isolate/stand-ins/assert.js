// The commonest parts of `node:assert`, all of them strict.

const { isDeepStrictEqual } = require('./util');

/**
 * @param {unknown} holds
 * @param {unknown} [message]
 */
function assert(holds, message = 'assertion failed') {
  if (!holds) throw message instanceof Error ? message : new Error(String(message));
}

/** @param {(left: unknown, right: unknown) => boolean} test */
const comparison =
  (test) =>
  (/** @type {unknown[]} */ ...[left, right, message]) =>
    assert(test(left, right), message);

const equal = comparison(Object.is);
const notEqual = comparison((left, right) => !Object.is(left, right));
const deepEqual = comparison(isDeepStrictEqual);

module.exports = Object.assign(assert, {
  ok: assert,
  strict: assert,
  fail: (/** @type {unknown} */ message) => assert(false, message),
  equal,
  strictEqual: equal,
  notEqual,
  notStrictEqual: notEqual,
  deepEqual,
  deepStrictEqual: deepEqual,
});
