#!/usr/bin/env node
// Times each command once on many packages and jars, beside oxlint or jdeps, to find the code that is slowest.
// Words on the command line pick corpora, or name the folders of applications that are already built.
// Exits 1 if a report takes more than five times its peer's time.

const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { ROOT, maven, npm, three } = require('./corpora');

const PURITY = path.resolve(process.env.PURITY_BIN ?? path.join(ROOT, 'target/release/purity'));
const MOST_TIMES = 5;
const PATIENCE_SECONDS = 60;

/** Each with the folder of its sources. */
const PACKAGES = {
  'ajv@8.17.1': 'lib',
  'axios@1.7.9': 'lib',
  'commander@12.1.0': 'lib',
  'date-fns@2.30.0': 'esm',
  'echarts@5.5.1': 'lib',
  'express@4.21.2': 'lib',
  'fastify@4.29.0': 'lib',
  'graphql@16.10.0': 'language',
  'handlebars@4.7.8': 'lib',
  'immer@10.1.1': 'src',
  'joi@17.13.3': 'lib',
  'js-yaml@4.1.0': 'lib',
  'knex@3.1.0': 'lib',
  'leaflet@1.9.4': 'src',
  'luxon@3.5.0': 'src',
  'markdown-it@14.1.0': 'lib',
  'mobx@6.13.5': 'src',
  'moment@2.30.1': 'src',
  'mongoose@8.9.2': 'lib',
  'mysql2@3.12.0': 'lib',
  'pg@8.13.1': 'lib',
  'postcss@8.4.49': 'lib',
  'preact@10.25.4': 'src',
  'ramda@0.30.1': 'es',
  'rxjs@7.8.1': 'src',
  'sequelize@6.37.5': 'lib',
  'underscore@1.13.7': 'modules',
  'validator@13.12.0': 'es',
  'winston@3.17.0': 'lib',
  'ws@8.18.0': 'lib',
};

/** Each with its class path. */
const JARS = [
  ['com.google.code.gson:gson:2.10'],
  ['com.google.guava:guava:31.1-jre', 'com.google.guava:failureaccess:1.0.1'],
  ['commons-codec:commons-codec:1.15'],
  ['commons-io:commons-io:2.11.0'],
  ['io.vavr:vavr:0.10.4', 'io.vavr:vavr-match:0.10.4'],
  ['joda-time:joda-time:2.10.14'],
  ['org.apache.commons:commons-collections4:4.2'],
  ['org.apache.commons:commons-lang3:3.12.0'],
  ['org.apache.commons:commons-math3:3.6.1'],
  ['org.jsoup:jsoup:1.17.2'],
  ['org.yaml:snakeyaml:2.2'],
  [
    'com.fasterxml.jackson.core:jackson-databind:2.17.2',
    'com.fasterxml.jackson.core:jackson-core:2.17.2',
    'com.fasterxml.jackson.core:jackson-annotations:2.17.2',
  ],
];

/** A third of the corpora are kept apart: nothing is tuned on these. */
const UNTUNED_PACKAGES = {
  'archiver@7.0.1': 'lib',
  'cheerio@1.0.0': 'src',
  'css-tree@3.1.0': 'lib',
  'd3-geo@3.1.1': 'src',
  'form-data@4.0.1': 'lib',
  'ioredis@5.4.2': 'built',
  'jszip@3.10.1': 'lib',
  'koa@2.15.3': 'lib',
  'less@4.2.1': 'lib',
  'mocha@11.0.1': 'lib',
  'nodemailer@6.9.16': 'lib',
  'pino@9.6.0': 'lib',
  'svgo@3.3.2': 'plugins',
  'undici@6.21.0': 'lib',
  'yaml@2.6.1': 'dist',
};

const UNTUNED_JARS = [
  ['com.github.ben-manes.caffeine:caffeine:3.1.8'],
  ['commons-net:commons-net:3.11.1'],
  ['info.picocli:picocli:4.7.6'],
  ['org.antlr:antlr4-runtime:4.13.2'],
  ['org.apache.commons:commons-text:1.12.0', 'org.apache.commons:commons-lang3:3.12.0'],
  ['org.commonmark:commonmark:0.24.0'],
];

/** @typedef {{ cwd: string, input: string[], peer: string[], runs?: boolean }} Corpus */

const oxlint = () => [three().oxlint, '--silent', '.'];

/**
 * A copy of the sources, since linters pass over what lies in node_modules.
 * @param {string} home Where it is installed.
 * @param {string} pinned
 * @param {string} sources
 * @returns {Corpus}
 */
