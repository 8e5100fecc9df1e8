// Text as bytes and back. Each encoding goes by way of a string with one character for each byte.

const { lack } = require('../ghosts');

/** @type {Record<string, { encode(text: string): string, decode(binary: string): string }>} */
const ENCODINGS = {
  utf8: {
    encode: (text) => unescape(encodeURIComponent(text.replace(/\p{Surrogate}/gu, '\ufffd'))),
    decode(binary) {
      try {
        return decodeURIComponent(escape(binary));
      } catch {
        return binary.replace(/[\x80-\xff]/g, '\ufffd');
      }
    },
  },
  latin1: { encode: String, decode: String },
  hex: {
    encode: (text) => unescape((/^([\da-f]{2})*/i.exec(text)?.[0] ?? '').replace(/../g, '%$&')),
    decode: (binary) => binary.replace(/[^]/g, (byte) => byte.charCodeAt(0).toString(16).padStart(2, '0')),
  },
  base64: {
    encode(text) {
      const digits = text
        .replaceAll('-', '+')
        .replaceAll('_', '/')
        .replace(/[^\w+/]/g, '');
      return atob(digits.length % 4 === 1 ? digits.slice(0, -1) : digits);
    },
    decode: (binary) => btoa(binary),
  },
  base64url: {
    encode: (text) => ENCODINGS.base64.encode(text),
    decode: (binary) => btoa(binary).replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', ''),
  },
};

/** @param {unknown} name */
function encoding(name = 'utf8') {
  const key = String(name)
    .toLowerCase()
    .replace('-', '')
    .replace(/^(ascii|binary)$/, 'latin1');
  if (!Object.hasOwn(ENCODINGS, key)) lack(`the encoding ${name}`);
  return ENCODINGS[key];
}

/**
 * @param {string} text
 * @param {unknown} [name]
 */
const encode = (text, name) => Array.from(encoding(name).encode(text), (byte) => byte.charCodeAt(0));

/**
 * @param {Iterable<number>} bytes
 * @param {unknown} [name]
 */
const decode = (bytes, name) => encoding(name).decode(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));

class TextEncoder {
  encode(text = '') {
    return new Uint8Array(encode(String(text)));
  }
}

class TextDecoder {
  /** @param {ArrayBuffer | Uint8Array} [bytes] */
  decode(bytes = new Uint8Array()) {
    return decode(new Uint8Array(bytes));
  }
}

class Buffer extends Uint8Array {
  /**
   * @param {any} value
   * @param {any} [name]
   */
  static from(value, name) {
    return new Buffer(typeof value === 'string' ? encode(value, name) : value);
  }

  /**
   * @param {number} size
   * @param {number} [byte]
   */
  static alloc(size, byte = 0) {
    return new Buffer(size).fill(byte);
  }

  /** @param {Uint8Array[]} parts */
  static concat(parts) {
    return new Buffer(parts.flatMap((part) => [...part]));
  }

  /** @param {unknown} value */
  static isBuffer(value) {
    return value instanceof Buffer;
  }

  /**
   * @param {unknown} value
   * @param {string} [name]
   */
  static byteLength(value, name) {
    return Buffer.from(value, name).length;
  }

  /** @param {Uint8Array} other */
  equals(other) {
    return this.join() === other.join();
  }

  /**
   * Unlike an array's, a buffer's slice shares its bytes.
   * @param {number} [start]
   * @param {number} [end]
   */
  slice(start, end) {
    return this.subarray(start, end);
  }

  /** @param {string} [name] */
  toString(name) {
    return decode(this, name);
  }
}

module.exports = { Buffer, TextDecoder, TextEncoder };
