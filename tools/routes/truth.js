// Writes programs out and runs them, to prove that each does what it was meant to.

const { execFileSync } = require('node:child_process');
const { createHash } = require('node:crypto');
const fs = require('node:fs');
const path = require('node:path');

/** @typedef {import('./types').Program} Program */

/** @param {Program} program @param {string} folder */
function save({ seed, files }, folder) {
  const root = path.join(folder, String(seed));
  fs.rmSync(root, { recursive: true, force: true });
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
    fs.writeFileSync(path.join(root, name), text);
  }
}

/** Runs `COMMAND... FOLDER ANSWERS` with the programs as JSON on its input, and reads the JSON that it leaves in ANSWERS.
 * @param {string[]} command @param {Program[]} programs @param {string} folder @returns {boolean[]} */
function askHarness([command, ...words], programs, folder) {
  const file = path.join(folder, 'answers.json');
  execFileSync(command, [...words, folder, file], {
    input: JSON.stringify(programs),
    stdio: ['pipe', 'ignore', 'inherit'],
    timeout: 60_000 + 500 * programs.length,
  });
  const answers = JSON.parse(fs.readFileSync(file, 'utf8'));
  fs.rmSync(file);
  return answers;
}

/** Whether each program's reader is impure. Runs nothing if the folder already holds these very programs.
 * @param {import('./types').Generator} generator @param {Program[]} programs @param {string} folder
 * @returns {boolean[]} */
function truths(generator, programs, folder) {
  const file = path.join(folder, 'truths.json');
  const digest = createHash('sha256').update(JSON.stringify(programs)).digest('hex');
  const kept = fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, 'utf8')) : {};
  if (kept.digest === digest) return kept.impure;

  fs.rmSync(file, { force: true });
  for (const program of programs) save(program, folder);
  const impure = generator.observe(programs, folder);
  fs.writeFileSync(file, JSON.stringify({ digest, impure }));
  return impure;
}

/** Throws unless every program really does what was intended.
 * @param {import('./types').Generator} generator @param {Program[]} programs @param {string} folder */
function confirm(generator, programs, folder) {
  const impure = truths(generator, programs, folder);
  const faults = programs
    .filter((program, at) => program.impure !== impure[at])
    .map(({ seed, hops, impure }) => `  seed ${seed} should be ${impure ? 'impure' : 'harmless'}: ${hops.join(' > ')}`);
  if (faults.length > 0) throw new Error(`The ${generator.language} generator is at fault:\n${faults.join('\n')}`);
}

module.exports = { askHarness, confirm };
