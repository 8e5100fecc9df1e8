// The shapes that the generator and its two languages agree on.

/**
 * One step of a route, as templates. In them, `IN` is the object as it arrives, `OUT` is the variable that it leaves
 * in, `NEXT` is the rest of the route, `TYPE` is its type, `MAKE` makes another like it, and `SPOIL` writes `spare$`.
 *
 * `$` is a number that is new for each use of the hop. A declaration without one is made once, so that the subject and
 * the decoys share it. Whatever keeps an object between calls must have one, or a decoy's write could hit the subject.
 *
 * @typedef {object} Hop
 * @property {string} [code] Statements that run where the route has got to.
 * @property {string[]} [top] Declarations of the current module or class.
 * @property {string} [later] The body of a new driver, which is called after those before it have settled.
 * @property {string} [driver] The name of one of `top` that is such a driver.
 * @property {string[]} [other] Declarations of a second module or class, which `OTHER` names.
 * @property {string[]} [takes] The names that `other` exports.
 * @property {Link} [link] How JavaScript imports them; by name unless this says otherwise.
 * @property {boolean} [commonjs] The second module is CommonJS, whatever the first is.
 * @property {boolean} [first] Only starts a route, since it needs `IN` to be a global.
 * @property {boolean} [timer] Goes on only after loading has ended, with no driver's help.
 * @property {boolean} [waits] Waits for another thread, which would deadlock in a class initialiser.
 */

/** @typedef {'named' | 'namespace' | 'dynamic'} Link */
/** @typedef {Record<string, Hop>} Hops */

/**
 * What kind of object the subject is. Each of `writes` changes `number`, and none of `reads` does.
 *
 * @typedef {object} Shape
 * @property {string} make
 * @property {string} number An expression that reads a number from `IN`.
 * @property {Hops} writes
 * @property {Hops} reads
 * @property {string} [type]
 * @property {Record<string, string>} [classes] The declarations that `make` needs, by name.
 */

/**
 * Where the subject is kept: at `root` followed by `path`. `sibling` is the path of a decoy in the same constant.
 *
 * @typedef {{ top: string[], root: string, path?: string, sibling?: string }} Home
 */

/**
 * A module or a class.
 *
 * @typedef {object} Unit
 * @property {string} name
 * @property {boolean} commonjs
 * @property {Set<string>} imports
 * @property {Set<string>} declarations
 * @property {string[]} loading Statements that run last while it is loaded.
 * @property {Set<string>} exports
 */

/** @typedef {{ unit: string, name: string }} Entry A function, and the file or class that has it. */

/**
 * @typedef {object} Plan
 * @property {string} main The file or class to load.
 * @property {Entry} reader
 * @property {Entry[]} drivers In the order in which to call them.
 */

/** @typedef {import('../types').Program & Plan} Program */

/**
 * @typedef {object} Language
 * @property {string} name
 * @property {Hops} hops
 * @property {Hops} noise
 * @property {Record<string, Shape>} shapes
 * @property {Record<string, Home>} homes
 * @property {boolean} hasCommonjs
 * @property {{ local: string, global: string, reader: string, driver: string }} syntax Templates with `NAME` and `BODY`.
 * @property {(unit: Unit) => string} locate The name by which a unit is loaded.
 * @property {(user: Unit, owner: Unit, name: string) => string} refer Lets one unit use another's global.
 * @property {(user: Unit, owner: Unit, hop: Hop) => string} link Joins a hop's two units, and gives `OTHER`.
 * @property {(owner: Unit, main: Unit, classes: Record<string, string>, add: (name: string) => Unit) => void} declare
 *   Declares the subject's classes.
 * @property {(units: Unit[], seed: number) => Record<string, string>} render
 * @property {(programs: Program[], folder: string) => boolean[]} observe Runs them: did each reader's answer change?
 * @property {string} judged What `purity` is given, below a program's folder.
 */

module.exports = {};
