// Prints the misses, the hops that they share, and the totals.

const LEAST_KEPT_PURE = 0.9;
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
  for (const { seed, verdict, hops, traits } of misses)
    console.log(`  seed ${seed} ${verdict}: ${hops.join(' > ')} (${traits.join(', ')})`);
  rank(misses, all);
}

/** Tells whether the verdicts are good enough. @param {string} language @param {Judged[]} programs */
function report(language, programs) {
  const writing = programs.filter(({ writes }) => writes);
  const reading = programs.filter(({ writes }) => !writes);
  const wrong = writing.filter(({ verdict }) => verdict === 'pure' || verdict === 'conditional');
  const lost = reading.filter(({ verdict }) => verdict !== 'pure');
  const failed = programs.filter(({ verdict }) => verdict === 'failed');
  list(`${language}, wrongly pure`, wrong, writing);
  list(`${language}, read-only but not pure`, lost, reading);
  list(`${language}, with no verdict`, failed, programs);

  const kept = reading.length - lost.length;
  const share = reading.length === 0 ? 1 : kept / reading.length;
  console.log(
    `${language}: ${wrong.length} of ${writing.length} writing programs wrongly pure; ` +
      `${kept} of ${reading.length} read-only programs pure (${(100 * share).toFixed(1)}%)`,
  );
  return wrong.length === 0 && failed.length === 0 && share >= LEAST_KEPT_PURE;
}

module.exports = { report };
