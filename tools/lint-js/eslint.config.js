const js = require('@eslint/js');
const globals = require('globals');

module.exports = [
  // Fixtures are impure, and sometimes wrong, on purpose.
  { ignores: ['**/fixtures/'] },
  js.configs.recommended,
  {
    languageOptions: { sourceType: 'commonjs', globals: globals.node },
    rules: {
      eqeqeq: 'error',
      'no-redeclare': ['error', { builtinGlobals: false }],
      'no-unused-vars': ['error', { argsIgnorePattern: '^_' }],
      'no-var': 'error',
      'prefer-const': 'error',
    },
  },
  { files: ['**/*.mjs'], languageOptions: { sourceType: 'module', globals: globals.browser } },
];
