// One function under test: what its calls have shown so far.

const { show } = require('../watch/show');
const { positionsIn } = require('../watch/trace');
const { lacking } = require('./ghosts');
const { accepted, steps } = require('./inputs');
const { below, pick } = require('./random');
const { targets } = require('./registry');
const { Trial } = require('./trial');

/**
 * @typedef {import('./trial').Call} Call
 * @typedef {import('../watch/frame').Effect} Effect
 * @typedef {{ effect: Effect, counterexample: string, tries: number }} Finding
 */

/** In thousands of loop turns and calls. */
const FUEL_PER_CALL = 1000;
const MOST_EXHAUSTED_CALLS = 5;
/** Calls are kept to be made again, or to learn inputs from: so many for each function, and for a whole module. */
const MOST_KEPT = 32;
const MOST_KEPT_IN_ALL = 5000;
/** How many calls with an effect compete to be its shortest counterexample. */
const MOST_RIVALS = 12;
/** With less memory free than this, other functions would fail through no fault of theirs. */
const HEADROOM_BYTES = 64 << 20;

/** @param {unknown} error */
const describeError = (error) =>
  (error instanceof Error ? `${error.name}: ${error.message}` : show(error, 8)).slice(0, 200);

class Subject {
  calls = 0;
  returns = 0;
  exhausted = 0;
  /** @type {Map<string, Finding>} By class. */
  findings = new Map();
  /** @type {Call[]} Calls that showed no effect, to be made again later. */
  quiet = [];
  /** @type {string | undefined} */
  lacked;
  /** @type {Call | undefined} */
  failed;

  /**
   * @param {import('./types').Site} site
   * @param {import('./types').Host} host
   * @param {string[]} allowed Globals whose effects do not count.
   * @param {number} siblings How many functions share the memory.
   */
  constructor(site, host, allowed, siblings) {
    this.site = site;
    this.host = host;
    this.allowed = allowed;
    this.room = Math.min(Math.ceil(MOST_KEPT_IN_ALL / siblings), MOST_KEPT);
  }

  /**
   * The first always stays, as it saw the state before any change.
   * @template T
   * @param {T[]} kept
   * @param {T} item
   */
  #keep(kept, item) {
    const at = kept.length < this.room ? kept.length : below(this.room);
    if (at > 0 || kept.length === 0) kept[at] = item;
    return kept;
  }

  /**
   * Calls the function with new inputs, a random number of times.
   * @param {number} size
   */
  tryNewInputs(size) {
    const instances = targets.get(this.site.id);
    if (!instances || this.exhausted >= MOST_EXHAUSTED_CALLS) return;
    const trial = new Trial(this.site, pick(instances), size);
    const call = this.#run(trial);
    if (call.ending === 'returned') this.#learnFrom(call);
    if (!isQuiet(call)) return;
    this.#keep(this.quiet, call);
    for (let repeats = 1 + below(3); repeats > 0; repeats--) if (!this.#repeat(call)) return;
  }

  /**
   * Makes an earlier call again, now that other functions have run.
   * @param {Call | undefined} call
   */
  replay(call) {
    if (call?.trial.canRepeat()) this.#repeat(call);
  }

  /**
   * Tells whether all went as it did the first time.
   * @param {Call} first
   */
  #repeat(first) {
    const again = this.#run(first.trial);
    if (!isQuiet(again)) return false;
    if (again.ending === first.ending && again.fingerprint === first.fingerprint) return true;
    if (this.findings.has('mutable_state') || !first.trial.canRepeat()) return false;
    const [effect] = first.trial.run(this.host, FUEL_PER_CALL, true).effects;
    const between = effect?.after ? `${effect.after.describe()}; ` : '';
    const [before, after] = [first, again].map(({ value }) => show(value, 8).slice(0, 60));
    this.findings.set('mutable_state', {
      effect: effect ?? { class: 'mutable_state', origin: 'gives another result for the same arguments' },
      counterexample: `${first.describe()}; ${between}${first.describe()} // ${before}, then ${after}`,
      tries: MOST_RIVALS,
    });
    return false;
  }

  /** @param {Trial} trial */
  #run(trial) {
    const call = trial.run(this.host, FUEL_PER_CALL);
    if (call.ending !== 'unprepared') this.calls++;
    if (call.ending === 'returned') this.returns++;
    else if (call.ending === 'lacked') this.lacked ??= lacking.get(call);
    else if (call.ending !== 'unprepared' || !this.failed) this.failed = call;
    for (let at = 0; at < call.effects.length; at++) this.#consider(call.effects[at], call);
    if (call.ending === 'exhausted') this.#recover();
    return call;
  }

  /** Throws if the call that hit a limit has left the sandbox unfit for others. */
  #recover() {
    this.exhausted++;
    let drained = false;
    this.host.guard(() => (drained = this.host.drain()), FUEL_PER_CALL);
    if (!drained) throw new Error('promise jobs never end');
    void new ArrayBuffer(HEADROOM_BYTES);
  }

  /**
   * @param {Effect} effect
   * @param {Call} call
   */
  #consider(effect, call) {
    const [global] = effect.origin.replace(/^(reads|assigns|changes) /, '').split('.');
    if (this.allowed.includes(global)) return;
    const best = this.findings.get(effect.class);
    if (best && best.tries++ >= MOST_RIVALS) return;
    const counterexample = effect.after ? `${effect.after.describe()}; ${call.describe()}` : call.describe();
    if (!best || counterexample.length < best.counterexample.length) {
      this.findings.set(effect.class, { effect, counterexample, tries: best?.tries ?? 0 });
    }
  }

  /** @param {Call} call */
  #learnFrom({ trial, effects }) {
    accepted.set(this.site.id, this.#keep(accepted.get(this.site.id) ?? [], trial.args));
    const { type, args, target } = trial;
    if (!type || !effects.some(({ origin }) => origin === 'changes this')) return;
    const invoke = target.invoke ?? ((receiver, values) => Reflect.apply(target.holder, receiver, values));
    steps.set(type, this.#keep(steps.get(type) ?? [], { invoke, args, spell: (receiver) => trial.spell(receiver) }));
  }

  /** Why the calls so far show nothing, if they do not. */
  #doubt() {
    if (this.lacked) return `needs ${this.lacked}, which the sandbox lacks`;
    if (this.returns > 0) return undefined;
    if (!this.failed) return targets.has(this.site.id) ? 'was never called' : 'no call reached the code that makes it';
    const { ending, value } = this.failed;
    if (ending === 'exhausted') return 'ran into the limit on time, memory or recursion';
    return `${ending === 'threw' ? 'every call threw' : 'its inputs could not be made'}: ${describeError(value)}`;
  }

  report() {
    const effects = [...this.findings.values()].map(({ effect, counterexample }) => ({
      class: effect.class,
      origin: effect.origin,
      stack: positionsIn(effect.trace),
      counterexample,
    }));
    return { id: this.site.id, calls: this.calls, effects, doubt: this.#doubt() };
  }
}

/**
 * Whether a call ran to its end with no effect, so that it should end the same way again.
 * @param {Call} call
 */
const isQuiet = ({ ending, effects }) => effects.length === 0 && (ending === 'returned' || ending === 'threw');

module.exports = { FUEL_PER_CALL, Subject, describeError };
