// One small function for each call of a built-in that computes. Its verdict is that of the bundled model.

/** @type {Record<string, () => unknown>} A value of each type whose methods are probed. */
const RECEIVERS = {
  string: () => ' Istanbul ıİ 12 ',
  number: () => 1234567.891,
  bigint: () => 1234567n,
  Array: () => [3, 1234.5, 2],
  Uint8Array: () => new Uint8Array([3, 1, 2]),
  Map: () => new Map([['a', 1]]),
  Set: () => new Set(['a', 1]),
  Date: () => new Date('2024-02-29T23:30:00Z'),
  RegExp: () => /a/g,
  URLSearchParams: () => new URLSearchParams('b=1&a=2'),
};

const NAMESPACES = [
  'Array',
  'BigInt',
  'Date',
  'JSON',
  'Map',
  'Math',
  'Number',
  'Object',
  'Reflect',
  'String',
  'Symbol',
  'path',
];
const FUNCTIONS = [
  'atob',
  'btoa',
  'decodeURIComponent',
  'encodeURI',
  'isNaN',
  'parseFloat',
  'parseInt',
  'structuredClone',
];
const CONSTRUCTORS = ['Array', 'Date', 'Error', 'Map', 'RegExp', 'Set', 'URL', 'URLSearchParams', 'Uint8Array'];
const PARAMETERS = [[], ['a'], ['a', 'b'], ['a', 'b', 'c']];

/** @param {object} holder */
const methodsOf = (holder) =>
  Object.entries(Object.getOwnPropertyDescriptors(holder))
    .filter(([name, { value }]) => typeof value === 'function' && /^[a-z]/.test(name) && name !== 'constructor')
    .map(([name]) => name);

/** @param {string} type */
function instanceMethodsOf(type) {
  const prototype = Object.getPrototypeOf(RECEIVERS[type]());
  return methodsOf(type === 'Uint8Array' ? Object.getPrototypeOf(prototype) : prototype);
}

/** A CommonJS module. A probe of a method is named `Type$method$arity`. */
function probeSource() {
  const namespace = (/** @type {string} */ name) =>
    name === 'path' ? require('node:path') : Reflect.get(globalThis, name);
  const callees = [
    ...FUNCTIONS,
    ...CONSTRUCTORS.map((name) => `new ${name}`),
    ...NAMESPACES.flatMap((name) => methodsOf(namespace(name)).map((method) => `${name}.${method}`)),
  ];
  const probes = PARAMETERS.flatMap((names) => [
    ...callees.map(
      (callee) => `exports.${callee.replace(/\W/, '_')}_${names.length} = (${names}) => ${callee}(${names});`,
    ),
    ...Object.keys(RECEIVERS).flatMap((type) =>
      instanceMethodsOf(type).map(
        (method) =>
          `/** @param {${type}} self */\nexports.${type}$${method}$${names.length} = (${['self', ...names]}) => self.${method}(${names});`,
      ),
    ),
  ]);
  return ["const path = require('node:path');", ...probes].join('\n');
}

module.exports = { RECEIVERS, probeSource };
