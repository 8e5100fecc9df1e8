const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { after, before, test } = require('node:test');
const { pathToFileURL } = require('node:url');
const { chromium } = require('playwright-core');

const HOSTILE = '</script><img src=x onerror=alert(1)><!--/*SCRIPT*/';
const SHOP = {
  'core.js': `export const fee = (n) => n * 0.03;\nexport const odd = { ${JSON.stringify(HOSTILE)}() {} };`,
  'shell.js': `const log = (text) => console.log(text);
export const open = () => log('open');
export const close = () => log('close');
export const stamp = () => log(Date.now());`,
};

const NESTED = {
  'src/cart/cart.ts': `export const total = (n) => n;
export class Basket { add(item) { this.last = item; console.log(Date.now()); } }`,
  'src/cart/tax.ts': 'export const rate = () => 0.2;',
  'src/ui/theme.ts': `let theme;
export function setTheme(name) { theme = name; }
export const barPrice = () => theme;`,
};
/** Modules of one pure function each, beside a very large impure one. */
const LOPSIDED = Object.fromEntries([
  ...Array.from({ length: 23 }, (_, n) => [`small${n}.js`, 'export const f = () => 1;']),
  ['large.js', Array.from({ length: 900 }, (_, n) => `export const f${n} = () => Date.now();`).join('\n')],
]);
const PHONE = { viewport: { width: 390, height: 780 } };

let browser;
before(async () => {
  assert.ok(process.env.CHROMIUM, 'chromium is not on the path');
  browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
});
after(() => browser?.close());

/** Opens the map of a project, and fails the test on any error, dialog or request that the page causes. */
async function mapOf(t, files, settings = {}) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'purity-map-'));
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), text);
  }
  const html = execFileSync(process.env.PURITY_BIN, ['--format', 'html'], { cwd: folder, maxBuffer: 1 << 28 });
  fs.writeFileSync(path.join(folder, 'map.html'), html);

  const [page, faults] = [await browser.newPage(settings), []];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('dialog', (dialog) => faults.push(dialog.message()));
  page.on('request', (request) => request.isNavigationRequest() || faults.push(request.url()));
  t.after(() => {
    fs.rmSync(folder, { recursive: true });
    assert.deepEqual(faults, []);
  });
  await page.goto(pathToFileURL(path.join(folder, 'map.html')).href);
  return page;
}

const texts = (page, selector) => page.locator(selector).allInnerTexts();
const listed = async (page) => (await texts(page, '#list summary')).map((text) => text.split(/\s+/)[2]);
const focused = (page) => page.locator(':focus');

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

test('modules are sized by their functions, purest first, and described in words', async (t) => {
  const tiles = await (await mapOf(t, SHOP)).locator('.tile').all();
  assert.deepEqual(await Promise.all(tiles.map((tile) => tile.getAttribute('aria-label'))), [
    'core.js: 2 pure, 0 conditional, 0 unknown, 0 impure',
    'shell.js: 0 pure, 0 conditional, 0 unknown, 4 impure',
  ]);
  const [core, shell] = await Promise.all(tiles.map((tile) => tile.boundingBox()));
  assert.equal(Math.round((shell.width * shell.height) / (core.width * core.height)), 2);
});

test('folders open, and the breadcrumb leads back to the project', async (t) => {
  const page = await mapOf(t, NESTED);
  assert.match(await page.title(), /^purity-map-\w+: purity map$/);
  assert.deepEqual(await texts(page, '.tile'), ['cart/', 'ui/theme.ts']);
  await page.click('.tile >> text=cart/');
  assert.deepEqual(await texts(page, '.tile'), ['tax.ts', 'cart.ts']);
  assert.equal(await page.innerText('#count'), '3 functions in cart');
  await page.click('.crumb >> nth=0');
  assert.equal(await page.innerText('#count'), '5 functions');
  assert.equal(await focused(page).innerText(), 'cart/');
  assert.match(await page.innerText('#caption'), /^cart\/: 2 pure/);
});

test('the smallest module has room for its name and a fingertip, and the list is in sight', async (t) => {
  for (const settings of [{}, PHONE]) {
    const page = await mapOf(t, LOPSIDED, settings);
    for (const tile of await page.locator('.tile').all()) {
      const [box, name] = [await tile.boundingBox(), await tile.locator('b').boundingBox()];
      assert.ok(Math.min(box.width, box.height) >= 24 && name.height <= box.height, JSON.stringify(box));
    }
    const { y, height } = await page.locator('#list summary').nth(3).boundingBox();
    assert.ok(y + height < page.viewportSize().height);
  }
});

test('the list, the counts and the tiles all follow the filters', async (t) => {
  const page = await mapOf(t, SHOP);
  await page.selectOption('#effect', 'time');
  assert.deepEqual(await listed(page), ['stamp']);
  assert.deepEqual(await texts(page, '#verdicts .badge'), ['0 pure', '0 conditional', '0 unknown', '1 impure']);
  const parts = await page.$$eval('.tile span:not([hidden])', (all) =>
    all.map((it) => `${it.className} ${it.style.flexGrow}`),
  );
  assert.deepEqual(parts, ['left-out 2', 'impure 1', 'left-out 3']);
  await page.uncheck('#impure');
  assert.equal(await page.innerText('#count'), '0 functions');
});

