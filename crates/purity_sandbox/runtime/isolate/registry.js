// The functions under test. Instrumented code hands each one over as it is made, exported or not.

const { currentFrame, hooks } = require('../watch/monitor');

/**
 * @typedef {import('./types').Site} Site
 * @typedef {(receiver: any, args: unknown[]) => unknown} Invoke
 *
 * @typedef {object} Target One instance of a function. A nested function has one for each time its maker runs.
 * @property {Invoke} [invoke] How to call a member.
 * @property {any} holder The function itself, or the object or prototype that it is a member of.
 * @property {number} born
 * @property {import('../watch/frame').Frame} [maker]
 */

const TARGETS_KEPT = 4;

/** @type {Map<number, Site>} */
const sites = new Map();
/** @type {Map<string, import('./types').Shape>} */
const types = new Map();
/** @type {Map<number, Target[]>} */
const targets = new Map();
/** @type {Map<string, Function>} Classes, and functions that are named like one. */
const classes = new Map();
/** @type {WeakMap<Function, Site>} */
const constructorSites = new WeakMap();

/** @param {import('./types').Manifest} manifest */
function learn(manifest) {
  for (const site of manifest.sites) sites.set(site.id, site);
  for (const [name, shape] of Object.entries(manifest.types)) if (!types.has(name)) types.set(name, shape);
}

/**
 * @param {number} id
 * @param {unknown} holder
 * @param {Invoke} [invoke]
 */
function add(id, holder, invoke) {
  const kept = targets.get(id) ?? [];
  // The first stays, as it is the one that the module made for itself.
  if (kept.length === TARGETS_KEPT) kept.splice(1, 1);
  kept.push({ holder, invoke, born: hooks.now(), maker: currentFrame() });
  targets.set(id, kept);
}

const registryHooks = {
  /**
   * @param {unknown} value
   * @param {number} id
   */
  define(value, id) {
    if (typeof value !== 'function') return value;
    const site = /** @type {Site} */ (sites.get(id));
    // Wrapping an anonymous function in this call cost it the name of its variable.
    if (value.name === '') Reflect.defineProperty(value, 'name', { value: site.name, configurable: true });
    if (value.prototype && (site.form === 'constructor' || /^[A-Z]/.test(site.name))) {
      constructorSites.set(value, site);
      registryHooks.defineClass(value);
    }
    add(id, value);
    return value;
  },

  /** @param {Function} type */
  defineClass(type) {
    if (!classes.has(type.name)) classes.set(type.name, type);
  },

  /**
   * @param {unknown} holder
   * @param {number} id
   * @param {Invoke} invoke
   */
  member(holder, id, invoke) {
    add(id, holder, invoke);
    return holder;
  },
};

/**
 * The class whose instances a target is called on.
 * @param {Target} target
 * @returns {Function | undefined}
 */
function classOf({ holder, invoke }) {
  const own = Object.getOwnPropertyDescriptor(holder, 'constructor')?.value;
  if (own?.prototype === holder) return own;
  const holds = (/** @type {object} */ prototype) =>
    invoke
      ? prototype === holder
      : Object.values(Object.getOwnPropertyDescriptors(prototype)).some(({ value }) => value === holder);
  return [...classes.values()].find((type) => type !== holder && holds(type.prototype));
}

/**
 * The constructor that takes the arguments of `new type(...)`, which may be inherited.
 * @param {Function} type
 */
function constructorOf(type) {
  let site;
  for (let each = type; each && !site; each = Object.getPrototypeOf(each)) site = constructorSites.get(each);
  return site;
}

/**
 * A class and those that extend it, except any that overrides `member` on the way.
 * @param {Function} type
 * @param {string} [member]
 */
function familyOf(type, member) {
  /** @type {(prototype: any) => boolean} */
  const inherits = (prototype) =>
    prototype === type.prototype ||
    (Boolean(prototype) && !(member && Object.hasOwn(prototype, member)) && inherits(Object.getPrototypeOf(prototype)));
  return [type, ...[...classes.values()].filter((heir) => heir !== type && inherits(heir.prototype))];
}

module.exports = { classOf, classes, constructorOf, familyOf, learn, registryHooks, targets, types };
