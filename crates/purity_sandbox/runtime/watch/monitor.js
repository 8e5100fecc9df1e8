// Keeps track of the calls in progress, and charges each event to them.

const { classOfChange } = require('./frame');
const { isObject, privateFields } = require('./heap');
const { adopt, assignments, changerOf, nameOf, noteAssignment, owners, suspects } = require('./state');

/** @typedef {import('./frame').Frame} Frame */

/** An event is charged to this many callers at most, so that deep recursion stays linear. */
const MOST_CALLERS = 64;

/** @type {Frame | undefined} */
let current;
let clock = 0;

/**
 * Makes `frame` the call in progress, and gives the one that was.
 * @param {Frame | undefined} frame
 */
function switchTo(frame) {
  const previous = current;
  current = frame;
  if (frame && frame.start === 0) frame.start = ++clock;
  return previous;
}

/**
 * Runs `action` with no call in progress, so that nothing is charged for it.
 * @template T
 * @param {() => T} action
 */
function unwatched(action) {
  const previous = switchTo(undefined);
  try {
    return action();
  } finally {
    current = previous;
  }
}

/** The usual limit would be used up by the hooks and a library's own calls. */
function deepTrace() {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 30;
  const trace = new Error();
  Error.stackTraceLimit = stackTraceLimit;
  return trace;
}

/**
 * Visits the calls in progress that began after `born`, innermost first.
 * @param {number} born
 * @param {(frame: Frame, trace: () => Error) => void} visit
 */
function charge(born, visit) {
  const innermost = current;
  /** @type {Error | undefined} */
  let error;
  const trace = () => (error ??= deepTrace());
  current = undefined;
  try {
    let frame = innermost;
    for (let depth = 0; frame && frame.start > born && depth < MOST_CALLERS; depth++) {
      visit(frame, trace);
      frame = frame.caller;
    }
  } finally {
    current = innermost;
  }
}

/**
 * @param {string} kind
 * @param {string} origin
 * @param {number} [born]
 * @param {Frame} [after]
 */
function effect(kind, origin, born = 0, after = undefined) {
  charge(born, (frame, trace) => {
    if (frame.wants(kind)) frame.record({ class: kind, origin, trace: trace(), after });
  });
}

/** @param {import('./frame').Access} access */
function writeHook(access) {
  /**
   * @template T
   * @param {T} object
   */
  return (object) => {
    if (!isObject(object)) return object;
    let known = current !== undefined && owners.has(object);
    for (let frame = current, depth = 0; frame && !known && depth < MOST_CALLERS; frame = frame.caller, depth++) {
      known = frame.inputs?.has(object) ?? false;
    }
    if (known) charge(0, (frame, trace) => frame.beforeWrite(object, access, trace));
    return object;
  };
}

/** What instrumented code calls, as `$purity`. A hook that wraps an expression gives its value back. */
const hooks = {
  /** When a scope that is entered now is born. */
  now: () => (current ? clock : 0),

  /**
   * Wraps a read of an outer variable.
   * @template T
   * @param {T} value
   * @param {string} variable
   * @param {number} born
   * @param {string} [key] The property that is read from it next.
   */
  read(value, variable, born, key) {
    if (!current || born >= current.start) return value;
    let changer = assignments.get(variable);
    if (isObject(value)) {
      if ((owners.get(value)?.born ?? Infinity) > born) adopt(value, { name: nameOf(variable), born });
      current.glance(value);
      if (key !== undefined) changer ??= changerOf(value, key);
    }
    if (current.suspicious) changer ??= suspects.get(nameOf(variable));
    if (changer && changer !== current) effect('mutable_state', `reads ${nameOf(variable)}`, born, changer);
    return value;
  },

  /**
   * Wraps an assignment to an outer variable.
   * @template T
   * @param {T} value
   * @param {string} variable
   * @param {number} born
   */
  assigned(value, variable, born) {
    if (!current || born >= current.start) return value;
    const name = nameOf(variable);
    noteAssignment(variable, current);
    effect(classOfChange({ name, born }), `assigns ${name}`, born);
    return value;
  },

  assign: writeHook('assign'),
  mutate: writeHook('mutate'),
  lend: writeHook('lend'),

  /**
   * Lets snapshots see a class's private fields.
   * @param {object} holder
   * @param {import('./heap').PrivateFields['peek']} peek
   * @param {string[]} caches
   */
  reveal(holder, peek, caches) {
    privateFields.set(holder, { peek, caches });
  },
};

module.exports = { currentFrame: () => current, effect, hooks, switchTo, unwatched };
