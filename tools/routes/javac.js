// Compiles and runs a batch of Java programs together, then gives each its own folder of classes.

const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');

/** @typedef {import('./types').Program} Program */

const QUICK_START = ['-XX:+UseSerialGC', '-XX:TieredStopAtLevel=1'];
// With this, each asynchronous stage of a future gets a thread of its own, which the harness can join.
const NO_COMMON_POOL = '-Djava.util.concurrent.ForkJoinPool.common.parallelism=1';

const IMPORTS = ['', '.concurrent', '.concurrent.atomic', '.function', '.stream']
  .map((part) => `import java.util${part}.*;`)
  .join(' ');

/** Gives the harness one line of `plans` for each program, and reads a JSON list of answers from it.
 * @param {string} harness @param {string[]} plans @param {Program[]} programs @param {string} folder */
function compileAndRun(harness, plans, programs, folder) {
  const batch = fs.mkdtempSync(path.join(folder, 'batch-'));
  /** @param {string} command @param {string[]} words @param {string} [input] */
  const run = (command, words, input) =>
    execFileSync(command, words, {
      cwd: folder,
      input,
      encoding: 'utf8',
      stdio: 'pipe',
      maxBuffer: Infinity,
      timeout: 60_000 + 500 * programs.length,
    });
  try {
    const sources = path.join(batch, 'sources');
    const names = programs.flatMap(({ seed, files }) => Object.keys(files).map((name) => `${seed}/${name}`));
    fs.writeFileSync(sources, names.join('\n'));
    const options = [...QUICK_START.map((flag) => `-J${flag}`), '-g', '-proc:none', '-d', batch];
    run('javac', [...options, harness, `@${sources}`]);
    const answers = run('java', [...QUICK_START, NO_COMMON_POOL, '-cp', batch, 'Harness'], plans.join('\n'));
    for (const { seed } of programs) {
      const classes = path.join(folder, String(seed), 'classes');
      fs.mkdirSync(classes);
      fs.renameSync(path.join(batch, `p${seed}`), path.join(classes, `p${seed}`));
    }
    return /** @type {boolean[]} */ (JSON.parse(answers));
  } finally {
    fs.rmSync(batch, { recursive: true });
  }
}

module.exports = { IMPORTS, compileAndRun };
