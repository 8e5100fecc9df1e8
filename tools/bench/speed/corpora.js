// Fetches the pinned corpora and peers, once, into target/bench.

const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');

const ROOT = path.resolve(__dirname, '../../..');
const HOME = path.join(ROOT, 'target/bench');

/**
 * @param {string} name
 * @param {(folder: string) => void} fill
 */
function folder(name, fill) {
  const place = path.join(HOME, name);
  if (!fs.existsSync(`${place}.done`)) {
    fs.rmSync(place, { recursive: true, force: true });
    fs.mkdirSync(place, { recursive: true });
    fill(place);
    fs.writeFileSync(`${place}.done`, '');
  }
  return place;
}

/** @param {string} cwd @param {string} program @param {...string} words */
function run(cwd, program, ...words) {
  execFileSync(program, words, { cwd, stdio: ['ignore', 'ignore', 'inherit'] });
}

/** OTP and Elixir, from conda-forge. */
function otp() {
  const home = folder('otp', (place) => {
    run(place, 'micromamba', 'create', '-qy', '-p', './env', '-c', 'conda-forge', 'erlang=28.5', 'elixir=1.19.5');
  });
  const lib = path.join(home, 'env/lib/erlang/lib');
  /** @param {string} name */
  const ebin = (name) => path.join(lib, fs.readdirSync(lib).find((app) => app.startsWith(`${name}-`)) ?? name, 'ebin');
  const core = [ebin('stdlib'), ebin('kernel'), path.join(home, 'env/lib/elixir/lib/elixir/ebin')];
  return { bin: path.join(home, 'env/bin'), lib, core };
}

/** A folder of Maven artifacts, named without their versions. @param {string} name @param {string[]} artifacts */
function maven(name, artifacts) {
  return folder(name, (place) => {
    const copy = ['-q', 'dependency:copy', `-DoutputDirectory=${place}`, '-Dmdep.stripVersion'];
    for (const artifact of artifacts) run(place, 'mvn', ...copy, `-Dartifact=${artifact}`);
  });
}

/** A package of Debian 12, unpacked and never installed. @param {string} pinned */
function debian(pinned) {
  return folder(`debian-${pinned.split('=')[0]}`, (place) => {
    run(place, 'apt-get', 'download', '-qq', pinned);
    for (const file of fs.readdirSync(place)) run(place, 'dpkg', '-x', file, '.');
  });
}

function guava() {
  return maven('guava', ['com.google.guava:guava:31.1-jre', 'com.google.guava:failureaccess:1.0.1']);
}

function plumeUtil() {
  const jars = maven('plume-util', [
    'org.plumelib:plume-util:2.0.0',
    'org.plumelib:plume-util:2.0.0:jar:sources',
    'org.plumelib:hashmap-util:2.0.0',
    'org.plumelib:reflection-util:2.0.0',
    'org.checkerframework:checker:4.4.0',
    'org.checkerframework:checker-qual:4.4.0',
    'org.checkerframework:checker-util:4.4.0',
  ]);
  const sources = folder('plume-util-sources', (place) =>
    run(place, 'jar', 'xf', path.join(jars, 'plume-util-sources.jar')),
  );
  return { jars, sources };
}

function three() {
  const home = folder('npm', (place) => {
    run(place, 'npm', 'install', '--prefix', '.', '--ignore-scripts', 'three@0.188.0', 'oxlint@1.100.0');
    // Linters pass over what lies in node_modules.
    fs.cpSync(path.join(place, 'node_modules/three/src'), path.join(place, 'src'), { recursive: true });
  });
  return { src: path.join(home, 'src'), oxlint: path.join(home, 'node_modules/.bin/oxlint') };
}

function typescript() {
  return path.join(npm('typescript', ['typescript@5.9.3']), 'node_modules/typescript/lib/typescript.js');
}

/** A folder where these packages are installed. @param {string} name @param {string[]} packages */
function npm(name, packages) {
  return folder(name, (place) => run(place, 'npm', 'install', '--prefix', '.', '--ignore-scripts', ...packages));
}

/** Its sources, which the package has only in its source maps, beside its dependencies. */
function excalidraw() {
  const home = npm('excalidraw', ['@excalidraw/excalidraw@0.18.0']);
  const built = path.join(home, 'node_modules/@excalidraw/excalidraw/dist/dev');
  const project = path.join(home, 'packages/excalidraw');
  for (const map of fs.existsSync(project) ? [] : fs.readdirSync(built).filter((file) => file.endsWith('.js.map'))) {
    const { sources, sourcesContent } = JSON.parse(fs.readFileSync(path.join(built, map), 'utf8'));
    for (const [index, source] of sources.entries()) {
      const file = path.join(project, 'dist/dev', source);
      if (!file.startsWith(path.dirname(project)) || !/\.tsx?$/.test(file)) continue;
      fs.mkdirSync(path.dirname(file), { recursive: true });
      fs.writeFileSync(file, sourcesContent[index]);
    }
  }
  return project;
}

function threeTenTimes() {
  return folder('three-ten-times', (place) => {
    for (let copy = 0; copy < 10; copy += 1)
      fs.cpSync(three().src, path.join(place, `src${copy}`), { recursive: true });
  });
}

/** Ten small files that use their platform's collections, text and console. */
const SMALL = {
  ex: (/** @type {number} */ n) => `defmodule Part${n} do
  def total(lines), do: lines |> Enum.filter(&(&1.count > ${n})) |> Enum.map(& &1.price) |> Enum.sum()
  def label(name), do: name |> String.trim() |> String.upcase() |> String.pad_leading(${n})
  def due(date), do: date |> Date.add(${n}) |> Date.to_iso8601()
  def show(lines), do: IO.puts("#{total(lines)} at #{DateTime.utc_now()}")
end`,
  java: (/** @type {number} */ n) => `import java.util.*;
public class Part${n} {
  public static int total(List<Integer> prices) { return prices.stream().filter(p -> p > ${n}).mapToInt(p -> p).sum(); }
  public static String label(String name) { return name.strip().toUpperCase(Locale.ROOT).repeat(${n}); }
  public static String due(java.time.LocalDate date) { return date.plusDays(${n}).toString(); }
  public static void show(List<Integer> prices) { System.out.println(total(prices) + " at " + java.time.Instant.now()); }
}`,
  ts: (
    /** @type {number} */ n,
  ) => `export const total = (prices: number[]) => prices.filter((p) => p > ${n}).reduce((a, b) => a + b, 0);
export const label = (name: string) => name.trim().toUpperCase().padStart(${n});
export const due = (date: Date) => new Date(date.getTime() + ${n} * 864e5).toISOString();
export const show = (prices: number[]) => console.log(total(prices), Date.now());`,
};

/** @param {keyof typeof SMALL} language */
function tenFiles(language) {
  return folder(`ten-${language}`, (place) => {
    const files = Array.from({ length: 10 }, (_, n) => `Part${n}.${language}`);
    files.forEach((file, n) => fs.writeFileSync(path.join(place, file), SMALL[language](n)));
    if (language === 'ex') run(place, 'elixirc', ...files);
    if (language === 'java') run(place, 'javac', ...files);
  });
}

module.exports = {
  ROOT,
  HOME,
  debian,
  excalidraw,
  maven,
  npm,
  otp,
  guava,
  plumeUtil,
  three,
  threeTenTimes,
  typescript,
  tenFiles,
};
