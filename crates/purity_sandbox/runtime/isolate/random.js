// The one source of chance in a run, so that a seed replays it.

let state = 1;

/** @param {number} seed */
function reseed(seed) {
  // Spreads the bits of a small seed. Only 0 would stay 0.
  state = Math.imul(seed + 1, 0x9e3779b1) || 1;
}

/** At least 0, and below 1. This is Marsaglia's xorshift. */
function fraction() {
  state ^= state << 13;
  state ^= state >>> 17;
  state ^= state << 5;
  return (state >>> 2) / 0x40000000;
}

/** @param {number} bound */
const below = (bound) => (fraction() * bound) | 0;

/** @param {number} probability */
const chance = (probability) => fraction() < probability;

/**
 * @template T
 * @param {readonly T[]} items
 */
const pick = (items) => items[(fraction() * items.length) | 0];

/**
 * @template T
 * @param {readonly T[]} items
 */
function shuffled(items) {
  const copy = [...items];
  for (let last = copy.length - 1; last > 0; last--) {
    const other = below(last + 1);
    const moved = copy[last];
    copy[last] = copy[other];
    copy[other] = moved;
  }
  return copy;
}

module.exports = { below, chance, fraction, pick, reseed, shuffled };
