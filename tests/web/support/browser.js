// Doing and reading things on the page.

import assert from 'node:assert/strict';

import axe from 'axe-core';

export const DESKTOP = { width: 1280, height: 800 };
/** What a phone's own bars leave of its screen: upright, on the smallest, and on its side. */
export const PHONE = { width: 390, height: 664 };
export const NARROW = { width: 320, height: 520 };
export const SIDEWAYS = { width: 720, height: 340 };

export const LOST_CONNECTION = /Failed to load resource: net::ERR_/;

/** Waits until the screen is drawn. */
export const settle = (page) => page.locator('main:not([aria-busy]) h1').waitFor({ state: 'attached' });

export async function go(page, hash) {
  await page.evaluate(async (hash) => {
    if (location.hash === hash) return;
    location.hash = hash;
    await new Promise((changed) => addEventListener('hashchange', changed, { once: true }));
  }, hash);
  await settle(page);
}

export async function assertFits(page) {
  const excess = await page.evaluate(() =>
    [document.documentElement, ...document.querySelectorAll('dialog')].map(
      (it) => it.scrollWidth - it.clientWidth,
    ),
  );
  assert.equal(Math.max(...excess), 0, `${page.url()} scrolls sideways`);
}

/** No serious or critical finding by axe, and nothing wider than the window. */
export async function assertUsable(page) {
  if (await page.evaluate(() => !window.axe)) await page.evaluate(axe.source);
  const serious = await page.evaluate(async () => {
    const { violations } = await window.axe.run({ preload: false, resultTypes: ['violations'] });
    return violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }) => nodes.map((it) => `${id}: ${it.target} ${it.failureSummary}`));
  });
  assert.deepEqual(serious, []);
  await assertFits(page);
}

/** `scope` is a page or a part of one. */
export const press = (scope, name) => scope.getByRole('button', { name, exact: true }).click();

export const follow = (scope, name) => scope.getByRole('link', { name, exact: true }).click();

/** Presses a button that asks whether you are sure. */
export async function insist(page, name) {
  await press(page.locator('main'), name);
  await press(page.locator('dialog'), name);
}

export const shelf = (page, title) => page.locator('.panel', { has: page.locator('h2', { hasText: title }) });

/** Waits until the table shows the match as of event `seq`. */
export const reach = (page, seq) => page.locator(`.table[data-seq="${seq}"]`).waitFor();

export const plain = (text) => text.replace(/[\u200e\u200f\u2068\u2069]/g, '');

/** Text as it reads, without the marks that isolate names. */
export const read = async (locator) => plain(await locator.innerText());

export const readAll = async (locator) => (await locator.allInnerTexts()).map(plain);

export const stored = (page) => page.evaluate(() => JSON.parse(localStorage.getItem('kharman.player')));

/** The id of the match at whose table the page is, once it is. */
export async function matchAt(page) {
  await page.locator('main:not([aria-busy]) .live').waitFor();
  return page.url().split('/').at(-1);
}

/** A headless browser calls every tab visible. */
export const setHidden = (page, value) =>
  page.evaluate((value) => {
    Object.defineProperty(document, 'hidden', { value, configurable: true });
    document.dispatchEvent(new Event('visibilitychange'));
  }, value);

/** Has the page note each state that a stream brings it, drawn or not, for `hasRead`. */
export const watchReads = (page) =>
  page.evaluate(() => {
    const { parse } = JSON;
    window.heads = new Set();
    JSON.parse = (...given) => {
      const value = parse(...given);
      window.heads.add(value?.head);
      return value;
    };
  });

export const hasRead = (page, { head }) => page.waitForFunction((head) => window.heads.has(head), head);
