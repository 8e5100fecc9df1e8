#!/usr/bin/env node
// Generates programs, runs them for the truth, and asks `purity` about one function of each, the reader.
//
//   state     A global's object goes along a random route, and is then written or only read. The reader reads it.
//   dispatch  The reader starts a random chain of indirect calls, at whose end there is an effect or none.
//
// Exits 1 if a reader is wrongly pure or gets no verdict, or if too few of the harmless programs' readers are pure.
// Exits 2 if the job could not be done, as when a program does not do what it was meant to.
//
//   run.js [--count N] [--seed S] [--keep DIR] [state] [dispatch] [js] [java] [elixir]
//
// Program k has the seed S + k, so `--seed K --count 1 --keep DIR` leaves a miss in DIR/KIND-LANGUAGE/K.
// A second run with the same arguments and DIR only judges again.

const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { parseArgs } = require('node:util');
const { BINARY, judge } = require('./judge');
const { report } = require('./report');
const { confirm } = require('./truth');

const GENERATORS = [...require('./state/generate'), ...require('./dispatch/generate')];

/** @param {string} flag @param {string} text @param {number} least */
function wholeNumber(flag, text, least) {
  if (!/^\d{1,9}$/.test(text) || Number(text) < least)
    throw new Error(`${flag} takes a whole number from ${least} to 999999999, not ${text}`);
  return Number(text);
}

/** The generators of the kinds and languages that are named. @param {string[]} words */
function choose(words) {
  const kinds = GENERATORS.map(({ kind }) => kind);
  const languages = GENERATORS.map(({ language }) => language);
  const known = new Set([...kinds, ...languages]);
  const stranger = words.find((word) => !known.has(word));
  if (stranger) throw new Error(`${stranger} is none of ${[...known].join(', ')}`);
  /** @param {string} name @param {string[]} all */
  const isWanted = (name, all) => words.includes(name) || !words.some((word) => all.includes(word));
  const chosen = GENERATORS.filter(({ kind, language }) => isWanted(kind, kinds) && isWanted(language, languages));
  if (chosen.length === 0) throw new Error(`there is no generator for ${words.join(' ')}`);
  return chosen;
}

function readArguments() {
  const { values, positionals } = parseArgs({
    options: { count: { type: 'string' }, seed: { type: 'string' }, keep: { type: 'string' } },
    allowPositionals: true,
  });
  return {
    count: wholeNumber('--count', values.count ?? '200', 1),
    seed: wholeNumber('--seed', values.seed ?? '1', 0),
    keep: values.keep,
    generators: choose(positionals),
  };
}

async function main() {
  const { count, seed, keep, generators } = readArguments();
  if (!fs.existsSync(BINARY)) throw new Error(`${BINARY} is missing: build it, or set PURITY_BIN`);
  const root = keep ? path.resolve(keep) : fs.mkdtempSync(path.join(os.tmpdir(), 'purity-routes-'));
  try {
    for (const generator of generators) {
      const folder = path.join(root, `${generator.kind}-${generator.language}`);
      const programs = Array.from({ length: count }, (_, k) => generator.generate(seed + k));
      confirm(generator, programs, folder);
      const verdicts = await judge(
        programs.map((program) => path.join(folder, String(program.seed), generator.judged)),
      );
      const judged = programs.map((program, at) => ({ ...program, verdict: verdicts[at] }));
      if (!report(generator, judged)) process.exitCode = 1;
    }
  } finally {
    if (!keep) fs.rmSync(root, { recursive: true });
  }
}

main().catch((error) => {
  console.error(error.message);
  process.exitCode = 2;
});
