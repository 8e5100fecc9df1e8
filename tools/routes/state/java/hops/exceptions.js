// Hops through what is thrown.

const FAILURE = `static final class Failure extends RuntimeException { final TYPE item; Failure(TYPE item) { this.item = item; } }`;

/** @type {import('../../types').Hops} */
module.exports = {
  'exception-field': {
    top: [FAILURE],
    code: 'try { throw new Failure(IN); } catch (Failure error$) { TYPE OUT = error$.item; NEXT }',
  },
  'checked-exception': {
    top: [
      'static final class Refusal extends Exception { TYPE item; }',
      'private static void refuse(TYPE item) throws Refusal { Refusal refusal = new Refusal(); refusal.item = item; throw refusal; }',
    ],
    code: 'try { refuse(IN); } catch (Refusal error$) { TYPE OUT = error$.item; NEXT }',
  },
  'exception-cause': {
    top: [
      FAILURE,
      'private static void wrapErrors(Runnable action) { try { action.run(); } catch (RuntimeException cause) { throw new IllegalStateException(cause); } }',
    ],
    code: 'try { wrapErrors(() -> { throw new Failure(IN); }); } catch (IllegalStateException error$) { TYPE OUT = ((Failure) error$.getCause()).item; NEXT }',
  },
  suppressed: {
    top: [FAILURE],
    code: 'Exception error$ = new Exception(); error$.addSuppressed(new Failure(IN)); TYPE OUT = ((Failure) error$.getSuppressed()[0]).item; NEXT',
  },
  'try-with-resources': {
    top: ['record Resource$(TYPE OUT) implements AutoCloseable { public void close() { NEXT } }'],
    code: 'try (Resource$ resource$ = new Resource$(IN)) { System.out.println("open"); }',
  },
};
