// Watches Node's own modules and globals. Each goes on working as it did.

const { GLOBALS, MODULES, RANDOM_IN_CRYPTO } = require('../watch/catalogue');
const { watch, watchIntl, watchIntrinsics, watchedEnvironment } = require('../watch/intrinsics');

/** Loading others would slow every process down, or print a warning. */
const WATCHED_MODULES = ['fs', 'fs/promises', 'child_process', 'http', 'https', 'net', 'os'];
/** These compute, although their modules have effects. */
const HARMLESS = /^(isIP|validate|check|_|[A-Z])/;

/** @type {WeakSet<object>} */
const watchedRealms = new WeakSet();

/**
 * @param {any} holder
 * @param {string} name
 * @param {string} kind
 */
function watchMembers(holder, name, kind) {
  for (const [key, { value }] of Object.entries(Object.getOwnPropertyDescriptors(holder))) {
    if (typeof value === 'function' && !HARMLESS.test(key)) watch(holder, `${name}.${key}`, kind);
  }
}

function watchModules() {
  for (const name of WATCHED_MODULES) watchMembers(require(`node:${name}`), name, String(MODULES.get(name)));
  const crypto = require('node:crypto');
  for (const name of RANDOM_IN_CRYPTO) {
    if (Object.getOwnPropertyDescriptor(crypto, name)?.writable) watch(crypto, `crypto.${name}`, 'random');
  }
}

/** @param {any} realm */
function watchGlobals(realm) {
  for (const [name, kind] of GLOBALS) {
    const [first, second] = name.split('.');
    const holder = second ? realm[first] : realm;
    if (typeof Object.getOwnPropertyDescriptor(holder ?? {}, second ?? first)?.value === 'function')
      watch(holder, name, kind);
  }
  watchMembers(realm.console, 'console', 'io');
  watch(realm.performance, 'performance.now', 'time');
  for (const name of ['randomUUID', 'getRandomValues']) watch(realm.crypto, `crypto.${name}`, 'random');
  if (realm.process) realm.process.env = watchedEnvironment(realm.process.env, 'process.env');
}

/**
 * Jest gives each test file a realm of its own.
 * @param {any} realm
 */
function watchRealm(realm) {
  if (watchedRealms.has(realm)) return;
  watchedRealms.add(realm);
  watchIntrinsics(realm);
  watchIntl(realm.Intl);
  watchGlobals(realm);
}

module.exports = { watchModules, watchRealm };
