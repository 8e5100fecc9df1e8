// Calls the named probes on V8, and prints for each a digest of its results, or that it changed an argument.
// Runs in different zones, locales and folders must print the same.

const { createHash } = require('node:crypto');
const fs = require('node:fs');
const { inspect } = require('node:util');
const { RECEIVERS } = require('./probes');

const VALUES = [
  () => 1,
  () => 'a',
  () => '../b',
  () => '2024-02-29T12:00',
  () => [2, 1],
  () => ({ a: 1 }),
  () => () => 1,
];

/**
 * @param {number} length
 * @returns {(() => unknown)[][]}
 */
const tuples = (length) =>
  length === 0 ? [[]] : tuples(length - 1).flatMap((rest) => VALUES.map((value) => [...rest, value]));

/** @param {unknown[]} values */
const describe = (values) => inspect(values, { depth: 4, showHidden: true }) + values.map(Object.isExtensible);

/**
 * @param {string} name
 * @param {Function} probe
 */
function digest(name, probe) {
  const receiver = name.includes('$') ? [RECEIVERS[name.split('$')[0]]] : [];
  const hash = createHash('sha256');
  for (const makers of tuples(probe.length - receiver.length)) {
    const args = [...receiver, ...makers].map((make) => make());
    const before = describe(args);
    try {
      const result = probe(...args);
      hash.update(describe([result]));
    } catch (error) {
      hash.update(String(error));
    }
    if (describe(args) !== before) return 'changed an argument';
  }
  return hash.digest('hex');
}

Error.stackTraceLimit = 0;
const probes = require(process.argv[2]);
const names = /** @type {string[]} */ (JSON.parse(fs.readFileSync(0, 'utf8')));
console.log(JSON.stringify(names.map((name) => digest(name, probes[name]))));
