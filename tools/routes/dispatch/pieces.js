// Short ways to write a piece, as its code and then its declarations.

/** @typedef {(code: string, ...top: string[]) => import('./types').Piece} Spelling */

/** @param {string} gives @returns {Spelling} */
const giving =
  (gives) =>
  (code, ...top) => ({ gives, code, top });

/** @param {string} takes @param {string} [gives] @returns {Spelling} */
const taking =
  (takes, gives) =>
  (code, ...top) => ({ takes, gives, code, top });

/** @type {Spelling} */
const piece = (code, ...top) => ({ code, top });

module.exports = { giving, piece, taking };
