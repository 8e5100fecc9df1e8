// URLs of the usual `scheme://host/path?query#fragment` form.

const PARTS = /^([a-z][a-z\d+.-]*:)\/\/([^/?#:]*)(?::(\d+))?([^?#]*)(?:\?([^#]*))?(#.*)?$/i;

/** @param {string} text */
const encode = (text) => encodeURIComponent(text).replaceAll('%20', '+');

/** @param {string} text */
const decode = (text) => decodeURIComponent(text.replaceAll('+', ' '));

class URLSearchParams {
  /** @type {string[][]} */
  pairs;

  /** @param {any} [init] */
  constructor(init = '') {
    if (typeof init === 'object' && init !== null) {
      this.pairs = [...(init[Symbol.iterator] ? init : Object.entries(init))].map(([key, value]) => [
        String(key),
        String(value),
      ]);
    } else {
      const fields = String(init).replace(/^\?/, '').split('&').filter(Boolean);
      this.pairs = fields
        .map((field) => field.split(/=(.*)/s))
        .map(([key, value = '']) => [decode(key), decode(value)]);
    }
  }

  get size() {
    return this.pairs.length;
  }

  /** @param {unknown} name */
  getAll(name) {
    return this.pairs.filter(([key]) => key === String(name)).map(([, value]) => value);
  }

  /** @param {unknown} name */
  get(name) {
    return this.getAll(name)[0] ?? null;
  }

  /** @param {unknown} name */
  has(name) {
    return this.get(name) !== null;
  }

  /**
   * @param {unknown} name
   * @param {unknown} value
   */
  append(name, value) {
    this.pairs = [...this.pairs, [String(name), String(value)]];
  }

  /** @param {unknown} name */
  delete(name) {
    this.pairs = this.pairs.filter(([key]) => key !== String(name));
  }

  /**
   * @param {unknown} name
   * @param {unknown} value
   */
  set(name, value) {
    this.delete(name);
    this.append(name, value);
  }

  sort() {
    this.pairs = this.pairs.toSorted(([left], [right]) => Number(left > right) - Number(left < right));
  }

  /** @param {(value: string, key: string) => void} visit */
  forEach(visit) {
    for (const [key, value] of this.pairs) visit(value, key);
  }

  keys() {
    return this.pairs.map(([key]) => key).values();
  }

  values() {
    return this.pairs.map(([, value]) => value).values();
  }

  entries() {
    return this.pairs.map((pair) => [...pair]).values();
  }

  [Symbol.iterator]() {
    return this.entries();
  }

  toString() {
    return this.pairs.map((pair) => pair.map(encode).join('=')).join('&');
  }
}

class URL {
  /**
   * @param {unknown} text
   * @param {unknown} [base]
   */
  constructor(text, base) {
    let href = String(text);
    if (base !== undefined && !PARTS.test(href)) {
      const { origin, pathname } = new URL(base);
      href = origin + (href.startsWith('/') ? '' : pathname.replace(/[^/]*$/, '')) + href;
    }
    const parts = PARTS.exec(href);
    if (!parts) throw new TypeError('Invalid URL');
    this.protocol = parts[1].toLowerCase();
    this.hostname = parts[2].toLowerCase();
    this.port = parts[3] ?? '';
    this.pathname = parts[4] || '/';
    this.searchParams = new URLSearchParams(parts[5]);
    this.hash = parts[6] ?? '';
  }

  /** @returns {string} */
  get host() {
    return this.port ? `${this.hostname}:${this.port}` : this.hostname;
  }

  /** @returns {string} */
  get origin() {
    return `${this.protocol}//${this.host}`;
  }

  get search() {
    return this.searchParams.size > 0 ? `?${this.searchParams}` : '';
  }

  set search(text) {
    this.searchParams.pairs = new URLSearchParams(text).pairs;
  }

  get href() {
    return this.origin + this.pathname + this.search + this.hash;
  }

  toString() {
    return this.href;
  }
}

module.exports = { URL, URLSearchParams, fileURLToPath: (/** @type {unknown} */ url) => new URL(url).pathname };
