// One whole match in Debian's Firefox, from a newcomer's first click. Playwright drives only a Firefox of its own.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import puppeteer from 'puppeteer-core';

import { DESKTOP } from './support/browser.js';
import { Site } from './support/site.js';

test('one click puts a newcomer in a game against a bot, which is played to its end', async (t) => {
  const site = new Site();
  await site.serve();
  t.after(() => site.stop());
  site.browser = await puppeteer.launch({
    browser: 'firefox',
    executablePath: process.env.FIREFOX ?? '/usr/bin/firefox-esr',
    defaultViewport: DESKTOP,
    timeout: 120_000,
  });
  const page = await site.browser.newPage();
  page.setDefaultTimeout(120_000);
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  const click = (selector) => page.locator(selector).click();

  await page.goto(site.url);
  await click('.game:has(.cover.orchard) .primary');
  const market = '.lit[data-spot^="market:"]';
  while ((await page.waitForSelector(`${market}, .result`)) && !(await page.$('.result'))) {
    await click(market);
    await click('.lit[data-spot="end"]');
  }
  // Hoarding every card loses to a bot that stacks any.
  assert.equal(await page.$eval('.result h2', (it) => it.textContent), 'Medium bot wins');
  assert.deepEqual(errors, []);
});
