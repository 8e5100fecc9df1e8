// Digests of the right length that depend on their input and nothing else. They are not the real algorithms' values.

const { Buffer } = require('./bytes');

/** @type {Record<string, number>} */
const BYTES = { md5: 16, sha1: 20, sha384: 48, sha512: 64 };

/**
 * @param {string} algorithm
 * @param {unknown} [key]
 */
function createHash(algorithm, key = '') {
  let state = 17;
  const mix = (/** @type {number} */ byte) => (state = (state * 48271 + byte + 1) % 2147483647);
  const hash = {
    /** @param {unknown} data */
    update(data) {
      if (typeof data !== 'string' && !ArrayBuffer.isView(data)) throw new TypeError('data must be a string or bytes');
      for (const byte of Buffer.from(data)) mix(byte);
      return hash;
    },
    /** @param {string} [encoding] */
    digest(encoding) {
      const bytes = Buffer.from(Array.from({ length: BYTES[algorithm] ?? 32 }, () => mix(0)));
      return encoding ? bytes.toString(encoding) : bytes;
    },
  };
  return hash.update(key);
}

module.exports = { createHash, createHmac: createHash };
