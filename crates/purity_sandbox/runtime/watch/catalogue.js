// The class of effect that each part of the platform has. A name here stands for everything below it.

/**
 * @param {Record<string, string>} namesByClass
 * @returns {Map<string, string>}
 */
const classes = (namesByClass) =>
  new Map(Object.entries(namesByClass).flatMap(([kind, names]) => names.split(/\s+/).map((name) => [name, kind])));

const GLOBALS = classes({
  io: `console document alert confirm prompt localStorage sessionStorage indexedDB history customElements
    getComputedStyle addEventListener removeEventListener dispatchEvent process.stdout process.stderr process.stdin
    process.emitWarning Element HTMLElement Node MutationObserver ResizeObserver IntersectionObserver`,
  network: 'fetch XMLHttpRequest WebSocket EventSource',
  system: `navigator location screen matchMedia process.cwd process.chdir process.memoryUsage process.cpuUsage
    process.umask`,
  time: 'performance process.hrtime process.uptime requestAnimationFrame cancelAnimationFrame requestIdleCallback',
  process: 'Worker process.exit process.kill process.abort process.on process.once process.send',
});

const MODULES = classes({
  file: 'fs fs/promises',
  network: 'http https http2 net tls dgram dns dns/promises',
  process: 'child_process cluster worker_threads',
  io: 'readline readline/promises tty',
  system: 'os',
  time: 'perf_hooks',
});

const RANDOM_IN_CRYPTO = `randomUUID randomBytes randomInt randomFill randomFillSync getRandomValues generateKey
  generateKeySync generateKeyPair generateKeyPairSync`.split(/\s+/);

const TIMERS = ['setTimeout', 'setInterval', 'setImmediate', 'clearTimeout', 'clearInterval', 'clearImmediate'];

module.exports = { GLOBALS, MODULES, RANDOM_IN_CRYPTO, TIMERS };
