// `purity observe` under each real runner, with one module in each form that the runner can load.

const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { test } = require('node:test');

const fixture = (/** @type {string} */ name) => fs.readFileSync(path.join(__dirname, 'fixtures', name), 'utf8');

const COMMON_JS = fixture('shop.js');
const ES_MODULE = COMMON_JS.replace(/const fs = .*/, "import * as fs from 'node:fs';").replace(
  'module.exports =',
  'export',
);
const TYPESCRIPT = ES_MODULE.replace('receipts = []', 'receipts: number[] = []')
  .replace(/(?<=function \w+|= )\((\w+)\)/g, '($1: any)')
  .replace('(a, b)', '(a: number, b: number)')
  .replace('(items, visit)', '(items: object[], visit: () => void)');

const EXPECTED = {
  fee: 'held',
  cheapest: 'mutation at 11',
  record: 'mutable_state at 16',
  stamp: 'time at 19',
  lucky: 'random at 20',
  announce: 'io at 21',
  isDebug: 'system at 22',
  exists: 'file at 23',
  each: 'held',
};

const TS_JEST = {
  jest: { transform: { '\\.ts$': ['ts-jest', { tsconfig: { strict: true, target: 'es2022', types: ['node'] } }] } },
};

const TYPED_CONFIGURATION = {
  'jest.config.ts': '/** @jest-config-loader ts-node */\nconst config: object = {};\nexport default config;',
  'tsconfig.json': JSON.stringify({ compilerOptions: { module: 'esnext', moduleResolution: 'bundler' } }),
};

/**
 * Each is a test script, the module's name and text, the test's name, where it gets `it`, more of package.json, and more
 * files.
 */
const SETUPS = [
  ['node --test', 'shop.cjs', COMMON_JS, 'shop.test.cjs', "const { it } = require('node:test');"],
  ['node --test', 'shop.mjs', ES_MODULE, 'shop.test.mjs', "import { it } from 'node:test';"],
  ['mocha --check-leaks shop.test.cjs', 'shop.cjs', COMMON_JS, 'shop.test.cjs', ''],
  ['mocha shop.test.mjs', 'shop.mjs', ES_MODULE, 'shop.test.mjs', ''],
  ['jest', 'shop.js', COMMON_JS, 'shop.test.js', ''],
  ['NODE_OPTIONS="$NODE_OPTIONS --experimental-vm-modules" jest', 'shop.mjs', ES_MODULE, 'shop.test.mjs', ''],
  ['jest --config jest.config.ts', 'shop.js', COMMON_JS, 'shop.test.js', '', {}, TYPED_CONFIGURATION],
  ['jest', 'shop.ts', TYPESCRIPT, 'shop.test.js', '', TS_JEST],
  ['vitest run', 'shop.cjs', COMMON_JS, 'shop.test.mjs', "import { it } from 'vitest';"],
  ['vitest run', 'shop.mjs', ES_MODULE, 'shop.test.mjs', "import { it } from 'vitest';"],
  ['vitest run --pool=threads', 'shop.ts', TYPESCRIPT, 'shop.test.mjs', "import { it } from 'vitest';"],
];

/**
 * @param {string} file
 * @param {string} testFile
 */
function testBody(file, testFile) {
  const load = (/** @type {string} */ name, /** @type {string} */ from) =>
    testFile.endsWith('.mjs') ? `import * as ${name} from './${from}';` : `const ${name} = require('./${from}');`;
  return `${load('shop', file)} ${load('exercise', 'shop-test.cjs')}
    it('works', () => (exercise.default ?? exercise)(shop.default ?? shop, '${file}'));`;
}

/**
 * Each file below a folder, with its text.
 * @param {string} folder
 */
function contentsOf(folder) {
  const names = fs.readdirSync(folder, { recursive: true, encoding: 'utf8' });
  const files = names.filter((name) => fs.statSync(path.join(folder, name)).isFile());
  return Object.fromEntries(files.map((name) => [name, fs.readFileSync(path.join(folder, name), 'utf8')]));
}

/** @param {{ name: string, outcome: string, effects: { class: string, line: number }[] }} found */
const summary = ({ name, outcome, effects }) => [
  name,
  effects.map((it) => `${it.class} at ${it.line}`).join() || outcome,
];

for (const [script, file, source, testFile, header, settings, more] of SETUPS) {
  test(`${script} with ${file}`, (context) => {
    const root = fs.mkdtempSync(path.join(os.tmpdir(), 'purity rûnner '));
    context.after(() => fs.rmSync(root, { recursive: true }));
    // With the packages one level up, any cache lands in the project's own node_modules or temporary folder.
    fs.symlinkSync(path.join(__dirname, 'node_modules'), path.join(root, 'node_modules'));
    const cwd = path.join(root, 'shop');
    const TMPDIR = path.join(cwd, 'node_modules', 'tmp');
    fs.mkdirSync(TMPDIR, { recursive: true });
    const files = {
      'package.json': JSON.stringify({ scripts: { test: script }, ...settings }),
      'shop-test.cjs': fixture('exercise.cjs'),
      ...more,
      [file]: source,
      [testFile]: `${header} ${testBody(file, testFile)}`,
    };
    for (const [name, text] of Object.entries(files)) fs.writeFileSync(path.join(cwd, name), text);

    const args = ['observe', '--format', 'json', '--', 'npm', 'test'];
    const env = { ...process.env, TMPDIR, NODE_TEST_CONTEXT: undefined, npm_config_update_notifier: 'false' };
    const observe = (SHOP_FAIL = '') =>
      spawnSync(String(process.env.PURITY_BIN), args, { cwd, encoding: 'utf8', env: { ...env, SHOP_FAIL } });

    const { status, stdout, stderr } = observe();
    assert.equal(status, 0, stderr);
    assert.deepEqual(Object.fromEntries(JSON.parse(stdout).functions.map(summary)), EXPECTED);
    assert.deepEqual(contentsOf(cwd), files);
    assert.equal(observe('1').status, 1);
  });
}
