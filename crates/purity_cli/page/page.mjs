// The filters, and drawing the page whenever its address changes.

import { chokepoints, countVerdicts, functions, project, shelves, strings, top, VERDICTS } from './data.mjs';
import { button, byId, counted, element } from './elements.mjs';
import { describeLink, drawList } from './list.mjs';
import { drawMap } from './map.mjs';
import { matcher } from './search.mjs';
import { currentView, NO_FILTERS, show } from './view.mjs';

/** Whether a function passes all the filters but those of its verdict and place. @param {import('./view.mjs').View} view */
function sieve(view) {
  const isFound = matcher(view.search);
  const freed = view.line ? new Set(chokepoints[Number(view.line) - 1]?.[1]) : undefined;
  return (/** @type {import('./data.mjs').Listed} */ { index, isPublic, effects }) =>
    (isPublic || !view.public) &&
    (!freed || freed.has(index)) &&
    (!view.effect || effects.some(([kind]) => strings[kind] === view.effect)) &&
    isFound(index);
}

function chosenShelf() {
  const shelf = shelves.get(currentView().at);
  return shelf?.parent ? shelf : top;
}

function draw() {
  const [view, chosen] = [currentView(), chosenShelf()];
  const [passes, hidden] = [sieve(view), view.hide.split(',')];
  const isShown = (/** @type {import('./data.mjs').Listed} */ { verdict }) => !hidden.includes(verdict);
  const here = chosen.members.filter(passes);
  const matches = here.filter(isShown);

  if (byId('search').value !== view.search) byId('search').value = view.search;
  byId('effect').value = view.effect;
  byId('public').checked = Boolean(view.public);
  countVerdicts(here).forEach((count, index) => {
    byId(VERDICTS[index]).checked = !hidden.includes(VERDICTS[index]);
    byId(`${VERDICTS[index]}-count`).textContent = `${count.toLocaleString('en')} ${VERDICTS[index]}`;
  });
  lineButtons.forEach((pick, index) => (pick.ariaPressed = String(view.line === String(index + 1))));
  const where = chosen === top ? '' : ` in ${chosen.path.slice(top.path.length).replace(/[./]$/, '')}`;
  byId('count').textContent = counted(matches.length, 'function') + where + (view.line ? ', freed by one line' : '');
  byId('reset').hidden = matches.length === functions.length;

  drawMap(chosen, new Set(functions.filter(passes).filter(isShown)));
  drawList(matches, view.effect);
}

function readControls() {
  show({
    search: byId('search').value,
    effect: byId('effect').value,
    public: byId('public').checked ? 'yes' : '',
    hide: VERDICTS.filter((verdict) => !byId(verdict).checked).join(),
  });
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (event.key === '/' && event.target !== byId('search')) {
    byId('search').focus();
  } else if (event.key === 'Escape') {
    const isFiltered = Object.entries(currentView()).some(([name, value]) => value && name in NO_FILTERS);
    const above = chosenShelf().parent;
    if (isFiltered) show(NO_FILTERS);
    else if (above) show({ at: above === top ? '' : above.path });
  } else {
    return;
  }
  event.preventDefault();
}

function buildControls() {
  document.title = `${project}: purity map`;
  byId('project').textContent = project;
  for (const verdict of VERDICTS) {
    const box = Object.assign(element('input', ''), { type: 'checkbox', id: verdict });
    const badge = Object.assign(element('span', `badge ${verdict}`), { id: `${verdict}-count` });
    byId('verdicts').append(element('label', '', box, badge));
  }
  const kinds = new Set(functions.flatMap(({ effects }) => effects.map(([kind]) => strings[kind])));
  byId('effect').append(...[...kinds].sort().map((kind) => new Option(kind)));
  byId('filters').addEventListener('input', readControls);
  byId('filters').addEventListener('submit', (event) => event.preventDefault());
  byId('reset').addEventListener('click', () => {
    show({ ...NO_FILTERS, at: '' });
    byId('list').querySelector('summary')?.focus();
  });
  document.addEventListener('keydown', onKey);
}

const lineButtons = chokepoints.map(([link, frees], index) => {
  const line = String(index + 1);
  const toggle = () => show({ ...NO_FILTERS, at: '', line: currentView().line === line ? '' : line });
  return button('', toggle, element('b', '', counted(frees.length, 'function')), ': ', ...describeLink(link));
});
byId('chokepoints').append(...lineButtons.map((pick) => element('li', '', pick)));
if (chokepoints.length === 0) byId('chokepoints').replaceWith('No single line stands in the way of a function.');
byId('chokepoint-section').toggleAttribute('open', matchMedia('(min-width: 901px)').matches);

buildControls();
draw();
// The browser would otherwise put back old values of the controls.
history.scrollRestoration = 'manual';
addEventListener('popstate', draw);
