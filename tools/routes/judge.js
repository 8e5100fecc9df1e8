// Asks `purity` for the verdict of each program's reader, with one process for each program.

const { execFile } = require('node:child_process');
const path = require('node:path');
const { promisify } = require('node:util');

const BINARY = path.resolve(process.env.PURITY_BIN ?? path.join(__dirname, '../../target/release/purity'));
const AT_ONCE = 2;
const TIMEOUT_MS = 60_000;

/** The reader's verdict, or `failed` if `purity` gave none. @param {string} folder @returns {Promise<string>} */
async function verdict(folder) {
  try {
    const options = { timeout: TIMEOUT_MS, maxBuffer: Infinity };
    const { stdout } = await promisify(execFile)(BINARY, ['report', '--format', 'json', folder], options);
    /** @type {{ name: string, verdict: string }[]} */
    const functions = JSON.parse(stdout).functions;
    const reader = functions.find(({ name }) => name === 'reader');
    if (!reader) throw new Error('the report lists no reader');
    return reader.verdict;
  } catch (error) {
    console.error(`${folder}: ${error}`);
    return 'failed';
  }
}

/** @param {string[]} folders */
async function judge(folders) {
  /** @type {string[]} */
  const verdicts = [];
  const queue = folders.entries();
  const work = async () => {
    for (const [at, folder] of queue) verdicts[at] = await verdict(folder);
  };
  await Promise.all(Array.from({ length: AT_ONCE }, work));
  return verdicts;
}

module.exports = { BINARY, judge };
