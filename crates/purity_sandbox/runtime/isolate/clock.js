// Time in the sandbox: a date that jumps between calls, and timers that need no waiting.

const { fraction } = require('./random');

const THIRTY_YEARS = 30 * 365 * 24 * 3600 * 1000;
const MOST_TIMERS_PER_CALL = 20;

let now = Date.UTC(2020, 0, 1);
let lastTimer = 0;
/** @type {Map<number, () => void>} */
const timers = new Map();

/** Moves to another date, and forgets the timers that are left. */
function travel() {
  now = 946_684_800_000 + Math.floor(fraction() * THIRTY_YEARS);
  if (timers.size > 0) timers.clear();
}

/** Takes the waiting timers away, and gives a function that fires them. */
function postponeTimers() {
  const waiting = [...timers];
  timers.clear();
  return (/** @type {() => void} */ afterEach) => {
    for (const [id, fire] of waiting) timers.set(id, fire);
    fireTimers(afterEach);
  };
}

/**
 * Fires each waiting timer once.
 * @param {() => void} afterEach
 */
function fireTimers(afterEach) {
  if (timers.size === 0) return;
  let fired = 0;
  for (const [id, fire] of timers) {
    if (fired++ === MOST_TIMERS_PER_CALL) return;
    timers.delete(id);
    try {
      fire();
    } catch {
      // The call that set the timer has returned, so there is nobody to throw to.
    }
    afterEach();
  }
}

/**
 * @param {Function} callback
 * @param {unknown} [_delay]
 * @param {unknown[]} args
 */
function setTimeout(callback, _delay, ...args) {
  const id = ++lastTimer;
  timers.set(id, () => callback(...args));
  const handle = { ref: () => handle, unref: () => handle, valueOf: () => id };
  return handle;
}

/** @param {unknown} handle */
const clearTimeout = (handle) => void timers.delete(Number(handle));

/** @param {any} realm */
function installClock(realm) {
  realm.Date.now = () => now++;
  realm.Date = new Proxy(realm.Date, {
    apply: (RealDate) => new RealDate(now++).toString(),
    construct: (RealDate, args, newTarget) => Reflect.construct(RealDate, args.length > 0 ? args : [now++], newTarget),
  });
  Object.assign(realm, {
    setTimeout,
    setInterval: setTimeout,
    setImmediate: (/** @type {Function} */ callback, /** @type {unknown[]} */ ...args) =>
      setTimeout(callback, 0, ...args),
    clearTimeout,
    clearInterval: clearTimeout,
    clearImmediate: clearTimeout,
  });
}

module.exports = { fireTimers, installClock, postponeTimers, travel };