function npmCorpus(home, pinned, sources) {
  const name = pinned.split('@')[0];
  const cwd = path.join(home, name);
  if (!fs.existsSync(cwd)) {
    fs.cpSync(path.join(home, 'node_modules', name, sources), path.join(cwd, sources), { recursive: true });
    fs.writeFileSync(path.join(cwd, 'package.json'), '{}');
    fs.mkdirSync(path.join(cwd, '.git'));
  }
  return { cwd, input: [], peer: [...oxlint(), '--no-ignore'], runs: true };
}

/** @param {string[]} artifacts @returns {Corpus} */
function jarCorpus(artifacts) {
  const [jar, ...others] = artifacts.map((artifact) => `${artifact.split(':')[1]}.jar`);
  const input = [jar, ...others.flatMap((other) => ['--deps', other])];
  return {
    cwd: maven(path.parse(jar).name, artifacts),
    input,
    peer: ['jdeps', '-v', '--multi-release', 'base', '--ignore-missing-deps', jar],
  };
}

/** An Elixir application has no peer. @param {string} cwd @returns {Corpus} */
function application(cwd) {
  const classes = ['target/classes', 'build/classes'].find((it) => fs.existsSync(path.join(cwd, it)));
  if (classes) return { cwd, input: [], peer: ['jdeps', '-v', '--ignore-missing-deps', classes] };
  return { cwd, input: [], peer: fs.existsSync(path.join(cwd, 'mix.exs')) ? [] : oxlint() };
}

/** @param {string} cwd @param {string[]} words */
function timed(cwd, [program, ...words]) {
  const start = performance.now();
  const { status, stdout } = spawnSync(program, words, { cwd, timeout: PATIENCE_SECONDS * 1000, maxBuffer: Infinity });
  return { seconds: status === 0 || status === 1 ? (performance.now() - start) / 1000 : NaN, stdout };
}

/** Prints a row of seconds, and gives the report's share of its peer's. @param {string} name @param {Corpus} corpus */
function survey(name, { cwd, input, peer, runs }) {
  const json = timed(cwd, [PURITY, '--format', 'json', ...input]);
  /** @type {{ id: string }[]} */
  const functions = Number.isNaN(json.seconds) ? [] : JSON.parse(json.stdout.toString()).functions;
  const commands = [
    ['--all'],
    ['--format', 'html'],
    ['check'],
    ['explain', functions[functions.length >> 1]?.id ?? ''],
    ['suggest'],
  ];
  const [text, ...rest] = commands.map((words) => timed(cwd, [PURITY, ...words, ...input]).seconds);
  const tested = runs ? timed(cwd, [PURITY, 'test', '--runs', '5']).seconds : undefined;
  const theirs = peer.length > 0 ? timed(cwd, peer).seconds : undefined;
  const times = theirs && text / theirs;
  const cells = [theirs, text, json.seconds, ...rest, tested, times].map((it) => (it?.toFixed(2) ?? '').padStart(8));
  console.log(name.padEnd(22) + String(functions.length).padStart(9) + cells.join(''));
  return times === undefined ? [] : [times];
}

/** @typedef {[string, () => Corpus][]} Corpora */

/** @param {string} folder @param {Record<string, string>} packages @returns {Corpora} */
function npmCorpora(folder, packages) {
  const home = () => npm(folder, ['--legacy-peer-deps', ...Object.keys(packages)]);
  return Object.entries(packages).map(([it, sources]) => [it.split('@')[0], () => npmCorpus(home(), it, sources)]);
}

/** @param {string[][]} jars @returns {Corpora} */
const jarCorpora = (jars) => jars.map((artifacts) => [artifacts[0].split(':')[1], () => jarCorpus(artifacts)]);

/** @type {Record<string, Corpora>} */
const KINDS = {
  npm: npmCorpora('survey', PACKAGES),
  jars: jarCorpora(JARS),
  'untuned-npm': npmCorpora('survey-untuned', UNTUNED_PACKAGES),
  'untuned-jars': jarCorpora(UNTUNED_JARS),
  folders: process.argv.slice(2).flatMap((it) => (it.includes('/') ? [[it, () => application(it)]] : [])),
};
const titles = ['peer', 'text', 'json', 'html', 'check', 'explain', 'suggest', 'test', 'times'];
console.log('functions'.padStart(31) + titles.map((title) => title.padStart(8)).join(''));
for (const [kind, corpora] of Object.entries(KINDS)) {
  const chosen = corpora.filter(
    ([name]) => process.argv.length === 2 || [kind, name].some((it) => process.argv.includes(it)),
  );
  const ratios = chosen.flatMap(([name, prepare]) => survey(name, prepare())).sort((a, b) => a - b);
  if (ratios.length > 0) console.log(`${kind}: ${ratios[ratios.length >> 1].toFixed(1)} times the peer at the median`);
  if (!ratios.every((ratio) => ratio <= MOST_TIMES)) process.exitCode = 1;
}
