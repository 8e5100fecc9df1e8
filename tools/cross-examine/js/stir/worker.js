// Runs impure functions on Node, and sees whether calls that were made before now give other results.
// Reads plan.json and writes outcome.json, in the working directory. `current` names the function that ran last.

const fs = require('node:fs');
const path = require('node:path');
const { inspect } = require('node:util');
const vm = require('node:vm');
const { guard } = require('./guard');
const { Inputs } = require('./inputs');
const { failures, find, load, transpileOnLoad } = require('./load');

const TRIES = 24;
const CALLS_KEPT = 3;
const WRITES = 6;
/** The readers in a writer's own file are tried again after each call, and all the others this often in all. */
const FULL_CHECKS = 12;
const TIMEOUT_MS = 5000;

/** @typedef {{ id: string, make: () => unknown, inputs: unknown[] }} Call */
/** @typedef {{ call: Call, inputs: string, result: unknown }} Witness */

/** @type {import('./index').Plan} */
const { home, readers, writers, unsafe } = JSON.parse(fs.readFileSync('plan.json', 'utf8'));
const current = fs.openSync('current', 'w');
const context = vm.createContext();
const script = new vm.Script('work()');

/** @param {unknown} value */
const describe = (value) => inspect(value, { depth: 5, customInspect: false, breakLength: Infinity });

/** Does some work for a function, unless that takes too long.
 * @template T @param {string} id @param {() => T[]} work @returns {T[]} */
function limited(id, work) {
  fs.writeSync(current, `${id}\n`, 0);
  context.work = work;
  try {
    return script.runInContext(context, { timeout: TIMEOUT_MS });
  } catch (error) {
    if (/** @type {NodeJS.ErrnoException} */ (error).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return [];
    throw error;
  }
}

/** @template T @param {() => T} work @returns {{ returned: true, value: T } | { returned: false, value: string }} */
function attempt(work) {
  try {
    return { returned: true, value: work() };
  } catch (error) {
    return { returned: false, value: `a thrown ${Object(error).name}` };
  }
}

/** Calls a function on new inputs, and gives the first calls that return.
 * @param {string} id @param {number} most @returns {Generator<[Call, unknown]>} */
function* returningCalls(id, most) {
  const [file, name] = id.split(/#(.*)/);
  const target = find(path.join(home, file), name);
  if (!target || (target.type && unsafe.includes(id.replace(/[^.]*$/, 'constructor')))) return;
  const { code, type } = target;
  const maker = new Inputs(code, fs.readFileSync(path.join(home, file), 'utf8'));
  for (let tries = 0, found = 0; tries < TRIES && found < most; tries += 1) {
    const receiver = attempt(() => (type ? new type(...maker.list(type.length)) : target.receiver));
    if (!receiver.returned) continue;
    // Methods often take their own kind.
    const args = maker
      .list()
      .map((value) => (type && maker.random.chance(40) ? attempt(() => new type()).value : value));
    const call = {
      id,
      make: () => Reflect.apply(code, receiver.value, args),
      inputs: type ? [receiver.value, ...args] : args,
    };
    const { returned, value } = attempt(call.make);
    if (!returned) continue;
    found += 1;
    yield [call, value];
  }
}

/** The first result is described anew, so that a part which both results share is equal in both.
 * @param {Witness} witness */
function differences({ call, inputs, result }) {
  const now = describe(attempt(call.make).value);
  const isChanged = now !== describe(result) && describe(call.inputs) === inputs;
  return isChanged
    ? [`on ${inputs.slice(0, 200)} it gave ${describe(result).slice(0, 200)}, then ${now.slice(0, 200)}`]
    : [];
}

/** A result that differs with nothing between the calls shows nothing about writers. @param {string} id */
const witnessesOf = (id) =>
  [...returningCalls(id, CALLS_KEPT)]
    .map(([call, result]) => ({ call, result, inputs: describe(call.inputs) }))
    .filter((witness) => differences(witness).length === 0);

function stir() {
  const files = [...new Set([...readers, ...writers].map((id) => path.join(home, id.split('#')[0])))];
  files.forEach(load);
  const witnesses = new Map(readers.map((id) => [id, limited(id, () => witnessesOf(id))]));
  const repeated = readers.filter((id) => witnesses.get(id)?.length);
  /** @type {Record<string, string>} */
  const changed = {};
  /** @param {string[]} ids @param {string} writer */
  const check = (ids, writer) => {
    for (const id of ids.filter((other) => !(other in changed))) {
      const [difference] = limited(id, () => (witnesses.get(id) ?? []).flatMap(differences));
      if (difference) changed[id] = `${difference}, since ${writer}`;
    }
  };

  const every = Math.max(1, Math.floor(writers.length / FULL_CHECKS));
  const ran = writers.filter((id, at) => {
    const near = repeated.filter((other) => other.split('#')[0] === id.split('#')[0]);
    const calls = returningCalls(id, WRITES);
    let returned = 0;
    for (; limited(id, () => [!calls.next().done])[0]; returned += 1) check(near, id);
    if ((at + 1) % every === 0 || at + 1 === writers.length) check(repeated, `${id} or one before it`);
    return returned > 0;
  });
  return { repeated, changed, writers: ran.length, failures };
}

Error.stackTraceLimit = 0;
const leave = guard();
try {
  transpileOnLoad(home);
  fs.writeFileSync('outcome.json', JSON.stringify(stir()));
} catch (error) {
  fs.writeFileSync('failure', describe(error));
}
// Timers that the functions set would keep the process alive.
leave();
