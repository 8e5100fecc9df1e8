// An ESLint plugin that shows the findings of `purity check`.

const { name, version } = require('../package.json');
const { findingsIn } = require('./findings');

/** @type {WeakMap<object, import('./findings').Finding[]>} Lets both rules share one look at a file. */
const bySource = new WeakMap();

/** @param {import('eslint').Rule.RuleContext} context */
function findingsFor({ cwd, filename, settings, sourceCode }) {
  let findings = bySource.get(sourceCode);
  if (!findings) {
    const args = /** @type {{ args?: string[] } | undefined} */ (settings.purity)?.args ?? [];
    bySource.set(sourceCode, (findings = findingsIn({ cwd, args, filename, text: sourceCode.text })));
  }
  return findings;
}

/**
 * ESLint gives all reports of a rule one severity, so each of purity's has a rule.
 * @param {string} severity
 * @param {string} description
 * @returns {import('eslint').Rule.RuleModule}
 */
const ruleFor = (severity, description) => ({
  meta: { type: 'problem', docs: { description }, schema: [], messages: { finding: '{{ message }} ({{ code }})' } },
  create: (context) => ({
    Program() {
      for (const { code, message, ...finding } of findingsFor(context)) {
        if (finding.severity !== severity) continue;
        const line = Math.max(finding.line, 1);
        const text = context.sourceCode.lines[line - 1] ?? '';
        const loc = { start: { line, column: text.search(/\S|$/) }, end: { line, column: text.length } };
        context.report({ loc, messageId: 'finding', data: { code, message } });
      }
    },
  }),
});

const plugin = {
  meta: { name, version },
  rules: {
    claims: ruleFor('error', 'Require functions to keep their claims of purity'),
    advice: ruleFor('warning', 'Show the warnings of `purity check`, such as a needless waiver'),
  },
};

/** @type {import('eslint').Linter.Config} */
const recommended = {
  name: 'purity/recommended',
  plugins: { purity: plugin },
  rules: { 'purity/claims': 'error', 'purity/advice': 'warn' },
};

module.exports = Object.assign(plugin, { configs: { recommended } });
