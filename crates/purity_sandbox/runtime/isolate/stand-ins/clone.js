const { isObject, kindOf } = require('../../watch/heap');

/**
 * @param {any} value
 * @param {Map<object, unknown>} copies
 * @returns {any}
 */
function clone(value, copies) {
  if (typeof value === 'function' || typeof value === 'symbol')
    throw new TypeError(`a ${typeof value} cannot be cloned`);
  if (!isObject(value)) return value;
  if (copies.has(value)) return copies.get(value);
  const kind = kindOf(value);
  const source = /** @type {any} */ (value);
  if (kind === 'Date') return new Date(source.getTime());
  if (kind === 'RegExp') return new RegExp(source);
  if (kind === 'Error') return new Error(source.message);
  if (kind === 'ArrayBuffer' || ArrayBuffer.isView(value)) return source.slice(0);

  /** @type {any} */
  const copy = kind === 'Map' ? new Map() : kind === 'Set' ? new Set() : kind === 'Array' ? [] : {};
  copies.set(value, copy);
  if (kind === 'Map') for (const [key, item] of source) copy.set(clone(key, copies), clone(item, copies));
  else if (kind === 'Set') for (const item of source) copy.add(clone(item, copies));
  else for (const [key, item] of Object.entries(value)) copy[key] = clone(item, copies);
  return copy;
}

/** @param {unknown} value */
module.exports = function structuredClone(value) {
  return clone(value, new Map());
};
