// Values of the language's and the platform's own types, for inputs to be made of.

const { recorder } = require('./ghosts');
const { below, chance, pick } = require('./random');
const { Recipe, instance, list, make, promise, source } = require('./recipe');

/**
 * @typedef {import('./recipe').Input} Input
 *
 * @typedef {object} Contents Makes up what a container holds, going by its type's arguments.
 * @property {() => Input[]} items
 * @property {() => Input} item
 * @property {() => Input} mapValue
 */

const NUMBERS = [0, 1, 1, 2, 2, 3, 3, 4, 5, 7, 10, 12, 42, 100, 255, 1000, -1, -3, 0.5, 2.75];
const KEYS = ['a', 'b', 'id', 'name'];
const STRINGS = [...KEYS, '', 'abc', 'Hello world', ' two  Words ', 'a.b', 'foo-bar_baz', '12', 'a,b,c', 'Éa😀'];
const DATES = ['2024-02-29T12:30:00Z', '1999-12-31T23:59:59Z', '2031-07-04T00:00:00Z', '2024-03-10T08:15:00Z'];
const URLS = ['https://example.com/a/b?q=1#top'];

/** @type {[RegExp, string[]][]} */
const FORMATS = [
  [/url|href|link|base/i, URLS],
  [/json|text|raw/i, ['{"a":1,"b":[2]}']],
  [/date|iso|time/i, DATES],
  [/path/i, ['a.b', 'a[0].b', 'docs/a.txt']],
  [/version/i, ['1.2.3', '2.0.0-beta.1']],
  [/mail/i, ['a@example.com']],
  [/locale|lang/i, ['en-GB']],
];

/**
 * Often, strings in the form that a parameter's name asks for.
 * @param {string} name
 */
const stringsFor = (name) => (chance(0.6) && FORMATS.find(([pattern]) => pattern.test(name))?.[1]) || STRINGS;

/**
 * Unlike a real iterator, it shows in a snapshot how far it has been used up.
 * @param {Input} items
 */
function iterator(items) {
  const build = () =>
    Object.assign(Object.create(Object.getPrototypeOf(Object.getPrototypeOf([].values()))), {
      rest: make(items),
      next() {
        return { done: this.rest.length === 0, value: this.rest.shift() };
      },
    });
  return new Recipe(build, () => `${source(items)}.values()`);
}

const bytes = () => list([3, 1, 2, 9, 0, 7, 5, 255, 4, 6].slice(below(3)));
const buffer = () => instance(ArrayBuffer, [8]);

/** @type {[RegExp, (contents: Contents, type: any) => Input][]} */
const MAKERS = [
  [/^Date$/, () => instance(Date, [pick(DATES)])],
  [/^RegExp$/, () => instance(RegExp, [pick(['a', '\\s+', '[a-z]'])])],
  [/^Error$/, () => instance(Error, ['failed'])],
  [/^URL$/, () => instance(URL, URLS)],
  [/^URLSearchParams$/, () => instance(URLSearchParams, ['b=1&a=2'])],
  [/^Promise(Like)?$/, ({ item }) => promise(item())],
  [/^(Readonly)?Set$/, ({ items }) => instance(Set, [list(items())])],
  [/^(Readonly)?Map$/, ({ items, mapValue }) => instance(Map, [list(items().map((key) => list([key, mapValue()])))])],
  [/^Weak(Map|Set)$/, (_, type) => instance(globalThis[/** @type {'WeakMap'} */ (type)], [])],
  [/^((Iterable)?Iterator|Generator)$/, ({ items }) => iterator(list(items()))],
  [
    /^(Buffer|Uint8ClampedArray|(Uint|Int)(8|16|32)Array|Float(32|64)Array)$/,
    (_, type) => instance(Reflect.get(globalThis, type), [bytes()]),
  ],
  [/^ArrayBuffer(Like)?$/, buffer],
  [/^DataView$/, () => instance(DataView, [buffer()])],
  [
    /^((HTML|SVG)\w*Element|Document)$/,
    () =>
      new Recipe(
        () => recorder('element', 'io'),
        () => 'document.body',
      ),
  ],
];

/** @type {Map<string, (typeof MAKERS)[number][1] | undefined>} */
const makers = new Map();

/**
 * What makes an instance of a built-in class, if `type` names one.
 * @param {string} type
 */
function makerOf(type) {
  if (!makers.has(type)) makers.set(type, MAKERS.find(([pattern]) => pattern.test(type))?.[1]);
  return makers.get(type);
}

module.exports = { KEYS, NUMBERS, makerOf, stringsFor };
