// The one source of chance in a run, so that a seed replays it.

let state = 1;

/** @param {number} seed */
function reseed(seed) {
  state = (seed % 2147483646) + 1;
}

/** At least 0, and below 1. This is Park and Miller's generator, whose products are exact in a double. */
function fraction() {
  state = (state * 48271) % 2147483647;
  return state / 2147483647;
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
