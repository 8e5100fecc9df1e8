#!/usr/bin/env node
// Runs the JavaScript functions that purity judges pure, and exits 1 if any shows an effect.
//
//   run.js [NAME...]    just these libraries, `models`, `planted`, or applications, each by a path with a slash in it

const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { NAMES, library } = require('./libraries');
const { probeSource } = require('./probes');
const { isJudgedPure, purity } = require('./purity');
const { stir } = require('./stir');

/** @typedef {import('./purity').Listed} Listed */

/** A verdict that says it takes one of these on trust is not held to inputs that break it. */
const BROKEN_ASSUMPTIONS = /names its time zone|locale that the code names|neither the flag/;

const ELSEWHERE = [
  { cwd: __dirname, env: { TZ: 'UTC', LC_ALL: 'en_US.UTF-8' } },
  { cwd: os.tmpdir(), env: { TZ: 'Asia/Kathmandu', LC_ALL: 'tr_TR.UTF-8' } },
];

/**
 * Prints a line of figures, and gives a line for each refuted verdict.
 * @param {string} title
 * @param {Listed[]} functions
 */
function tally(title, functions) {
  const wasRun = (/** @type {Listed} */ { outcome }) => outcome !== 'untested';
  const exported = functions.filter((listed) => listed.public);
  const share = (100 * exported.filter(wasRun).length) / exported.length;
  const examined = functions.filter(isJudgedPure).filter(wasRun);
  const refuted = examined.filter(({ outcome }) => outcome === 'refuted');
  console.log(
    `${title}: ran ${share.toFixed(0)}% of ${exported.length} public functions; ran ${examined.length} judged pure, refuted ${refuted.length}`,
  );
  return refuted.map(
    ({ id, verdict, effects: [{ origin, file, line, counterexample }] }) =>
      `${title} ${id} is ${verdict}, but ${counterexample} reaches ${origin} at ${file}:${line}`,
  );
}

/** @param {string} name */
const isFolder = (name) => name.includes('/');

/** @param {string} name A library's, or an application's folder. */
function examineProject(name) {
  const { home, files } = isFolder(name) ? { home: fs.realpathSync(name), files: [] } : library(name);
  return [...tally(`${name} in the sandbox`, purity(home, ['test', ...files])), ...stir(name, home, files)];
}

/**
 * The sandbox knows from a list which built-ins see the zone or the locale. V8 shows it by giving another result.
 * @param {string} folder
 * @param {string} title
 */
function examineProbes(folder, title) {
  const inSandbox = tally(`${title} in the sandbox`, purity(folder, ['test']));
  const names = purity(folder, ['report'])
    .filter((it) => it.public && isJudgedPure(it) && !BROKEN_ASSUMPTIONS.test(it.assumes.join()))
    .map(({ name }) => name);
  const [here, there] = ELSEWHERE.map((place) => {
    const args = ['--no-warnings', path.join(__dirname, 'on-node.js'), path.join(folder, 'probes.cjs')];
    return JSON.parse(
      execFileSync(process.execPath, args, { ...place, input: JSON.stringify(names), encoding: 'utf8' }),
    );
  });
  const onNode = names.flatMap((name, at) => {
    const fault = here[at].startsWith('changed') ? here[at] : here[at] !== there[at] && 'gave another result elsewhere';
    return fault ? [`${title} ${name} is judged pure, but on Node it ${fault}`] : [];
  });
  console.log(`${title} on Node: ran ${names.length} judged pure, refuted ${onNode.length}`);
  return { inSandbox, onNode };
}

/**
 * @param {string} title
 * @param {Record<string, string>} files
 */
function examineInScratch(title, files) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'purity-probes-'));
  try {
    for (const [name, text] of Object.entries(files)) fs.writeFileSync(path.join(folder, name), text);
    return examineProbes(folder, title);
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}

/** Gives a fault if a harness misses a verdict that is known to be wrong. */
function plantWrongVerdicts() {
  const caught = examineInScratch('planted', {
    'probes.cjs': 'exports.reversed = (list) => list.reverse();\nexports.hour = (n) => new Date(+n).getHours();\n',
    'purity.toml': '[known]\n"probes.cjs#reversed" = "pure"\n"probes.cjs#hour" = "pure"\n',
  });
  const stirred = stir('planted state', path.join(__dirname, 'fixtures/planted'), []);
  const isRight = stirred.length === 3 && !stirred.join().includes('#innocent');
  return caught.inSandbox.length === 2 && caught.onNode.length === 2 && isRight
    ? []
    : ['the planted verdicts were not told apart', ...stirred];
}

const wanted = process.argv.slice(2);
const stranger = wanted.find((name) => !isFolder(name) && !['models', 'planted', ...NAMES].includes(name));
if (stranger) throw new Error(`${stranger} is no path, and none of models, planted, ${NAMES.join(', ')}`);
const isWanted = (/** @type {string} */ name) => wanted.length === 0 || wanted.includes(name);

const faults = [
  ...plantWrongVerdicts(),
  ...(isWanted('models') ? Object.values(examineInScratch('models', { 'probes.cjs': probeSource() })).flat() : []),
  ...[...NAMES.filter(isWanted), ...wanted.filter(isFolder)].flatMap(examineProject),
];
for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
