// Hops through what is thrown.

/** @type {import('../../types').Hops} */
module.exports = {
  'throw-itself': { code: 'try { throw IN; } catch (OUT) { NEXT }' },
  'error-field': {
    top: [
      `class Failure extends Error { constructor(item) { super('failed'); this.item = item; } }`,
      'function fail(item) { throw new Failure(item); }',
    ],
    code: 'try { fail(IN); } catch (error$) { const OUT = error$.item; NEXT }',
  },
  'error-cause': { code: `try { throw new Error('failed', { cause: IN }); } catch ({ cause: OUT }) { NEXT }` },
  rethrow: {
    top: [`function wrapErrors(action) { try { action(); } catch (cause) { throw new Error('wrapped', { cause }); } }`],
    code: 'try { wrapErrors(() => { throw { item: IN }; }); } catch (error$) { const OUT = error$.cause.item; NEXT }',
  },
  finally: { code: 'let kept$; try { kept$ = IN; } finally { const OUT = kept$; NEXT }' },
};
