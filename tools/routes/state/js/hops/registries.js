// Hops through module-level state, most of which a second driver picks up.

const EMITTER = `import { EventEmitter } from 'node:events';`;

/** @type {import('../../types').Hops} */
module.exports = {
  'hook-list': {
    top: ['const hooks$ = [];'],
    code: 'hooks$.push(() => { const OUT = IN; NEXT });',
    later: 'for (const hook of hooks$) { hook(); }',
  },
  listeners: {
    top: ['const listeners$ = new Set();', 'function subscribe$(listener) { listeners$.add(listener); }'],
    code: 'subscribe$((OUT) => { NEXT }); listeners$.forEach((listener) => listener(IN));',
  },
  'late-listener': {
    top: ['let listener$ = () => {};', 'let item$;'],
    code: 'item$ = IN; listener$ = (OUT) => { NEXT };',
    later: 'listener$(item$);',
  },
  'late-singleton': {
    top: [
      'let instance$ = null;',
      'class App$ { constructor(item) { this.item = item; } run() { const OUT = this.item; NEXT } }',
    ],
    code: 'instance$ ??= new App$(IN);',
    later: 'instance$?.run();',
  },
  'set-variable': {
    top: ['let current$;', 'function setCurrent$(item) { current$ = item; }'],
    code: 'setCurrent$(IN);',
    later: 'const OUT = current$; if (OUT) { NEXT }',
  },
  'variable-relay': {
    top: ['let inbox$;', 'let outbox$;', 'function forward$() { outbox$ = inbox$; }'],
    code: 'inbox$ = IN;',
    later: 'forward$(); const OUT = outbox$; if (OUT) { NEXT }',
  },
  'named-registry': {
    top: ['const registry$ = new Map();'],
    code: `registry$.set('main', IN);`,
    later: 'for (const OUT of registry$.values()) { NEXT }',
  },
  'state-object': {
    top: ['const state$ = { selected: null };'],
    code: 'state$.selected = IN;',
    later: 'const { selected: OUT } = state$; if (OUT) { NEXT }',
  },
  'work-queue': {
    top: ['const queue$ = [];'],
    code: 'queue$.push({ item: IN, run(OUT) { NEXT } });',
    later: 'while (queue$.length > 0) { const job = queue$.shift(); job.run(job.item); }',
  },
  'own-bus': {
    top: [
      'class Bus { handlers = {}; on(name, handler) { (this.handlers[name] ??= []).push(handler); } send(name, item) { this.handlers[name]?.forEach((handler) => handler(item)); } }',
      'const bus$ = new Bus();',
    ],
    code: `bus$.on('item', (OUT) => { NEXT }); bus$.send('item', IN);`,
  },
  'emitter-argument': {
    top: [EMITTER],
    code: `const events$ = new EventEmitter(); events$.on('item', (OUT) => { NEXT }); events$.emit('item', IN);`,
  },
  'emitter-later': {
    top: [EMITTER, 'const events$ = new EventEmitter();'],
    code: `events$.once('go', () => { const OUT = IN; NEXT });`,
    later: `events$.emit('go');`,
  },
  'global-this': { code: `globalThis.shared$ = IN; const OUT = globalThis.shared$; NEXT` },
};
