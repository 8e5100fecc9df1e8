// One set of inputs for one function, and the calls that are made with it.

const { Frame } = require('../watch/frame');
const { changedKeys, isObject, kindOf } = require('../watch/heap');
const { switchTo } = require('../watch/monitor');
const { show } = require('../watch/show');
const { adopt, adoptionsSoFar, owners } = require('../watch/state');
const { fireTimers, travel } = require('./clock');
const { lacking } = require('./ghosts');
const { ANY, InputMaker } = require('./inputs');
const { pick } = require('./random');
const { existing, make, source, sources } = require('./recipe');
const { classOf, familyOf } = require('./registry');

/**
 * @typedef {import('./types').Host} Host
 * @typedef {import('./types').Site} Site
 * @typedef {import('./registry').Target} Target
 * @typedef {'returned' | 'threw' | 'unprepared' | 'lacked' | 'exhausted'} Ending
 */

const MOST_VALUES_DRAWN = 20;
const MOST_VALUES_COMPARED = 2000;

class Call extends Frame {
  /** @type {Ending} */
  ending = 'unprepared';
  /** @type {unknown} What it returned or threw. */
  value;
  /** The value's structure. */
  fingerprint = '';

  /** @param {Trial} trial */
  constructor(trial) {
    super();
    this.trial = trial;
  }

  describe() {
    return this.trial.describe();
  }

  /** @param {string} kind */
  wants(kind) {
    // What follows a missing API, such as the handling of its error, would not happen on a real platform.
    return !lacking.has(this) && super.wants(kind);
  }
}

/**
 * Results are compared by structure, except for what a module owns: another call may have changed that since.
 * @param {unknown} result
 * @param {number} adoptions An owner that was found after these does not count, so that each call is spelt alike.
 */
function fingerprintOf(result, adoptions) {
  return show(result, MOST_VALUES_COMPARED, (object) => {
    const owner = owners.get(object);
    if (owner?.born === 0 && owner.since <= adoptions) return owner.name;
    return typeof object === 'function' || Object.hasOwn(object, 'constructor') ? kindOf(object) : undefined;
  });
}

/** @param {unknown} error */
const isOverflow = (error) => error instanceof RangeError && error.message.startsWith('Maximum call stack size');

/**
 * The value of a promise, or the first values of a generator.
 * @param {any} result
 * @param {string} kind
 */
async function follow(result, kind) {
  if (kind === 'Promise') return await result;
  const values = [];
  for await (const value of result) if (values.push(value) === MOST_VALUES_DRAWN) break;
  return values;
}

/** @type {WeakMap<Target, Function | undefined>} */
const receiverClasses = new WeakMap();

class Trial {
  /** @type {{ receiver: unknown, args: unknown[], inputs: Frame['inputs'] } | undefined} */
  #made;
  /** @type {number | undefined} */
  #adoptions;

  /**
   * @param {Site} site
   * @param {Target} target
   * @param {number} size
   */
  constructor(site, target, size) {
    this.site = site;
    this.target = target;
    const { holder, invoke } = target;
    if ((invoke || site.receiver) && !receiverClasses.has(target)) receiverClasses.set(target, classOf(target));
    this.type = receiverClasses.get(target);
    this.constructs =
      site.form === 'constructor' || (!invoke && !this.type && site.receiver !== null && /^[A-Z]/.test(site.name));
    const inputs = new InputMaker(site, size);
    this.receiver = this.#chooseReceiver(inputs);
    this.args = inputs.argumentsFor(site, invoke ? 0 : holder.length);
  }

