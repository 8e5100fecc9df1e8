// Objects that have every property and take any call, standing for what the sandbox does not hold.

const { currentFrame, effect } = require('../watch/monitor');

/** @typedef {(name: string, use: 'get' | 'set' | 'call') => void} Notice */

/** Protocols that a ghost must not seem to follow. */
const ABSENT = new Set(['then', '__esModule', 'toJSON', '$$typeof']);

/** @type {WeakMap<object, string>} The first missing API that each call needed. */
const lacking = new WeakMap();

/**
 * @param {string} name
 * @param {Notice} notice
 * @returns {any}
 */
function ghost(name, notice) {
  /** @type {Map<string, unknown>} */
  const members = new Map();
  const call = () => {
    notice(name, 'call');
    return ghost(name, notice);
  };
  return new Proxy(function () {}, {
    get(target, key) {
      if (key === Symbol.toPrimitive) return () => (notice(name, 'call'), '');
      if (key === Symbol.iterator) return () => (notice(name, 'call'), [].values());
      if (typeof key === 'symbol' || ABSENT.has(key)) return undefined;
      if (key === 'prototype') return target.prototype;
      notice(`${name}.${key}`, 'get');
      if (!members.has(key)) members.set(key, ghost(`${name}.${key}`, notice));
      return members.get(key);
    },
    set(_, key) {
      notice(`${name}.${String(key)}`, 'set');
      return true;
    },
    apply: call,
    construct: call,
  });
}

/**
 * Records any call below `name`.
 * @param {string} name
 * @param {string} kind
 */
const recorder = (name, kind) => ghost(name, (origin, use) => use !== 'get' && effect(kind, origin));

/**
 * Records reads too, for the likes of `document`, whose properties change.
 * @param {string} name
 * @param {string} kind
 */
const liveRecorder = (name, kind) => ghost(name, (origin) => effect(kind, origin));

/**
 * Ends the call in progress, which then counts for nothing.
 * @param {string} name
 */
function lack(name) {
  const frame = currentFrame();
  if (!frame) return;
  if (!lacking.has(frame)) lacking.set(frame, name);
  throw new ReferenceError(`${name} is not available`);
}

/**
 * Lets a module load without `name`, so that those of its functions that do not need it can run.
 * @param {string} name
 */
const missing = (name) => ghost(name, (_, use) => use !== 'get' && lack(name));

/**
 * Gives `members`, and treats any other as missing.
 * @param {string} name
 * @param {Record<string, unknown>} members
 */
function partial(name, members) {
  return new Proxy(members, {
    get: (_, key) =>
      typeof key === 'symbol' || key in members || ABSENT.has(key)
        ? Reflect.get(members, key)
        : missing(`${name}.${key}`),
  });
}

module.exports = { lack, lacking, liveRecorder, missing, partial, recorder };
