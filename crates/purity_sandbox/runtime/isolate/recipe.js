// An input is kept as a recipe, which can be made again after a call has changed it, and printed as it was.

const { show, showKey } = require('../watch/show');

/** @typedef {Recipe | string | number | bigint | boolean | null | undefined} Input A primitive is its own recipe. */

class Recipe {
  /**
   * @param {() => any} make
   * @param {() => string} source
   */
  constructor(make, source) {
    this.make = make;
    this.source = source;
  }
}

/**
 * @param {Input} input
 * @returns {any}
 */
const make = (input) => (input instanceof Recipe ? input.make() : input);

/**
 * @param {Input} input
 * @returns {string}
 */
const source = (input) => (input instanceof Recipe ? input.source() : show(input, 1));

/** @param {Input[]} inputs */
const sources = (inputs) => inputs.map(source).join(', ');

/** @param {Input[]} items */
const list = (items) =>
  new Recipe(
    () => items.map(make),
    () => `[${sources(items)}]`,
  );

/** @param {[string, Input][]} fields */
function record(fields) {
  const build = () => {
    /** @type {Record<string, unknown>} */
    const object = {};
    for (let at = 0; at < fields.length; at++) object[fields[at][0]] = make(fields[at][1]);
    return object;
  };
  const spell = () => fields.map(([key, input]) => ` ${showKey(key)}: ${source(input)}`).join(',');
  return new Recipe(build, () => (fields.length > 0 ? `{${spell()} }` : '{}'));
}

/**
 * @param {any} type
 * @param {Input[]} args
 */
const instance = (type, args) =>
  new Recipe(
    () => new type(...args.map(make)),
    () => `new ${type.name}(${sources(args)})`,
  );

/**
 * A pure callback. It never returns an argument, so what a caller does with the result is its own affair.
 * @param {Input} result
 */
function callback(result) {
  const build = () =>
    function () {
      return make(result);
    };
  return new Recipe(build, () => `() => ${source(result).replace(/^\{.*/s, '($&)')}`);
}

/** @param {Input} value */
const promise = (value) =>
  new Recipe(
    () => Promise.resolve(make(value)),
    () => `Promise.resolve(${source(value)})`,
  );

/**
 * Something that is already there, under this name.
 * @param {unknown} value
 * @param {string} name
 */
const existing = (value, name) =>
  new Recipe(
    () => value,
    () => name,
  );

module.exports = { Recipe, callback, existing, instance, list, make, promise, record, source, sources };
