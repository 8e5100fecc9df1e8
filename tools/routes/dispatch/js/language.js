// Pieces are TypeScript. They are judged as that, with the types stripped, or built to CommonJS for an older runtime.

const path = require('node:path');
const { askHarness } = require('../../truth');
const { render } = require('./render');

/** @type {import('../types').Language} */
module.exports = {
  name: 'js',
  dialects: [
    ['typed', 'legacy'],
    ['typed', 'standard'],
    ['typed', 'legacy'],
    ['stripped'],
    ['stripped'],
    ['built', 'legacy'],
  ],
  ...require('./makers'),
  ...require('./calls'),
  carriers: require('./carriers'),
  effects: {
    print: { code: 'console.log(IN.count);' },
    clock: { code: 'Date.now();' },
    'write-box': { code: 'IN.count += 1;' },
  },
  harmless: {
    'read-box': { code: 'Math.abs(IN.count);' },
    'write-copy': { code: 'const copy$ = { count: IN.count }; copy$.count += 1;' },
  },
  helper: { top: ['function step$(OUT: Box): void { NEXT }'], code: 'step$(IN);' },
  wiring: ['function wire(): void { BODY }'],
  render,
  observe: (programs, folder) => askHarness([process.execPath, path.join(__dirname, 'harness.js')], programs, folder),
  judged: 'project',
};