  /** @param {InputMaker} inputs */
  #chooseReceiver(inputs) {
    const { holder, invoke, born } = this.target;
    if (this.constructs) return undefined;
    if (this.type)
      return inputs.instanceOf(this.site.name.startsWith('[') ? this.type : pick(familyOf(this.type, this.site.name)));
    if (!invoke)
      return this.site.receiver ? inputs.value(ANY, { ...this.site.receiver, hints: ['object'] }, '') : undefined;
    const name = owners.get(holder)?.name ?? (typeof holder === 'function' ? holder.name : this.site.holder);
    if (!owners.has(holder)) adopt(holder, { name, born });
    return existing(holder, name);
  }

  /**
   * The call as source code.
   * @param {string} receiver
   */
  spell(receiver) {
    const { name, form } = this.site;
    const args = sources(this.args);
    if (this.constructs) return `new ${this.target.holder.name}(${args})`;
    if (this.receiver === undefined) return `${name}(${args})`;
    if (!this.target.invoke && !this.type) return `${name}.call(${sources([this.receiver, ...this.args])})`;
    const member = name.startsWith('[') ? `${receiver}${name}` : `${receiver}.${name}`;
    return form === 'getter' ? member : form === 'setter' ? `${member} = ${args || undefined}` : `${member}(${args})`;
  }

  /** @returns {string} */
  describe() {
    const call = this.spell(source(this.receiver));
    const { maker, holder, invoke } = this.target;
    if (!(maker instanceof Call)) return call;
    const name = invoke ? source(this.receiver) : this.site.name;
    if (maker.value === holder) return `const ${name} = ${maker.describe()}; ${call}`;
    // Nothing outside its maker can name it.
    return `/* inside ${maker.trial.site.name} */ ${call}`;
  }

  /** Whether the inputs of the last call are still as they were, so that another must give the same result. */
  canRepeat() {
    let same = this.#made !== undefined;
    this.#made?.inputs?.forEach(({ before }, object) => (same &&= changedKeys(object, before).length === 0));
    return same;
  }

  /**
   * Calls the function, on another date each time.
   * @param {Host} host
   * @param {number} fuel
   * @param {boolean} [suspicious]
   */
  run(host, fuel, suspicious = false) {
    const call = new Call(this);
    call.suspicious = suspicious;
    travel();
    const stopped = host.guard(() => this.#perform(call, host), fuel);
    switchTo(undefined);
    if (stopped || isOverflow(call.value)) call.ending = 'exhausted';
    if (stopped) host.guard(() => call.settle(), fuel);
    if (lacking.has(call)) call.ending = 'lacked';
    return call;
  }

  /**
   * Constructors may have effects, which are not those of the function under test.
   * @param {Call} call
   */
  #prepare(call) {
    if (this.#made) {
      call.inputs = this.#made.inputs;
      return this.#made;
    }
    const setup = new Call(this);
    switchTo(setup);
    const receiver = make(this.receiver);
    const args = this.args.map(make);
    switchTo(undefined);
    setup.settle();
    call.hold(this.site.receiver || this.type ? receiver : undefined, args);
    return (this.#made = { receiver, args, inputs: call.inputs });
  }

  /**
   * @param {Call} call
   * @param {Host} host
   */
  #perform(call, host) {
    const { holder, invoke } = this.target;
    try {
      const { receiver, args } = this.#prepare(call);
      switchTo(call);
      call.ending = 'threw';
      call.value = this.constructs
        ? new holder(...args)
        : invoke
          ? invoke(receiver, args)
          : Reflect.apply(holder, receiver, args);
      call.ending = 'returned';
    } catch (error) {
      call.value = error;
    }
    const kind = isObject(call.value) && !owners.has(call.value) ? kindOf(call.value) : '';
    if (kind === 'Promise' || kind.endsWith('Generator')) {
      follow(call.value, kind).then(
        (value) => (call.value = value),
        (error) => Object.assign(call, { ending: 'threw', value: error }),
      );
    }
    host.drain();
    fireTimers(host.drain);
    switchTo(undefined);
    call.settle();
    if (call.effects.length === 0) call.fingerprint = fingerprintOf(call.value, (this.#adoptions ??= adoptionsSoFar()));
  }
}

module.exports = { Call, Trial };
