// Runs the programs that standard input lists, and records whether each reader's answer changed.
//
//   harness.js FOLDER ANSWERS

const fs = require('node:fs');
const path = require('node:path');
const { pathToFileURL } = require('node:url');

const [folder, answers] = process.argv.slice(2);

/** Waits until no promise, timer or import has anything left to do. */
const settle = () => new Promise((resolve) => setImmediate(() => process.once('beforeExit', resolve)));

/** @param {import('../types').Program} program */
async function writes({ seed, main, reader, drivers }) {
  /** @param {string} unit */
  const load = (unit) => {
    const file = path.join(folder, String(seed), unit);
    return unit.endsWith('.cjs') ? require(file) : import(pathToFileURL(file).href);
  };
  const read = (await load(reader.unit))[reader.name];
  // Nothing may be waited for between loading `main` and the first reading, or a timer that it set could fire.
  if (main !== reader.unit) await load(main);
  const before = read();
  await settle();
  for (const { unit, name } of drivers) {
    await (await load(unit))[name]();
    await settle();
  }
  const after = read();
  if (!Number.isFinite(before) || !Number.isFinite(after)) throw new Error(`the reader gave ${before}, then ${after}`);
  return before !== after;
}

async function main() {
  let seed = 0;
  process.on('uncaughtExceptionMonitor', () => console.error(`The program with seed ${seed} failed:`));
  const found = [];
  for (const program of JSON.parse(fs.readFileSync(0, 'utf8'))) {
    seed = program.seed;
    found.push(await writes(program));
  }
  fs.writeFileSync(answers, JSON.stringify(found));
}

main();
