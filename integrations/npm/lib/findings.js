// Runs `purity check` once for each ESLint run, and shares out its findings.

const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { findBinary } = require('./binary');

/**
 * @typedef {{ code: string, severity: string, file: string | null, line: number, message: string }} Finding
 * @typedef {{ started: number, byFile: Map<string, Finding[]>, served: Set<string> }} Analysis
 */

/** @type {Map<string, Analysis>} By folder and arguments. */
const analyses = new Map();

/**
 * @param {string} cwd
 * @param {string[]} args
 * @returns {Analysis}
 */
function analyse(cwd, args) {
  const started = Date.now();
  const command = ['check', '--format', 'json', ...args];
  const { error, status, stdout, stderr } = spawnSync(findBinary(), command, {
    cwd,
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  if (error) throw error;
  if (status !== 0 && status !== 1) throw new Error(`purity check could not run:\n${stderr}`);

  const byFile = new Map();
  for (const finding of /** @type {Finding[]} */ (JSON.parse(stdout).findings)) {
    const file = path.resolve(cwd, finding.file ?? '');
    if (!byFile.has(file)) byFile.set(file, []);
    byFile.get(file).push(finding);
  }
  return { started, byFile, served: new Set() };
}

/** @param {string} text */
const linesOf = (text) => text.replace(/^\ufeff/, '').split(/\r?\n/);

/**
 * The findings in one file. `purity` reads what is saved, so in edited text only those on unchanged lines are given.
 * @param {{ cwd: string, args: string[], filename: string, text: string }} request
 */
function findingsIn({ cwd, args, filename, text }) {
  if (!fs.existsSync(filename)) return [];
  const file = fs.realpathSync(filename);
  const [saved, shown] = [fs.readFileSync(file, 'utf8'), text].map(linesOf);
  const isSaved = saved.join('\n') === shown.join('\n');

  const key = JSON.stringify([cwd, args]);
  let analysis = analyses.get(key);
  // An editor keeps ESLint alive. A file that comes round again shows that a new run has begun.
  if (!analysis || fs.statSync(file).mtimeMs > analysis.started + 1 || (isSaved && analysis.served.has(file))) {
    analyses.set(key, (analysis = analyse(fs.realpathSync(cwd), args)));
  }
  analysis.served.add(file);
  return (analysis.byFile.get(file) ?? []).filter(({ line }) => saved[line - 1] === shown[line - 1]);
}

module.exports = { findingsIn };
