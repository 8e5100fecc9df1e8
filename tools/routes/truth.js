// Writes programs out and runs them, to prove that each does what it was meant to.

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

/** Whether each program writes its subject. Runs nothing if the folder already holds these very programs.
 * @param {import('./types').Language} language @param {Program[]} programs @param {string} folder
 * @returns {boolean[]} */
function truths(language, programs, folder) {
  const file = path.join(folder, 'truths.json');
  const digest = createHash('sha256').update(JSON.stringify(programs)).digest('hex');
  const kept = fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, 'utf8')) : {};
  if (kept.digest === digest) return kept.writes;

  fs.rmSync(file, { force: true });
  for (const program of programs) save(program, folder);
  const writes = language.observe(programs, folder);
  fs.writeFileSync(file, JSON.stringify({ digest, writes }));
  return writes;
}

/** Throws unless every program really does what was intended.
 * @param {import('./types').Language} language @param {Program[]} programs @param {string} folder */
function confirm(language, programs, folder) {
  const writes = truths(language, programs, folder);
  const faults = programs
    .filter((program, at) => program.writes !== writes[at])
    .map(({ seed, hops, writes }) => `  seed ${seed} should ${writes ? 'write' : 'only read'}: ${hops.join(' > ')}`);
  if (faults.length > 0) throw new Error(`The ${language.name} generator is at fault:\n${faults.join('\n')}`);
}

module.exports = { confirm };
