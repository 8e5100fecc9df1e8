// Runs a project's impure functions between the calls of its pure ones. The sandbox does so within a module and its
// imports, and asks the analysis for other writers. This takes the whole project, and asks only what is safe to run.

const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { isJudgedPure, purity } = require('../purity');

/** @typedef {import('../purity').Listed} Listed */
/** @typedef {{ home: string, readers: string[], writers: string[], unsafe: string[] }} Plan */
/** @typedef {{ repeated: string[], changed: Record<string, string>, writers: number, failures: string[] }} Outcome */

const STATE = ['mutable_state', 'system'];
/** None of these leaves the process. */
const SAFE = [...STATE, 'io', 'mutation', 'random', 'time'];
const TOOLS = path.join(__dirname, '../../..');

/** @param {Listed} listed @param {string[]} classes */
const hasOnly = ({ complete, lost, effects }, classes) =>
  complete && lost.length === 0 && effects.every((effect) => classes.includes(effect.class));

/** @param {Listed} listed */
const onlyReadsState = (listed) => !isJudgedPure(listed) && listed.side_effect_free && hasOnly(listed, STATE);

/** A function that ends the worker, as by using up its memory, is left out of the next try.
 * @param {Plan} plan @param {string} scratch @returns {Outcome} */
function work(plan, scratch) {
  /** @param {string} name */
  const read = (name) =>
    fs.existsSync(path.join(scratch, name)) ? fs.readFileSync(path.join(scratch, name), 'utf8') : '';
  fs.writeFileSync(path.join(scratch, 'plan.json'), JSON.stringify(plan));
  const node = [process.execPath, '--max-old-space-size=1500', path.join(__dirname, 'worker.js')];
  const { error, stderr } = spawnSync(
    path.join(__dirname, '../../confine'),
    [process.execPath, TOOLS, plan.home, '--', ...node],
    {
      cwd: scratch,
      encoding: 'utf8',
      maxBuffer: Infinity,
      stdio: ['ignore', 'ignore', 'pipe'],
    },
  );
  if (read('outcome.json')) return JSON.parse(read('outcome.json'));
  const [culprit] = read('current').split('\n');
  if (error || read('failure') || ![...plan.readers, ...plan.writers].includes(culprit))
    throw error ?? new Error(`The worker failed in ${plan.home}:\n${read('failure') || stderr}`);
  console.log(`  left out, since it ended the worker: ${culprit}`);
  const [readers, writers] = [plan.readers, plan.writers].map((ids) => ids.filter((id) => id !== culprit));
  return work({ ...plan, readers, writers }, scratch);
}

/** Prints a line of figures, and gives a line for each refuted verdict. Functions that are known to read state are
 * repeated too: that some of them change shows that the writers have effect.
 * @param {string} title @param {string} home @param {string[]} files */
function stir(title, home, files) {
  // Only `explain` finds every class of effect.
  const all = purity(home, ['explain', '**', ...files]);
  const reachesOut = (/** @type {Listed} */ { effects }) =>
    effects.some((effect) => ['network', 'process'].includes(effect.class));
  const avoided = all.filter((listed) => listed.id.endsWith('#<module>') && reachesOut(listed)).map(({ file }) => file);
  const safe = all.filter((listed) => listed.public && hasOnly(listed, SAFE) && !avoided.includes(listed.file));
  /** @param {(listed: Listed) => unknown} test */
  const ids = (test) => safe.filter(test).map(({ id }) => id);
  const [pure, known] = [ids(isJudgedPure), ids(onlyReadsState)];
  const writers = ids((listed) => !isJudgedPure(listed) && !onlyReadsState(listed));
  const unsafe = all.filter((listed) => !hasOnly(listed, SAFE)).map(({ id }) => id);

  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'purity-stir-'));
  try {
    const { repeated, changed, failures, ...counts } = work(
      { home, readers: [...pure, ...known], writers, unsafe },
      scratch,
    );
    const refuted = pure.filter((id) => id in changed);
    console.log(
      `${title} on Node: repeated ${pure.filter((id) => repeated.includes(id)).length} judged pure, refuted ${refuted.length}; ` +
        `${counts.writers} impure functions ran between, and changed ${known.filter((id) => id in changed).length} of ` +
        `${known.length} known readers of state`,
    );
    if (failures.length > 0) console.log(`  ${failures.length} modules did not load, such as ${failures[0]}`);
    return refuted.map((id) => `${title} ${id} is judged pure, but ${changed[id]}`);
  } finally {
    fs.rmSync(scratch, { recursive: true });
  }
}

module.exports = { stir };
