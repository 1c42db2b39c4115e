import js from '@eslint/js';
import globals from 'globals';

const withoutIo = ['src/wire/**', 'src/core/**'];

export default [
  js.configs.recommended,
  {
    rules: {
      eqeqeq: 'error',
      'prefer-const': 'error',
      'no-restricted-properties': [
        'error',
        ...['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map((property) => ({
          property,
          message: "Players' text stays text: use textContent.",
        })),
      ],
    },
  },
  { files: ['src/**'], ignores: withoutIo, languageOptions: { globals: globals.browser } },
  {
    files: withoutIo,
    languageOptions: { globals: { TextDecoder: 'readonly', TextEncoder: 'readonly' } },
  },
  { files: ['test/**'], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  { files: ['scripts/**'], languageOptions: { globals: globals.node } },
];
