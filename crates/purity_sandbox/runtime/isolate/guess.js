// Guesses the types of a value that has none declared, from its name and from what the body does with it.

/** @typedef {import('./types').Usage} Usage */

/** Built-in types, by which a value's members may give it away. */
const PROTOTYPES = {
  string: String.prototype,
  Array: Array.prototype,
  number: Number.prototype,
  Map: Map.prototype,
  Set: Set.prototype,
  Date: Date.prototype,
  RegExp: RegExp.prototype,
  Promise: Promise.prototype,
  Function: Function.prototype,
};

/** @type {[RegExp, string][]} Methods that only one built-in type has. */
const SPECIAL_METHODS = [
  [/^subarray$/, 'Uint8Array'],
  [/^[gs]et(Uint|Int|Float)\d+$/, 'DataView'],
  [/^next$/, 'Iterator'],
  [/^((add|remove)EventListener|(append|remove)Child|(set|remove)Attribute|querySelector(All)?)$/, 'HTMLElement'],
];

/** @type {[RegExp, string][]} The first that matches the last word of a name wins. */
const NAMES = [
  [
    /^(fn|func|f|g|cb|callback|pred|predicate|iteratee|mapper|comparator|compare|customizer|reducer|handler|getter)$/,
    'Function',
  ],
  [/^(dates)$/, 'dates'],
  [/^(date|deadline)$/, 'Date'],
  [/^(bytes|buf)$/, 'Uint8Array'],
  [/^(buffer)$/, 'ArrayBuffer'],
  [/^(regex|regexp|re)$/, 'RegExp'],
  [
    /^(n|i|j|k|x|y|z|t|idx|index|count|size|length|len|num|number|amount|total|start|end|min|max|step|depth|ms|width|height|price|rate|offset|limit|year|month|day|hours|minutes|seconds)$/,
    'number',
  ],
  [
    /^(s|str|string|text|name|key|prop|title|label|word|prefix|suffix|path|url|message|char|separator|token|email|format|type|version)$/,
    'string',
  ],
  [/^(obj|object|options|opts|config|settings|props|state|source|target|record)$/, 'object'],
  [/^(arr|array|list|collection|children|xs|\w+[^s]s)$/, 'Array'],
];

/** Anything, with the more useful types more often. */
const ANYTHING = 'number number number string string string Array Array Array object object boolean undefined'.split(
  ' ',
);

/** @param {string} name */
function typeByName(name) {
  const words = name
    .replace(/\d+$/, '')
    .split(/(?=[A-Z])|_/)
    .map((word) => word.toLowerCase());
  if (words.includes('date')) return 'Date';
  return NAMES.find(([pattern]) => pattern.test(words[words.length - 1]))?.[1];
}

/** @param {Usage} usage */
function typesByMembers({ fields = {} }) {
  const members = Object.keys(fields).filter((key) => !(key in Object.prototype));
  if (members.length === 0) return [];
  const special = SPECIAL_METHODS.find(([pattern]) => members.some((key) => fields[key].result && pattern.test(key)));
  if (special) return [special[1]];
  const fitting = Object.entries(PROTOTYPES).filter(([, prototype]) => members.every((key) => key in prototype));
  const callsOne = members.some((key) => fields[key].result) || members.includes('length') || members.includes('size');
  if (fitting.length > 0 && callsOne)
    return fitting.map(([type]) => type).filter((type) => type !== 'Function' || !fields.length);
  // The body may take more than one type, and tell them apart.
  const partly = Object.entries(PROTOTYPES).filter(([, prototype]) =>
    members.some((key) => fields[key].result && key in prototype),
  );
  return ['object', 'object', ...partly.map(([type]) => type)];
}

/** @type {WeakMap<Usage, Map<string, string[]>>} */
const guesses = new WeakMap();

/**
 * Likely types. One that is listed twice is twice as likely.
 * @param {Usage} usage
 * @param {string} name
 */
function likelyTypes(usage, name) {
  const byName = guesses.get(usage) ?? new Map();
  let types = byName.get(name);
  if (!types) {
    types = usage.result ? ['Function'] : typesByMembers(usage);
    if (usage.element) types.push(...(types.includes('object') ? ['object'] : ['Array', 'Array', 'Array', 'object']));
    types.push(...(usage.hints ?? []));
    const named = typeByName(name);
    if (named && (types.length === 0 || types.includes(named) || types.includes('PropertyKey'))) types.push(named);
    guesses.set(usage, byName.set(name, types));
  }
  return /** @type {string[]} */ (types);
}

module.exports = { ANYTHING, likelyTypes };
