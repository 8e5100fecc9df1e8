// Runs each function in `fixtures` with the real packages, and compares what it did with its verdict.
//
// A function that did nothing must keep a claim, unless its name starts with `doubted`. One that had an effect must be
// impure with that class. Where a result held part of the input, a caller that writes there must not keep a claim.
// A fixture's first line lists the names under which each version of its package is installed. Its default export,
// if it has one, makes each call in the setting that the package needs.
'use strict';

const { execFileSync } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const os = require('node:os');
const path = require('node:path');
const { pathToFileURL } = require('node:url');

const { DEPTHS, watch } = require('./watch');

/** @typedef {{ id: string, verdict: string, effects: Cause[], lost: Cause[] }} Judged */
/** @typedef {{ class: string, origin: string }} Cause */

/**
 * Callers that write to the result of each function, at each depth.
 * @param {string} source
 */
function writers(source) {
  const names = [...source.matchAll(/^export (?:const|function) (\w+)/gm)].map(([, name]) => name);
  /** @type {(name: string, depth: number) => string} */
  const writer = (name, depth) =>
    `async function ${name}_${depth}(input, key) { (await ${name}(input))${'[key]'.repeat(depth)}.mark = 1; }\n`;
  return names.flatMap((name) => DEPTHS.map((depth) => writer(name, depth))).join('');
}

/**
 * Writes each fixture once for each version of its package, and gives the names of the files.
 * @param {string} project
 */
function layOut(project) {
  fs.symlinkSync(path.join(__dirname, 'node_modules'), path.join(project, 'node_modules'), 'junction');
  return fs.readdirSync(path.join(__dirname, 'fixtures')).flatMap((fixture) => {
    const source = fs.readFileSync(path.join(__dirname, 'fixtures', fixture), 'utf8');
    const installed = source.slice('// '.length, source.indexOf('\n')).split(' ');
    return installed.map((name) => {
      const file = `${name.replace('/', '-')}.${fixture}`;
      fs.writeFileSync(path.join(project, file), source.replaceAll(`'${installed[0]}'`, `'${name}'`));
      return file;
    });
  });
}

/**
 * @param {string} id
 * @param {{ effects: string[], shared: number[] }} seen
 * @param {Map<string, Judged>} verdicts
 * @returns {string[]}
 */
function faults(id, seen, verdicts) {
  const judged = verdicts.get(id);
  if (!judged) return ['has no verdict'];
  const isDoubted = (/** @type {string} */ id) => /impure|unknown/.test(verdicts.get(id)?.verdict ?? '');
  const causes = [...judged.effects, ...judged.lost].map((cause) => `${cause.class} (${cause.origin})`);
  const missed = seen.effects.filter((effect) => !judged.effects.some((cause) => cause.class === effect));
  const isWrong = seen.effects.length === 0 && isDoubted(id) !== id.includes('#doubted');
  return [
    ...missed.map((effect) => `has the effect ${effect}, and is ${judged.verdict} ${causes}`),
    ...(isWrong ? [`has no effect, and is ${judged.verdict} ${causes}`] : []),
    ...seen.shared.filter((depth) => !isDoubted(`${id}_${depth}`)).map((depth) => `shares its input at depth ${depth}`),
  ];
}

/**
 * @param {string} project
 * @returns {Judged[]}
 */
function judge(project) {
  const binary = process.env.PURITY_BIN ?? path.join(__dirname, '../../target/debug/purity');
  const report = execFileSync(binary, ['report', '--format', 'json'], { cwd: project, maxBuffer: 2 ** 28 });
  return JSON.parse(report.toString()).functions;
}

/** @param {string} project */
async function compare(project) {
  const files = layOut(project);
  // The writers would turn the fixtures' constants into state, so those are judged first.
  const alone = judge(project);
  for (const file of files.map((name) => path.join(project, name))) {
    fs.appendFileSync(file, writers(fs.readFileSync(file, 'utf8')));
  }
  const verdicts = new Map([...judge(project), ...alone].map((judged) => [judged.id, judged]));

  const listener = http.createServer((_, response) => (server.requests++, response.end())).listen(0, '127.0.0.1');
  await once(listener, 'listening');
  const { port } = /** @type {import('node:net').AddressInfo} */ (listener.address());
  const server = { url: `http://127.0.0.1:${port}`, requests: 0 };

  let [count, wrong] = [0, 0];
  for (const file of files) {
    const { default: around, ...subjects } = await import(pathToFileURL(path.join(project, file)).href);
    for (const [name, subject] of Object.entries(subjects)) {
      const seen = await watch(around ? (input) => around(() => subject(input)) : subject, server);
      const found = faults(`${file}#${name}`, seen, verdicts);
      found.forEach((fault) => console.log(`${file}#${name} ${fault}`));
      [count, wrong] = [count + 1, wrong + Math.sign(found.length)];
    }
  }
  listener.close().closeAllConnections();
  console.log(`${count - wrong} of ${count} functions did as their verdicts say`);
  return count > 0 && wrong === 0;
}

const project = fs.mkdtempSync(path.join(os.tmpdir(), 'library-models-'));
compare(project)
  .then((isRight) => (process.exitCode = isRight ? 0 : 1))
  .finally(() => fs.rmSync(project, { recursive: true }));
