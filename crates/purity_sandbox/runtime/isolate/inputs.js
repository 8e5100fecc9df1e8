// Makes up arguments, from declared types where there are any, and else from how the body uses them.

const { ANYTHING, likelyTypes } = require('./guess');
const { below, chance, pick } = require('./random');
const { Recipe, callback, instance, list, make, record, source } = require('./recipe');
const { classes, constructorOf, familyOf, types } = require('./registry');
const { KEYS, NUMBERS, makerOf, stringsFor } = require('./samples');

/**
 * @typedef {import('./recipe').Input} Input
 * @typedef {import('./types').Shape} Shape
 * @typedef {import('./types').Site} Site
 * @typedef {import('./types').Usage} Usage
 * @typedef {import('./types').Parameter} Parameter
 * @typedef {{ invoke: import('./registry').Invoke, args: Input[], spell: (receiver: string) => string }} Step
 */

/** @type {Shape} */
const ANY = { type: 'any' };
/** @type {Usage} */
const UNUSED = {};
/** @type {Parameter} */
const UNKNOWN_PARAMETER = { name: '', shape: ANY, usage: UNUSED, examples: [], optional: false, rest: false };

/** Deeper than this, lists are empty, and soon after objects too. */
const DEEPEST = 4;
/** Utility types that inputs can treat as their first argument. */
const TRANSPARENT = /^(Partial|Required|Readonly|NonNullable|Pick|Omit|Awaited|Exclude|Extract)$/;

/** @type {WeakMap<Function, Step[]>} Method calls that have been seen to change an instance of each class. */
const steps = new WeakMap();
/** @type {Map<number, Input[][]>} Arguments with which each function has returned. */
const accepted = new Map();

/** Makes the inputs of one call. */
class InputMaker {
  /** @type {Input[]} The primitives so far, since a search finds nothing unless some arguments agree. */
  #primitives = [];
  #depth = 0;
  #budget = 150;

  /**
   * @param {Site} site
   * @param {number} size The longest that a list may be.
   */
  constructor(site, size) {
    this.literals = site.literals;
    this.locals = site.locals;
    this.size = size;
  }

