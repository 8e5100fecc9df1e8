// What the driver asks of a generator.

/**
 * A program with one function named `reader`, whose verdict is on trial.
 *
 * @typedef {object} Program
 * @property {number} seed
 * @property {boolean} impure Whether the reader is meant to be impure.
 * @property {boolean} [takesCallback] The way to the effect leads through a callback, so `conditional` is right.
 * @property {string[]} hops The steps between the reader and the effect.
 * @property {string[]} traits The other choices that made it.
 * @property {Record<string, string>} files
 */

/**
 * @typedef {object} Generator
 * @property {string} kind
 * @property {string} language
 * @property {(seed: number) => Program} generate
 * @property {(programs: Program[], folder: string) => boolean[]} observe Runs them: was each reader impure?
 * @property {string} judged What `purity` is given, below a program's folder.
 * @property {number} leastKeptPure The share of harmless readers that must be pure, since `unknown` is never wrong.
 */

module.exports = {};
