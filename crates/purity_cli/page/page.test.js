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

let browser;
before(async () => {
  assert.ok(process.env.CHROMIUM, 'chromium is not on the path');
  browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
});
after(() => browser?.close());

/** Opens the map of a project, and fails the test on any error, dialog or request that the page causes. */
async function mapOf(t, files) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'purity-map-'));
  for (const [name, text] of Object.entries(files)) fs.writeFileSync(path.join(folder, name), text);
  const html = execFileSync(process.env.PURITY_BIN, ['--format', 'html'], { cwd: folder, maxBuffer: 1 << 28 });
  fs.writeFileSync(path.join(folder, 'map.html'), html);

  const [page, faults] = [await browser.newPage(), []];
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

const listed = async (page) => (await page.locator('summary').allInnerTexts()).map((text) => text.split(/\s+/)[2]);

test('modules are sized by their functions, purest first, and described in words', async (t) => {
  const tiles = await (await mapOf(t, SHOP)).locator('.tile').all();
  assert.deepEqual(await Promise.all(tiles.map((tile) => tile.getAttribute('aria-label'))), [
    'core.js: 2 pure, 0 conditional, 0 unknown, 0 impure',
    'shell.js: 0 pure, 0 conditional, 0 unknown, 4 impure',
  ]);
  const [core, shell] = await Promise.all(tiles.map((tile) => tile.boundingBox()));
  assert.equal(Math.round((shell.width * shell.height) / (core.width * core.height)), 2);
});

test('search and filters narrow the list', async (t) => {
  const page = await mapOf(t, SHOP);
  await page.selectOption('#effect', 'time');
  assert.deepEqual(await listed(page), ['stamp']);
  await page.selectOption('#effect', '');
  await page.fill('#search', 'shell.js#clo');
  assert.deepEqual(await listed(page), ['close']);
  await page.uncheck('#impure');
  assert.equal(await page.innerText('#count'), '0 functions');
});

test('the keyboard alone picks a module and opens a chain', async (t) => {
  const page = await mapOf(t, SHOP);
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await press('/', ...Array(7).fill('Tab'), 'ArrowRight', 'Enter');
  assert.equal(await page.innerText('#count'), '4 functions in shell.js');
  await press('Tab', 'Tab', 'Tab', 'Enter');
  await page.waitForSelector('details li');
  assert.deepEqual(await page.locator('details li').allInnerTexts(), [
    'shell.js#open shell.js:2',
    'shell.js#log shell.js:1',
  ]);
});

test('a call is credited only with the functions that have no other effect', async (t) => {
  const first = await (await mapOf(t, SHOP)).locator('#chokepoints li').first().innerText();
  assert.equal(first, '3 functions: shell.js#log shell.js:1\nconst log = (text) => console.log(text);');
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
  assert.ok((await page.locator('*').count()) < 5000);
  await page.fill('#search', 'f499_99');
  assert.deepEqual(await listed(page), ['f499_99']);
});
