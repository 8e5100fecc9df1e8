// JavaScript, as ES modules or as CommonJS.

const path = require('node:path');
const { layout } = require('../../layout');
const { askHarness } = require('../../truth');
const { HOMES, SHAPES } = require('./subjects');

/** @typedef {import('../types').Unit} Unit */

/** @param {Unit} unit */
const locate = ({ name, commonjs }) => `${name.toLowerCase()}.${commonjs ? 'cjs' : 'js'}`;

/** @param {Unit} user @param {Unit} owner @param {import('../types').Hop} hop */
function link(user, owner, { takes = [], link = 'named' }) {
  for (const name of takes) owner.exports.add(name);
  const file = `'./${locate(owner)}'`;
  if (link === 'dynamic') return file;
  const namespace = owner.name.toLowerCase();
  for (const bound of link === 'named' ? takes.map((name) => `{ ${name} }`) : [namespace]) {
    const clause = link === 'named' ? bound : `* as ${bound}`;
    user.imports.add(user.commonjs ? `const ${bound} = require(${file});` : `import ${clause} from ${file};`);
  }
  return namespace;
}

/** @param {Unit} user @param {Unit} owner @param {string} name */
function refer(user, owner, name) {
  link(user, owner, { takes: [name] });
  return name;
}

/** @param {Unit} unit */
function source({ commonjs, imports, declarations, loading, exports }) {
  /** @param {string} declaration */
  const marked = (declaration) => {
    const name = /^(?:async )?(?:function\*?|class|const|let) (\w+)/.exec(declaration)?.[1] ?? '';
    return !commonjs && exports.has(name) ? `export ${declaration}` : declaration;
  };
  const head = [commonjs ? "'use strict';" : '', ...imports].join(' ');
  const foot = commonjs ? `module.exports = { ${[...exports].join(', ')} };` : '';
  return [head, ...[...declarations].map((text) => marked(builtIn(text, commonjs))), ...loading, foot]
    .map(layout)
    .filter(Boolean)
    .join('\n');
}

/** Hops import Node's own modules as ES modules do. @param {string} declaration @param {boolean} commonjs */
function builtIn(declaration, commonjs) {
  return commonjs ? declaration.replace(/^import (.*) from (.*);$/, 'const $1 = require($2);') : declaration;
}

/** @type {import('../types').Language} */
module.exports = {
  name: 'js',
  hops: {
    ...require('./hops/classes'),
    ...require('./hops/closures'),
    ...require('./hops/containers'),
    ...require('./hops/exceptions'),
    ...require('./hops/loading'),
    ...require('./hops/modules'),
    ...require('./hops/promises'),
    ...require('./hops/registries'),
    ...require('./hops/timers'),
  },
  noise: {
    log: { code: `console.log('step $');` },
    clock: { code: `console.log('at', Date.now());` },
    tally: { top: ['let calls = 0;'], code: 'calls += 1;' },
    history: { top: ['const history = [];'], code: `history.push('step $');` },
  },
  shapes: SHAPES,
  homes: HOMES,
  hasCommonjs: true,
  syntax: {
    local: 'const NAME = BODY;',
    global: 'const NAME = BODY;',
    reader: 'function reader() { return BODY; }',
    driver: 'function NAME() { BODY }',
  },
  locate,
  refer,
  link,
  declare(owner, main, classes) {
    for (const [name, declaration] of Object.entries(classes)) {
      owner.declarations.add(declaration);
      if (main !== owner) refer(main, owner, name);
    }
  },
  render(units, seed) {
    const [main] = units;
    const type = main.commonjs ? 'commonjs' : 'module';
    return {
      'package.json': `${JSON.stringify({ name: `program-${seed}`, version: '1.0.0', type, main: locate(main) })}\n`,
      ...Object.fromEntries(units.map((unit) => [locate(unit), source(unit)])),
    };
  },
  observe: (programs, folder) => askHarness([process.execPath, path.join(__dirname, 'harness.js')], programs, folder),
  judged: '.',
};
