// Runs the programs that standard input lists, and records whether each reader had an effect.
//
//   harness.js FOLDER ANSWERS

const fs = require('node:fs');
const path = require('node:path');

const [folder, answers] = process.argv.slice(2);

let effects = 0;
console.log = Date.now = Math.random = () => (effects += 1);

/** @param {number} seed */
async function hasEffect(seed) {
  const reader = require(path.join(folder, String(seed), 'run/outside.js')).start();
  const box = { count: 0 };
  effects = 0;
  reader(box);
  await new Promise((resolve) => setImmediate(resolve));
  return effects > 0 || box.count !== 0 || Object.isFrozen(box);
}

async function main() {
  let seed = 0;
  process.on('uncaughtExceptionMonitor', () => console.error(`The program with seed ${seed} failed:`));
  const found = [];
  for ({ seed } of JSON.parse(fs.readFileSync(0, 'utf8'))) found.push(await hasEffect(seed));
  fs.writeFileSync(answers, JSON.stringify(found));
}

main();
