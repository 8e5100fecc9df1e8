#!/usr/bin/env node
// Ranks the causes of `unknown`, and the origins that make the most public functions `impure`.
// Exits 1 if more than 5% of an ecosystem's public functions are unknown.
//
//   run.js [WORD...]    just these ecosystems (beam, js, jvm), corpora or paths

const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { CORPORA } = require('./corpora');

const BINARY = path.resolve(process.env.PURITY_BIN ?? path.join(__dirname, '../../../target/release/purity'));
const MOST_UNKNOWN = 0.05;
const SHOWN = 15;

/** @typedef {import('./corpora').Run} Run */
/** @typedef {{ class: string, origin: string, chain: { function: string }[] }} Cause */
/** @typedef {{ id: string, public: boolean, verdict: string, effects: Cause[], lost: Cause[] }} Judged */

/** @param {Run} run @returns {Judged[]} */
function publicFunctions({ words, cwd, env }) {
  const report = execFileSync(BINARY, ['report', '--format', 'json', ...words], {
    cwd,
    env: { ...process.env, ...env },
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  return JSON.parse(report).functions.filter((/** @type {Judged} */ judged) => judged.public);
}

/** Prints how many functions have each verdict, and gives the share that are unknown. @param {string} title @param {Judged[]} functions */
function count(title, functions) {
  const having = (/** @type {string} */ verdict) => functions.filter((judged) => judged.verdict === verdict).length;
  const counts = ['pure', 'conditional', 'impure', 'unknown'].map((verdict) => `${having(verdict)} ${verdict}`);
  const share = having('unknown') / functions.length;
  console.log(`${title}: ${counts.join(', ')} (${(100 * share).toFixed(1)}% of ${functions.length} public functions)`);
  return share;
}

/** @param {Judged[]} functions @param {'unknown' | 'impure'} verdict */
function rank(functions, verdict) {
  /** @type {Map<string, string[]>} */
  const affected = new Map();
  for (const { id, effects, lost } of functions.filter((judged) => judged.verdict === verdict)) {
    for (const cause of verdict === 'unknown' ? lost : effects) {
      const place = `${cause.class}: ${cause.origin} in ${cause.chain.at(-1)?.function}`;
      if (!affected.has(place)) affected.set(place, []);
      affected.get(place)?.push(id);
    }
  }
  console.log(`  What makes the most functions ${verdict}:`);
  for (const [place, ids] of [...affected].sort((a, b) => b[1].length - a[1].length).slice(0, SHOWN))
    console.log(`  ${String(ids.length).padStart(6)}  ${place}, such as ${ids[0]}`);
}

/** @param {string} title @param {[string, () => Run][]} corpora */
function measure(title, corpora) {
  if (corpora.length === 0) return;
  const functions = corpora.flatMap(([name, prepare]) => {
    const found = publicFunctions(prepare());
    count(name, found);
    return found;
  });
  if (count(`All of ${title}`, functions) > MOST_UNKNOWN) process.exitCode = 1;
  rank(functions, 'unknown');
  rank(functions, 'impure');
}

const wanted = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(CORPORA);
const names = Object.entries(CORPORA).flatMap(([ecosystem, corpora]) => [ecosystem, ...Object.keys(corpora)]);
const paths = wanted.filter((word) => !names.includes(word));
const stranger = paths.find((word) => !fs.existsSync(word));
if (stranger) throw new Error(`${stranger} is no path, and none of ${names.join(', ')}`);

for (const [ecosystem, corpora] of Object.entries(CORPORA))
  measure(
    ecosystem,
    Object.entries(corpora).filter(([name]) => wanted.includes(ecosystem) || wanted.includes(name)),
  );
measure(
  'the paths',
  paths.map((word) => [word, () => ({ words: [word] })]),
);
