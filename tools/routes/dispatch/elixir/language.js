// Elixir, with each program's modules nested in one of its own, which templates know as `ROOT`.

const { execFileSync } = require('node:child_process');
const path = require('node:path');
const { fill } = require('../../template');

/** @type {import('../types').Language} */
module.exports = {
  name: 'elixir',
  dialects: [[]],
  ...require('./makers'),
  ...require('./calls'),
  carriers: require('./carriers'),
  effects: {
    print: { code: 'IO.puts(IN)' },
    dictionary: { code: 'Process.put(:seen, IN)' },
    message: { code: 'send(self(), IN)' },
  },
  harmless: {
    add: { code: 'IN + 1' },
    digits: { code: 'Integer.digits(IN)' },
  },
  helper: { top: ['defmodule Step$ do def go(OUT) do NEXT end end'], code: 'Step$.go(IN)' },
  wiring: [],
  render({ seed, groups, outside }) {
    const modules = [...groups.flat(), `defmodule Outside do def start do ${outside} end end`];
    return { 'lib/program.ex': fill(`defmodule ROOT do\n${modules.join('\n\n')}\nend\n`, { ROOT: `P${seed}` }) };
  },
  observe(programs, folder) {
    const words = [path.join(__dirname, 'harness.exs'), folder, ...programs.map(({ seed }) => String(seed))];
    const timeout = 60_000 + 5000 * programs.length;
    // The compiler warns of much that these programs do on purpose, so its words are shown only if it fails.
    return JSON.parse(execFileSync('elixir', words, { encoding: 'utf8', stdio: 'pipe', maxBuffer: Infinity, timeout }));
  },
  judged: 'ebin',
};
