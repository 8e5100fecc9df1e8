// Gives the runtime's own files the `require` that they have under Node.

/**
 * @param {(file: string) => Function} compile Wraps one of the runtime's files in a function.
 * @param {string} entry
 */
module.exports = function boot(compile, entry) {
  /** @type {Map<string, { exports: unknown }>} */
  const modules = new Map();

  /** @param {string} file */
  function load(file) {
    let module = modules.get(file);
    if (!module) {
      modules.set(file, (module = { exports: {} }));
      compile(file)(module, (/** @type {string} */ specifier) => {
        const parts = file.split('/').slice(0, -1);
        for (const part of specifier.split('/')) {
          if (part === '..') parts.pop();
          else if (part !== '.') parts.push(part);
        }
        return load(`${parts.join('/')}.js`);
      });
    }
    return module.exports;
  }

  return load(entry);
};
