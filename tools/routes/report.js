// Prints the misses, shortest first, the hops that they share, and the totals.

const SHOWN = 15;

/** @typedef {import('./types').Program & { verdict: string }} Judged */

/** @param {Judged[]} misses @param {Judged[]} all */
function rank(misses, all) {
  /** @param {Judged[]} programs @param {string} hop */
  const having = (programs, hop) => programs.filter(({ hops }) => hops.includes(hop)).length;
  const rows = [...new Set(misses.flatMap(({ hops }) => hops))]
    .map((hop) => ({ hop, missed: having(misses, hop), used: having(all, hop) }))
    .sort((a, b) => b.missed - a.missed || a.used - b.used);
  console.log('  The hops that occur most in these:');
  for (const { hop, missed, used } of rows.slice(0, SHOWN))
    console.log(`  ${String(missed).padStart(6)} of ${String(used).padEnd(4)} ${hop}`);
}

/** @param {string} title @param {Judged[]} misses @param {Judged[]} all */
function list(title, misses, all) {
  if (misses.length === 0) return;
  console.log(`${title}:`);
  for (const { seed, verdict, hops, traits } of misses.toSorted((a, b) => a.hops.length - b.hops.length))
    console.log(`  seed ${seed} ${verdict}: ${hops.join(' > ')}${traits.length > 0 ? ` (${traits.join(', ')})` : ''}`);
  rank(misses, all);
}

/** A condition keeps a claim, so it counts as pure unless it is the right answer. @param {Judged} program */
const isWronglyPure = ({ verdict, takesCallback }) =>
  verdict === 'pure' || (verdict === 'conditional' && !takesCallback);

/** @param {Judged} program */
const isKeptPure = ({ verdict }) => verdict === 'pure' || verdict === 'conditional';

/** Tells whether the verdicts are good enough.
 * @param {import('./types').Generator} generator @param {Judged[]} programs */
function report({ kind, language, leastKeptPure }, programs) {
  const title = `${kind} in ${language}`;
  const impure = programs.filter((program) => program.impure);
  const harmless = programs.filter((program) => !program.impure);
  const wrong = impure.filter(isWronglyPure);
  const lost = harmless.filter((program) => !isKeptPure(program));
  const failed = programs.filter(({ verdict }) => verdict === 'failed');
  list(`${title}, wrongly pure`, wrong, impure);
  list(`${title}, harmless but not pure`, lost, harmless);
  list(`${title}, with no verdict`, failed, programs);

  const kept = harmless.length - lost.length;
  const share = harmless.length === 0 ? 1 : kept / harmless.length;
  console.log(
    `${title}: ${wrong.length} of ${impure.length} impure programs wrongly pure; ` +
      `${kept} of ${harmless.length} harmless programs pure (${(100 * share).toFixed(1)}%)`,
  );
  return wrong.length === 0 && failed.length === 0 && share >= leastKeptPure;
}

module.exports = { report };
