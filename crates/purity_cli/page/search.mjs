// The search box takes the patterns of `--only`, in any case, and any part of a name too.

import { functions, top } from './data.mjs';

/** @type {string[][] | undefined} */
let spellings;

/** Lets `Cart.total()`, `cart#total` and `cart total` find the same function. @param {string} text */
function normalised(text) {
  return text
    .toLowerCase()
    .replaceAll(', ', ',')
    .replace(/[\s.:#$]+/g, '.');
}

/** Each way to name a function, or what holds it. @param {import('./data.mjs').Listed} listed */
function spell({ module, member, short, file }) {
  // The folders above a project are no part of any name in it.
  const above = /^(\/|\.\.\/|\w:)/.test(top.path) ? top.path : '';
  const home = module.replace(above, '');
  const stem = home.replace(/\.([cm]?[jt]sx?|vue|svelte)$/, '');
  const source = /^(\/|\.\.\/|\w:)/.test(file) ? (file.split('/').at(-1) ?? '') : file;
  return [...new Set([`${home}.${member}`, `${stem}.${short}`, source])].map(normalised);
}

/** A glob starts and ends where a part of a name does. @param {string} glob */
function toRegExp(glob) {
  /** @type {Record<string, string>} */
  const wildcards = { '**/': '(.*/)?', '**': '.*', '*': '[^/]*', '?': '[^/]' };
  /** @param {string} text @returns {string} */
  const translate = (text) =>
    text.replace(/\{([^{}]*)\}|\*\*\/?|\W/g, (token, /** @type {string | undefined} */ options) =>
      options === undefined ? (wildcards[token] ?? `\\${token}`) : `(${options.split(',').map(translate).join('|')})`,
    );
  return new RegExp(`(^|[./])${translate(glob)}($|[./(])`);
}

/** @param {string} text @returns {(index: number) => boolean} */
export function matcher(text) {
  const query = normalised(
    text
      .trim()
      .replace(/^(\.\/|:)/, '')
      .replace(/\(\)$/, ''),
  );
  if (!query) return () => true;
  const all = (spellings ??= functions.map(spell));
  const glob = /[*{]/.test(query) ? toRegExp(query) : undefined;
  return (index) => all[index].some((name) => glob?.test(name) ?? name.includes(query));
}
