// A new project installs the tarballs, as docs/npm.md tells it to.

const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const { createRequire } = require('node:module');
const os = require('node:os');
const path = require('node:path');
const { after, before, beforeEach, test } = require('node:test');
const { THIS_PLATFORM, packageFor } = require('../lib/binary');

const ESLINT = `eslint@${require('../../../tools/lint-js/package.json').devDependencies.eslint}`;
const BROKEN = '/** @pure */\nexport function cheapest(prices) {\n  return prices.sort()[0];\n}\n';
const KEPT = BROKEN.replace('prices.sort()', '[...prices].sort()');

const binary = path.resolve(String(process.env.PURITY_BIN));
delete process.env.PURITY_BIN;
const host = fs.mkdtempSync(path.join(os.tmpdir(), 'purity hôte '));

/**
 * @param {string} file
 * @param {string} text
 */
const write = (file, text) => fs.writeFileSync(path.join(host, file), text, { mode: 0o755 });

/**
 * @param {string[]} command
 * @param {Record<string, string>} [env]
 */
const run = ([program, ...args], env) =>
  spawnSync(program, args, { cwd: host, encoding: 'utf8', env: { ...process.env, ...env } });

/** @param {string[]} command */
function succeed(command) {
  const { status, stdout, stderr } = run(command);
  assert.equal(status, 0, stdout + stderr);
  return stdout;
}

/** @param {{ messages: { ruleId: string, severity: number, line: number }[] }[]} results */
const problems = (results) =>
  results.flatMap(({ messages }) => messages.map((it) => [it.ruleId, it.severity, it.line]));

/**
 * @param {string[]} args
 * @param {Record<string, string>} [env]
 */
const npx = (args, env) => run(['npx', '--offline', '--no', '--', ...args], env);

before(() => {
  write('package.json', '{ "private": true, "type": "module" }');
  const platforms = [`${THIS_PLATFORM}=${binary}`, `aix-ppc64=${__filename}`];
  const tarballs = succeed(['node', path.join(__dirname, '../pack.js'), ...platforms])
    .trim()
    .split('\n');
  succeed([
    'npm',
    'install',
    '--save-dev',
    '--no-audit',
    '--ignore-scripts',
    ESLINT,
    ...tarballs.map((name) => `./${name}`),
  ]);
  write('eslint.config.js', "import purity from 'purity-cli/eslint';\nexport default [purity.configs.recommended];\n");
});

beforeEach(() => {
  write('prices.js', BROKEN);
  write('next.js', '/** @pure except: time */\nexport const next = (n) => n + 1;\n');
});

after(() => fs.rmSync(host, { recursive: true }));

test('the package has the version of the binary', () => {
  assert.equal(npx(['purity', '--version']).stdout, `purity ${require('../package.json').version}\n`);
});

test('a check fails, and passes once the code is mended', () => {
  const failed = npx(['purity', 'check']);
  assert.equal(failed.status, 1, failed.stderr);
  assert.match(failed.stdout, /prices\.js:3/);
  write('prices.js', KEPT);
  assert.equal(npx(['purity', 'check']).status, 0);
});

test('ESLint shows errors and warnings from one analysis', () => {
  write('counting', `#!/bin/sh\necho run >> runs\nexec '${binary}' "$@"\n`);
  const { status, stdout } = npx(['eslint', '--format', 'json'], { PURITY_BIN: path.join(host, 'counting') });
  assert.deepEqual(problems(JSON.parse(stdout)), [
    ['purity/advice', 1, 1],
    ['purity/claims', 2, 3],
  ]);
  assert.equal(status, 1);
  assert.equal(fs.readFileSync(path.join(host, 'runs'), 'utf8'), 'run\n');
});

test('an editor sees a change in another file, and no finding on a line that it has edited', async () => {
  const { ESLint } = createRequire(path.join(host, 'package.json'))('eslint');
  const eslint = new ESLint({ cwd: host });
  assert.deepEqual(problems(await eslint.lintText(KEPT, { filePath: 'prices.js' })), []);

  write('user.js', "import { next } from './next.js';\n/** @pure */\nexport const after = (n) => next(n);\n");
  assert.deepEqual(problems(await eslint.lintFiles('user.js')), []);
  write('next.js', 'export const next = (n) => n + Math.random();\n');
  assert.deepEqual(problems(await eslint.lintFiles('user.js')), [['purity/claims', 2, 3]]);
  fs.rmSync(path.join(host, 'user.js'));
});

test('ESLint fails when the check cannot run', (context) => {
  write('purity.toml', 'not toml');
  context.after(() => fs.rmSync(path.join(host, 'purity.toml')));
  const { status, stderr } = npx(['eslint']);
  assert.equal(status, 2);
  assert.match(stderr, /purity check could not run[^]*purity\.toml/);
});

test('without its platform package it uses the path, or says what to install', (context) => {
  const installed = path.join(host, 'node_modules', packageFor(THIS_PLATFORM));
  fs.renameSync(installed, `${installed}-away`);
  context.after(() => fs.renameSync(`${installed}-away`, installed));
  const launchers = path.join(host, 'node_modules/.bin');
  const launch = (/** @type {string} */ PATH) =>
    run([process.execPath, path.join(launchers, 'purity'), 'check'], { PATH });

  assert.equal(launch([launchers, path.dirname(binary)].join(path.delimiter)).status, 1);
  const { status, stderr } = launch(launchers);
  assert.equal(status, 2);
  assert.match(stderr, /cannot find the purity binary: install the purity-cli-/);
});
