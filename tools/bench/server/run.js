#!/usr/bin/env node
// Types in excalidraw's sources, and measures how soon the hints follow and whether the server's memory grows.
// Exits 1 if a target is missed.
//
//   run.js [PROJECT FILE...]    another project, and the files to edit

const { execFileSync, spawn } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { pathToFileURL } = require('node:url');
const { ROOT, excalidraw } = require('../speed/corpora');

const BINARY = path.resolve(process.env.PURITY_BIN ?? path.join(ROOT, 'target/release/purity'));
const EDITS = Number(process.env.EDITS ?? 1000);
const FILES = ['element/bounds.ts', 'data/restore.ts', 'utils.ts', 'components/ColorPicker/Picker.tsx', 'groups.ts'];

const [project, ...files] = process.argv.length > 2 ? process.argv.slice(2) : [excalidraw(), ...FILES];
const server = spawn(BINARY, ['server'], { stdio: ['pipe', 'pipe', 'inherit'] });

/** @type {(result: { label: string }[]) => void} */
let onResult = () => {};
let received = Buffer.alloc(0);
server.stdout.on('data', (/** @type {Buffer} */ chunk) => {
  received = Buffer.concat([received, chunk]);
  for (let header; (header = /^Content-Length: (\d+)\r\n\r\n/.exec(received.toString('latin1', 0, 40)));) {
    const end = header[0].length + Number(header[1]);
    if (received.length < end) return;
    const message = JSON.parse(received.toString('utf8', header[0].length, end));
    received = received.subarray(end);
    if (!message.method) onResult(message.result);
  }
});

/** @param {object} message */
function send(message) {
  const text = JSON.stringify({ jsonrpc: '2.0', ...message });
  server.stdin.write(`Content-Length: ${Buffer.byteLength(text)}\r\n\r\n${text}`);
}

/** @param {string} method @param {object} params @returns {Promise<{ label: string }[]>} */
function request(method, params) {
  send({ id: 1, method, params });
  return new Promise((resolve) => (onResult = resolve));
}

/** The milliseconds until a new function at the end of a file has its hint. @param {string} file @param {number} version */
async function edit(file, version) {
  const [code, verdict] = version % 2 ? ['Date.now()', 'time'] : [version, 'pure'];
  const text = `${fs.readFileSync(path.join(project, file), 'utf8')}\nexport const typed = () => ${code};\n`;
  const textDocument = { uri: pathToFileURL(path.join(project, file)).href, version, languageId: '', text };
  const started = performance.now();
  const method = version < files.length ? 'textDocument/didOpen' : 'textDocument/didChange';
  send({ method, params: { textDocument, contentChanges: [{ text }] } });
  const range = { start: { line: 0, character: 0 }, end: { line: 1e6, character: 0 } };
  const hints = await request('textDocument/inlayHint', { textDocument, range });
  if (hints.at(-1)?.label !== verdict) throw new Error(`${file} has no hint \`${verdict}\` at its end`);
  return performance.now() - started;
}

const kilobytes = () => Number(execFileSync('ps', ['-o', 'rss=', '-p', String(server.pid)], { encoding: 'utf8' }));

/** @param {string} what @param {number} figure @param {number} most */
function judge(what, figure, most) {
  console.log(`${what}: ${figure.toFixed(2)} (target at most ${most}${figure <= most ? '' : ', MISSED'})`);
  if (figure > most) process.exitCode = 1;
}

async function main() {
  await request('initialize', { rootUri: pathToFileURL(project).href, capabilities: {} });
  send({ method: 'initialized', params: {} });
  const times = [];
  let early = 0;
  for (let version = 0; version < EDITS; version += 1) {
    times.push(await edit(files[version % files.length], version));
    if (times.length === 10) early = kilobytes();
  }
  times.sort((a, b) => a - b);
  judge('milliseconds at the median', times[EDITS >> 1], 300);
  judge('milliseconds at the 95th percentile', times[Math.floor(EDITS * 0.95)], 1000);
  judge(`memory after ${EDITS} edits, against the ${early} kB after ten`, kilobytes() / early, 1.2);
  server.stdin.end();
}

main();
