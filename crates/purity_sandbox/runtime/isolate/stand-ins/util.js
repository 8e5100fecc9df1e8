// The commonest parts of `node:util`.

const { show } = require('../../watch/show');
const { TextDecoder, TextEncoder } = require('./bytes');

/** @param {unknown} value */
const inspect = (value) => show(value, 10_000);
inspect.custom = Symbol.for('nodejs.util.inspect.custom');

/** @param {unknown} value */
const plain = (value) => (typeof value === 'string' ? value : inspect(value));

/** @param {unknown[]} values */
function format(...values) {
  const fill = (/** @type {string} */ mark) => (mark === '%%' ? '%' : values.length > 0 ? plain(values.shift()) : mark);
  const head = typeof values[0] === 'string' ? [String(values.shift()).replace(/%[sdifjoO%]/g, fill)] : [];
  return [...head, ...values.map(plain)].join(' ');
}

/** @param {Function} action */
function promisify(action) {
  return (/** @type {unknown[]} */ ...args) =>
    new Promise((resolve, reject) => {
      action(...args, (/** @type {unknown} */ error, /** @type {unknown} */ value) =>
        error ? reject(error) : resolve(value),
      );
    });
}

module.exports = {
  TextDecoder,
  TextEncoder,
  format,
  inspect,
  promisify,
  inherits: (/** @type {Function} */ type, /** @type {Function} */ base) =>
    void Object.setPrototypeOf(type.prototype, base.prototype),
  isDeepStrictEqual: (/** @type {unknown} */ left, /** @type {unknown} */ right) => inspect(left) === inspect(right),
  // Libraries test for this, and have their own way without it.
  types: undefined,
};
