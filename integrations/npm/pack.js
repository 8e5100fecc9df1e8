#!/usr/bin/env node
// Writes npm tarballs to the working directory: purity-cli, and one package for each platform's binary.
//
//   pack.js                                  builds purity for this machine
//   pack.js linux-x64=FILE win32-x64=FILE    packs binaries that are already built

const { execFileSync, execSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { THIS_PLATFORM, fileFor, packageFor } = require('./lib/binary');
const manifest = require('./package.json');

const checkout = path.join(__dirname, '..', '..');

function build() {
  const args = [
    'build',
    '--release',
    '--locked',
    '--package',
    'purity-cli',
    '--message-format',
    'json-render-diagnostics',
  ];
  const output = execFileSync('cargo', args, {
    cwd: checkout,
    stdio: ['ignore', 'pipe', 'inherit'],
    maxBuffer: Infinity,
  });
  const messages = String(output)
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  return `${THIS_PLATFORM}=${messages.findLast(({ executable }) => executable).executable}`;
}

/**
 * @param {object} packageJson
 * @param {(folder: string) => void} fill
 */
function pack(packageJson, fill) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'purity-pack-'));
  try {
    fs.writeFileSync(path.join(folder, 'package.json'), `${JSON.stringify(packageJson, null, 2)}\n`);
    fs.copyFileSync(path.join(checkout, 'LICENSE'), path.join(folder, 'LICENSE'));
    fill(folder);
    const tarball = execSync('npm pack --loglevel error', { cwd: folder, encoding: 'utf8' }).trim();
    fs.copyFileSync(path.join(folder, tarball), tarball);
    console.log(tarball);
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}

/**
 * Gives the name of the package.
 * @param {string} argument
 */
function packBinary(argument) {
  const [, system, cpu, binary] = /^(\w+)-(\w+)=(.+)$/.exec(argument) ?? [];
  if (!binary) throw new Error(`expected PLATFORM=FILE, such as linux-x64=target/release/purity, and got ${argument}`);
  const platform = `${system}-${cpu}`;
  const { version, license } = manifest;
  // It names no `os` or `cpu`, since npm would then refuse to install the tarballs of all platforms together.
  const description = `The purity binary for ${platform}`;
  pack({ name: packageFor(platform), version, description, license }, (folder) => {
    fs.copyFileSync(binary, path.join(folder, fileFor(platform)));
    fs.chmodSync(path.join(folder, fileFor(platform)), 0o755);
  });
  return packageFor(platform);
}

// As optional peers they are found under any package manager, and never looked for in a registry.
const names = (process.argv.length > 2 ? process.argv.slice(2) : [build()]).map(packBinary);
const peerDependencies = {
  ...manifest.peerDependencies,
  ...Object.fromEntries(names.map((name) => [name, manifest.version])),
};
const peerDependenciesMeta = Object.fromEntries(
  Object.keys(peerDependencies).map((name) => [name, { optional: true }]),
);
pack({ ...manifest, peerDependencies, peerDependenciesMeta }, (folder) => {
  fs.cpSync(path.join(__dirname, 'lib'), path.join(folder, 'lib'), { recursive: true });
});
