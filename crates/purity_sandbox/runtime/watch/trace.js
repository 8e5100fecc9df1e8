// Reads stack traces, which V8 and QuickJS write alike.

/** @typedef {{ file: string, line: number, column: number }} Position */

const POSITION = /^\s*at (?:async )?(?:.*? \((.+):(\d+):(\d+)\)|(.+):(\d+):(\d+))$/;

/**
 * Innermost first.
 * @param {Error | undefined} trace
 * @returns {Position[]}
 */
function positionsIn(trace) {
  return String(trace?.stack)
    .split('\n')
    .flatMap((text) => {
      const [file, line, column] = POSITION.exec(text)?.slice(1).filter(Boolean) ?? [];
      return file ? [{ file, line: Number(line), column: Number(column) }] : [];
    });
}

module.exports = { positionsIn };
