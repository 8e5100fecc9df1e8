// Watches the parts of the language itself that see the clock, chance, the time zone or the locale.

const { TIMERS } = require('./catalogue');
const { currentFrame, effect, switchTo } = require('./monitor');

const DATE_PARTS = ['FullYear', 'Month', 'Date', 'Hours', 'Minutes', 'Seconds'];
const LOCAL_TIME_METHODS = [
  ...DATE_PARTS.flatMap((part) => [`get${part}`, `set${part}`]),
  ...['getDay', 'getTimezoneOffset', 'toDateString', 'toTimeString'],
];
const LOCAL_TIME_TEXT = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d[\d:.]*$|^\d+\/\d+\/\d+$/;
const INTL_CLASSES = [
  'Collator',
  'DisplayNames',
  'ListFormat',
  'NumberFormat',
  'PluralRules',
  'RelativeTimeFormat',
  'Segmenter',
];

/** @type {WeakSet<Function>} The functions that {@link intercept} made. */
const watchers = new WeakSet();

/**
 * Has `notice` called before each call of `holder[key]`, which otherwise looks and behaves as it did.
 * @param {any} holder
 * @param {string} key
 * @param {(args: any[], constructing: boolean, receiver?: any) => void} notice
 */
function intercept(holder, key, notice) {
  const original = holder?.[key];
  if (typeof original !== 'function' || watchers.has(original)) return;
  /** @type {Function} */
  const watcher = new Proxy(original, {
    apply(target, receiver, args) {
      notice(args, false, receiver);
      // How the platform goes about it is not the caller's doing: `console.log`, for one, reads the environment.
      const caller = switchTo(undefined);
      try {
        return Reflect.apply(target, receiver, args);
      } finally {
        switchTo(caller);
      }
    },
    construct(target, args, newTarget) {
      notice(args, true);
      return Reflect.construct(target, args, newTarget === watcher ? target : newTarget);
    },
  });
  watchers.add(watcher);
  Reflect.set(holder, key, watcher);
}

/**
 * Makes a call of `holder[key]` an effect.
 * @param {any} holder
 * @param {string} origin A dotted name that ends with the key.
 * @param {string} kind
 * @param {(args: any[]) => boolean} [when]
 */
function watch(holder, origin, kind, when) {
  intercept(holder, origin.slice(origin.lastIndexOf('.') + 1), (args) => {
    if (!when || when(args)) effect(kind, origin);
  });
}

/** @param {any[]} args */
const lacksLocale = ([locale]) => locale === undefined;
/** @param {any[]} args */
const lacksLocaleOrZone = ([locale, options]) => locale === undefined || options?.timeZone === undefined;
/** @param {any[]} args */
const namesLocalTime = (args) => args.length > 1 || (typeof args[0] === 'string' && LOCAL_TIME_TEXT.test(args[0]));

/** @param {any} realm */
function watchDates(realm) {
  const { prototype } = realm.Date;
  watch(realm.Date, 'Date.now', 'time');
  watch(realm.Date, 'Date.parse', 'system', ([text]) => namesLocalTime([text]));
  for (const method of LOCAL_TIME_METHODS) watch(prototype, `Date.prototype.${method}`, 'system');
  for (const part of ['', 'Date', 'Time'])
    watch(prototype, `Date.prototype.toLocale${part}String`, 'system', lacksLocaleOrZone);
  // An argument is taken to be ordinary data, which may be turned into text.
  intercept(prototype, 'toString', (_args, _constructing, date) => {
    if (!currentFrame()?.inputs?.has(date)) effect('system', 'Date.prototype.toString');
  });
  intercept(realm, 'Date', (args, constructing) => {
    if (args.length === 0 || !constructing) effect('time', 'Date');
    else if (namesLocalTime(args)) effect('system', 'Date');
  });
  prototype.constructor = realm.Date;
}

/** @param {any} intl */
function watchIntl(intl) {
  for (const name of INTL_CLASSES) watch(intl, `Intl.${name}`, 'system', lacksLocale);
  watch(intl, 'Intl.DateTimeFormat', 'system', lacksLocaleOrZone);
}

/** @param {any} realm A global object. */
function watchIntrinsics(realm) {
  watchDates(realm);
  watch(realm.Math, 'Math.random', 'random');
  for (const timer of TIMERS) watch(realm, timer, 'time');
  for (const type of ['Number', 'BigInt'])
    watch(realm[type].prototype, `${type}.prototype.toLocaleString`, 'system', lacksLocale);
  const strings = realm.String.prototype;
  for (const to of ['Lower', 'Upper']) watch(strings, `String.prototype.toLocale${to}Case`, 'system', lacksLocale);
  watch(strings, 'String.prototype.localeCompare', 'system', (args) => args[1] === undefined);
}

/**
 * `process.env`, or the like: any look at it is an effect.
 * @template {object} T
 * @param {T} target
 * @param {string} origin
 */
function watchedEnvironment(target, origin) {
  /** @type {Record<string, Function>} */
  const traps = {};
  for (const trap of /** @type {const} */ (['get', 'set', 'has', 'deleteProperty', 'ownKeys'])) {
    traps[trap] = (/** @type {T} */ _, /** @type {PropertyKey} */ key, /** @type {unknown} */ value) => {
      if (typeof key !== 'symbol') effect('system', key === undefined ? origin : `${origin}.${key}`);
      return trap === 'set' ? Reflect.set(target, key, value) : Reflect[trap](target, key);
    };
  }
  return /** @type {T} */ (new Proxy(target, traps));
}

module.exports = { INTL_CLASSES, watch, watchIntl, watchIntrinsics, watchedEnvironment, watchers };
