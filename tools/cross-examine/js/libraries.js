// The pinned libraries, which are installed on first use.

const { execSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');

/** @type {Record<string, RegExp>} The files of each, without its bundles and its second copies for another module system. */
const LIBRARIES = {
  'd3-array': /^dist\/d3-array\.mjs$/,
  'date-fns': /^(?!cdn)((_lib|parse)\/.*|\w+)\.js$/,
  'es-toolkit': /^dist\/.*\.mjs$/,
  'gl-matrix': /^esm\/.*\.js$/,
  'lodash-es': /^\w+\.js$/,
  ramda: /^es\/.*\.js$/,
  semver: /^(classes|functions|internal|ranges)\/.*\.js$/,
  three: /^src\/(math|extras|core|geometries)\/.*\.js$/,
  validator: /^es\/.*\.js$/,
};

/**
 * A library's folder, and its files relative to that.
 * @param {string} name
 */
function library(name) {
  if (!fs.existsSync(path.join(__dirname, 'node_modules', name)))
    execSync('npm ci --ignore-scripts', { cwd: __dirname, stdio: ['ignore', 'ignore', 'inherit'] });
  const home = path.join(__dirname, 'node_modules', name);
  const all = fs.readdirSync(home, { recursive: true, encoding: 'utf8' });
  return { home, files: all.filter((file) => LIBRARIES[name].test(file.replaceAll('\\', '/'))) };
}

module.exports = { NAMES: Object.keys(LIBRARIES), library };
