// Shares a program's declarations out among modules, and turns its TypeScript into the dialect that is to be judged.

const { execSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { layout } = require('../../layout');

const PRELUDE = ['interface Box { count: number; }', 'type Action = (box: Box) => unknown;'];
const DECLARATION = /^(@.*\) )?((?:abstract )?(?:class|interface|function\*?|const|let|enum|type|namespace) (\w+).*)$/s;

/** @typedef {{ name: string, declarations: string[] }} Module The one named `kit` is a dependency. */

function typescript() {
  const home = path.join(__dirname, '../..');
  if (!fs.existsSync(path.join(home, 'node_modules/typescript')))
    execSync('npm ci --ignore-scripts --no-audit --no-fund', { cwd: home, stdio: ['ignore', 'ignore', 'inherit'] });
  return require('typescript');
}

/** @param {string[][]} groups @param {import('../../random').Random} random @returns {Module[]} */
function split(groups, random) {
  const modules = [{ name: random.chance(20) ? 'kit' : 'part0', declarations: [...PRELUDE] }];
  // The last two groups are the reader and the wiring.
  for (const group of groups.slice(0, -2)) {
    if (random.chance(25)) modules.push({ name: `part${modules.length}`, declarations: [] });
    modules[modules.length - 1].declarations.push(...group);
  }
  return [...modules, { name: 'main', declarations: groups.slice(-2).flat() }];
}

/** A module exports all that it declares, and imports what it names. @param {Module} module @param {Module[]} earlier */
function source({ declarations }, earlier) {
  const words = new Set(declarations.join(' ').match(/\w+/g));
  const imports = earlier.flatMap((other) => {
    const from = other.name === 'kit' ? `'kit'` : `'./${other.name}.js'`;
    const names = other.declarations
      .flatMap((text) => DECLARATION.exec(text)?.[3] ?? [])
      .filter((name) => words.has(name));
    return names.length > 0 ? [`import { ${names.join(', ')} } from ${from};`] : [];
  });
  return [imports.join(' '), ...declarations.map((text) => text.replace(DECLARATION, '$1export $2'))]
    .map(layout)
    .join('\n');
}

/** @param {import('../types').Draft} draft @param {import('../../random').Random} random */
function render({ seed, features, groups, outside }, random) {
  const ts = typescript();
  const isBuilt = features.includes('built');
  const settings = {
    target: isBuilt ? 'es2017' : 'es2022',
    experimentalDecorators: features.includes('legacy'),
    useDefineForClassFields: !isBuilt && !features.includes('legacy'),
  };
  /** @param {string} module */
  const options = (module) => ({
    compilerOptions: ts.convertCompilerOptionsFromJson({ ...settings, module }, '.').options,
  });
  const user = { name: 'outside', declarations: [`function start(): Action { wire(); ${outside} }`] };
  /** @type {Record<string, string>} */
  const files = {
    'project/package.json': JSON.stringify({
      name: `program-${seed}`,
      type: isBuilt ? 'commonjs' : 'module',
      dependencies: { kit: '1' },
    }),
    'run/package.json': '{}',
  };
  if (features.includes('typed')) files['project/tsconfig.json'] = JSON.stringify({ compilerOptions: settings });

  const modules = [...split(groups, random), user];
  modules.forEach((module, at) => {
    const text = source(module, modules.slice(0, at));
    const commonjs = ts.transpileModule(text, options('commonjs')).outputText;
    const plain = () => (isBuilt ? commonjs : ts.transpileModule(text, options('es2022')).outputText);
    if (module.name === 'kit') {
      const type = isBuilt ? 'commonjs' : 'module';
      files['run/node_modules/kit/index.js'] = commonjs;
      files['project/node_modules/kit/package.json'] = JSON.stringify({
        name: 'kit',
        version: `1.0.${seed}`,
        type,
        main: 'index.js',
      });
      files['project/node_modules/kit/index.js'] = plain();
      files['project/node_modules/kit/index.d.ts'] = ts.transpileDeclaration(text, options('es2022')).outputText;
      return;
    }
    files[`run/${module.name}.js`] = commonjs;
    if (module === user) return;
    if (features.includes('typed')) files[`project/${module.name}.ts`] = text;
    else files[`project/${module.name}.js`] = plain();
  });
  return files;
}

module.exports = { render };
