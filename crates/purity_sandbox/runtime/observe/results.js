// Writes down what was seen, soon after it was: runners end their workers without notice.

const { randomUUID } = require('node:crypto');
const { closeSync, openSync, writeSync } = require('node:fs');
const path = require('node:path');
const { unwatched } = require('../watch/monitor');
const { home } = require('./project');

/** @typedef {{ class: string, origin: string, stack: import('../watch/trace').Position[], counterexample: string }} Sighting */

const file = path.join(home, 'results', randomUUID());

/** @type {Map<number, { id: number, calls: number, effects: Sighting[] }>} */
const unwritten = new Map();

function flush() {
  if (unwritten.size === 0) return;
  const text = [...unwritten.values()].map((report) => `${JSON.stringify(report)}\n`).join('');
  unwritten.clear();
  try {
    const descriptor = openSync(file, 'a');
    writeSync(descriptor, text);
    closeSync(descriptor);
  } catch {
    // This process has outlived the command, and nobody is left to read the file.
  }
}

/**
 * What is yet to be written about a function.
 * @param {number} id
 */
function reportOn(id) {
  if (unwritten.size === 0) void Promise.resolve().then(() => unwatched(flush));
  let report = unwritten.get(id);
  if (!report) unwritten.set(id, (report = { id, calls: 0, effects: [] }));
  return report;
}

process.on('exit', () => unwatched(flush));

module.exports = { reportOn };
