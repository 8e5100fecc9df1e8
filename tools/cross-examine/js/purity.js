const { spawnSync } = require('node:child_process');
const path = require('node:path');

const BINARY = path.resolve(process.env.PURITY_BIN ?? path.join(__dirname, '../../../target/release/purity'));

/**
 * @typedef {object} Listed A function, as `report`, `explain` or `test` gives it.
 * @property {string} id
 * @property {string} name
 * @property {string} file
 * @property {boolean} public
 * @property {string} verdict
 * @property {boolean} complete
 * @property {boolean | null} side_effect_free
 * @property {unknown[]} lost
 * @property {string[]} assumes
 * @property {string} outcome
 * @property {{ class: string, origin: string, file: string, line: number, counterexample: string }[]} effects
 */

/**
 * @param {string} cwd
 * @param {string[]} args
 * @returns {Listed[]}
 */
function purity(cwd, args) {
  const { error, status, stdout, stderr } = spawnSync(BINARY, [...args, '--format', 'json'], {
    cwd,
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  if (error || (status !== 0 && status !== 1))
    throw error ?? new Error(`purity ${args[0]} failed in ${cwd}:\n${stderr}`);
  return JSON.parse(stdout).functions;
}

/**
 * Callbacks in the sandbox are pure, so a condition is met there.
 * @param {Listed} listed
 */
const isJudgedPure = ({ verdict }) => verdict === 'pure' || verdict === 'conditional';

module.exports = { isJudgedPure, purity };
