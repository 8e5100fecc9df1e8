// Turns a chain's pieces into declarations.

const { fill } = require('../template');

/** @typedef {import('./types').Piece} Piece */
/** @typedef {import('./plan').Link} Link */
/** @typedef {Record<string, string>} Words */
/** @typedef {{ code: string, sort: string }} Value */

class Writer {
  /** @type {string[][]} */
  groups = [];
  /** @type {string[]} */
  wires = [];
  declared = new Set();
  numbers = 0;

  /** @param {import('./types').Language} language @param {import('../random').Random} random */
  constructor(language, random) {
    this.language = language;
    this.random = random;
  }

  /** @param {string[]} templates @param {Words} words */
  declare(templates, words) {
    const group = templates.map((template) => fill(template, words)).filter((text) => !this.declared.has(text));
    for (const text of group) this.declared.add(text);
    if (group.length > 0) this.groups.push(group);
  }

  /** Declares what a piece needs, and gives its code. @param {Piece} piece @param {Words} words */
  place({ top = [], wire, code }, words) {
    const all = { ...words, $: String(++this.numbers) };
    this.declare(top, all);
    if (wire) this.wires.push(fill(wire, all));
    return fill(code, all);
  }

  /** The words that describe a value. @param {Value} value @param {Words} words */
  describe({ code, sort }, words) {
    const { type = '', idle, top = [] } = this.language.sorts[sort];
    this.declare(top, words);
    return { ...words, IT: code, SORT: fill(type, words), IDLE: fill(idle, words) };
  }

  /** @param {Value} value @param {import('./plan').Step[]} steps @param {Words} words */
  carry(value, steps, words) {
    return steps.reduce((carried, [, piece]) => {
      const sort = piece.gives ?? carried.sort;
      this.describe({ code: '', sort }, words);
      return { code: this.place(piece, carried.sort ? this.describe(carried, words) : words), sort };
    }, value);
  }

  /** Writes the rest of the chain, and gives the words of the first link. @param {Link[]} links @param {string} box */
  open([{ run }, ...rest], box) {
    const number = ++this.numbers;
    const OUT = `box${number}`;
    return {
      IN: box,
      OUT,
      NEXT: rest.length > 0 ? this.chain(rest, OUT) : '',
      PORT: `Port${number}`,
      BASE: `Base${number}`,
      QUIET: `Quiet${number}`,
      RUN: run ?? (this.random.chance(25) ? 'run' : `run${number}`),
    };
  }

  /** The statement that takes `box` through the links. @param {Link[]} links @param {string} box @returns {string} */
  chain(links, box) {
    if (this.random.chance(40)) {
      const OUT = `box${++this.numbers}`;
      return this.place(this.language.helper, { IN: box, OUT, NEXT: this.chain(links, OUT) });
    }
    const words = this.open(links, box);
    const { made, site } = links[0];
    const value = this.carry({ code: '', sort: '' }, made, words);
    return this.place(site[1], made.length > 0 ? this.describe(value, words) : words);
  }

  /** The words of an entry that hands the reader a value. @param {Link[]} links @param {string} held */
  handOver(links, held) {
    const words = this.open(links, 'box');
    const { made, carried, site } = links[0];
    const value = this.carry({ code: '', sort: '' }, made, words);
    const given = this.describe(value, words);
    const called = this.carry({ code: fill(held, given), sort: value.sort }, carried, words);
    return { ...given, BODY: this.place(site[1], this.describe(called, words)) };
  }

  /** Writes the whole program, and gives the user's code. @param {import('./types').Entry} entry @param {Link[]} links */
  program(entry, links) {
    const words = entry.held ? this.handOver(links, entry.held) : { BODY: this.chain(links, 'box') };
    const outside = this.place(entry, words);
    this.declare(this.language.wiring, { BODY: this.wires.join(' ') });
    return outside;
  }
}

module.exports = { Writer };
