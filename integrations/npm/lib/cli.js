#!/usr/bin/env node
// `npx purity`: runs the binary with the same arguments, and ends as it did.

const { spawnSync } = require('node:child_process');
const { findBinary } = require('./binary');

const COULD_NOT_RUN = 2;

try {
  const { error, signal, status } = spawnSync(findBinary(), process.argv.slice(2), { stdio: 'inherit' });
  if (error) throw error;
  if (signal) process.kill(process.pid, signal);
  process.exitCode = status ?? COULD_NOT_RUN;
} catch (error) {
  console.error(`error: ${error instanceof Error ? error.message : error}`);
  process.exitCode = COULD_NOT_RUN;
}
