// What outlives a call: the objects that outer variables reach, and which parts have been seen to change.

const { ELEMENTS, reach, snapshot } = require('./heap');

/**
 * @typedef {import('./frame').Frame} Frame
 *
 * @typedef {object} Owner An outer variable.
 * @property {string} name
 * @property {number} born When its scope was entered: 0 while a module loads, and else during some call.
 */

const MOST_OBJECTS_PER_VARIABLE = 20_000;

let adoptions = 0;
/** @type {WeakMap<object, Owner & { since: number }>} With how many adoptions there had been by then. */
const owners = new WeakMap();
/** @type {Map<string, Frame>} The call that last assigned each variable. */
const assignments = new Map();
/** @type {WeakMap<object, Map<PropertyKey, Frame>>} The call that last changed each property. */
const changes = new WeakMap();
/** @type {Map<string, Frame>} The call that last changed anything in or below a variable of each name. */
const suspects = new Map();

/**
 * Instrumented code spells a variable `name@where`, to tell it from others of its name.
 * @param {string} variable
 */
const nameOf = (variable) => variable.split('@')[0];

/**
 * Notes that whatever `root` reaches belongs to `owner`, unless an older variable has it already.
 * @param {object} root
 * @param {Owner} owner
 */
function adopt(root, owner) {
  const claim = { ...owner, since: ++adoptions };
  reach(root, MOST_OBJECTS_PER_VARIABLE, (object) => {
    const known = owners.get(object);
    if (known && known.born <= owner.born) return object === root ? snapshot(object) : undefined;
    owners.set(object, claim);
    return snapshot(object);
  });
}

/**
 * @param {string} variable
 * @param {Frame} by
 */
function noteAssignment(variable, by) {
  assignments.set(variable, by);
  suspects.set(nameOf(variable), by);
}

/**
 * @param {object} object
 * @param {PropertyKey[]} keys
 * @param {Frame} by
 */
function noteChange(object, keys, by) {
  const owner = owners.get(object);
  if (!owner) return;
  const changed = changes.get(object) ?? new Map();
  // The callers of the call that made a change find it too, as they end.
  for (const key of keys) if (by.start >= (changed.get(key)?.start ?? 0)) changed.set(key, by);
  changes.set(object, changed);
  suspects.set(owner.name, by);
  // It may hold new objects now.
  adopt(object, owner);
}

/**
 * The call that changed what a read of `object[key]` gives. An empty key stands for a computed one.
 * @param {object} object
 * @param {string} key
 */
function changerOf(object, key) {
  const changed = changes.get(object);
  if (!changed) return undefined;
  return key === '' ? changed.values().next().value : (changed.get(key) ?? changed.get(ELEMENTS));
}

module.exports = {
  adopt,
  adoptionsSoFar: () => adoptions,
  assignments,
  changerOf,
  nameOf,
  noteAssignment,
  noteChange,
  owners,
  suspects,
};
