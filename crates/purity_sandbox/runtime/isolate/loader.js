// Loads and links the code under test. ES modules arrive rewritten as functions, so one loader serves both kinds.

const { watchedEnvironment } = require('../watch/intrinsics');
const { effect, unwatched } = require('../watch/monitor');
const { builtin } = require('./builtins');
const { missing } = require('./ghosts');

/**
 * @typedef {import('./types').Manifest} Manifest
 * @typedef {{ exports: any, manifest: Manifest, failure?: { error: unknown } }} Module
 */

/**
 * @param {object} holder
 * @param {string} key
 * @param {() => unknown} get
 */
const bind = (holder, key, get) => Object.defineProperty(holder, key, { get, enumerable: true, configurable: true });

/** @type {WeakSet<object>} */
const esModules = new WeakSet();

/**
 * What `import * as name` gives for something that may be CommonJS.
 * @param {any} exports
 */
function namespaceOf(exports) {
  // Node gives an ES module the whole of a compiled one that has no default export.
  if (exports?.__esModule && (esModules.has(exports) || 'default' in exports)) return exports;
  return new Proxy(Object(exports), { get: (target, key) => (key === 'default' ? exports : target[key]) });
}

class Loader {
  /** @type {Map<string, Module>} In the order of their first import. */
  modules = new Map();

  /**
   * @param {import('./types').Host} host
   * @param {object} hooks What instrumented code calls.
   * @param {(manifest: Manifest) => void} onLoad
   * @param {object} [outerScope] Stands between each module and the globals.
   */
  constructor(host, hooks, onLoad, outerScope) {
    this.host = host;
    this.hooks = hooks;
    this.onLoad = onLoad;
    this.outerScope = outerScope;
  }

  /**
   * Gives the exports of a file, which runs first if it has not.
   * @param {string} file
   */
  load(file) {
    let module = this.modules.get(file);
    if (!module) {
      const fresh = (module = { exports: {}, manifest: this.host.manifest(file) });
      this.modules.set(file, module);
      this.onLoad(module.manifest);
      try {
        unwatched(() => this.#run(file, fresh));
      } catch (error) {
        module.failure = { error };
      }
    }
    if (module.failure) throw module.failure.error;
    return module.exports;
  }

  /**
   * For a module that the code under test can do without.
   * @param {string} file
   */
  tryToLoad(file) {
    try {
      this.load(file);
    } catch {
      // Its own functions are reported as untested, with the reason.
    }
  }

  /**
   * Reads the modules that `file` imports only for their types. One that declares a class has to run.
   * @param {string} file
   */
  learnTypes(file) {
    const { files, imported: specifiers } = this.host.manifest(file);
    for (const imported of specifiers.map((specifier) => files[specifier])) {
      if (!imported || this.modules.has(imported)) continue;
      try {
        const manifest = this.host.manifest(imported);
        if (manifest.sites.some(({ form, receiver }) => form === 'constructor' || receiver)) this.load(imported);
        else this.onLoad({ ...manifest, sites: [] });
      } catch {
        // Inputs are then guessed from the body.
      }
    }
  }

  /**
   * Only the specifiers that a module spells out lead anywhere, so that running code cannot choose files to read.
   * @param {Module} from
   * @param {string} specifier
   */
  #require({ manifest: { files } }, specifier) {
    if (Object.hasOwn(files, specifier)) return files[specifier] ? this.load(files[specifier]) : builtin(specifier);
    effect('code_loading', 'loads a module by a computed name');
    return missing(specifier);
  }

  /**
   * @param {string} file
   * @param {Module} module
   */
  #run(file, module) {
    const scope = Object.create(this.outerScope ?? null);
    const require = (/** @type {unknown} */ specifier) => this.#require(module, String(specifier));
    const system = {
      import: async (/** @type {unknown} */ specifier) => namespaceOf(require(specifier)),
      meta: { url: 'file:///project/module.js', dirname: '/project', env: watchedEnvironment({}, 'import.meta.env') },
      same: (/** @type {unknown} */ value) => value,
      link: (/** @type {Record<string, () => unknown>} */ own) => this.#link(module, scope, own),
      /** @type {{ error: unknown } | undefined} */
      failure: undefined,
    };
    const body = this.host.compile(file)(scope);
    if (!module.manifest.links) {
      require.resolve = missing('require.resolve');
      body.call(module.exports, this.hooks, system, module.exports, require, module, '/project/module.js', '/project');
      return;
    }
    // The body is async, in case the module awaits.
    body(this.hooks, system).catch((/** @type {unknown} */ error) => (system.failure = { error }));
    this.host.drain();
    if (system.failure) throw system.failure.error;
  }

  /**
   * An ES module's first step: its exports are in place before its imports run, as cycles need.
   * @param {Module} module
   * @param {object} scope
   * @param {Record<string, () => unknown>} own
   */
  #link(module, scope, own) {
    const { exports } = module;
    const links = module.manifest.links ?? [];
    Object.defineProperty(exports, '__esModule', { value: true });
    esModules.add(exports);
    for (const [name, get] of Object.entries(own)) bind(exports, name, get);

    const namespaces = links.map(({ specifier, imports, exports: passedOn }) => {
      /** @type {any} */
      let loaded;
      const namespace = () => (loaded ??= namespaceOf(this.#require(module, specifier)));
      const member = (/** @type {string} */ name) => (name === '*' ? namespace : () => namespace()[name]);
      for (const [local, name] of imports) bind(scope, local, member(name));
      for (const [exported, name] of passedOn) bind(exports, exported, member(name));
      return namespace;
    });
    links.forEach(({ exportsAll }, at) => {
      const namespace = namespaces[at]();
      for (const name of exportsAll ? Object.keys(namespace) : []) {
        if (name !== 'default' && !Object.hasOwn(exports, name)) bind(exports, name, () => namespace[name]);
      }
    });
  }
}

module.exports = { Loader };
