// A server and a browser for one file of tests. A test fails on any console error or request to another place.

import assert from 'node:assert/strict';
import { after, before } from 'node:test';

import { chromium } from 'playwright-core';

import { DESKTOP, go } from './browser.js';
import { startProxy } from './proxy.js';
import { Server } from './server.js';

const folder = process.env.KHARMAN_WEB_DIR;

export class Site {
  server = new Server();
  #proxies = [];
  /** Loading the page costs more than most tests, so a page that is done with serves the next. */
  #idle = [];

  async serve() {
    await this.server.start();
    this.url = folder ? await this.behind('') : `${this.server.url}/`;
  }

  async start() {
    await this.serve();
    this.browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? '/usr/bin/chromium' });
  }

  async stop() {
    await this.browser?.close();
    for (const proxy of this.#proxies) proxy.stop();
    await this.server.stop();
  }

  /** The page's address under a proxy's path. */
  async behind(prefix) {
    this.#proxies.push(await startProxy(this.server.url, { prefix, folder }));
    return this.#proxies.at(-1).url;
  }

  /** A browser that has never been here. `page.errors` gathers what goes wrong. */
  async load({ url = this.url, time, ...options } = {}) {
    const context = await this.browser.newContext({ viewport: DESKTOP, locale: 'en', ...options });
    context.setDefaultTimeout(60_000);
    if (time) await context.clock.install({ time });
    const page = Object.assign(await context.newPage(), { errors: [] });
    page.on('pageerror', (error) => page.errors.push(error.stack));
    page.on('console', (message) => {
      // A refused preview is how the page learns a reason, and a late one may meet the next position.
      if (message.type() === 'error' && !message.location().url.endsWith('/previews'))
        page.errors.push(message.text());
    });
    page.on('request', (request) => {
      if (!request.url().startsWith(url) || /[0-9a-f]{64}/.test(request.url()))
        page.errors.push(`asked for ${request.url()}`);
    });
    await page.goto(`${url}#/idle`);
    await page.locator('main h1').waitFor();
    return page;
  }

  /** A page at `hash` as `player`. Given a `time` for its clock, it is a new one and is not used again. */
  async open(hash, { player, locale = 'en', viewport = DESKTOP, touch = false, time } = {}) {
    const spare = time ? -1 : this.#idle.findIndex((it) => it.touch === touch);
    const [page] =
      spare >= 0
        ? this.#idle.splice(spare, 1)
        : [
            await this.load({
              hasTouch: touch,
              time,
              reducedMotion: 'reduce',
              permissions: ['clipboard-read', 'clipboard-write'],
            }),
          ];
    Object.assign(page, { touch, isSpent: time !== undefined });
    await page.setViewportSize(viewport);
    await page.evaluate(
      ([player, locale]) => {
        localStorage.clear();
        sessionStorage.clear();
        localStorage.setItem('kharman.language', locale);
        if (player) localStorage.setItem('kharman.player', JSON.stringify({ scope: 'full', ...player }));
        dispatchEvent(new Event('player'));
      },
      [player, locale],
    );
    await go(page, hash || '#/');
    return page;
  }

  /** Takes a page back, and answers with its errors. */
  async release(page) {
    if (page.isSpent) await page.context().close();
    else {
      await page.unrouteAll({ behavior: 'ignoreErrors' });
      await go(page, '#/idle');
      // A pointer that was left over a card would preview a move in the next test.
      await page.mouse.move(0, 0);
      // An idle page would go on asking for its player's news.
      await page.evaluate(() => {
        localStorage.clear();
        dispatchEvent(new Event('player'));
      });
      this.#idle.push(page);
    }
    return page.errors.splice(0);
  }
}

export function useSite() {
  const site = new Site();
  before(() => site.start());
  after(() => site.stop());
  /** `expected` matches what the browser itself logs about requests that the test makes fail. */
  async function visit(test, hash, { expected, ...options } = {}) {
    const page = await site.open(hash, options);
    test.after(async () => {
      const errors = await site.release(page);
      assert.deepEqual(
        errors.filter((error) => !expected?.test(error)),
        [],
      );
    });
    return page;
  }
  return { site, server: site.server, visit };
}
