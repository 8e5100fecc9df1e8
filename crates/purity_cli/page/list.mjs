// The functions that pass the filters, each with its chains.

import { links, strings } from './data.mjs';
import { byId, element } from './elements.mjs';

const ROWS_AT_ONCE = 200;

/** @type {import('./data.mjs').Listed[]} */
let waiting = [];
let markedEffect = '';

/** @param {typeof waiting} matches @param {string} effect */
export function drawList(matches, effect) {
  [waiting, markedEffect] = [[...matches], effect];
  byId('list').replaceChildren();
  addRows();
  byId('list-frame').scrollTop = 0;
}

function addRows() {
  const added = waiting.splice(0, ROWS_AT_ONCE).map(row);
  byId('list').append(...added);
  byId('more').hidden = waiting.length === 0;
  return added;
}

/** @param {import('./data.mjs').Listed} listed */
function row(listed) {
  const { verdict, module, short, effects } = listed;
  const home = /^([a-z]\w*\.)+[A-Z]/.test(module) ? module.split('.').at(-1) : module.split('/').at(-1);
  const kinds = element('small', '', effects.map(([kind]) => strings[kind]).join(', '));
  const summary = element('summary', '', element('span', `badge ${verdict}`, verdict), ` ${home} ${short} `, kinds);
  const details = element('details', '', summary);
  details.addEventListener('toggle', () => details.append(explanation(listed)), { once: true });
  return details;
}

/** @param {import('./data.mjs').Listed} listed */
function explanation({ file, line, conditions, assumes, effects }) {
  const isMarked = (/** @type {import('./data.mjs').Effect} */ [kind]) => strings[kind] === markedEffect;
  const chains = [...effects.filter(isMarked), ...effects.filter((effect) => !isMarked(effect))].map((effect) => {
    const [kind, phrase, origin, chain, advice] = effect;
    const name = element(isMarked(effect) ? 'mark' : 'b', '', strings[kind]);
    return element(
      'div',
      isMarked(effect) ? 'chain marked' : 'chain',
      element('p', '', name, `: ${strings[phrase]} (`, element('code', '', strings[origin]), ')'),
      element('ol', '', ...chain.map((link) => element('li', '', ...describeLink(link)))),
      strings[advice] && element('p', '', `To settle it: ${strings[advice]}`),
    );
  });
  const trust = assumes.map((sentence) => element('p', '', element('small', '', `Assumes: ${strings[sentence]}`)));
  return element('div', '', place(file, line), conditions && element('p', '', conditions), ...chains, ...trust);
}

/** @param {string} file @param {number} line */
function place(file, line) {
  return element('span', 'place', line > 0 ? `${file}:${line}` : file);
}

/** @param {number} link */
export function describeLink(link) {
  const [name, file, line, code] = links[link];
  return [
    element('code', '', strings[name]),
    ' ',
    place(strings[file], line),
    code ? element('code', 'line', code) : '',
  ];
}

byId('more').addEventListener('click', () => addRows()[0].querySelector('summary')?.focus());
