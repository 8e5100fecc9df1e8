// Looks inside objects without running any of their code: no getter or proxy trap is ever called.

/**
 * @typedef {object} Snapshot What one object holds, one level deep.
 * @property {PropertyKey[]} keys
 * @property {unknown[]} values The value, or the accessor, under each key.
 * @property {unknown[]} elements What an array, map, set, date or buffer contains.
 * @property {unknown} prototype
 * @property {boolean} extensible
 *
 * @typedef {object} PrivateFields
 * @property {(object: object) => Record<string, unknown> | false} peek
 * @property {string[]} caches The private fields that only one method uses.
 */

const { getOwnPropertyDescriptor, getOwnPropertyNames, getPrototypeOf, is, isExtensible } = Object;
const { isArray } = Array;
const tagOf = Object.prototype.toString;

/** Stands for all of an object's elements in a list of changed keys. */
const ELEMENTS = Symbol('elements');
/** Arrays longer than this are not searched for named properties. */
const SHORT_ARRAY = 16;
const MOST_BUFFER_ELEMENTS = 1 << 16;
/** The engine fills these in lazily or changes them during a call. */
const ENGINE_KEYS = new Set(['arguments', 'caller', 'stack']);
/** @type {unknown[]} What a cache holds before it is filled. */
const UNFILLED = [undefined, null, false, 0, -1, NaN, ''];
/** @type {never[]} */
const NONE = [];

/** @type {WeakMap<object, PrivateFields>} By prototype, or by class for static fields. */
const privateFields = new WeakMap();

/**
 * Tells the objects that cannot be inspected quietly. Each host has its own way to know a proxy.
 * @type {{ has(object: object): boolean }}
 */
const opaque = { has: () => false };

/**
 * @param {unknown} value
 * @returns {value is object}
 */
const isObject = (value) => (typeof value === 'object' ? value !== null : typeof value === 'function');

/**
 * The built-in kind of an object, such as `Map`, in whichever realm it was made.
 * @param {object} object
 */
function kindOf(object) {
  if (opaque.has(object)) return 'Proxy';
  if (isArray(object)) return 'Array';
  return getPrototypeOf(object) === Object.prototype ? 'Object' : tagOf.call(object).slice(8, -1);
}

/** @param {ArrayBufferView} view */
const firstOf = (view) => Array.prototype.slice.call(view, 0, MOST_BUFFER_ELEMENTS);

/**
 * @param {any} object
 * @param {string} kind
 * @returns {unknown[]}
 */
function elementsOf(object, kind) {
  try {
    switch (kind) {
      case 'Object':
      case 'Function':
        return NONE;
      case 'Map':
        return [...Map.prototype.entries.call(object)].flat();
      case 'Set':
        return [...Set.prototype.values.call(object)];
      case 'Date':
        return [Date.prototype.getTime.call(object)];
      case 'ArrayBuffer':
        return firstOf(new Uint8Array(object));
      case 'DataView':
        return firstOf(new Uint8Array(object.buffer));
      default:
        return ArrayBuffer.isView(object) ? firstOf(object) : NONE;
    }
  } catch {
    // `Map.prototype`, for one, has the tag of a kind without being of it.
    return NONE;
  }
}

/**
 * @param {object} object
 * @returns {PrivateFields[]}
 */
function privateFieldsOf(object) {
  const found = [];
  for (let holder = object; holder !== null && !opaque.has(holder); holder = getPrototypeOf(holder)) {
    const fields = privateFields.get(holder);
    if (fields) found.push(fields);
  }
  return found;
}

/**
 * @param {unknown[]} array
 * @returns {Snapshot}
 */
function snapshotArray(array) {
  const elements = [];
  for (let index = 0; index < array.length; index++) elements[index] = array[index];
  const names = array.length <= SHORT_ARRAY ? Object.keys(array) : NONE;
  const keys = names.length > array.length ? names.slice(array.length) : NONE;
  const values = keys === NONE ? NONE : keys.map((key) => getOwnPropertyDescriptor(array, key)?.value);
  return { keys, values, elements, prototype: getPrototypeOf(array), extensible: isExtensible(array) };
}

