// The tiles of one folder, and the way back up from it.

import { countVerdicts, project, top, VERDICTS } from './data.mjs';
import { button, byId, element } from './elements.mjs';
import { show } from './view.mjs';

/** @typedef {import('./data.mjs').Shelf} Shelf */

/** In square pixels: room for a name, and for a fingertip. The map grows downwards to give each tile this much. */
const LEAST_AREA = 5200;
/** Tiles are this much wider than tall, as names are. */
const STRETCH = 3;

/** @type {Shelf | undefined} */
let opened;
/** @type {{ shelf: Shelf, tile: HTMLElement }[]} */
let tiles = [];

/** @param {Shelf} chosen @param {Set<import('./data.mjs').Listed>} matches */
export function drawMap(chosen, matches) {
  const folder = chosen.children.length > 0 ? chosen : (chosen.parent ?? top);
  if (folder !== opened) open(folder);
  for (const { shelf, tile } of tiles) {
    const counts = countVerdicts(shelf.members.filter((listed) => matches.has(listed)));
    const description = `${shelf.label}: ${VERDICTS.map((verdict, index) => `${counts[index]} ${verdict}`).join(', ')}`;
    Object.assign(tile, { title: description, ariaLabel: description });
    if (tile === document.activeElement) byId('caption').textContent = description;
    if (shelf.children.length === 0) tile.ariaPressed = String(shelf === chosen);
    tile.classList.toggle('unmatched', !counts.some(Boolean));
    const left = counts.reduce((rest, count) => rest - count, shelf.members.length);
    [...counts, left].forEach((count, index) => {
      const part = /** @type {HTMLElement} */ (tile.children[index]);
      [part.style.flex, part.hidden] = [String(count), count === 0];
    });
  }
}

/** @param {Shelf} folder */
function open(folder) {
  const [previous, hadFocus] = [opened, byId('map-section').contains(document.activeElement)];
  opened = folder;
  tiles = folder.children.map((shelf) => ({ shelf, tile: tileOf(shelf, folder) }));
  byId('map').replaceChildren(...tiles.map(({ tile }) => tile));
  byId('breadcrumb').replaceChildren(...crumbs(folder));
  byId('caption').textContent = 'Sized by functions, purest first';
  byId('map-frame').scrollTop = 0;
  fit();
  const start = tiles.find(({ shelf }) => previous && previous.path.startsWith(shelf.path)) ?? tiles[0];
  if (start) start.tile.tabIndex = 0;
  if (hadFocus) start?.tile.focus();
}

/** @param {Shelf} shelf @param {Shelf} folder */
function tileOf(shelf, folder) {
  const choose = () => show({ at: tile.ariaPressed === 'true' ? folder.path : shelf.path });
  const parts = [...VERDICTS, 'left-out'].map((verdict) => element('span', verdict));
  const words = shelf.label.replace(/\.$/, '.*').split(/(?<=[a-z])(?=[A-Z.])|(?<=[/_])/);
  const name = element('b', '', ...words.flatMap((word) => [word, element('wbr', '')]));
  const tile = button(shelf.children.length > 0 ? 'tile folder' : 'tile', choose, ...parts, name);
  const caption = () => (byId('caption').textContent = tile.title);
  return Object.assign(tile, { tabIndex: -1, onfocus: caption, onpointerenter: caption });
}

/** @param {Shelf} folder @returns {HTMLElement[]} */
function crumbs(folder) {
  const label = folder === top ? project : folder.label.replace(/[./]$/, '');
  const crumb = button('crumb', () => show({ at: folder === top ? '' : folder.path }), label);
  return [...(folder.parent ? crumbs(folder.parent) : []), crumb];
}

function fit() {
  const { clientWidth: width, clientHeight: room } = byId('map-frame');
  if (!opened || tiles.length === 0 || width === 0) return;
  const height = Math.max(room, Math.ceil((1.4 * LEAST_AREA * tiles.length) / width));
  const share = (width * height - LEAST_AREA * tiles.length) / opened.members.length;
  byId('map').style.height = `${height}px`;
  const sized = tiles.map(({ shelf, tile }) => ({ tile, area: LEAST_AREA + share * shelf.members.length }));
  layOut(sized, 0, 0, width, height);
}

/**
 * Halves the tiles by area, again and again. That keeps their order, so the core gathers at the top left.
 * @param {{ tile: HTMLElement, area: number }[]} group
 * @param {number} left @param {number} top @param {number} width @param {number} height
 */
function layOut(group, left, top, width, height) {
  if (group.length === 1) {
    const box = { left: `${left}px`, top: `${top}px`, width: `${width}px`, height: `${height}px` };
    Object.assign(group[0].tile.style, box);
    return;
  }
  const total = group.reduce((sum, { area }) => sum + area, 0);
  let [cut, before] = [1, group[0].area];
  while (cut < group.length - 1 && before + group[cut].area / 2 < total / 2) before += group[cut++].area;
  // Cut whichever way leaves the smaller half nearer to the shape of a name.
  const smaller = Math.min(before, total - before) / total;
  const misfit = (/** @type {number} */ shape) => Math.abs(Math.log(shape / STRETCH));
  const isSideBySide = misfit((width * smaller) / height) < misfit(width / (height * smaller));
  const [across, down] = isSideBySide ? [(width * before) / total, 0] : [0, (height * before) / total];
  layOut(group.slice(0, cut), left, top, across || width, down || height);
  layOut(group.slice(cut), left + across, top + down, width - across, height - down);
}

/** The tile beyond one edge that shares the most of that edge. @param {Element} from @param {string} key */
function neighbour(from, key) {
  const here = from.getBoundingClientRect();
  const shared = tiles.map(({ tile }) => {
    const there = tile.getBoundingClientRect();
    const rows = Math.min(here.bottom, there.bottom) - Math.max(here.top, there.top);
    const columns = Math.min(here.right, there.right) - Math.max(here.left, there.left);
    const [gap, length] = {
      ArrowLeft: [here.left - there.right, rows],
      ArrowRight: [there.left - here.right, rows],
      ArrowUp: [here.top - there.bottom, columns],
      ArrowDown: [there.top - here.bottom, columns],
    }[key] ?? [0, 0];
    return { tile, length: Math.abs(gap) < 1 ? length : 0 };
  });
  return shared.filter(({ length }) => length > 0).sort((a, b) => b.length - a.length)[0]?.tile;
}

/** The map is one stop for Tab, and arrow keys move within it. @param {KeyboardEvent} event */
function moveInMap(event) {
  const from = /** @type {HTMLElement} */ (event.target);
  const next = { Home: tiles[0].tile, End: tiles.at(-1)?.tile }[event.key] ?? neighbour(from, event.key);
  if (!next || event.altKey) return;
  event.preventDefault();
  for (const { tile } of tiles) tile.tabIndex = tile === next ? 0 : -1;
  next.focus();
}

byId('map').addEventListener('keydown', moveInMap);
new ResizeObserver(fit).observe(byId('map-frame'));
