// The parts that a chain is made of.
//
// The reader takes a box and passes it down a chain of links. A link is either a hidden call, or a value that can be
// called: a maker makes it, carriers move or wrap it, and a site calls it. What is called goes on to the next link.

/**
 * Templates, with these words:
 *
 * | `$`           | A number that is new for each use of the piece                                |
 * | `IN`, `OUT`   | The box where the piece starts, and the name that it has for `NEXT`           |
 * | `NEXT`        | The rest of the chain                                                         |
 * | `IT`, `SORT`  | The value, which a piece names once, and its type                             |
 * | `IDLE`        | A value of the same sort that does nothing                                    |
 * | `PORT`, `RUN` | The link's interface and its method. `BASE` and `QUIET` are the link's too.   |
 *
 * @typedef {object} Piece
 * @property {string} code An expression for a maker or a carrier, and else what the language has for a statement.
 * @property {string[]} [top] Declarations, and statements that run while loading.
 * @property {string} [wire] A statement that runs after loading and before the reader. It makes state, so the harmless
 *   programs have none.
 * @property {string} [takes] The sort of `IT`. Without one, any will do.
 * @property {string} [gives] The sort of `code`, if that is not the same.
 * @property {string} [needs] A feature that the program's dialect must have.
 */

/**
 * A maker that ends the chain with one of the platform's own objects, whose method is named `run`.
 *
 * @typedef {Piece & { run?: string, impure: boolean }} BuiltIn
 */

/**
 * How the reader gets the first link's value. `top` declares the reader, with `BODY`, in which the value is `held`.
 * `code` belongs to a user of the project, whom `purity` never sees, and gives a function that calls the reader.
 *
 * @typedef {object} Handover
 * @property {string} [held] Without this, the reader gets nothing but the box.
 * @property {string[]} [callbacks] A condition is the right answer if the value is, or wraps, one of these sorts.
 * @property {boolean} [unseen] Only the user makes the value, so it has to be of a class that names its interface.
 */

/** @typedef {Piece & Handover} Entry */
/** @typedef {Piece & { named?: boolean }} Maker `named` ones declare a class that names its interface. */

/**
 * A kind of value that can be called.
 *
 * @typedef {object} Sort
 * @property {string} [type]
 * @property {string} idle
 * @property {boolean} [hasContract] It is one of the platform's types, so a call of it on an argument or a field may
 *   make a condition.
 * @property {string[]} [top] What a link must declare to have such a value.
 */

/**
 * @typedef {object} Draft
 * @property {number} seed
 * @property {string[]} features
 * @property {string[][]} groups Declarations, each after those that it uses. A group stays in one module.
 * @property {string} outside The user's code.
 */

/**
 * @typedef {object} Language
 * @property {string} name
 * @property {string[][]} dialects The features of each.
 * @property {Record<string, Sort>} sorts
 * @property {Record<string, Entry>} entries
 * @property {Record<string, Maker>} makers
 * @property {Record<string, BuiltIn>} builtIns
 * @property {Record<string, Piece>} carriers
 * @property {Record<string, Piece>} sites
 * @property {Record<string, Piece>} hidden
 * @property {Record<string, Piece>} effects
 * @property {Record<string, Piece>} harmless
 * @property {Piece} helper Moves `NEXT` into a function of its own.
 * @property {string[]} wiring Declares the function `wire`, with `BODY`, if any piece needs it.
 * @property {(draft: Draft, random: import('../random').Random) => Record<string, string>} render
 * @property {import('../types').Generator['observe']} observe
 * @property {string} judged
 */

module.exports = {};
