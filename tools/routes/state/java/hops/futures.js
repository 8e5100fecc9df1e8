// Hops through futures and executors. Each executor is shut down, so that its thread ends.

/** @type {import('../../types').Hops} */
module.exports = {
  'completed-future': { code: 'CompletableFuture.completedFuture(IN).thenAccept(OUT -> { NEXT });' },
  'supply-async': { waits: true, code: 'TYPE OUT = CompletableFuture.supplyAsync(() -> IN).join(); NEXT' },
  'future-compose': {
    code: 'CompletableFuture.completedFuture("key").thenCompose(key$ -> CompletableFuture.completedFuture(IN)).thenAcceptAsync(OUT -> { NEXT });',
  },
  'future-complete': {
    code: 'CompletableFuture<TYPE> future$ = new CompletableFuture<>(); future$.thenAccept(OUT -> { NEXT }); future$.complete(IN);',
  },
  'future-later': {
    top: ['private static final CompletableFuture<String> READY$ = new CompletableFuture<>();'],
    code: 'READY$.thenRun(() -> { TYPE OUT = IN; NEXT });',
    later: 'READY$.complete("go");',
  },
  'kept-future': {
    top: ['private static final CompletableFuture<TYPE> PENDING$ = new CompletableFuture<>();'],
    code: 'PENDING$.complete(IN);',
    later: 'PENDING$.thenAccept(OUT -> { NEXT });',
  },
  'executor-execute': {
    code: 'ExecutorService pool$ = Executors.newSingleThreadExecutor(); pool$.execute(() -> { TYPE OUT = IN; NEXT }); pool$.shutdown();',
  },
  'executor-submit': {
    waits: true,
    code: 'ExecutorService pool$ = Executors.newFixedThreadPool(1); try { TYPE OUT = pool$.submit(() -> IN).get(); NEXT } catch (InterruptedException | ExecutionException error$) { throw new IllegalStateException(error$); } finally { pool$.shutdown(); }',
  },
  'future-task': {
    code: 'FutureTask<TYPE> task$ = new FutureTask<>(() -> IN); task$.run(); try { TYPE OUT = task$.get(); NEXT } catch (InterruptedException | ExecutionException error$) { throw new IllegalStateException(error$); }',
  },
};
