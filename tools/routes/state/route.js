// Chooses the hops of a route.

const MOST_HOPS = 5;

/** @typedef {import('../random').Random} Random */
/** @typedef {import('./types').Hop} Hop */
/** @typedef {import('./types').Hops} Hops */
/** @typedef {{ steps: [string, Hop][], atLoad: boolean }} Route `atLoad` routes start in an initialiser. */

/** Whether the rest of the route runs only once loading has ended. @param {Hop} hop */
const outlastsLoading = (hop) => Boolean(hop.later || hop.timer);

/** @param {Random} random @param {Hops} hops @returns {Route} */
function chooseRoute(random, hops) {
  const length = 1 + random.below(MOST_HOPS);
  // A write during loading would be part of initialisation, so one hop must put off the rest.
  const pause = random.chance(15) ? random.below(length) : -1;
  const opensSpecially = pause < 0 && random.chance(25);
  /** @param {Hop} hop @param {number} at */
  const fits = (hop, at) => {
    if (Boolean(hop.first) !== (at === 0 && opensSpecially)) return false;
    if (at < pause) return !hop.waits && !outlastsLoading(hop);
    return at > pause || outlastsLoading(hop);
  };
  const all = Object.entries(hops);
  const steps = Array.from({ length }, (_, at) => random.pick(all.filter(([, hop]) => fits(hop, at))));
  return { steps, atLoad: pause >= 0 };
}

/** A decoy goes nowhere, or through some of the subject's hops, or its own way.
 * @param {Random} random @param {Hops} hops @param {Route} subject @returns {Route} */
function chooseDecoyRoute(random, hops, subject) {
  if (random.chance(30)) return { steps: [], atLoad: false };
  if (random.chance(35)) return chooseRoute(random, hops);
  return { steps: subject.steps.filter(() => random.chance(70)), atLoad: false };
}

module.exports = { chooseRoute, chooseDecoyRoute };
