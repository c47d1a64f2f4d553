// Run from the repository's root, with `--config`.

import js from '@eslint/js';
import globals from 'globals';

export default [
  js.configs.recommended,
  { rules: { eqeqeq: 'error', 'no-var': 'error', 'prefer-const': 'error' } },
  {
    files: ['api/web/**/*.js'],
    languageOptions: { globals: globals.browser },
    rules: {
      'no-console': 'error',
      'no-restricted-properties': [
        'error',
        ...['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map((property) => ({
          property,
          message: 'Build elements, so that names stay text.',
        })),
      ],
    },
  },
  // A test also holds functions that run in the page.
  { files: ['tests/web/**/*.js'], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  { files: ['tests/bench/**/*.cjs'], languageOptions: { sourceType: 'commonjs', globals: globals.node } },
];