/**
 * @param {object} object
 * @returns {Snapshot}
 */
function snapshot(object) {
  const kind = kindOf(object);
  if (kind === 'Array') return snapshotArray(/** @type {unknown[]} */ (object));
  if (kind === 'Proxy') return { keys: NONE, values: NONE, elements: NONE, prototype: null, extensible: true };

  const prototype = getPrototypeOf(object);
  const plain = prototype === Object.prototype || prototype === null;
  // The platform's own classes keep caches under symbols.
  /** @type {PropertyKey[]} */
  let keys = plain ? Reflect.ownKeys(object) : ArrayBuffer.isView(object) ? [] : getOwnPropertyNames(object);
  if (kind !== 'Object') keys = keys.filter((key) => !ENGINE_KEYS.has(String(key)));
  const values = [];
  for (let index = 0; index < keys.length; index++) {
    const property = /** @type {PropertyDescriptor} */ (getOwnPropertyDescriptor(object, keys[index]));
    values[index] = property.get ?? property.value;
  }
  if (plain) return { keys, values, elements: NONE, prototype, extensible: isExtensible(object) };
  for (const { peek } of privateFieldsOf(object)) {
    for (const [key, value] of Object.entries(peek(object))) {
      keys.push(key);
      values.push(value);
    }
  }
  return { keys, values, elements: elementsOf(object, kind), prototype, extensible: isExtensible(object) };
}

/**
 * @param {unknown[]} left
 * @param {unknown[]} right
 */
function sameItems(left, right) {
  if (left === right) return true;
  if (left.length !== right.length) return false;
  for (let index = 0; index < left.length; index++) if (!is(left[index], right[index])) return false;
  return true;
}

/**
 * The keys under which an object differs from its snapshot. Filling a private cache is no difference, but goes into
 * the snapshot, so that changing it again is one.
 * @param {object} object
 * @param {Snapshot} before
 * @returns {PropertyKey[]}
 */
function changedKeys(object, before) {
  const after = snapshot(object);
  const sameShell = before.prototype === after.prototype && before.extensible === after.extensible;
  const elements = sameShell && sameItems(before.elements, after.elements) ? NONE : [ELEMENTS];
  if (sameItems(before.keys, after.keys) && sameItems(before.values, after.values)) return elements;

  const [old, now] = [before, after].map(({ keys, values }) => new Map(keys.map((key, at) => [key, values[at]])));
  const caches = privateFieldsOf(object).flatMap((fields) => fields.caches);
  const named = [...new Set([...before.keys, ...after.keys])].filter(
    (key) => old.has(key) !== now.has(key) || !is(old.get(key), now.get(key)),
  );
  const fillsCache = (/** @type {PropertyKey} */ key) =>
    caches.includes(String(key)) && UNFILLED.includes(old.get(key));
  if (elements !== NONE || !named.every(fillsCache)) return [...elements, ...named];
  Object.assign(before, after);
  return NONE;
}

/**
 * Visits what `root` reaches, nearest first.
 * @param {object} root
 * @param {number} limit The most objects to look into.
 * @param {(object: object) => Snapshot | undefined} visit Gives a snapshot of the objects to look into.
 */
function reach(root, limit, visit) {
  const queue = [root];
  for (let next = 0; next < queue.length && limit > 0; next++) {
    const contents = visit(queue[next]);
    if (!contents) continue;
    limit--;
    const { values, elements } = contents;
    for (let at = 0; at < values.length; at++) if (isObject(values[at])) queue.push(/** @type {object} */ (values[at]));
    for (let at = 0; at < elements.length; at++)
      if (isObject(elements[at])) queue.push(/** @type {object} */ (elements[at]));
  }
}

module.exports = { ELEMENTS, changedKeys, isObject, kindOf, opaque, privateFields, reach, snapshot };
