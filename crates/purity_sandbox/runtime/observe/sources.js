// Gives module loaders the instrumented copy of a file. Every runner reads source through `fs`, whatever it does next.

const fs = require('node:fs');
const path = require('node:path');
const { home, numberOf } = require('./project');

const { readFileSync } = fs;
const { readFile } = fs.promises;

/** Who may be given a copy. A test that reads a source file as data gets the file. */
const LOADER = /node:internal[\\/]modules|node_modules[\\/](@jest[\\/]transform|jest-runtime|vite|tsx)[\\/]/;
const MIDDLEMAN = /graceful-fs|node:fs|<anonymous>\)?$/;

/** The line of the stack that shows who is reading a file. */
function reader() {
  const callers = String(new Error().stack).split('\n').slice(1);
  return callers.find((caller) => !caller.includes(home) && !MIDDLEMAN.test(caller)) ?? '';
}

/**
 * @param {number} number
 * @param {string} version
 */
const copyOf = (number, version) => readFileSync(path.join(home, 'sources', `${number}.${version}`), 'utf8');

/** @param {string} text */
const unmarked = (text) => text.replace(/^\ufeff/, '');

/**
 * ts-jest would check the types of the hooks. The comment that stops it needs a line, so the first spare one goes.
 * @param {string} source
 */
function withoutTypeChecks(source) {
  const lines = unmarked(source).split(/\r?\n/);
  const isEmpty = (/** @type {string} */ line) => /^\s*(\/\/ .*)?$/.test(line);
  const spare = lines.findIndex(
    (line) => isEmpty(line) || (!/\/\/|`/.test(line) && /(\/\*\*|\*\/|[;{,]|\bfrom ['"].*['"])$/.test(line)),
  );
  if (spare >= 0 && !lines.slice(0, spare).some((line) => line.includes('`'))) {
    const [line, next = ''] = lines.slice(spare, spare + 2);
    lines.splice(spare, 2, isEmpty(line) ? next : `${line.replace(/['"]$/, '$&;')} ${next}`);
  }
  return ['// @ts-nocheck', ...lines].join('\n');
}

/**
 * What to do with the content of a file that is being read, if anything.
 * @param {unknown} file
 * @returns {((content: string | Buffer) => string | Buffer) | undefined}
 */
function substitution(file) {
  const number = numberOf(file);
  const loader = number !== undefined && LOADER.exec(reader());
  if (!loader) return undefined;
  return (content) => {
    // The command may have rebuilt the file.
    if (unmarked(String(content)) !== unmarked(copyOf(number, 'original'))) return content;
    let observed = copyOf(number, 'observed');
    if (loader[0].includes('jest') && /\.[cm]?tsx?$/.test(String(file))) observed = withoutTypeChecks(observed);
    return typeof content === 'string' ? observed : Buffer.from(observed);
  };
}

function serveCopies() {
  Object.assign(fs, {
    readFileSync(/** @type {any} */ file, /** @type {any} */ options) {
      const content = readFileSync(file, options);
      return substitution(file)?.(content) ?? content;
    },
  });
  Object.assign(fs.promises, {
    readFile(/** @type {any} */ file, /** @type {any} */ options) {
      const substitute = substitution(file);
      const reading = readFile(file, options);
      return substitute ? reading.then(substitute) : reading;
    },
  });
}

/** Keeps instrumented code out of the caches that runners would go on using, and away from type checkers. */
function configureRunners() {
  Object.assign(process.env, { BABEL_DISABLE_CACHE: '1', TSX_DISABLE_CACHE: '1', NODE_DISABLE_COMPILE_CACHE: '1' });
  Object.assign(process.env, { DISABLE_V8_COMPILE_CACHE: '1', TS_NODE_TRANSPILE_ONLY: 'true' });
  // Only then does ts-node complain that Jest loads its configuration as CommonJS, whatever tsconfig.json says.
  process.env.TS_NODE_IGNORE_DIAGNOSTICS ??= '5095,5109,5110';
  const runner = /[\\/](?:\.?bin[\\/](jest|vitest)(?:\.js)?|(vitest)\.mjs)$/.exec(process.argv[1] ?? '');
  if (!runner) return;
  const args = process.argv
    .slice(2)
    .filter((arg, at, all) => !arg.startsWith('--cacheDirectory') && all[at - 1] !== '--cacheDirectory');
  const flag = runner[1] === 'jest' ? `--cacheDirectory=${path.join(home, 'cache')}` : '--no-cache';
  process.argv.splice(2, Infinity, ...args.toSpliced(args.includes('--') ? args.indexOf('--') : args.length, 0, flag));
}

module.exports = { serveCopies, configureRunners };