test('search takes the patterns of --only', async (t) => {
  const page = await mapOf(t, NESTED);
  for (const [pattern, found] of Object.entries({
    'cart.total': ['total'],
    'src/cart/cart.ts#tot': ['total'],
    'barPrice()': ['barPrice'],
    'basket.add': ['Basket.add'],
    'src/ui/**': ['setTheme', 'barPrice'],
    '**/{tax,theme}.ts': ['rate', 'setTheme', 'barPrice'],
    'src/*.ts': [],
    'purity-map': [],
    '({*': [],
  })) {
    await page.fill('#search', pattern);
    assert.deepEqual((await listed(page)).sort(), found.sort(), pattern);
  }
});

test('Back, Forward and reloading keep the controls and the list together', async (t) => {
  const page = await mapOf(t, SHOP);
  const state = async () => [await page.inputValue('#effect'), await page.inputValue('#search'), await listed(page)];
  await page.selectOption('#effect', 'io');
  await page.locator('#search').pressSequentially('clos');
  await page.reload();
  assert.deepEqual(await state(), ['io', 'clos', ['close']]);
  await page.goto('about:blank');
  await page.goBack();
  assert.deepEqual(await state(), ['io', 'clos', ['close']]);
  await page.goBack();
  assert.deepEqual(await state(), ['io', '', ['log', 'open', 'close', 'stamp']]);
  await page.goForward();
  assert.deepEqual(await state(), ['io', 'clos', ['close']]);
});

test('arrow keys go where they point', async (t) => {
  const page = await mapOf(t, LOPSIDED);
  await page.locator('.tile').first().focus();
  for (const [key, side, sign] of [
    ['ArrowDown', 'y', 1],
    ['ArrowRight', 'x', 1],
    ['ArrowLeft', 'x', -1],
    ['ArrowDown', 'y', 1],
    ['ArrowUp', 'y', -1],
  ]) {
    const from = await focused(page).boundingBox();
    await press(page, key);
    assert.equal(Math.sign((await focused(page).boundingBox())[side] - from[side]), sign, key);
  }
});

test('the keyboard alone picks a module, opens a chain with its source, and clears', async (t) => {
  const page = await mapOf(t, SHOP);
  await press(page, '/', ...Array(8).fill('Tab'), 'End', 'Enter');
  assert.equal(await page.innerText('#count'), '4 functions in shell.js');
  await press(page, 'Tab', 'Tab', 'Tab', 'Enter');
  await page.waitForSelector('#list li');
  assert.deepEqual(await texts(page, '#list li'), [
    "open shell.js:2\nexport const open = () => log('open');",
    'log shell.js:1\nconst log = (text) => console.log(text);',
  ]);
  await press(page, '/', 'x', 'Escape');
  assert.equal(await page.innerText('#count'), '4 functions in shell.js');
  await press(page, 'Escape');
  assert.equal(await page.innerText('#count'), '6 functions');
});

test('a new list opens at its top, and buttons that vanish pass the focus on', async (t) => {
  const page = await mapOf(t, LOPSIDED);
  await page.click('#more');
  assert.match(await focused(page).innerText(), / f200 /);
  await page.click('.tile >> text=large.js');
  assert.equal(await page.$eval('#list-frame', (frame) => frame.scrollTop), 0);
  await page.click('#reset');
  assert.match(await focused(page).innerText(), / f0 /);
});

test('the chain of the filtered effect is marked', async (t) => {
  const page = await mapOf(t, NESTED);
  await page.selectOption('#effect', 'mutation');
  await page.click('#list summary');
  assert.match(await page.innerText('.chain.marked'), /^mutation: /);
  assert.deepEqual([await page.locator('.chain').count(), await page.locator('.marked').count()], [3, 1]);
});

test('a line lists the functions that have no other effect', async (t) => {
  const page = await mapOf(t, SHOP);
  const first = page.locator('#chokepoints button').first();
  assert.equal(await first.innerText(), '3 functions: log shell.js:1\nconst log = (text) => console.log(text);');
  await first.click();
  assert.deepEqual(await listed(page), ['log', 'open', 'close']);
});

test("a global's only write frees its readers, and one of two does not", async (t) => {
  const freed = async (more) => {
    const page = await mapOf(t, { 'theme.ts': `${NESTED['src/ui/theme.ts']}\n${more}` });
    await page.click('#chokepoints button >> text=theme = name');
    return listed(page);
  };
  assert.deepEqual(await freed(''), ['setTheme', 'barPrice']);
  assert.deepEqual(await freed('export function reset() { theme = 0; }'), ['setTheme']);
});

test('forced colours leave the tiles their own', async (t) => {
  const colour = async (settings) =>
    (await mapOf(t, SHOP, settings)).$eval('.tile .pure', (part) => globalThis.getComputedStyle(part).background);
  assert.equal(await colour({ forcedColors: 'active' }), await colour({}));
});

test('names are text', async (t) => {
  const page = await mapOf(t, SHOP);
  assert.ok((await page.innerText('#list')).includes(HOSTILE));
  assert.equal(await page.locator('img').count(), 0);
});

test('50,000 functions do not all become elements', async (t) => {
  const module = (m) =>
    Array.from({ length: 100 }, (_, f) => `export const f${m}_${f} = () => ${f < m % 100 ? 'Date.now()' : f};`);
  const page = await mapOf(
    t,
    Object.fromEntries(Array.from({ length: 500 }, (_, m) => [`m${m}.js`, module(m).join('\n')])),
  );
  assert.equal(await page.innerText('#count'), '50,000 functions');
  assert.ok((await page.locator('*').count()) < 10_000);
  await page.fill('#search', 'f499_99');
  assert.deepEqual(await listed(page), ['f499_99']);
});
