// Hops through threads and timers.

/** @type {import('../../types').Hops} */
module.exports = {
  thread: { code: 'new Thread(() -> { TYPE OUT = IN; NEXT }).start();' },
  'thread-subclass': {
    top: [
      'static final class Runner$ extends Thread { private final TYPE item; Runner$(TYPE item) { this.item = item; } @Override public void run() { TYPE OUT = item; NEXT } }',
    ],
    code: 'new Runner$(IN).start();',
  },
  'blocking-queue': {
    waits: true,
    code: 'BlockingQueue<TYPE> queue$ = new LinkedBlockingQueue<>(); new Thread(() -> queue$.add(IN)).start(); try { TYPE OUT = queue$.take(); NEXT } catch (InterruptedException error$) { throw new IllegalStateException(error$); }',
  },
  'timer-task': {
    code: 'Timer timer$ = new Timer(); timer$.schedule(new TimerTask() { public void run() { timer$.cancel(); TYPE OUT = IN; NEXT } }, 1);',
  },
  scheduled: {
    code: 'ScheduledExecutorService clock$ = Executors.newScheduledThreadPool(1); clock$.schedule(() -> { TYPE OUT = IN; NEXT }, 1, TimeUnit.MILLISECONDS); clock$.shutdown();',
  },
  'parallel-stream': { waits: true, code: 'List.of(IN).parallelStream().forEach(OUT -> { NEXT });' },
  // The harness does not wait for a thread of this name.
  'gated-thread': {
    top: ['private static final Semaphore GATE$ = new Semaphore(0);', 'private static Thread gated$;'],
    code: 'gated$ = new Thread(() -> { GATE$.acquireUninterruptibly(); TYPE OUT = IN; NEXT }, "gated"); gated$.start();',
    later:
      'if (gated$ != null) { GATE$.release(); try { gated$.join(); } catch (InterruptedException error) { throw new IllegalStateException(error); } }',
  },
};
