// Chooses the pieces of a chain.

/** The most links, and carriers for each value. One lost trail hides all that follows it, so many chains are short. */
const SIZES = [1, 1, 2, 3];

/** @typedef {import('./types').Piece} Piece */
/** @typedef {[name: string, piece: Piece]} Step */

/**
 * A hidden call or an end is only a `site`. Where the reader is handed the value, it is `made` outside the reader, and
 * `carried` further inside it.
 *
 * @typedef {{ made: Step[], carried: Step[], site: Step, run?: string }} Link
 */

/** @param {Piece} piece @param {string} sort */
const accepts = (piece, sort) => (piece.takes ?? sort) === sort;

/** Whether a piece needs its value before the reader runs. @param {Piece} piece */
const takesEarly = ({ top = [], wire = '' }) => [...top, wire].some((template) => /\bIT\b/.test(template));

/** @param {Step[]} steps */
const sortOf = (steps) => steps.findLast(([, { gives }]) => gives)?.[1].gives ?? '';

class Planner {
  /** @param {import('./types').Language} language @param {import('../random').Random} random */
  constructor(language, random) {
    this.language = language;
    this.random = random;
    this.impure = random.chance(60);
    this.size = random.pick(SIZES);
    this.features = random.pick(language.dialects);
  }

  /** The pieces that this program may have, and that fit.
   * @template {Piece} T @param {Record<string, T>} table @param {(piece: T) => unknown} fits */
  options(table, fits) {
    /** @param {T} piece */
    const isAllowed = ({ needs, wire }) => (!needs || this.features.includes(needs)) && (this.impure || !wire);
    return Object.entries(table).filter(([, piece]) => isAllowed(piece) && fits(piece));
  }

  /** @template {Piece} T @param {Record<string, T>} table @param {(piece: T) => unknown} fits */
  pick(table, fits = () => true) {
    return this.random.pick(this.options(table, fits));
  }

  /** Some carriers for a value. @param {Step[]} before @param {(piece: Piece) => boolean} fits */
  carry(before, fits) {
    const steps = [...before];
    for (let left = this.random.below(this.size + 1); left > 0; left -= 1) {
      const sort = sortOf(steps);
      // Until the wiring has run, a value that depends on it is the wrong one.
      const isWired = steps.some(([, { wire }]) => wire);
      // Those that take any sort are many, and tell less about dispatch.
      const isParticular = this.random.chance(60);
      const step = this.pick(
        this.language.carriers,
        (piece) =>
          (isParticular ? piece.takes === sort : !piece.takes) && fits(piece) && !(isWired && takesEarly(piece)),
      );
      if (step) steps.push(step);
    }
    return steps.slice(before.length);
  }

  /** @param {Step[]} made @param {Step[]} carried @returns {Link} */
  called(made, carried) {
    const sort = sortOf([...made, ...carried]);
    return { made, carried, site: this.pick(this.language.sites, (piece) => accepts(piece, sort)) };
  }

  /** @param {Step} maker */
  valueLink(maker) {
    return this.called([maker, ...this.carry([maker], () => true)], []);
  }

  /** @param {Record<string, Piece>} table @returns {Link} */
  bareLink(table) {
    return { made: [], carried: [], site: this.pick(table) };
  }

  innerLink() {
    if (this.random.chance(30)) return this.bareLink(this.language.hidden);
    return this.valueLink(this.pick(this.language.makers));
  }

  /** The first link, and how the reader gets its value. @param {Step} maker
   * @returns {{ link: Link, entry: [string, import('./types').Entry] } | undefined} */
  handOver(maker) {
    const made = [maker, ...this.carry([maker], () => true)];
    const isNamed = made.length === 1 && 'named' in maker[1];
    const entry = this.pick(
      this.language.entries,
      (piece) => piece.held && accepts(piece, sortOf(made)) && (isNamed || !piece.unseen),
    );
    return (
      entry && {
        link: this.called(
          made,
          this.carry(made, (piece) => !takesEarly(piece)),
        ),
        entry,
      }
    );
  }

  plan() {
    const { language, random } = this;
    const builtIn = random.chance(15)
      ? this.pick(language.builtIns, ({ impure }) => impure === this.impure)
      : undefined;
    const inner = random.below(this.size) + (builtIn ? 0 : 1);
    const links = Array.from({ length: inner }, () => this.innerLink());
    links.push(builtIn ? this.valueLink(builtIn) : this.bareLink(this.impure ? language.effects : language.harmless));

    const [maker] = links[0].made;
    const handed = maker && random.chance(60) ? this.handOver(maker) : undefined;
    if (handed) links[0] = handed.link;
    links[links.length - 1].run = builtIn?.[1].run;
    return { links, entry: handed?.entry ?? this.pick(language.entries, ({ held }) => !held) };
  }
}

module.exports = { Planner };
