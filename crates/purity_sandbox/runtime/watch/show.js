// Writes a value as the JavaScript that would make it.

const { isObject, kindOf, snapshot } = require('./heap');

/** @typedef {(object: object) => string | undefined} Label Spells the objects that need not be looked into. */

const IDENTIFIER = /^[#A-Za-z_$][\w$]*$/;

/** @param {unknown} value */
function showPrimitive(value) {
  switch (typeof value) {
    case 'string':
      return JSON.stringify(value);
    case 'bigint':
      return `${value}n`;
    case 'symbol':
      return `Symbol(${JSON.stringify(value.description ?? '')})`;
    default:
      return Object.is(value, -0) ? '-0' : String(value);
  }
}

/** @param {PropertyKey} key */
function showKey(key) {
  if (typeof key === 'symbol') return `[${showPrimitive(key)}]`;
  return IDENTIFIER.test(String(key)) ? String(key) : JSON.stringify(key);
}

/**
 * @param {unknown} holder
 * @param {string} key
 */
const ownValue = (holder, key) => (isObject(holder) ? Object.getOwnPropertyDescriptor(holder, key)?.value : undefined);

/**
 * @param {any} object
 * @param {(value: unknown) => string} inner
 * @param {(values: unknown[]) => string[]} each
 */
function showObject(object, inner, each) {
  const kind = kindOf(object);
  if (kind === 'Array') return `[${each(object).join(', ')}]`;
  if (kind === 'Proxy') return 'new Proxy(…)';
  if (typeof object === 'function') return String(ownValue(object, 'name') || '() => {…}');
  if (kind === 'RegExp') return String(object);

  const { keys, values, elements, prototype } = snapshot(object);
  const type =
    prototype === Object.prototype ? 'Object' : (ownValue(ownValue(prototype, 'constructor'), 'name') ?? 'Object');
  if (kind === 'Error') return `new ${type}(${inner(ownValue(object, 'message'))})`;
  if (kind === 'Date' && elements.length > 0)
    return `new Date(${inner(new Date(Number(elements[0])).toJSON() ?? NaN)})`;
  if (kind === 'Map') {
    const pairs = elements.flatMap((key, at) => (at % 2 === 0 ? [[key, elements[at + 1]]] : []));
    return `new Map([${each(pairs).join(', ')}])`;
  }
  if (kind === 'Set' || elements.length > 0) return `new ${type}([${each(elements).join(', ')}])`;

  const fields = each(values);
  for (let at = 0; at < fields.length; at++) fields[at] = `${showKey(keys[at])}: ${fields[at]}`;
  const literal = fields.length > 0 ? `{ ${fields.join(', ')} }` : '{}';
  return type === 'Object' ? literal : `Object.assign(Object.create(${type}.prototype), ${literal})`;
}

/**
 * Values of the same structure give the same text, so it serves to compare them too.
 * @param {unknown} root
 * @param {number} limit The most values to spell. The rest become `…`.
 * @param {Label} [label]
 */
function show(root, limit, label) {
  if (!isObject(root)) return showPrimitive(root);
  /** @type {object[]} */
  const open = [];

  /** @param {unknown[]} values */
  function each(values) {
    const shown = [];
    for (let at = 0; at < values.length; at++) {
      if (limit-- <= 0) return [...shown, '…'];
      shown[at] = inner(values[at]);
    }
    return shown;
  }

  /**
   * @param {unknown} value
   * @returns {string}
   */
  function inner(value) {
    if (!isObject(value)) return showPrimitive(value);
    if (open.length > 50 || open.includes(value)) return '…';
    open.push(value);
    const text = label?.(value) ?? showObject(value, inner, each);
    open.pop();
    return text;
  }

  return inner(root);
}

module.exports = { show, showKey };
