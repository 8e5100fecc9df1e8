// The map of a project. Names reach the page only as text nodes and attribute values, never as markup.
/* global document, Option, ResizeObserver */

/**
 * Numbers other than lines and counts are indexes into `strings`, or for chains into `links`.
 * @typedef {[name: number, file: number, line: number]} Link
 * @typedef {[kind: number, phrase: number, origin: number, chain: number[], advice: number]} Effect
 * @typedef {[module: number, member: string, verdict: string, isPublic: boolean, file: number, line: number,
 *   conditions: string, assumes: number[], effects: Effect[]]} Row
 * @typedef {[link: number, frees: number, code: string | null]} Chokepoint
 * @typedef {{ name: string, size: number, counts: number[], tile: HTMLElement }} Module
 */

const VERDICTS = ['pure', 'conditional', 'unknown', 'impure'];
const ROWS_AT_ONCE = 200;

/** @param {string} id */
const byId = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/** @type {[string[], Link[], Row[], Chokepoint[]]} */
const [strings, links, rows, chokepoints] = JSON.parse(byId('data').textContent);

const functions = rows.map(([module, member, verdict, isPublic, file, line, conditions, assumes, effects]) => {
  const name = `${strings[module]} ${member}`;
  return {
    module: strings[module],
    name,
    key: searchKey(name),
    verdict,
    isPublic,
    file,
    line,
    conditions,
    assumes,
    effects,
  };
});
/** @typedef {typeof functions[number]} Listed */

const modules = groupModules();
/** @type {Module | undefined} */
let chosen;
/** @type {Listed[]} */
let matches = [];

