// Enough of `Intl` to see who relies on the default locale or zone. It formats every locale alike.

const { INTL_CLASSES, watchIntl } = require('../../watch/intrinsics');
const { effect } = require('../../watch/monitor');
const { partial } = require('../ghosts');

/** @type {Record<string, Record<string, (...args: any[]) => unknown>>} */
const METHODS = {
  Collator: { compare: (left, right) => String(left).localeCompare(String(right), 'en') },
  DateTimeFormat: {
    format(...dates) {
      if (dates.length === 0) effect('time', 'Intl.DateTimeFormat.prototype.format');
      return new Date(Number(dates[0] ?? 0)).toISOString();
    },
  },
  DisplayNames: { of: String },
  ListFormat: { format: (items) => [...items].join(', ') },
  NumberFormat: { format: (number) => String(Number(number)) },
  PluralRules: { select: (count) => (count === 1 ? 'one' : 'other') },
  RelativeTimeFormat: { format: (count, unit) => `${count} ${unit}` },
};

/** @param {string} name */
const formatter = (name) =>
  function () {
    return partial(`Intl.${name}`, { ...METHODS[name] });
  };

const intl = Object.fromEntries([...INTL_CLASSES, 'DateTimeFormat'].map((name) => [name, formatter(name)]));
watchIntl(intl);

module.exports = partial('Intl', intl);
