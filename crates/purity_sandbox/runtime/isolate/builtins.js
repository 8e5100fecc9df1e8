// Node's modules, as the sandbox has them: recorders for those with effects, and stand-ins for common others.

const { MODULES } = require('../watch/catalogue');
const { missing, partial, recorder } = require('./ghosts');

/** @type {any} */
const realm = globalThis;

/**
 * @param {unknown} type
 * @param {unknown} props
 * @param {unknown} key
 */
const jsx = (type, props, key) => ({ type, props, key });

/** @type {Record<string, () => unknown>} */
const STAND_INS = {
  assert: () => require('./stand-ins/assert'),
  'assert/strict': () => require('./stand-ins/assert'),
  buffer: () => partial('buffer', { Buffer: realm.Buffer }),
  console: () => realm.console,
  crypto: () => partial('crypto', { ...realm.crypto, webcrypto: realm.crypto, ...require('./stand-ins/hash') }),
  events: () => require('./stand-ins/events'),
  path: () => require('./stand-ins/path'),
  'path/posix': () => require('./stand-ins/path'),
  process: () => realm.process,
  timers: () => realm,
  'timers/promises': () => recorder('timers', 'time'),
  url: () => partial('url', require('./stand-ins/url')),
  util: () => partial('util', require('./stand-ins/util')),
  // JSX only describes, so it can do without its library.
  'react/jsx-runtime': () => ({ jsx, jsxs: jsx, Fragment: 'Fragment' }),
};

/** @type {Map<string, unknown>} */
const loaded = new Map();

/**
 * What a specifier that leads to no file gives.
 * @param {string} specifier
 */
function builtin(specifier) {
  const name = specifier.replace(/^node:/, '');
  if (!loaded.has(name)) {
    const kind = MODULES.get(name);
    loaded.set(
      name,
      kind ? recorder(name, kind) : Object.hasOwn(STAND_INS, name) ? STAND_INS[name]() : missing(specifier),
    );
  }
  return loaded.get(name);
}

module.exports = { builtin };
