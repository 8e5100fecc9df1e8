// What the page shows is kept in its address alone, so Back, reloading and sharing all work.

/**
 * `at` is the path of a shelf, `hide` a list of verdicts, and `line` the rank of a chokepoint, from 1.
 * @typedef {Record<'at' | 'search' | 'hide' | 'effect' | 'public' | 'line', string>} View
 */

export const NO_FILTERS = { search: '', hide: '', effect: '', public: '', line: '' };

/** @returns {View} */
export function currentView() {
  return { at: '', ...NO_FILTERS, ...Object.fromEntries(new URLSearchParams(location.hash.slice(1))) };
}

/** @param {Partial<View>} change */
export function show(change) {
  const before = currentView();
  const settings = Object.entries({ ...before, ...change }).filter(([, value]) => value);
  // Back undoes a whole search, and not one letter of it.
  const isTyping = before.search && change.search;
  history[isTyping ? 'replaceState' : 'pushState'](null, '', `#${new URLSearchParams(settings)}`);
  dispatchEvent(new PopStateEvent('popstate'));
}
