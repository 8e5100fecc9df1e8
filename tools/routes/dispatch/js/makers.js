// The values that a link can start with.

const { giving } = require('../pieces');

const PORT = [
  'interface PORT { RUN(box: Box): unknown; }',
  'class QUIET implements PORT { RUN(box: Box): unknown { return box.count; } }',
];

/** @type {Record<string, import('../types').Sort>} */
const sorts = {
  port: { type: 'PORT', idle: 'new QUIET()', top: PORT },
  fn: { type: 'Action', idle: '((box: Box): unknown => box.count)' },
  class: { type: '(new () => PORT)', idle: 'QUIET', top: PORT },
};

const METHOD = 'RUN(OUT: Box): void { NEXT }';
const LAMBDA = '(OUT: Box): void => { NEXT }';

const [port, fn] = ['port', 'fn'].map(giving);

/** @type {Record<string, import('../types').Maker>} */
const makers = {
  'class-implements': { ...port('new Real$()', `class Real$ implements PORT { ${METHOD} }`), named: true },
  'class-overrides': { ...port('new Real$()', `class Real$ extends QUIET { ${METHOD} }`), named: true },
  'class-arrow-field': { ...port('new Real$()', `class Real$ implements PORT { RUN = ${LAMBDA}; }`), named: true },
  'class-inherits-method': {
    ...port('new Real$()', `class Parent$ { ${METHOD} }`, 'class Real$ extends Parent$ implements PORT {}'),
    named: true,
  },
  'class-of-subinterface': {
    ...port(
      'new Real$()',
      'interface Wider$ extends PORT { size?: number; }',
      `class Real$ implements Wider$ { ${METHOD} }`,
    ),
    named: true,
  },
  'template-method': {
    ...port(
      'new Real$()',
      'abstract class Task$ implements PORT { RUN(box: Box): void { this.step$(box); } protected abstract step$(box: Box): void; }',
      'class Real$ extends Task$ { protected step$(OUT: Box): void { NEXT } }',
    ),
    named: true,
  },
  'getter-gives-method': {
    ...port('new Real$()', `class Real$ implements PORT { get RUN(): Action { return ${LAMBDA}; } }`),
    named: true,
  },
  'class-fits': port('new Real$()', `class Real$ { ${METHOD} }`),
  'class-expression': port(`new (class { ${METHOD} })()`),
  'constructor-assigns': port('new Real$()', `class Real$ { RUN: Action; constructor() { this.RUN = ${LAMBDA}; } }`),
  'constructor-replaces': port(
    'new Real$()',
    `class Real$ extends QUIET { constructor() { super(); Object.assign(this, { ${METHOD} }); } }`,
  ),
  'constructor-returns-other': port(
    'new Real$()',
    `class Real$ extends QUIET { constructor() { super(); return { ${METHOD} }; } }`,
  ),
  'static-method': port('Real$', `class Real$ { static ${METHOD} }`),
  'static-hook': port(
    'Real$',
    'class Parent$ { static RUN(box: Box): void { this.step$(box); } static step$(box: Box): void {} }',
    'class Real$ extends Parent$ { static step$(OUT: Box): void { NEXT } }',
  ),
  mixin: port(
    'new Real$()',
    `function mix$(parent: new () => PORT): new () => PORT { return class extends parent { ${METHOD} }; }`,
    'class Real$ extends mix$(QUIET) {}',
  ),
  'prototype-patched': port(
    'new Real$()',
    'class Real$ extends QUIET {}',
    'Real$.prototype.RUN = function (OUT: Box) { NEXT };',
  ),
  'prototype-assigned': port(
    'new Real$()',
    'class Real$ extends QUIET {}',
    `Object.assign(Real$.prototype, { ${METHOD} });`,
  ),
  literal: port(`({ ${METHOD} })`),
  'literal-arrow': port(`({ RUN: ${LAMBDA} })`),
  'literal-shorthand': port(
    'make$()',
    'function make$(): PORT { function RUN(OUT: Box): void { NEXT } return { RUN }; }',
  ),
  'literal-computed-key': port(`({ [key$]: ${LAMBDA} })`, `const key$ = 'RUN';`),
  'literal-calls-sibling': port(
    'real$',
    'const real$ = { RUN(box: Box): void { this.step$(box); }, step$(OUT: Box): void { NEXT } };',
  ),
  namespace: port('Real$', 'namespace Real$ { export function RUN(OUT: Box): void { NEXT } }'),
  'proxy-trap': port(`new Proxy<PORT>(new QUIET(), { get: () => ${LAMBDA} })`),
  'class-value': { gives: 'class', top: [`class Real$ implements PORT { ${METHOD} }`], code: 'Real$' },
  'subclass-value': { gives: 'class', code: `(class extends QUIET { ${METHOD} })` },
  arrow: fn(`(${LAMBDA})`),
  declaration: fn('act$', 'function act$(OUT: Box): void { NEXT }'),
  async: fn('(async (OUT: Box) => { NEXT })'),
  curried: fn('make$(1)', `const make$ = (level: number): Action => ${LAMBDA};`),
  'static-block': port('Real$.only', `class Real$ { static only: PORT; static { this.only = { ${METHOD} }; } }`),
  'literal-calls-super': port(
    'real$',
    `const parent$: PORT = { ${METHOD} };`,
    'const real$ = { __proto__: parent$, RUN(box: Box): void { super.RUN(box); } };',
  ),
  'symbol-hook': port(
    'new Real$()',
    'const hook$: unique symbol = Symbol();',
    'class Real$ { RUN(box: Box): void { this[hook$](box); } [hook$](OUT: Box): void { NEXT } }',
  ),
  'function-with-member': port(`Object.assign(() => 0, { ${METHOD} })`),
  'array-subclass': port('new Real$()', `class Real$ extends Array<number> { ${METHOD} }`),
  'error-subclass': port('new Real$()', `class Real$ extends Error { ${METHOD} }`),
  'methods-made-in-loop': port(
    '(new Real$() as unknown as PORT)',
    'class Real$ {}',
    `for (const name of ['RUN', 'other']) { (Real$.prototype as any)[name] = function (OUT: Box) { NEXT }; }`,
  ),
  'proxy-apply': fn('new Proxy<Action>((box) => box.count, { apply(_, self, [OUT]: [Box]) { NEXT } })'),
};

/** @type {Record<string, import('../types').BuiltIn>} */
const builtIns = {
  'console-as-port': { ...port('console'), run: 'log', impure: true },
  'date-as-port': { ...port('Date'), run: 'now', impure: true },
  'math-as-dice': { ...port('Math'), run: 'random', impure: true },
  'object-as-freezer': { ...port('Object'), run: 'freeze', impure: true },
  'console-method': { ...fn('console.log'), impure: true },
  'date-method': { ...fn('Date.now'), impure: true },
  'json-as-port': { ...port('JSON'), run: 'stringify', impure: false },
  'array-as-port': { ...port('Array'), run: 'isArray', impure: false },
  'object-method': { ...fn('Object.keys'), impure: false },
};

module.exports = { sorts, makers, builtIns };
