// Tests the functions of one module, in a realm of its own.

const { Frame } = require('../watch/frame');
const { hooks, switchTo } = require('../watch/monitor');
const { postponeTimers } = require('./clock');
const { Loader } = require('./loader');
const { chance, pick, reseed, shuffled } = require('./random');
const { learn, registryHooks } = require('./registry');
const { FUEL_PER_CALL, Subject, describeError } = require('./subject');
const { barrenScope, installWorld } = require('./world');

/** In thousands of loop turns and calls. */
const FUEL_TO_LOAD = 200_000;
/** How many functions of imported modules get a chance to change what this one reads, and how often. */
const MOST_NEIGHBOURS = 40;
const NEIGHBOUR_ROUNDS = 3;
/** How often a function of this module runs when it was not asked about. */
const SIBLING_ROUNDS = 8;
const FIRST_ROUNDS = 4;
/** A function that has only thrown gets this many times its share of inputs. */
const PATIENCE = 3;
const LONGEST_LIST = 5;

class Session {
  /** @type {Subject[]} */
  subjects = [];
  /** @type {Subject | undefined} The one that is running, and to blame if the run breaks off. */
  current;
  /** @type {ReturnType<typeof postponeTimers> | undefined} */
  fireLoadTimers;

  /**
   * @param {import('./types').Host} host
   * @param {import('./types').Plan} plan
   */
  constructor(host, plan) {
    this.host = host;
    this.plan = plan;
    this.chosen = new Set(plan.chosen);
    reseed(plan.seed);
    installWorld(globalThis);
    const outerScope = plan.strict ? barrenScope(plan.allow) : undefined;
    this.loader = new Loader(host, { ...hooks, ...registryHooks }, learn, outerScope);
  }

  /** Gives the reason if the module does not load. */
  run() {
    const { file, writers } = this.plan;
    const failure = this.#load();
    if (failure) return failure;

    this.fireLoadTimers = postponeTimers();
    const neighbours = this.#subjectsOf([...writers, ...this.loader.modules.keys()].filter((other) => other !== file));
    this.subjects = this.#subjectsOf([file]);

    // Calling an internal function out of turn can change what is in truth a constant, so the others are judged first.
    const isInternal = (/** @type {Subject} */ { site }) => site.internal;
    const isOpen = (/** @type {Subject} */ { site }) => !site.internal;
    this.#exercise(this.subjects.filter(isOpen), neighbours.filter(isOpen).slice(0, MOST_NEIGHBOURS));
    this.#exercise(this.subjects.filter(isInternal), []);
    return undefined;
  }

  /** @param {string[]} files */
  #subjectsOf(files) {
    const { allow, excluded } = this.plan;
    const sites = [...new Set(files)].flatMap((file) => this.loader.modules.get(file)?.manifest.sites ?? []);
    return sites
      .filter(({ id }) => !excluded.includes(id))
      .map((site) => new Subject(site, this.host, allow, sites.length));
  }

  #load() {
    const { file, writers } = this.plan;
    /** @type {string | undefined} */
    let failure;
    const stopped = this.host.guard(() => {
      try {
        this.loader.load(file);
        this.loader.learnTypes(file);
        for (const writer of writers) this.loader.tryToLoad(writer);
      } catch (error) {
        failure = describeError(error);
      }
    }, FUEL_TO_LOAD);
    return stopped ?? failure;
  }

  /**
   * @param {Subject[]} subjects
   * @param {Subject[]} neighbours
   */
  #exercise(subjects, neighbours) {
    const readers = new Set(this.plan.readers);
    if (subjects.length === 0) return;
    // A change shows only against a call that was made before it.
    const first = subjects.filter(({ site }) => readers.has(site.id));
    for (let round = 0; round < FIRST_ROUNDS && first.length < subjects.length; round++) this.#round(first, 2);
    for (let round = 0; ; round++) {
      const due = subjects.filter((subject) => round < this.#roundsFor(subject));
      if (due.length === 0) break;
      // Small inputs come first, and make the best counterexamples.
      this.#round(due, Math.min(1 + (round >> 1), LONGEST_LIST));
    }
    for (let round = 0; round < NEIGHBOUR_ROUNDS; round++) this.#round(neighbours, 2);
    this.#passTime();
    for (const subject of shuffled(subjects)) {
      this.#turnTo(subject);
      for (const call of subject.quiet) subject.replay(call);
    }
  }

  /** @param {Subject} subject */
  #turnTo(subject) {
    this.current = subject;
    this.host.running(subject.site.id);
  }

  /** @param {Subject} subject */
  #roundsFor({ site, returns, findings }) {
    if (!this.chosen.has(site.id)) return SIBLING_ROUNDS;
    return this.plan.runs * (returns === 0 && findings.size === 0 ? PATIENCE : 1);
  }

  /** Fires the timers that were set while modules loaded. What they change is state. */
  #passTime() {
    const frame = Object.assign(new Frame(), { describe: () => '/* timers fire */' });
    switchTo(frame);
    this.host.guard(() => this.fireLoadTimers?.(this.host.drain), FUEL_PER_CALL);
    switchTo(undefined);
    frame.settle();
    this.fireLoadTimers = undefined;
  }

  /**
   * @param {Subject[]} subjects
   * @param {number} size
   */
  #round(subjects, size) {
    for (const subject of shuffled(subjects)) {
      this.#turnTo(subject);
      if (chance(0.5)) subject.replay(pick(subject.quiet));
      subject.tryNewInputs(size);
    }
  }
}

/**
 * @param {Omit<import('./types').Host, 'manifest'> & { manifest(file: string): string }} host
 * @param {string} plan As JSON.
 */
module.exports = function start(host, plan) {
  const { parse, stringify } = JSON;
  const session = new Session({ ...host, manifest: (file) => parse(host.manifest(file)) }, parse(plan));
  return {
    run: () => session.run(),
    report: () =>
      stringify({ current: session.current?.site.id, subjects: session.subjects.map((subject) => subject.report()) }),
  };
};
