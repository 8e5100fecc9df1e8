// What is measured in each ecosystem. Each corpus is fetched when it is first asked for.

const path = require('node:path');
const javascript = require('../../cross-examine/js/libraries');
const { guava, maven, otp } = require('../speed/corpora');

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
    otp: () => ({ words: otp().core, env: { PATH: `${otp().bin}:${process.env.PATH}` } }),
  },
  js: Object.fromEntries(javascript.NAMES.map((name) => [name, () => npmLibrary(name)])),
  jvm: {
    guava: () => ({ words: [path.join(guava(), 'guava.jar'), '--deps', path.join(guava(), 'failureaccess.jar')] }),
    ...Object.fromEntries(MAVEN.map(mavenLibrary)),
  },
};

module.exports = { CORPORA };
