// Java 17, with each program in a package of its own, and all its classes nested in `Main`.

const fs = require('node:fs');
const path = require('node:path');
const { IMPORTS, compileAndRun } = require('../../javac');
const { layout } = require('../../layout');

const BOX = 'public static final class Box { int count; void bump() { count++; } int twice() { return 2 * count; } }';

/** The user calls the reader, and says whether it wrote the box. @param {string} code */
const user = (code) => `public final class Outside implements Supplier<BooleanSupplier> {
  static Consumer<Box> start() { ${code} }
  public BooleanSupplier get() { Main.wire(); Consumer<Box> reader = start();
    return () -> { Box box = new Box(); reader.accept(box); return box.count != 0; }; } }`;

/** @type {import('../types').Language} */
module.exports = {
  name: 'java',
  dialects: [[]],
  ...require('./makers'),
  ...require('./calls'),
  carriers: require('./carriers'),
  effects: {
    print: { code: 'System.out.println(IN.count);' },
    property: { code: 'System.setProperty("effect", "yes");' },
    'write-box': { code: 'IN.count++;' },
  },
  harmless: {
    'read-box': { code: 'Math.abs(IN.count);' },
    'write-copy': { code: 'Box copy$ = new Box(); copy$.count = IN.count + 1;' },
  },
  helper: { top: ['static void step$(Box OUT) { NEXT }'], code: 'step$(IN);' },
  wiring: ['public static void wire() { BODY }'],
  render({ seed, groups, outside }) {
    /** @param {string[]} parts */
    const source = (...parts) => [`package p${seed};`, IMPORTS, ...parts].map(layout).join('\n');
    return {
      'src/Main.java': source(`public final class Main { ${BOX} ${groups.flat().join(' ')} }`),
      'src/Outside.java': source(`import p${seed}.Main.*;`, user(outside)),
    };
  },
  observe(programs, folder) {
    const plans = programs.map(({ seed }) => `p${seed}.Outside`);
    const answers = compileAndRun(path.join(__dirname, 'Harness.java'), plans, programs, folder);
    for (const { seed } of programs) fs.rmSync(path.join(folder, `${seed}/classes/p${seed}/Outside.class`));
    return answers;
  },
  judged: 'classes',
};
