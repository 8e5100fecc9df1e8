#!/usr/bin/env node
// Times a release build, as a whole process, beside a peer in the same run. Words on the command line pick benchmarks.
// It needs micromamba, Maven, a JDK, Elixir and GNU time, and exits 1 if a target is missed.

const { execFileSync, spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const corpora = require('./corpora');

const ROUNDS = 5;
const PURITY = path.join(corpora.ROOT, 'target/release/purity');
const DECODE = path.join(corpora.ROOT, 'target/release/examples/decode');

/** @typedef {{ words: string[], cwd?: string, env?: Record<string, string>, statuses?: number[] }} Command */

/** @param {Command} command */
function once({ words, cwd = corpora.HOME, env, statuses = [0] }) {
  const usage = path.join(corpora.HOME, 'usage');
  const start = performance.now();
  const { status, stderr } = spawnSync('/usr/bin/time', ['-qo', usage, '-f', '%M', ...words], {
    cwd,
    env: { ...process.env, ...env },
    stdio: ['ignore', 'ignore', 'pipe'],
    maxBuffer: 1 << 28,
  });
  const seconds = (performance.now() - start) / 1000;
  if (!statuses.includes(status ?? -1)) throw new Error(`${words.join(' ')} exited with ${status}\n${stderr}`);
  return { seconds, megabytes: Number(fs.readFileSync(usage, 'utf8')) / 1024 };
}

/** The median of each command. They take turns, so that they meet the same noise. @param {Command[]} commands */
function measure(...commands) {
  const rounds = Array.from({ length: ROUNDS }, () => commands.map(once));
  return commands.map(
    (_, index) => rounds.map((round) => round[index]).sort((a, b) => a.seconds - b.seconds)[ROUNDS >> 1],
  );
}

/** @param {string} what @param {number} figure @param {'at least' | 'at most'} bound @param {number} target */
function judge(what, figure, bound, target) {
  const isMet = bound === 'at least' ? figure >= target : figure <= target;
  console.log(`  ${what}: ${figure.toFixed(2)} (target ${bound} ${target}${isMet ? '' : ', MISSED'})`);
  if (!isMet) process.exitCode = 1;
}

/** How many times as fast as its peer purity is. @param {string[]} paths @param {Command} peer @param {Partial<Command>} [setting] */
function race(paths, peer, setting = {}, flags = /** @type {string[]} */ ([])) {
  const report = { ...setting, words: [PURITY, 'report', '--all', ...paths, ...flags] };
  const alone = { ...report, env: { ...setting.env, RAYON_NUM_THREADS: '1' } };
  const [ours, one, floor, theirs] = measure(
    report,
    alone,
    { ...setting, words: [DECODE, ...paths] },
    { ...setting, ...peer },
  );
  console.log(
    `  purity ${ours.seconds.toFixed(2)} s in ${ours.megabytes.toFixed(0)} MB, peer ${theirs.seconds.toFixed(2)} s`,
  );
  console.log(`  times bare decoding: ${(ours.seconds / floor.seconds).toFixed(1)}`);
  judge('gain from all threads', one.seconds / ours.seconds, 'at least', 1.6);
  return theirs.seconds / ours.seconds;
}

/** @param {string} bin */
const onPath = (bin) => ({ env: { PATH: `${bin}:${process.env.PATH}` } });

/** @type {Record<string, () => void>} */
const BENCHMARKS = {
  beam() {
    const { bin, core } = corpora.otp();
    const folders = core.map(
      (ebin) => `{ok, _} = xref:add_directory(s, ${JSON.stringify(ebin)}, [{warnings, false}]),`,
    );
    const script = `xref:start(s), ${folders.join(' ')} {ok, [_ | _]} = xref:q(s, "E"), halt().`;
    const xref = { words: ['erl', '-noshell', '-pa', core[2], '-eval', script] };
    judge('times as fast as xref', race(core, xref, onPath(bin)), 'at least', 5);
  },
  guava() {
    const cwd = corpora.guava();
    const jdeps = { words: ['jdeps', '-v', '-cp', 'failureaccess.jar', 'guava.jar'] };
    judge(
      'times as fast as jdeps',
      race(['guava.jar'], jdeps, { cwd }, ['--deps', 'failureaccess.jar']),
      'at least',
      2,
    );
  },
  plume() {
    const { jars: cwd, sources } = corpora.plumeUtil();
    const classPath = ['hashmap-util.jar', 'reflection-util.jar', 'checker-qual.jar', 'checker-util.jar'].join(':');
    const files = fs.readdirSync(sources, { recursive: true, encoding: 'utf8' });
    const java = files.filter((file) => file.endsWith('.java') && !file.endsWith('module-info.java'));
    const javac = ['javac', '-nowarn', '-d', 'out', '-cp', classPath, ...java.map((file) => path.join(sources, file))];
    const packages = ['api', 'code', 'comp', 'file', 'main', 'model', 'parser', 'processing', 'tree', 'util'];
    const opens = packages.map((name) => `-J--add-opens=jdk.compiler/com.sun.tools.javac.${name}=ALL-UNNAMED`);
    const processor = [
      '-processorpath',
      'checker.jar:checker-qual.jar',
      '-processor',
      'org.checkerframework.framework.util.PurityChecker',
      '-Awarns',
    ];
    const [ours, plain, checked] = measure(
      { cwd, words: [PURITY, 'check', 'plume-util.jar', '--deps', classPath, '--sources', sources], statuses: [0, 1] },
      { cwd, words: [...javac, '-proc:none'] },
      { cwd, words: [...javac, ...opens, ...processor] },
    );
    console.log(
      `  purity ${ours.seconds.toFixed(2)} s, javac ${plain.seconds.toFixed(2)} s, with the checker ${checked.seconds.toFixed(2)} s`,
    );
    judge('times as fast as the Purity Checker', (checked.seconds - plain.seconds) / ours.seconds, 'at least', 20);
  },
  three() {
    const { src, oxlint } = corpora.three();
    const linter = { words: [oxlint, '--silent', '--no-ignore', '.'], statuses: [0, 1] };
    judge("times oxlint's time", 1 / race(['.'], linter, { cwd: src }), 'at most', 3);
  },
  small() {
    for (const language of /** @type {const} */ (['ex', 'java', 'ts'])) {
      const [{ seconds }] = measure({ cwd: corpora.tenFiles(language), words: [PURITY, 'report', '--all'] });
      judge(`milliseconds for ten .${language} files`, seconds * 1000, 'at most', 150);
    }
  },
  scale() {
    const words = [PURITY, 'report', '--all'];
    const [one, ten] = measure({ cwd: corpora.three().src, words }, { cwd: corpora.threeTenTimes(), words });
    judge('times the time for ten times the code', ten.seconds / one.seconds, 'at most', 12);
    judge('times the memory', ten.megabytes / one.megabytes, 'at most', 12);
  },
  otp() {
    const { bin, lib } = corpora.otp();
    const { seconds, megabytes } = once({ ...onPath(bin), words: [PURITY, 'report', '--all', lib] });
    judge(`megabytes for all of OTP, in ${seconds.toFixed(1)} s`, megabytes, 'at most', 1024);
  },
  bundle() {
    const { seconds, megabytes } = once({ words: [PURITY, 'report', '--all', corpora.typescript()] });
    judge(`megabytes for typescript.js, in ${seconds.toFixed(1)} s`, megabytes, 'at most', 2048);
  },
};

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BENCHMARKS);
const misspelt = chosen.find((name) => !(name in BENCHMARKS));
if (misspelt) throw new Error(`no benchmark is called ${misspelt}; there are ${Object.keys(BENCHMARKS).join(', ')}`);
fs.mkdirSync(corpora.HOME, { recursive: true });
execFileSync('cargo', ['build', '--release', '--bins', '--examples'], { cwd: corpora.ROOT, stdio: 'inherit' });
for (const name of chosen) {
  console.log(name);
  BENCHMARKS[name]();
}
