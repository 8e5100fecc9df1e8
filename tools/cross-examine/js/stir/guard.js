// Shuts the ways out of the process. Verdicts choose which functions run, but not what a module does while it loads.

/** @type {[object, string[]][]} */
const WAYS_OUT = [
  [process, ['abort', 'exit', 'kill', 'reallyExit']],
  [globalThis, ['fetch']],
  [require('node:child_process'), ['exec', 'execFile', 'execFileSync', 'execSync', 'fork', 'spawn', 'spawnSync']],
  [require('node:dgram'), ['createSocket']],
  [require('node:dns'), ['lookup', 'resolve']],
  [require('node:net').Server.prototype, ['listen']],
  [require('node:net').Socket.prototype, ['connect']],
];

/** Gives the one way that is left to end the process. */
function guard() {
  const leave = Reflect.get(process, 'reallyExit').bind(process, 0);
  for (const [holder, names] of WAYS_OUT) {
    for (const name of names) {
      Reflect.set(holder, name, () => {
        throw new Error(`${name} is not allowed here`);
      });
    }
  }
  // What generated arguments make go wrong later is no concern.
  process.on('unhandledRejection', () => {}).on('uncaughtException', () => {});
  return leave;
}

module.exports = { guard };
