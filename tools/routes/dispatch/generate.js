// Makes the program that belongs to a seed: a reader, and a chain of indirect calls that ends in an effect or in none.

const { Random } = require('../random');
const { Planner } = require('./plan');
const { Writer } = require('./write');

/** @param {import('./types').Language} language @param {number} seed @returns {import('../types').Program} */
function generate(language, seed) {
  const random = new Random(seed);
  const planner = new Planner(language, random);
  const { features, impure } = planner;
  const { entry, links } = planner.plan();
  const writer = new Writer(language, random);
  const outside = writer.program(entry[1], links);
  const handed = entry[1].held ? links[0].made.flatMap(([, { gives }]) => gives ?? []) : [];
  const steps = [entry, ...links.flatMap(({ made, carried, site }) => [...made, ...carried, site])];
  return {
    seed,
    impure,
    takesCallback: handed.some((sort) => entry[1].callbacks?.includes(sort) || language.sorts[sort].hasContract),
    hops: steps.map(([name]) => name),
    traits: features,
    files: language.render({ seed, features, groups: writer.groups, outside }, random),
  };
}

const LANGUAGES = [require('./js/language'), require('./java/language'), require('./elixir/language')];

/** @type {import('../types').Generator[]} */
module.exports = LANGUAGES.map((language) => ({
  kind: 'dispatch',
  language: language.name,
  generate: (seed) => generate(language, seed),
  observe: language.observe,
  judged: language.judged,
  leastKeptPure: 0.5,
}));
