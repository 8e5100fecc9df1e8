// The hooks that mark where each call begins, pauses and ends.

const { Frame } = require('../watch/frame');
const { watchers } = require('../watch/intrinsics');
const { currentFrame, switchTo, unwatched } = require('../watch/monitor');
const { show } = require('../watch/show');
const { positionsIn } = require('../watch/trace');
const { functions, home, numberOf, pathOf } = require('./project');
const { reportOn } = require('./results');

/** The inputs of a function's first calls are all snapshotted, and after that those of one call in this many. */
const SAMPLE = 100;
const MOST_VALUES_SHOWN = 16;
/** A function is asked about so many effects that turn out not to be its own, and then no more. */
const MOST_REJECTIONS = 200;
/** What Node or the runner does in the middle of a call, such as formatting a stack trace or loading a module. */
const RUNNER_AT_WORK = /prepareStackTrace|node:internal|node:assert|[\\/]jest-runtime[\\/]/;

/** @type {Map<number, { calls: number, rejections: number, classes: Set<string> }>} */
const tallies = new Map();

/** @param {number} id */
function tallyOf(id) {
  let tally = tallies.get(id);
  if (!tally) tallies.set(id, (tally = { calls: 0, rejections: 0, classes: new Set() }));
  return tally;
}

/** @param {import('../watch/trace').Position} position */
const isUsersCode = ({ file }) =>
  numberOf(file) !== undefined || !(file.startsWith('node:') || file.includes('node_modules') || file.includes(home));

class Call extends Frame {
  /** @type {Frame | undefined} What was running when it last began or resumed. */
  interrupted = currentFrame();
  /** @type {'running' | 'paused' | 'abandoned'} */
  state = 'running';
  /** @type {string | undefined} */
  #source;

  /**
   * @param {number} id
   * @param {unknown} receiver
   * @param {ArrayLike<unknown>} args
   */
  constructor(id, receiver, args) {
    super();
    this.id = id;
    this.receiver = receiver;
    this.args = args;
    this.caller = this.interrupted;
    this.tally = tallyOf(id);
    this.thorough = this.tally.calls < SAMPLE || this.tally.calls % SAMPLE === 0;
  }

  /** Takes snapshots, and makes this the call in progress. */
  begin() {
    this.interrupted = switchTo(undefined);
    this.inputs = this.touched = undefined;
    if (this.thorough) {
      this.describe();
      this.hold(this.receiver, this.args);
    }
    this.state = 'running';
    switchTo(this);
    return this;
  }

  /** @param {'paused' | 'abandoned'} state */
  end(state) {
    if (this.state === 'running') {
      switchTo(undefined);
      this.settle();
      switchTo(this.interrupted);
    }
    // What other code does to the inputs from now on is not this call's doing.
    this.inputs = this.touched = undefined;
    if (this.state !== 'abandoned') this.state = state;
  }

  describe() {
    const spell = (/** @type {unknown} */ value) => show(value, MOST_VALUES_SHOWN).replace(/^(.{200}).+/s, '$1…');
    const receiver = () => (this.receiver === undefined ? '' : `(${spell(this.receiver)}).`);
    return (this.#source ??= `${receiver()}${functions[this.id].name}(${Array.from(this.args, spell).join(', ')})`);
  }

  /** @param {string} kind */
  wants(kind) {
    // Without snapshots it is not known whether the call was given a callback, which may be to blame.
    return this.thorough && !this.tally.classes.has(kind) && this.tally.rejections < MOST_REJECTIONS;
  }

  /** @param {import('../watch/frame').Effect} effect */
  record(effect) {
    if (!this.wants(effect.class)) return;
    const stack = unwatched(() => positionsIn(effect.trace));
    if (!this.#isToBlame(effect, stack)) {
      this.tally.rejections++;
      return;
    }
    this.tally.classes.add(effect.class);
    const place = stack.find(({ file }) => numberOf(file) !== undefined);
    reportOn(this.id).effects.push({
      class: effect.class,
      origin: effect.origin,
      stack: place ? [{ ...place, file: pathOf(place.file) }] : [],
      counterexample: effect.after ? `${effect.after.describe()}; ${this.describe()}` : this.describe(),
    });
  }

  /**
   * What a test's own code does, or a callback that the call was given, is not the function's effect.
   * @param {import('../watch/frame').Effect} effect
   * @param {import('../watch/trace').Position[]} stack
   */
  #isToBlame({ trace }, stack) {
    const place = stack.find(isUsersCode);
    if (!place) return !this.callbacks && (!trace || !RUNNER_AT_WORK.test(String(trace.stack)));
    const [inside] = String(trace?.stack).split(place.file);
    if (RUNNER_AT_WORK.test(inside) || numberOf(place.file) === undefined) return false;
    if (!this.callbacks) return true;
    const { file, lines } = functions[this.id];
    const isOwnLine = numberOf(place.file) === file && lines[0] <= place.line && place.line <= lines[1];
    return isOwnLine && !this.callbacks.some((callback) => watchers.has(callback));
  }
}

const callHooks = {
  /**
   * @param {number} id
   * @param {unknown} receiver
   * @param {ArrayLike<unknown>} args
   */
  enter(id, receiver, args) {
    const call = new Call(id, receiver, args).begin();
    call.tally.calls++;
    reportOn(id).calls++;
    return call;
  },

  /** @param {Call} call */
  exit(call) {
    call.end('abandoned');
  },

  /**
   * Works out a parameter's default value.
   * @template T
   * @param {number} id
   * @param {() => T} evaluate
   */
  beforeEntering(id, evaluate) {
    const call = new Call(id, undefined, []).begin();
    try {
      return evaluate();
    } finally {
      call.end('abandoned');
    }
  },

  /**
   * @template T
   * @param {T} value
   * @param {Call} call
   */
  pause(value, call) {
    call.end('paused');
    return value;
  },

  /**
   * @template T
   * @param {T} value
   * @param {Call} call
   */
  resume(value, call) {
    if (call.state === 'paused') call.begin();
    return value;
  },

  /**
   * @template T
   * @param {T} value
   * @param {Call} call
   */
  abandon(value, call) {
    call.end('abandoned');
    return value;
  },
};

module.exports = { callHooks };
