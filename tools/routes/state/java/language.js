// Java 17, with each program in a package of its own.

const path = require('node:path');
const { IMPORTS, compileAndRun } = require('../../javac');
const { layout } = require('../../layout');
const { HOMES, SHAPES } = require('./subjects');

/** A line of the harness's input. @param {import('../types').Program} program */
function plan({ seed, main, reader, drivers }) {
  return [`p${seed}.${main}`, ...[reader, ...drivers].map(({ unit, name }) => `p${seed}.${unit}#${name}`)].join(' ');
}

/** @param {import('../types').Unit} unit @param {number} seed */
function source({ name, declarations, loading, exports }, seed) {
  // Other classes reach into any class but `Main`.
  const members = [...declarations].map((text) => (name === 'Main' ? text : text.replace(/^private /, '')));
  if (loading.length > 0) members.push(`static { ${loading.join(' ')} }`);
  const body = `${exports.size > 0 ? 'public ' : ''}final class ${name} { ${members.join(' ')} }`;
  return [`package p${seed};`, IMPORTS, body].map(layout).join('\n');
}

/** @type {import('../types').Language} */
module.exports = {
  name: 'java',
  hops: {
    ...require('./hops/classes'),
    ...require('./hops/closures'),
    ...require('./hops/containers'),
    ...require('./hops/crossing'),
    ...require('./hops/exceptions'),
    ...require('./hops/futures'),
    ...require('./hops/loading'),
    ...require('./hops/registries'),
    ...require('./hops/threads'),
  },
  noise: {
    log: { code: 'System.out.println("step $");' },
    clock: { code: 'System.out.println("at " + System.nanoTime());' },
    tally: { top: ['private static int calls;'], code: 'calls++;' },
    history: { top: ['private static final List<String> HISTORY = new Vector<>();'], code: 'HISTORY.add("step $");' },
  },
  shapes: SHAPES,
  homes: HOMES,
  hasCommonjs: false,
  syntax: {
    local: 'TYPE NAME = BODY;',
    global: 'private static final TYPE NAME = BODY;',
    reader: 'public static int reader() { return BODY; }',
    driver: 'public static void NAME() { BODY }',
  },
  locate: (unit) => unit.name,
  refer: (_user, owner, name) => `${owner.name}.${name}`,
  link: (_user, owner) => owner.name,
  declare(_owner, _main, classes, add) {
    for (const [name, members] of Object.entries(classes)) add(name).declarations.add(members);
  },
  render: (units, seed) =>
    Object.fromEntries(units.map((unit) => [`src/p${seed}/${unit.name}.java`, source(unit, seed)])),
  observe: (programs, folder) =>
    compileAndRun(path.join(__dirname, 'Harness.java'), programs.map(plan), programs, folder),
  judged: 'classes',
};
