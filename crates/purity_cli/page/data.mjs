// What the report says, and the tree of folders that holds it.

import { byId } from './elements.mjs';

/**
 * Numbers other than lines are indexes into `strings`, for chains into `links`, and for `frees` into `rows`.
 * @typedef {[name: number, file: number, line: number, code: string | null]} Link
 * @typedef {[kind: number, phrase: number, origin: number, chain: number[], advice: number]} Effect
 * @typedef {[module: number, member: string, short: string | null, verdict: string, isPublic: boolean, file: number,
 *   line: number, conditions: string, assumes: number[], effects: Effect[]]} Row
 * @typedef {[link: number, frees: number[]]} Chokepoint
 * @typedef {typeof functions[number]} Listed
 *
 * A folder, package or module. Its `path` is its name in the address, and ends in a separator if it has children.
 * @typedef {{ path: string, label: string, parent?: Shelf, children: Shelf[], members: Listed[] }} Shelf
 */

export const VERDICTS = ['pure', 'conditional', 'unknown', 'impure'];

/** @type {[string, string[], Link[], [number, string[]][], Row[], Chokepoint[]]} */
export const [project, strings, links, modules, rows, chokepoints] = JSON.parse(byId('data').textContent);

export const functions = rows.map((row, index) => {
  const [module, member, short, verdict, isPublic, file, line, conditions, assumes, effects] = row;
  const names = { module: strings[module], member, short: short ?? member, file: strings[file] };
  return { index, ...names, verdict, isPublic, line, conditions, assumes, effects };
});

/** @type {Map<string, Shelf>} */
export const shelves = new Map();
export const top = buildShelves();

/** @param {Listed[]} members */
export function countVerdicts(members) {
  const counts = VERDICTS.map(() => 0);
  for (const { verdict } of members) counts[VERDICTS.indexOf(verdict)] += 1;
  return counts;
}

function buildShelves() {
  /** @type {Shelf} */
  const root = { path: '', label: '', children: [], members: functions };
  const steps = new Map(modules.map(([name, path]) => [strings[name], path]));
  for (const listed of functions) {
    let parent = root;
    for (const label of steps.get(listed.module) ?? []) {
      const path = parent.path + label;
      const shelf = shelves.get(path) ?? { path, label, children: [], members: [] };
      if (shelf.members.push(listed) === 1) parent.children.push(shelf);
      shelves.set(path, shelf);
      parent = shelf;
    }
  }
  return tidied(root);
}

/** Skips folders that hold just one thing, and puts the purest first. @param {Shelf} shelf @returns {Shelf} */
function tidied(shelf) {
  const [only, ...others] = shelf.children;
  if (only && others.length === 0 && (shelf.path || only.children.length > 0))
    return tidied(Object.assign(only, { label: shelf.label + only.label }));
  const ranked = shelf.children.map(tidied).map((child) => {
    const [pure, conditional] = countVerdicts(child.members);
    return { child: Object.assign(child, { parent: shelf }), share: (pure + conditional) / child.members.length };
  });
  ranked.sort((a, b) => b.share - a.share || b.child.members.length - a.child.members.length);
  return Object.assign(shelf, { children: ranked.map(({ child }) => child) });
}
