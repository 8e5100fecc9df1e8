// Finds the `purity` binary.

const fs = require('node:fs');
const path = require('node:path');

/** @param {string} platform Such as `linux-x64`. */
const packageFor = (platform) => `purity-cli-${platform}`;

/** @param {string} platform */
const fileFor = (platform) => (platform.startsWith('win32') ? 'purity.exe' : 'purity');

const THIS_PLATFORM = `${process.platform}-${process.arch}`;

function inOwnPackage() {
  try {
    return require.resolve(`${packageFor(THIS_PLATFORM)}/${fileFor(THIS_PLATFORM)}`);
  } catch {
    return undefined;
  }
}

/** npm puts this package's own launcher on the path, under the same name. */
function onPath() {
  const candidates = (process.env.PATH ?? '').split(path.delimiter).filter(Boolean);
  return candidates
    .map((folder) => path.join(folder, fileFor(THIS_PLATFORM)))
    .find((file) => fs.existsSync(file) && !/node_modules|\.js$/.test(fs.realpathSync(file)));
}

function findBinary() {
  const named = process.env.PURITY_BIN;
  if (named && !fs.existsSync(named)) throw new Error(`PURITY_BIN names ${named}, which does not exist`);
  const found = named ? path.resolve(named) : (inOwnPackage() ?? onPath());
  if (found) return found;
  throw new Error(
    `cannot find the purity binary: install the ${packageFor(THIS_PLATFORM)} tarball beside this package, ` +
      "or run `cargo install --locked --path crates/purity_cli` in purity's checkout, or set PURITY_BIN",
  );
}

module.exports = { THIS_PLATFORM, fileFor, findBinary, packageFor };
