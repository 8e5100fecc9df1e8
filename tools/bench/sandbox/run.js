#!/usr/bin/env node
// Calls a second: `purity test`, against a fresh `vm` context for each call. Exits 1 below the target.
//
// purity is timed as a whole process on one thread, with its static analysis, the making of inputs and every check.
// The contexts are timed inside this process, on fixed inputs, and check nothing.

const { execFileSync } = require('node:child_process');
const path = require('node:path');
const vm = require('node:vm');

const TARGET = 10;
const ROUNDS = 5;
const RUNS = 2000;
const CONTEXTS_PER_FUNCTION = 300;

const FILE = path.join(__dirname, 'fixtures', 'functions.js');
const PURITY = process.env.PURITY_BIN ?? path.join(__dirname, '../../../target/release/purity');

/** @type {Record<string, unknown[]>} */
const INPUTS = {
  add: [2, 3],
  clamp: [12, 1, 10],
  slug: [' two  Words '],
  total: [[{ price: 3, count: 2 }]],
  ranked: [[3, 1, 2]],
  rename: [{ id: 1 }, 'b'],
};

function inSandbox() {
  const args = ['test', FILE, '--runs', String(RUNS), '--format', 'json'];
  const output = execFileSync(PURITY, args, { encoding: 'utf8', env: { ...process.env, RAYON_NUM_THREADS: '1' } });
  /** @type {{ outcome: string, calls: number }[]} */
  const functions = JSON.parse(output).functions;
  if (functions.some(({ outcome }) => outcome !== 'held')) throw new Error(`every function should hold:\n${output}`);
  return functions.reduce((sum, { calls }) => sum + calls, 0);
}

function inContexts() {
  const functions = Object.entries(require(FILE));
  for (const [name, code] of functions) {
    const script = new vm.Script(`'use strict'; (${code})(...args)`);
    for (let call = 0; call < CONTEXTS_PER_FUNCTION; call++) script.runInNewContext({ args: INPUTS[name] });
  }
  return functions.length * CONTEXTS_PER_FUNCTION;
}

/** @param {() => number} run Gives the number of calls that it made. */
function rateOf(run) {
  const start = performance.now();
  return (run() * 1000) / (performance.now() - start);
}

// The two take turns, so that other work on the machine slows both alike.
const rounds = Array.from({ length: ROUNDS }, () => [rateOf(inSandbox), rateOf(inContexts)]);
const [sandbox, contexts] = [0, 1].map((side) => rounds.map((rates) => rates[side]).sort((a, b) => a - b)[ROUNDS >> 1]);
console.log(`purity test          ${sandbox.toFixed(0)} calls a second (median of ${ROUNDS})`);
console.log(`a context per call   ${contexts.toFixed(0)} calls a second, on Node ${process.versions.node}`);
console.log(`ratio                ${(sandbox / contexts).toFixed(1)} (target ${TARGET})`);
process.exitCode = sandbox / contexts >= TARGET ? 0 : 1;
