// Hops through timers and microtasks.

/** @type {import('../../types').Hops} */
module.exports = {
  timeout: { timer: true, code: 'setTimeout(() => { const OUT = IN; NEXT }, 0);' },
  'timeout-argument': { timer: true, code: 'setTimeout((OUT) => { NEXT }, 0, IN);' },
  interval: {
    timer: true,
    code: 'const timer$ = setInterval(() => { clearInterval(timer$); const OUT = IN; NEXT }, 1);',
  },
  immediate: { timer: true, top: ['function handle$(OUT) { NEXT }'], code: 'setImmediate(handle$, IN);' },
  delay: {
    timer: true,
    top: ['const delay = (item) => new Promise((resolve) => setTimeout(resolve, 0, item));'],
    code: 'delay(IN).then((OUT) => { NEXT });',
  },
  microtask: { code: 'queueMicrotask(() => { const OUT = IN; NEXT });' },
  'next-tick': { code: 'process.nextTick((OUT) => { NEXT }, IN);' },
};
