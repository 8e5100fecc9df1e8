// A program while it is being written: its units, its drivers, and the filling in of hops.

const { fill } = require('../template');

/** @typedef {import('./types').Hop} Hop */
/** @typedef {import('./types').Unit} Unit */

class Draft {
  /** @type {Unit[]} */
  units = [];
  /** @type {import('./types').Entry[]} */
  drivers = [];
  numbers = 0;

  /**
   * @param {import('./types').Language} language
   * @param {import('../random').Random} random
   * @param {import('./types').Shape} shape
   */
  constructor(language, random, shape) {
    this.language = language;
    this.random = random;
    this.shape = shape;
    this.commonjs = language.hasCommonjs && random.chance(50);
  }

  number() {
    return String(++this.numbers);
  }

  /** @param {string} template @param {Record<string, string>} [words] */
  fill(template, words) {
    return fill(template, { TYPE: this.shape.type ?? '', MAKE: this.shape.make, ...words });
  }

  /** Finds or adds a unit. @param {string} name */
  unit(name, commonjs = this.commonjs) {
    let unit = this.units.find((known) => known.name === name && known.commonjs === commonjs);
    if (!unit) {
      unit = { name, commonjs, imports: new Set(), declarations: new Set(), loading: [], exports: new Set() };
      this.units.push(unit);
    }
    return unit;
  }

  /** Gives a driver its place in the order of calls. @param {Unit} unit @param {string} name */
  enlist(unit, name) {
    unit.exports.add(name);
    this.drivers.push({ unit: this.language.locate(unit), name });
  }

  /** Adds a driver, to be called before any that its body adds. @param {Unit} unit @param {() => string} body */
  drive(unit, body) {
    const name = `drive${this.drivers.length + 1}`;
    this.enlist(unit, name);
    unit.declarations.add(fill(this.language.syntax.driver, { NAME: name, BODY: body() }));
  }

  /** The statements that take `object` through `hops`, of which the last has no `NEXT`.
   * @param {Unit} unit @param {string} object @param {Hop[]} hops @returns {string} */
  travel(unit, object, [hop, ...rest]) {
    const number = this.number();
    /** @type {Record<string, string>} */
    const words = { $: number, IN: object, OUT: `value${number}` };
    /** @param {Unit} where @param {string} template */
    const expand = (where, template) => {
      if (template.includes('SPOIL')) words.SPOIL = this.travel(where, `spare${number}`, [this.write()]);
      if (template.includes('NEXT')) words.NEXT = this.noise(where) + this.travel(where, words.OUT, rest);
      return this.fill(template, words);
    };

    if (hop.other) {
      const name = hop.other.join().includes('$') ? `Part${number}` : 'Helpers';
      const other = this.unit(name, this.commonjs || hop.commonjs);
      const takes = hop.takes?.map((taken) => fill(taken, words));
      words.OTHER = this.language.link(unit, other, { ...hop, takes });
      for (const template of hop.other) other.declarations.add(expand(other, template));
    }
    // `NEXT` may lie in any part, and its drivers must come after this hop's.
    const declareAndRun = () => {
      for (const template of hop.top ?? []) unit.declarations.add(expand(unit, template));
      return expand(unit, hop.code ?? '');
    };
    const { later, driver } = hop;
    if (driver) this.enlist(unit, fill(driver, words));
    if (!later) return declareAndRun();
    let code = '';
    this.drive(unit, () => {
      code = declareAndRun();
      return expand(unit, later);
    });
    return code;
  }

  write() {
    return this.random.entry(this.shape.writes)[1];
  }

  /** Now and then, an effect that has nothing to do with the subject. @param {Unit} unit */
  noise(unit) {
    return this.random.chance(20) ? `${this.travel(unit, '', [this.random.entry(this.language.noise)[1]])} ` : '';
  }
}

module.exports = { Draft };
