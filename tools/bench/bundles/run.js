#!/usr/bin/env node
// Bundles one function of a library with esbuild, before and after `purity suggest --bundler --write`.
// Exits 1 if a bundle does not shrink, or if a bundle or the library behaves differently.

const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { ROOT, npm } = require('../speed/corpora');

const BINARY = path.resolve(process.env.PURITY_BIN ?? path.join(ROOT, 'target/release/purity'));

const LIBRARIES = [
  { name: 'culori', version: '4.0.2', entry: 'src/index.js', use: "formatHex('tomato')" },
  { name: 'd3-scale-chromatic', version: '3.1.0', entry: 'src/index.js', use: 'interpolateTurbo(0.3)' },
  { name: 'ramda', version: '0.30.1', entry: 'es/index.js', use: 'add(1, 2)' },
];

/** Calls each export with a few arguments, and prints what comes of it. @param {string} entry */
const survey = (entry) => `import * as library from './${entry}';
import { inspect } from 'node:util';
Math.random = () => 0.5;
for (const [name, value] of Object.entries(library))
  for (const given of [[0.25], ['tomato', 'navy'], [2, [3, 1, 2]]])
    try { console.log(name, inspect(typeof value === 'function' ? value(...given) : value)); }
    catch (error) { console.log(name, error.name); }`;

const home = npm('bundles', ['esbuild@0.28.2', ...LIBRARIES.map(({ name, version }) => `${name}@${version}`)]);

/** Bundles a program in a folder, and runs the bundle. @param {string} cwd @param {string} input */
function bundle(cwd, input) {
  const flags = ['--bundle', '--minify-syntax', '--minify-whitespace', '--format=esm', '--platform=node'];
  const code = execFileSync(path.join(home, 'node_modules/.bin/esbuild'), flags, { cwd, input, maxBuffer: Infinity });
  const output = execFileSync('node', ['--input-type=module'], { input: code, encoding: 'utf8', maxBuffer: Infinity });
  return { bytes: code.length, output };
}

/** A copy of the library that gives bundlers no hints of its own. @param {string} name @param {string} sources */
function withoutHints(name, sources) {
  const copy = path.join(home, name);
  fs.rmSync(copy, { recursive: true, force: true });
  fs.cpSync(path.join(home, 'node_modules', name, sources), path.join(copy, sources), { recursive: true });
  fs.rmSync(path.join(copy, sources, 'package.json'), { force: true });
  fs.writeFileSync(path.join(copy, 'package.json'), '{ "type": "module" }');
  for (const file of fs.readdirSync(copy, { recursive: true, encoding: 'utf8' }).filter((it) => it.endsWith('.js'))) {
    const text = fs.readFileSync(path.join(copy, file), 'utf8');
    fs.writeFileSync(path.join(copy, file), text.replaceAll(/\/\*\s*[#@]__PURE__\s*\*\//g, ''));
  }
  return copy;
}

for (const { name, entry, use } of LIBRARIES) {
  const cwd = withoutHints(name, path.dirname(entry));
  const program = `import { ${use.split('(')[0]} } from './${entry}'; console.log(${use});`;
  const measure = () => ({ one: bundle(cwd, program), all: bundle(cwd, survey(entry)) });
  const before = measure();
  const words = ['suggest', '--bundler', '--write', '--format', 'json'];
  const { suggestions } = JSON.parse(execFileSync(BINARY, words, { cwd, encoding: 'utf8', maxBuffer: Infinity }));
  const after = measure();
  const isSame = before.one.output === after.one.output && before.all.output === after.all.output;
  console.log(
    `${name}, ${use}: ${suggestions.length} annotations, ${before.one.bytes} to ${after.one.bytes} bytes,`,
    isSame ? 'same behaviour' : 'BEHAVIOUR CHANGED',
  );
  if (!isSame || after.one.bytes >= before.one.bytes) process.exitCode = 1;
}
