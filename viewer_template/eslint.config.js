import js from '@eslint/js';
import globals from 'globals';

const markup = ['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map((property) => ({
  property,
  message: 'Text from a bundle must stay text: build elements with h().',
}));

// pkg/page/webpage/inline.go inlines the modules, and knows only these forms.
const linkable = [
  'ImportDefaultSpecifier',
  'ImportNamespaceSpecifier',
  'ImportExpression',
  'ExportDefaultDeclaration',
  'ExportAllDeclaration',
  'ExportSpecifier',
  'ExportNamedDeclaration > ClassDeclaration',
  'ExportNamedDeclaration > VariableDeclaration[kind!="const"]',
].map((selector) => ({ selector, message: 'Use a one-line named import, and export functions and constants where they are declared.' }));

export default [
  js.configs.recommended,
  {
    ignores: ['eslint.config.js'],
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: ['error', 'smart'],
      'prefer-const': 'error',
      'no-restricted-properties': ['error', ...markup],
      'no-restricted-syntax': ['error', ...linkable],
    },
  },
];
