// Makes the program that belongs to a seed: a subject, its reader, a route that ends in a write or a read, and decoys.

const { Draft } = require('./draft');
const { Random } = require('../random');
const { chooseDecoyRoute, chooseRoute } = require('./route');

const MOST_DECOYS = 2;

/** @typedef {import('./route').Route} Route */
/** @typedef {import('./types').Hop} Hop */
/** @typedef {import('./types').Unit} Unit */

/** Sends the value of `source` along a route.
 * @param {Draft} draft @param {Unit} unit @param {string} source @param {Route} route @param {Hop} end */
function send(draft, unit, source, { steps, atLoad }, end) {
  const hops = [...steps.map(([, hop]) => hop), end];
  const body = () => {
    if (hops[0].first) return draft.travel(unit, source, hops);
    const name = `start${draft.number()}`;
    const start = draft.fill(draft.language.syntax.local, { NAME: name, BODY: source });
    return `${start} ${draft.noise(unit)}${draft.travel(unit, name, hops)}`;
  };
  if (atLoad) unit.loading.push(body());
  else if (hops[0].code) draft.drive(unit, body);
  else body();
}

/** An expression for another object like the subject.
 * @param {Draft} draft @param {Unit} unit @param {Route} route @param {string | undefined} sibling */
function decoy(draft, unit, route, sibling) {
  if (sibling && draft.random.chance(50)) return sibling;
  if (!route.steps[0]?.[1].first && draft.random.chance(50)) return draft.shape.make;
  const name = `DECOY${draft.number()}`;
  unit.declarations.add(draft.fill(draft.language.syntax.global, { NAME: name, BODY: draft.shape.make }));
  return name;
}

/** @param {import('./types').Language} language @param {number} seed @returns {import('./types').Program} */
function generate(language, seed) {
  const random = new Random(seed);
  const writes = random.chance(50);
  const [shapeName, shape] = random.entry(language.shapes);
  const [homeName, home] = random.entry(language.homes);
  const [endName, end] = random.entry(writes ? shape.writes : shape.reads);
  const route = chooseRoute(random, language.hops);
  const decoys = random.below(MOST_DECOYS + 1);

  const draft = new Draft(language, random, shape);
  const main = draft.unit('Main');
  const owner = random.chance(25) ? draft.unit('State') : main;
  language.declare(owner, main, shape.classes ?? {}, (name) => draft.unit(name));
  for (const template of home.top) owner.declarations.add(draft.fill(template));
  const number = draft.fill(shape.number, { IN: home.root + (home.path ?? '') });
  owner.declarations.add(draft.fill(language.syntax.reader, { BODY: number }));
  owner.exports.add('reader');

  const root = owner === main ? home.root : language.refer(main, owner, home.root);
  send(draft, main, root + (home.path ?? ''), route, end);
  for (let made = 0; made < decoys; made += 1) {
    const way = chooseDecoyRoute(random, language.hops, route);
    send(draft, main, decoy(draft, main, way, home.sibling && root + home.sibling), way, draft.write());
  }

  return {
    seed,
    impure: writes,
    hops: [...(route.atLoad ? ['at-load'] : []), ...route.steps.map(([name]) => name)],
    traits: [shapeName, homeName, endName, `decoys: ${decoys}`],
    files: language.render(draft.units, seed),
    main: language.locate(main),
    reader: { unit: language.locate(owner), name: 'reader' },
    drivers: draft.drivers,
  };
}

/** @type {import('../types').Generator[]} */
module.exports = [require('./js/language'), require('./java/language')].map((language) => ({
  kind: 'state',
  language: language.name,
  generate: (seed) => generate(language, seed),
  observe: (programs, folder) => language.observe(/** @type {import('./types').Program[]} */ (programs), folder),
  judged: language.judged,
  leastKeptPure: 0.9,
}));