  /**
   * @param {Site | undefined} site
   * @param {number} length The function's own count of its parameters.
   * @returns {Input[]}
   */
  argumentsFor(site, length) {
    const parameters = site?.parameters ?? Array(length || 1 + below(3)).fill(UNKNOWN_PARAMETER);
    const known = site && accepted.get(site.id);
    if (known && chance(this.#depth > 0 ? 0.8 : 0.3)) {
      const args = [...pick(known)];
      const at = below(Math.min(args.length, parameters.length));
      if (this.#depth === 0 && at < args.length && parameters[at]) args[at] = this.#argument(parameters[at]);
      return args;
    }
    const args = [];
    for (let at = 0; at < parameters.length; at++) {
      const parameter = parameters[at];
      const count = parameter.rest ? below(this.size + 1) : 1;
      for (let made = 0; made < count; made++)
        args.push(parameter.optional && chance(0.4) ? undefined : this.#argument(parameter));
    }
    while (args.length > 0 && args[args.length - 1] === undefined) args.pop();
    return args;
  }

  /** @param {Parameter} parameter */
  #argument({ shape, usage, name, examples }) {
    return examples.length > 0 && chance(0.3) ? pick(examples) : this.value(shape, usage, name);
  }

  /**
   * An instance, perhaps with a few of its own methods called first to fill it.
   * @param {Function} type
   */
  instanceOf(type) {
    this.#depth++;
    const site = constructorOf(type);
    const fresh = instance(
      type,
      this.#depth > DEEPEST || (!site && type.length === 0) ? [] : this.argumentsFor(site, type.length),
    );
    this.#depth--;
    const known = steps.get(type);
    if (!known || this.#depth > 1 || chance(0.4)) return fresh;
    const chosen = Array.from({ length: 1 + below(this.size) }, () => pick(known));
    this.#primitives.push(...chosen.flatMap(({ args }) => args).filter((arg) => !(arg instanceof Recipe)));
    const build = () => {
      const object = make(fresh);
      for (const { invoke, args } of chosen) invoke(object, args.map(make));
      return object;
    };
    return new Recipe(
      build,
      () => `((it) => (${chosen.map(({ spell }) => spell('it')).join(', ')}, it))(${source(fresh)})`,
    );
  }

  /**
   * @param {Shape} shape
   * @param {Usage} usage
   * @param {string} name
   * @returns {Input}
   */
  value(shape, usage, name) {
    if (this.#budget-- < -100) return undefined;
    switch (shape.type) {
      case 'literal':
        return shape.value;
      case 'union':
        return this.value(pick(shape.of) ?? ANY, usage, name);
      case 'tuple':
        return list(shape.of.map((item) => this.#inner(item, usage.element, '')));
      case 'function':
        return callback(this.#inner(shape.result, usage.result, ''));
      case 'object':
      case 'intersection':
        return this.#object(fieldsOf(shape, 0), usage);
      case 'named':
        return this.#named(shape.name, shape.arguments, usage, name);
      default:
        return this.#guess(usage, name);
    }
  }

  /**
   * @param {Shape | undefined} shape
   * @param {Usage | undefined} usage
   * @param {string} name
   */
  #inner(shape, usage, name) {
    this.#depth++;
    const input = this.value(shape ?? ANY, usage ?? UNUSED, name);
    this.#depth--;
    return input;
  }

  /**
   * @param {Usage} usage
   * @param {string} name
   * @returns {Input}
   */
  #guess(usage, name) {
    // Leaving one of these out would only show that the machine has a default.
    if (/locale|lang|zone|^tz$/i.test(name)) return this.#named('string', [], usage, name);
    if (usage.literals && chance(0.6)) return pick(usage.literals);
    const likely = likelyTypes(usage, name);
    const guessed = likely.length > 0 && chance(this.#depth === 0 ? 0.85 : 0.97);
    if (!guessed && this.#primitives.length > 0 && chance(0.3)) return pick(this.#primitives);
    if (!guessed && this.#depth === 0 && chance(0.1)) return this.#named('Function', [], usage, name);
    const type = guessed ? pick(likely) : this.#depth > 1 ? pick(['number', 'string']) : pick(ANYTHING);
    if (this.#budget < -50) return 0;
    return this.#named(type, [], usage, name);
  }

  /**
   * @param {string} type
   * @param {Shape[]} parameters
   * @param {Usage} usage
   * @param {string} name
   * @returns {Input}
   */
  #named(type, parameters, usage, name) {
    const declared = types.get(type);
    if (declared) return this.value(declared, usage, name);
    switch (type) {
      case 'number':
      case 'Number':
        return this.#primitive('number', NUMBERS, usage);
      case 'string':
      case 'String':
        return this.#primitive('string', stringsFor(name), usage);
      case 'PropertyKey':
        return chance(0.3) ? below(3) : this.#primitive('string', KEYS, usage);
      case 'boolean':
      case 'Boolean':
        return chance(0.5);
      case 'bigint':
        return BigInt(below(100));
      case 'undefined':
        return undefined;
      case 'Array':
      case 'ReadonlyArray':
      case 'ArrayLike':
      case 'Iterable':
        return list(this.#items(parameters[0], usage));
      case 'dates':
        return list(this.#items({ type: 'named', name: 'Date', arguments: [] }, usage));
      case 'object':
      case 'Object':
      case 'Record':
        return this.#dictionary(parameters, usage);
      case 'Function':
      case 'function':
        return callback(this.#inner(ANY, usage.result, ''));
      default:
        return TRANSPARENT.test(type)
          ? this.value(parameters[0] ?? ANY, usage, name)
          : this.#ofClass(type, parameters, usage, name);
    }
  }

  /**
   * @param {string} type
   * @param {Shape[]} parameters
   * @param {Usage} usage
   * @param {string} name
   * @returns {Input}
   */
  #ofClass(type, [first, second], usage, name) {
    const own = classes.get(type);
    if (own) return this.instanceOf(pick(familyOf(own)));
    const contents = {
      items: () => this.#items(first, usage),
      item: () => this.#inner(first, usage, name),
      mapValue: () => this.#inner(second, usage.fields?.get?.result ?? usage.element, ''),
    };
    const maker = makerOf(type);
    return maker ? maker(contents, type) : this.#guess({ ...usage, hints: [] }, '');
  }

  /**
   * @param {'number' | 'string'} type
   * @param {Input[]} pool
   * @param {Usage} usage
   */
  #primitive(type, pool, usage) {
    const roll = below(10);
    let value = roll < 3 ? pick(usage.literals ?? this.literals) : roll < 5 ? pick(this.#primitives) : undefined;
    // Just past a number in the source is often the other side of a test.
    if (typeof value === 'number' && roll === 0) value += 1;
    if (typeof value !== type) value = pick(pool);
    this.#primitives.push(value);
    return value;
  }

  /**
   * @param {Shape | undefined} shape
   * @param {Usage} usage
   */
  #items(shape = ANY, { element = UNUSED }) {
    const length = this.#depth >= DEEPEST || this.#budget < 0 ? 0 : chance(0.1) ? 0 : 1 + below(this.size);
    // Real lists hold one type.
    if (shape.type === 'any' && likelyTypes(element, '').length === 0) {
      shape = { type: 'named', name: pick(['number', 'number', 'number', 'string', 'object', 'Array']), arguments: [] };
    }
    const items = [];
    for (let at = 0; at < length; at++) items[at] = this.#inner(shape, element, '');
    return items;
  }

  /**
   * @param {Record<string, Shape>} declared
   * @param {Usage} usage
   */
  #object(declared, { fields = {} }) {
    if (this.#depth > DEEPEST + 1) return undefined;
    const used = Object.keys(fields).filter(
      (key) => !Object.hasOwn(declared, key) && !(key in Object.prototype) && chance(0.85),
    );
    const usageOf = (/** @type {string} */ key) => (Object.hasOwn(fields, key) ? fields[key] : UNUSED);
    return record(
      [...Object.keys(declared), ...used].map((key) => [key, this.#inner(declared[key], usageOf(key), key)]),
    );
  }

  /**
   * @param {Shape[]} parameters The types of the keys and of the values.
   * @param {Usage} usage
   */
  #dictionary([keyShape, valueShape], usage) {
    if (usage.fields && !valueShape) return this.#object({}, usage);
    // The body may get at this object's parts by a way that was not followed, such as a copy that a helper makes.
    if (this.locals.fields && !valueShape && this.#depth < 2 && chance(0.4)) return this.#object({}, this.locals);
    const key = () => String(keyShape ? this.#inner(keyShape, UNUSED, '') : this.#primitive('string', KEYS, UNUSED));
    const fields = this.#items(valueShape, usage).map((value) => /** @type {const} */ ([key(), value]));
    return record([...new Map(fields)]);
  }
}

/**
 * @param {Shape | undefined} shape
 * @param {number} depth
 * @returns {Record<string, Shape>}
 */
function fieldsOf(shape, depth) {
  if (shape?.type === 'object') return shape.fields;
  if (depth > DEEPEST) return {};
  if (shape?.type === 'union') return fieldsOf(shape.of[0], depth + 1);
  if (shape?.type === 'named') return fieldsOf(types.get(shape.name), depth + 1);
  return shape?.type === 'intersection' ? Object.assign({}, ...shape.of.map((part) => fieldsOf(part, depth + 1))) : {};
}

module.exports = { ANY, InputMaker, accepted, steps };
