// `node:path` as it is on POSIX.

const { effect } = require('../../watch/monitor');
const { partial } = require('../ghosts');

/** @param {unknown} path */
function checked(path) {
  if (typeof path !== 'string') throw new TypeError('a path must be a string');
  return path;
}

/** @param {string} path */
const isAbsolute = (path) => checked(path).startsWith('/');

/** @param {string} path */
function segments(path) {
  const kept = [];
  for (const part of checked(path).split('/')) {
    if (part === '..' && kept.length > 0 && kept.at(-1) !== '..') kept.pop();
    else if (part !== '' && part !== '.' && !(part === '..' && isAbsolute(path))) kept.push(part);
  }
  return kept;
}

/** @param {string} path */
function normalize(path) {
  const body = segments(path).join('/');
  const end = body && path.endsWith('/') ? '/' : '';
  return isAbsolute(path) ? `/${body}${end}` : `${body || '.'}${end}`;
}

/** @param {string[]} paths */
const join = (...paths) => normalize(paths.filter(checked).join('/'));

/** @param {string[]} paths */
function resolve(...paths) {
  const root = paths.findLastIndex(isAbsolute);
  if (root < 0) effect('system', 'path.resolve');
  return `/${segments((root < 0 ? ['/project', ...paths] : paths.slice(root)).join('/')).join('/')}`;
}

/**
 * @param {string} from
 * @param {string} to
 */
function relative(from, to) {
  const [up, down] = [from, to].map((path) => segments(resolve(path)));
  while (up.length > 0 && up[0] === down[0]) {
    up.shift();
    down.shift();
  }
  return [...up.fill('..'), ...down].join('/');
}

/** @param {string} path */
function parse(path) {
  const root = isAbsolute(path) ? '/' : '';
  const parts = path.replace(/\/+$/, '').split('/');
  const base = parts.pop() ?? '';
  const dot = base.lastIndexOf('.');
  const ext = dot > 0 && base !== '..' ? base.slice(dot) : '';
  return { root, dir: parts.join('/') || root, base, ext, name: base.slice(0, base.length - ext.length) };
}

/** @type {Record<string, unknown>} */
const members = {
  sep: '/',
  delimiter: ':',
  isAbsolute,
  join,
  normalize,
  parse,
  relative,
  resolve,
  dirname: (/** @type {string} */ path) => parse(path).dir || '.',
  extname: (/** @type {string} */ path) => parse(path).ext,
  basename(/** @type {string} */ path, suffix = '') {
    const { base } = parse(path);
    return base.endsWith(suffix) ? base.slice(0, base.length - suffix.length) : base;
  },
};

module.exports = members.posix = partial('path', members);
