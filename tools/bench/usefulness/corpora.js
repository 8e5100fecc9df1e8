// What is measured in each ecosystem. Each corpus is fetched when it is first asked for.

const fs = require('node:fs');
const path = require('node:path');
const javascript = require('../../cross-examine/js/libraries');
const { debian, guava, maven, otp } = require('../speed/corpora');

/** @typedef {{ words: string[], cwd?: string, env?: Record<string, string> }} Run What follows `purity report`, and where. */

/** @param {string} name @returns {Run} */
function npmLibrary(name) {
  const { home, files } = javascript.library(name);
  return { cwd: home, words: files };
}

/** @param {string} artifact @returns {[string, () => Run]} */
function mavenLibrary(artifact) {
  const name = artifact.split(':')[1];
  return [name, () => ({ words: [maven(name, [artifact])] })];
}

/** The `ebin` of each application in a folder. @param {string} lib */
const applications = (lib) =>
  fs
    .readdirSync(lib)
    .map((application) => path.join(lib, application, 'ebin'))
    .filter((ebin) => fs.existsSync(ebin));

/** @param {string} lib @returns {Run} */
const withOtp = (lib) => ({ words: applications(lib), env: { PATH: `${otp().bin}:${process.env.PATH}` } });

/** The first package is the project, and the others its dependencies. @param {string[]} packages @returns {Run} */
function debianLibrary(...packages) {
  const [project, ...dependencies] = packages.map(debian);
  return { words: [project, ...dependencies.flatMap((home) => ['--deps', home])] };
}

const EJABBERD = ['cache-tab', 'stringprep', 'utils', 'xml', 'xmpp', 'yconf'].map((name) => `erlang-p1-${name}`);

const MAVEN = [
  'com.google.code.gson:gson:2.10',
  'commons-codec:commons-codec:1.15',
  'joda-time:joda-time:2.10.14',
  'org.apache.commons:commons-collections4:4.2',
  'org.apache.commons:commons-lang3:3.12.0',
  'org.apache.commons:commons-math3:3.6.1',
];

/** @type {Record<string, Record<string, () => Run>>} */
const CORPORA = {
  beam: {
    otp: () => withOtp(otp().lib),
    elixir: () => withOtp(path.join(otp().bin, '../lib/elixir/lib')),
    ejabberd: () => debianLibrary('ejabberd=23.01-*', ...EJABBERD),
    jose: () => debianLibrary('erlang-jose=1.11.5-*'),
    luerl: () => debianLibrary('erlang-luerl'),
    rabbitmq: () => debianLibrary('rabbitmq-server=3.10.8-*'),
  },
  js: Object.fromEntries(javascript.NAMES.map((name) => [name, () => npmLibrary(name)])),
  jvm: {
    guava: () => ({ words: [path.join(guava(), 'guava.jar'), '--deps', path.join(guava(), 'failureaccess.jar')] }),
    ...Object.fromEntries(MAVEN.map(mavenLibrary)),
  },
};

module.exports = { CORPORA };
