// Seeded choices (SplitMix32), which differ well between neighbouring seeds.

class Random {
  /** @param {number} seed */
  constructor(seed) {
    this.state = seed;
  }

  /** A whole number from 0 up to, but not including, `limit`. @param {number} limit */
  below(limit) {
    this.state = (this.state + 0x9e3779b9) | 0;
    let bits = Math.imul(this.state ^ (this.state >>> 16), 0x21f0aaad);
    bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
    return Math.floor((((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32) * limit);
  }

  /** @param {number} percent */
  chance(percent) {
    return this.below(100) < percent;
  }

  /** @template T @param {T[]} items */
  pick(items) {
    return items[this.below(items.length)];
  }

  /** @template T @param {Record<string, T>} table */
  entry(table) {
    return this.pick(Object.entries(table));
  }
}

module.exports = { Random };