/** Lets `Cart.total`, `cart:total` and `cart total` all find the same function. @param {string} text */
function searchKey(text) {
  return text
    .toLowerCase()
    .replace(/[\s.:#]+/g, ' ')
    .trim();
}

/**
 * @param {string} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

/** @param {number} count @param {string} noun */
function counted(count, noun) {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

/** @param {number} file @param {number} line */
function place(file, line) {
  return element('span', 'place', line > 0 ? `${strings[file]}:${line}` : strings[file]);
}

function groupModules() {
  /** @type {Map<string, Module>} */
  const byName = new Map();
  for (const { module: name, verdict } of functions) {
    const module = byName.get(name) ?? {
      name,
      size: 0,
      counts: VERDICTS.map(() => 0),
      tile: element('button', 'tile'),
    };
    module.size += 1;
    module.counts[VERDICTS.indexOf(verdict)] += 1;
    byName.set(name, module);
  }
  /** @param {Module} module */
  const purity = ({ counts, size }) => (counts[0] + counts[1]) / size;
  return [...byName.values()].sort((a, b) => purity(b) - purity(a) || b.size - a.size);
}

/** @param {Module} module */
function fillTile(module) {
  const { name, counts, tile } = module;
  const description = `${name}: ${VERDICTS.map((verdict, index) => `${counts[index]} ${verdict}`).join(', ')}`;
  Object.assign(tile, { title: description, ariaLabel: description, tabIndex: -1 });
  VERDICTS.forEach((verdict, index) => {
    if (counts[index] > 0) tile.appendChild(element('span', verdict)).style.flex = String(counts[index]);
  });
  tile.append(element('b', '', name.split('/').at(-1) ?? name));
  tile.addEventListener('click', () => choose(module === chosen ? undefined : module));
}

/**
 * Halves the modules by size along the longer side, which keeps their order: the core gathers top left.
 * @param {Module[]} group
 * @param {number} left @param {number} top @param {number} width @param {number} height
 */
function layOut(group, left, top, width, height) {
  if (group.length === 1) {
    const { tile } = group[0];
    Object.assign(tile.style, { left: `${left}px`, top: `${top}px`, width: `${width}px`, height: `${height}px` });
    /** @type {HTMLElement} */ (tile.lastElementChild).hidden = width < 44 || height < 22;
    return;
  }
  const total = group.reduce((sum, { size }) => sum + size, 0);
  let [cut, before] = [1, group[0].size];
  while (cut < group.length - 1 && before + group[cut].size / 2 < total / 2) before += group[cut++].size;
  const [across, down] = width > height ? [(width * before) / total, 0] : [0, (height * before) / total];
  layOut(group.slice(0, cut), left, top, across || width, down || height);
  layOut(group.slice(cut), left + across, top + down, width - across, height - down);
}

/** The map is one stop for Tab, and arrow keys move within it. @param {KeyboardEvent} event */
function moveInMap(event) {
  const at = modules.findIndex(({ tile }) => tile === event.target);
  const steps = {
    ArrowLeft: at - 1,
    ArrowUp: at - 1,
    ArrowRight: at + 1,
    ArrowDown: at + 1,
    Home: 0,
    End: modules.length - 1,
  };
  const next = modules[steps[/** @type {keyof steps} */ (event.key)]];
  if (!next) return;
  event.preventDefault();
  modules[at].tile.tabIndex = -1;
  next.tile.tabIndex = 0;
  next.tile.focus();
}

/** @param {Module | undefined} module */
function choose(module) {
  if (chosen) chosen.tile.ariaPressed = 'false';
  if (module) module.tile.ariaPressed = 'true';
  chosen = module;
  filter();
}

function filter() {
  const query = searchKey(byId('search').value);
  const [effect, onlyPublic] = [byId('effect').value, byId('public').checked];
  const verdicts = VERDICTS.filter((verdict) => byId(verdict).checked);
  const found = functions.filter(
    ({ key, verdict, isPublic, effects }) =>
      verdicts.includes(verdict) &&
      (isPublic || !onlyPublic) &&
      key.includes(query) &&
      (!effect || effects.some(([kind]) => strings[kind] === effect)),
  );
  const foundIn = new Set(found.map(({ module }) => module));
  for (const { name, tile } of modules) tile.classList.toggle('unmatched', !foundIn.has(name));

  matches = found.filter(({ module }) => !chosen || module === chosen.name);
  byId('count').textContent = counted(matches.length, 'function') + (chosen ? ` in ${chosen.name}` : '');
  byId('all-modules').hidden = !chosen;
  byId('list').replaceChildren();
  showMore();
}

function showMore() {
  const list = byId('list');
  list.append(...matches.slice(list.childElementCount, list.childElementCount + ROWS_AT_ONCE).map(row));
  byId('more').hidden = list.childElementCount === matches.length;
}

/** @param {Listed} listed */
function row(listed) {
  const { verdict, name, effects } = listed;
  const kinds = element('small', '', effects.map(([kind]) => strings[kind]).join(', '));
  const details = element(
    'details',
    '',
    element('summary', '', element('span', `badge ${verdict}`, verdict), ` ${name} `, kinds),
  );
  details.addEventListener('toggle', () => details.append(explanation(listed)), { once: true });
  return details;
}

/** @param {Listed} listed */
function explanation({ file, line, conditions, assumes, effects }) {
  const parts = [place(file, line)];
  if (conditions) parts.push(element('p', '', conditions));
  for (const [kind, phrase, origin, chain, advice] of effects) {
    parts.push(
      element(
        'p',
        '',
        element('b', '', strings[kind]),
        `: ${strings[phrase]} (`,
        element('code', '', strings[origin]),
        ')',
      ),
    );
    parts.push(element('ol', '', ...chain.map((link) => element('li', '', ...describeLink(link)))));
    if (strings[advice]) parts.push(element('p', '', `To settle it: ${strings[advice]}`));
  }
  return element(
    'div',
    '',
    ...parts,
    ...assumes.map((sentence) => element('p', '', element('small', '', `Assumes: ${strings[sentence]}`))),
  );
}

/** @param {number} link */
function describeLink(link) {
  const [name, file, line] = links[link];
  return [element('code', '', strings[name]), ' ', place(file, line)];
}

function buildFilters() {
  VERDICTS.forEach((verdict, index) => {
    const box = Object.assign(element('input', ''), { type: 'checkbox', id: verdict, checked: true });
    const count = modules.reduce((sum, { counts }) => sum + counts[index], 0).toLocaleString('en');
    byId('verdicts').append(element('label', '', box, ' ', element('span', `badge ${verdict}`, `${count} ${verdict}`)));
  });
  const kinds = new Set(functions.flatMap(({ effects }) => effects.map(([kind]) => strings[kind])));
  byId('effect').append(...[...kinds].sort().map((kind) => new Option(kind)));
  byId('filters').addEventListener('input', filter);
  byId('filters').addEventListener('submit', (event) => event.preventDefault());
  byId('all-modules').addEventListener('click', () => choose(undefined));
  byId('more').addEventListener('click', showMore);
  document.addEventListener('keydown', (event) => {
    if (event.key !== '/' || event.target === byId('search')) return;
    event.preventDefault();
    byId('search').focus();
  });
}

function buildMap() {
  const map = byId('map');
  for (const module of modules) {
    fillTile(module);
    map.append(module.tile);
  }
  modules[0].tile.tabIndex = 0;
  map.addEventListener('keydown', moveInMap);
  new ResizeObserver(() => layOut(modules, 0, 0, map.clientWidth, map.clientHeight)).observe(map);
}

function buildChokepoints() {
  for (const [link, frees, code] of chokepoints) {
    const heading = element('div', '', element('b', '', counted(frees, 'function')), ': ', ...describeLink(link));
    byId('chokepoints').append(element('li', '', heading, element('code', '', code ?? '')));
  }
  if (chokepoints.length === 0) byId('chokepoints').replaceWith('No single call stands in the way of a function.');
}

buildFilters();
if (modules.length > 0) buildMap();
buildChokepoints();
filter();
