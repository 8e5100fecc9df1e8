// One watched call.

const { changedKeys, isObject, kindOf, reach, snapshot } = require('./heap');
const { noteChange, owners } = require('./state');

/**
 * @typedef {object} Effect
 * @property {string} class
 * @property {string} origin What was done: `Date.now`, or `changes argument 1`.
 * @property {Error} [trace] Its stack shows where.
 * @property {Frame} [after] An earlier call without which this is not seen.
 *
 * @typedef {object} Watched An object that was there before the call.
 * @property {import('./heap').Snapshot} before
 * @property {string} class What a change to it counts as.
 * @property {string} name
 * @property {number} [writes] How many statements may have changed it.
 * @property {Error} [trace] The last of those.
 *
 * @typedef {'assign' | 'mutate' | 'lend'} Access
 *   A plain assignment; something else that is meant to change the object; or handing it to a built-in that might.
 */

const MOST_OBJECTS_PER_ARGUMENT = 500;
const MOST_OBJECTS_PER_GLANCE = 4;
const MOST_ENTRIES_PER_GLANCE = 32;
/** Later writes to an object are still seen when the call ends, but not placed. */
const MOST_WRITES_TRACED = 8;

/** @param {import('./state').Owner} owner */
const classOfChange = (owner) => (owner.born === 0 ? 'mutable_state' : 'mutation');

const COLLECTION = /^(Array|Map|Set)$/;

/** @type {WeakSet<object>} The objects that are too large for a glance. */
const bulky = new WeakSet();

/**
 * Other objects may change inside to no effect: `console` keeps a buffer, and `replace` resets a `lastIndex`.
 * @param {object} object
 */
function isPlainData(object) {
  const kind = kindOf(object);
  return kind === 'Object' ? !Object.getPrototypeOf(Object.getPrototypeOf(object) ?? object) : COLLECTION.test(kind);
}

/**
 * Whether a write counts without a snapshot to show it. Outer state may hold the same value from an earlier call, and
 * a weak collection cannot be looked into.
 * @param {object} object
 * @param {Access} access
 * @param {boolean} isInput
 */
function isCertain(object, access, isInput) {
  const kind = kindOf(object);
  if (access === 'mutate')
    return kind.startsWith('Weak') || (!isInput && COLLECTION.test(kind) && !Object.isFrozen(object));
  return access === 'assign' && !isInput && kind !== 'Proxy' && !Object.isFrozen(object);
}

class Frame {
  /** Scopes entered at or after this time belong to the call. */
  start = 0;
  /** @type {Frame | undefined} */
  caller;
  /** @type {Map<object, Watched> | undefined} What the arguments and `this` reach. */
  inputs;
  /** @type {Map<object, Watched> | undefined} The outer objects that may have been written. */
  touched;
  /** @type {Effect[]} The first of each class. */
  effects = [];
  /** @type {Function[] | undefined} The functions among the inputs. */
  callbacks;
  /** Reports any read of a variable below which something has changed, to explain a result that differed. */
  suspicious = false;
  /** Takes snapshots even where they can show nothing new about this function. */
  thorough = true;

  /** The call as source code. */
  describe() {
    return '';
  }

  /**
   * Whether it is worth finding out where an effect of this class happens.
   * @param {string} kind
   */
  wants(kind) {
    return !this.effects.some((effect) => effect.class === kind);
  }

  /** @param {Effect} effect */
  record(effect) {
    if (this.wants(effect.class)) this.effects.push(effect);
  }

  /**
   * Takes snapshots of all that `this` and the arguments reach.
   * @param {unknown} receiver
   * @param {ArrayLike<unknown>} args
   */
  hold(receiver, args) {
    if (isObject(receiver)) this.#holdInput(receiver, 'this');
    for (let at = 0; at < args.length; at++) {
      const value = args[at];
      if (isObject(value)) this.#holdInput(value, `argument ${at + 1}`);
    }
  }

  /**
   * @param {object} root
   * @param {string} name
   */
  #holdInput(root, name) {
    const inputs = (this.inputs ??= new Map());
    reach(root, MOST_OBJECTS_PER_ARGUMENT, (object) => {
      if (inputs.has(object)) return undefined;
      if (typeof object === 'function' && !(object === root && name === 'this')) {
        (this.callbacks ??= []).push(object);
        return undefined;
      }
      const before = snapshot(object);
      inputs.set(object, { before, class: 'mutation', name });
      return before;
    });
  }

  /**
   * Called just before `object` may be written.
   * @param {object} object
   * @param {Access} access
   * @param {() => Error} trace
   */
  beforeWrite(object, access, trace) {
    let watched = this.inputs?.get(object);
    const isInput = watched !== undefined;
    watched ??= this.touched?.get(object);
    if (!watched) {
      const owner = owners.get(object);
      if (!owner || owner.born >= this.start || !(this.thorough || this.wants(classOfChange(owner)))) return;
      watched = { before: snapshot(object), class: classOfChange(owner), name: owner.name };
      (this.touched ??= new Map()).set(object, watched);
    }
    watched.writes = (watched.writes ?? 0) + 1;
    if (watched.writes > MOST_WRITES_TRACED || !this.wants(watched.class)) return;
    // This write may undo the last one. Libraries hide an object's tag for a moment to learn its kind, to no harm.
    if (watched.writes > 1) this.#compare(object, watched, Symbol.toStringTag);
    watched.trace = trace();

    if (isCertain(object, access, isInput)) this.#recordChange(watched);
  }

  /**
   * Takes snapshots of the top of an outer object that is being read, in case a built-in changes it unannounced.
   * @param {object} root
   */
  glance(root) {
    if (!this.thorough || typeof root === 'function' || bulky.has(root) || this.touched?.has(root)) return;
    reach(root, MOST_OBJECTS_PER_GLANCE, (object) => {
      const owner = owners.get(object);
      if (!owner || owner.born >= this.start || !isPlainData(object)) return undefined;
      if (bulky.has(object) || this.inputs?.has(object) || this.touched?.has(object)) return undefined;
      const before = snapshot(object);
      if (before.keys.length + before.elements.length > MOST_ENTRIES_PER_GLANCE) bulky.add(object);
      (this.touched ??= new Map()).set(object, { before, class: classOfChange(owner), name: owner.name });
      return before;
    });
  }

  /** Compares the watched objects with their snapshots. */
  settle() {
    this.inputs?.forEach((watched, object) => this.#compare(object, watched));
    this.touched?.forEach((watched, object) => this.#compare(object, watched));
  }

  /**
   * @param {object} object
   * @param {Watched} watched
   * @param {symbol} [excused]
   */
  #compare(object, watched, excused) {
    const keys = changedKeys(object, watched.before);
    if (keys.length === 0 || (keys.length === 1 && keys[0] === excused)) return;
    noteChange(object, keys, this);
    this.#recordChange(watched);
  }

  /** @param {Watched} watched */
  #recordChange(watched) {
    this.record({ class: watched.class, origin: `changes ${watched.name}`, trace: watched.trace });
  }
}

module.exports = { Frame, classOfChange };
