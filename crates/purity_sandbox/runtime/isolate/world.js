// The globals that code finds in the sandbox. None of them leads out of it.

const { GLOBALS, RANDOM_IN_CRYPTO } = require('../watch/catalogue');
const { opaque } = require('../watch/heap');
const { watchIntrinsics, watchedEnvironment } = require('../watch/intrinsics');
const { effect } = require('../watch/monitor');
const { owners } = require('../watch/state');
const { installClock } = require('./clock');
const { liveRecorder, missing, partial, recorder } = require('./ghosts');
const { below, fraction } = require('./random');

/** The names that the language defines. QuickJS adds a few of the web's. */
const LANGUAGE_GLOBALS = new Set([...Object.getOwnPropertyNames(globalThis), 'Intl']);
for (const name of ['performance', 'queueMicrotask', 'atob', 'btoa', 'DOMException']) LANGUAGE_GLOBALS.delete(name);

/** Globals whose properties change by themselves. */
const LIVE = new Set(['document', 'localStorage', 'sessionStorage', 'history', 'navigator', 'location', 'screen']);
const MISSING = [
  'AbortController',
  'AbortSignal',
  'Blob',
  'Event',
  'EventTarget',
  'FormData',
  'Headers',
  'Request',
  'Response',
];
/** What `process` says about where it runs. */
const PROCESS_FACTS = {
  argv: ['node', 'main.js'],
  platform: 'linux',
  arch: 'x64',
  pid: 1,
  version: 'v20.0.0',
  versions: { node: '20.0.0' },
};

/** Each is loaded when it is first used, as most code needs none. */
const STAND_INS = {
  Buffer: () => require('./stand-ins/bytes').Buffer,
  TextDecoder: () => require('./stand-ins/bytes').TextDecoder,
  TextEncoder: () => require('./stand-ins/bytes').TextEncoder,
  Intl: () => require('./stand-ins/intl'),
  URL: () => require('./stand-ins/url').URL,
  URLSearchParams: () => require('./stand-ins/url').URLSearchParams,
  structuredClone: () => require('./stand-ins/clone'),
};

/** Makes every proxy known as one, so that snapshots set off no traps. */
function trackProxies() {
  const proxies = new WeakSet();
  opaque.has = WeakSet.prototype.has.bind(proxies);
  globalThis.Proxy = new Proxy(Proxy, {
    construct(RealProxy, [target, handler]) {
      const proxy = new RealProxy(target, handler);
      proxies.add(proxy);
      return proxy;
    },
  });
}

/**
 * @param {object} holder
 * @param {string} key
 * @param {() => unknown} get
 */
function defineGetter(holder, key, get) {
  const set = (/** @type {unknown} */ value) => Object.defineProperty(holder, key, { value, writable: true });
  Object.defineProperty(holder, key, { get, set, configurable: true });
}

function makeProcess() {
  const process = {
    // In development, libraries print warnings that are no part of the code under test.
    env: watchedEnvironment({ NODE_ENV: 'production' }, 'process.env'),
    nextTick: (/** @type {Function} */ callback, /** @type {unknown[]} */ ...args) =>
      queueMicrotask(() => callback(...args)),
  };
  for (const [key, value] of Object.entries(PROCESS_FACTS)) {
    defineGetter(process, key, () => (effect('system', `process.${key}`), value));
  }
  return process;
}

function makeCrypto() {
  const hex = (/** @type {number} */ length) => Array.from({ length }, () => below(16).toString(16)).join('');
  /** @type {Record<string, unknown>} */
  const members = Object.fromEntries(RANDOM_IN_CRYPTO.map((name) => [name, recorder(`crypto.${name}`, 'random')]));
  members.randomUUID = () => (effect('random', 'crypto.randomUUID'), [8, 4, 4, 4, 12].map(hex).join('-'));
  members.getRandomValues = (/** @type {Uint8Array} */ array) => {
    effect('random', 'crypto.getRandomValues');
    array.forEach((_, at) => (array[at] = below(256)));
    return array;
  };
  return members;
}

/**
 * `window` has the globals. Anything else on it is part of the page.
 * @param {any} realm
 */
function makeWindow(realm) {
  const page = liveRecorder('window', 'io');
  return new Proxy(realm, {
    get: (_, key) => (key in realm ? realm[key] : page[key]),
    set: (_, key, value) => (effect('mutable_state', `assigns window.${String(key)}`), Reflect.set(realm, key, value)),
  });
}

/** @param {any} realm */
function installWorld(realm) {
  trackProxies();
  installClock(realm);
  realm.Math.random = () => fraction();
  watchIntrinsics(realm);
  // Code can reach these through any value, without naming a global.
  for (const type of ['Array', 'Function', 'Object', 'String'])
    owners.set(realm[type].prototype, { name: `${type}.prototype`, born: 0, since: 0 });

  realm.process = makeProcess();
  for (const [name, kind] of GLOBALS) {
    const [first, second] = name.split('.');
    const value = (LIVE.has(name) ? liveRecorder : recorder)(name, kind);
    Object.defineProperty(second ? realm[first] : realm, second ?? first, {
      value,
      writable: true,
      configurable: true,
    });
  }
  for (const name of MISSING) realm[name] = missing(name);
  for (const [name, load] of Object.entries(STAND_INS)) defineGetter(realm, name, load);
  Object.assign(realm, {
    global: realm,
    self: realm,
    window: makeWindow(realm),
    crypto: partial('crypto', makeCrypto()),
  });
}

/**
 * A scope in which any name but the language's own, and those allowed, fails.
 * @param {string[]} allowed
 */
function barrenScope(allowed) {
  /**
   * @param {object} _
   * @param {string | symbol} name
   */
  function refuse(_, name) {
    if (typeof name === 'symbol') return undefined;
    effect(GLOBALS.get(name) ?? 'mutable_state', `uses the outer name ${name}`);
    throw new ReferenceError(`${name} is not defined`);
  }
  return new Proxy(Object.create(null), {
    has: (_, name) => typeof name === 'string' && !LANGUAGE_GLOBALS.has(name) && !allowed.includes(name),
    get: refuse,
    set: (target, name) => Boolean(refuse(target, name)),
  });
}

module.exports = { barrenScope, installWorld };
