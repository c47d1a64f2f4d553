// Headless Chromium in front of a server. A test fails on any console error or request to another origin.

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { after, before } from 'node:test';

import axe from 'axe-core';
import { chromium } from 'playwright-core';

import { Server } from './server.js';

export const DESKTOP = { width: 1280, height: 800 };
/** What a phone's own bars leave of its screen. */
export const PHONE = { width: 390, height: 664 };

export const launch = () => chromium.launch({ executablePath: process.env.CHROMIUM ?? '/usr/bin/chromium' });

/** With `KHARMAN_WEB_DIR` the page comes from that folder, so an edit needs no build. */
async function serveFromDisk(context, url, folder) {
  const policy = (await fetch(url)).headers.get('content-security-policy');
  await context.route(/^http:\/\/[^/]+\/(assets\/.*)?$/, (route) => {
    const file = new URL(route.request().url()).pathname.replace(/^\/(assets\/)?/, '') || 'index.html';
    return route.fulfill({ path: join(folder, file), headers: { 'Content-Security-Policy': policy } });
  });
}

/** A browser of its own, as `player` if given. `page.errors` gathers what went wrong. */
export async function openPage(browser, server, hash, { player, locale = 'en', viewport = DESKTOP } = {}) {
  const localStorage = player ? [{ name: 'kharman.player', value: JSON.stringify(player) }] : [];
  const context = await browser.newContext({
    locale,
    viewport,
    reducedMotion: 'reduce',
    permissions: ['clipboard-read', 'clipboard-write'],
    storageState: { cookies: [], origins: [{ origin: server.url, localStorage }] },
  });
  context.setDefaultTimeout(30_000);
  if (process.env.KHARMAN_WEB_DIR) await serveFromDisk(context, server.url, process.env.KHARMAN_WEB_DIR);
  const page = await context.newPage();
  page.errors = [];
  page.on('pageerror', (error) => page.errors.push(error.stack));
  page.on('console', (message) => message.type() === 'error' && page.errors.push(message.text()));
  page.on('request', (request) => {
    const url = request.url();
    if (!url.startsWith(server.url) || (player && url.includes(player.token)))
      page.errors.push(`asked for ${url}`);
  });
  await page.goto(`${server.url}/${hash}`);
  await page.locator('main h1').waitFor();
  return page;
}

/** A server and a browser for one file of tests. */
export function useSite() {
  const server = new Server();
  let browser;
  before(async () => {
    await server.start();
    browser = await launch();
  });
  after(async () => {
    await browser?.close();
    await server.stop();
  });
  /** `expected` matches what Chromium itself logs about requests that the test makes fail. */
  async function visit(test, hash, { expected, ...options } = {}) {
    const page = await openPage(browser, server, hash, options);
    test.after(async () => {
      await page.context().close();
      assert.deepEqual(
        page.errors.filter((error) => !expected?.test(error)),
        [],
      );
    });
    return page;
  }
  return { server, visit };
}

/** No serious or critical finding by axe, and nothing wider than the window. */
export async function assertUsable(page) {
  if (await page.evaluate(() => !window.axe)) await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() =>
    window.axe.run({ preload: false, resultTypes: ['violations'] }),
  );
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
  assert.deepEqual(
    serious.flatMap(({ id, nodes }) => nodes.map((it) => `${id}: ${it.target} ${it.failureSummary}`)),
    [],
  );
  const { scrollWidth, clientWidth } = await page.evaluate(() => {
    const { scrollWidth, clientWidth } = document.documentElement;
    return { scrollWidth, clientWidth };
  });
  assert.equal(scrollWidth, clientWidth, 'the page scrolls sideways');
}

export const press = (page, name) => page.getByRole('button', { name, exact: true }).click();

/** Waits until the table shows the match as of event `seq`. */
export const reach = (page, seq) => page.locator(`.table[data-seq="${seq}"]`).waitFor();

/** Text as it reads, without the marks that isolate names. */
export const read = async (locator) => (await locator.innerText()).replace(/[\u2068\u2069]/g, '');
