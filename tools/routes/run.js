#!/usr/bin/env node
// Generates programs that send a global object along a random route and then write it or only read it, runs them for
// the truth, and asks `purity` about a function that reads that object.
// Exits 1 if a reader is wrongly pure or gets no verdict, or if under 90% of the read-only programs' readers are pure.
// Exits 2 if the job could not be done, as when a program does not do what it was meant to.
//
//   run.js [--count N] [--seed S] [--keep DIR] [js] [java]
//
// Program k has the seed S + k, so `--seed K --count 1 --keep DIR` leaves a miss in DIR/LANGUAGE/K.
// A second run with the same arguments and DIR only judges again.

const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { parseArgs } = require('node:util');
const { generate } = require('./generate');
const { BINARY, judge } = require('./judge');
const { report } = require('./report');
const { confirm } = require('./truth');

const LANGUAGES = [require('./js/language'), require('./java/language')];

/** @param {string} flag @param {string} text @param {number} least */
function wholeNumber(flag, text, least) {
  if (!/^\d{1,9}$/.test(text) || Number(text) < least)
    throw new Error(`${flag} takes a whole number from ${least} to 999999999, not ${text}`);
  return Number(text);
}

function readArguments() {
  const { values, positionals } = parseArgs({
    options: { count: { type: 'string' }, seed: { type: 'string' }, keep: { type: 'string' } },
    allowPositionals: true,
  });
  const names = LANGUAGES.map(({ name }) => name);
  const stranger = positionals.find((word) => !names.includes(word));
  if (stranger) throw new Error(`${stranger} is none of ${names.join(', ')}`);
  return {
    count: wholeNumber('--count', values.count ?? '200', 1),
    seed: wholeNumber('--seed', values.seed ?? '1', 0),
    keep: values.keep,
    languages: LANGUAGES.filter(({ name }) => positionals.length === 0 || positionals.includes(name)),
  };
}

async function main() {
  const { count, seed, keep, languages } = readArguments();
  if (!fs.existsSync(BINARY)) throw new Error(`${BINARY} is missing: build it, or set PURITY_BIN`);
  const root = keep ? path.resolve(keep) : fs.mkdtempSync(path.join(os.tmpdir(), 'purity-routes-'));
  try {
    for (const language of languages) {
      const folder = path.join(root, language.name);
      const programs = Array.from({ length: count }, (_, k) => generate(language, seed + k));
      confirm(language, programs, folder);
      const verdicts = await judge(programs.map((program) => path.join(folder, String(program.seed), language.judged)));
      const judged = programs.map((program, at) => ({ ...program, verdict: verdicts[at] }));
      if (!report(language.name, judged)) process.exitCode = 1;
    }
  } finally {
    if (!keep) fs.rmSync(root, { recursive: true });
  }
}

main().catch((error) => {
  console.error(error.message);
  process.exitCode = 2;
});
