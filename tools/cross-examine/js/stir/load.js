// Loads a project's modules on Node, whatever their syntax, and finds a function by its id.

const fs = require('node:fs');
const Module = require('node:module');
const path = require('node:path');
const ts = require('typescript');

const MODULE_SYNTAX = /^(import|export)\b/m;
const ASSETS = ['.css', '.scss', '.sass', '.less', '.svg', '.png', '.jpg', '.md'];

/** @param {string} home */
function compilerOptions(home) {
  const { config = {} } = ts.readConfigFile(path.join(home, 'tsconfig.json'), ts.sys.readFile);
  const { options } = ts.parseJsonConfigFileContent(config, { ...ts.sys, readDirectory: () => [] }, home);
  return {
    ...options,
    module: ts.ModuleKind.CommonJS,
    moduleResolution: ts.ModuleResolutionKind.Node10,
    target: options.target ?? ts.ScriptTarget.ES2022,
    jsx: options.jsx === ts.JsxEmit.React ? options.jsx : ts.JsxEmit.ReactJSX,
    esModuleInterop: true,
    verbatimModuleSyntax: false,
  };
}

/** Makes `require` turn the project's own files into CommonJS, and follow its `tsconfig.json`. @param {string} home */
function transpileOnLoad(home) {
  const options = compilerOptions(home);
  /** @param {string} file */
  const isOwn = (file) => file.startsWith(home) && !file.includes('node_modules', home.length);
  const plain = require.extensions['.js'];
  for (const ending of ['.js', '.mjs', '.jsx', '.ts', '.mts', '.cts', '.tsx']) {
    require.extensions[ending] = (/** @type {any} */ module, file) => {
      if (!isOwn(file)) return plain(module, file);
      const text = fs.readFileSync(file, 'utf8');
      if (/\.[cm]?js$/.test(file) && !MODULE_SYNTAX.test(text)) return plain(module, file);
      const fileName = file.replace(/\.m(?=[jt]s$)/, '.');
      return module._compile(ts.transpileModule(text, { fileName, compilerOptions: options }).outputText, file);
    };
  }
  for (const ending of ASSETS) require.extensions[ending] = () => {};

  const resolve = Reflect.get(Module, '_resolveFilename');
  Reflect.set(
    Module,
    '_resolveFilename',
    (/** @type {string} */ name, /** @type {Module} */ parent, /** @type {unknown[]} */ ...rest) => {
      const isAsked = parent?.filename && isOwn(parent.filename);
      const found =
        isAsked && ts.resolveModuleName(name, parent.filename, options, ts.sys).resolvedModule?.resolvedFileName;
      return found && isOwn(found) && !/\.d\.[cm]?ts$/.test(found)
        ? found
        : resolve.call(Module, name, parent, ...rest);
    },
  );
}

/** @type {Map<string, any>} */
const loaded = new Map();
/** @type {string[]} Why modules did not load. */
const failures = [];

/** A module's exports, or nothing if it fails to load. @param {string} file */
function load(file) {
  if (!loaded.has(file)) {
    try {
      loaded.set(file, require(file));
    } catch (error) {
      failures.push(`${file}: ${String(error).split('\n')[0]}`);
      loaded.set(file, undefined);
    }
  }
  return loaded.get(file);
}

/** @typedef {{ code: Function, receiver?: unknown, type?: new (...args: unknown[]) => unknown }} Target */

/** What `name` or `Holder.name` stands for among a module's exports. Accessors are left out.
 * @param {string} file @param {string} name @returns {Target | undefined} */
function find(file, name) {
  const exported = load(file);
  const [first, member, ...deeper] = name.split('.');
  const isMain = path.parse(file).name === first;
  const named = [exported, exported?.default].find((it) => typeof it === 'function' && (isMain || it.name === first));
  const holder = exported?.[first] ?? named;
  if (!holder || deeper.length > 0 || member === 'constructor') return undefined;
  if (member === undefined) return typeof holder === 'function' ? { code: holder } : undefined;
  const [inherited, own] = [holder.prototype ?? {}, holder].map(
    (home) => Object.getOwnPropertyDescriptor(home, member)?.value,
  );
  // A static method and an instance's method of one name cannot be told apart.
  if (typeof inherited === typeof own) return undefined;
  if (typeof inherited === 'function') return { code: inherited, type: holder };
  return typeof own === 'function' ? { code: own, receiver: holder } : undefined;
}

module.exports = { failures, find, load, transpileOnLoad };
