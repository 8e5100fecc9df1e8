// What `purity observe` has left in its scratch folder.

const fs = require('node:fs');
const path = require('node:path');
const { fileURLToPath } = require('node:url');

/**
 * @typedef {object} Site
 * @property {string} name
 * @property {number} file
 * @property {[number, number]} lines The first and the last.
 */

const home = path.dirname(__dirname);

/** @type {{ files: Record<string, number>, functions: Record<number, Site> }} */
const { files, functions } = JSON.parse(fs.readFileSync(path.join(home, 'project.json'), 'utf8'));

/**
 * @param {unknown} file A path or a URL.
 * @returns {string}
 */
function pathOf(file) {
  const text = String(file);
  return text.startsWith('file:') ? fileURLToPath(text) : text;
}

/**
 * The number of an instrumented file.
 * @param {unknown} file
 * @returns {number | undefined}
 */
function numberOf(file) {
  const key = pathOf(file);
  return Object.hasOwn(files, key) ? files[key] : undefined;
}

module.exports = { functions, home, numberOf, pathOf };
