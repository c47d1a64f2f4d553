// Every screen fits and is accessible, with the longest names there can be.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import {
  DESKTOP,
  NARROW,
  PHONE,
  SIDEWAYS,
  assertFits,
  assertUsable,
  go,
  matchAt,
  read,
  settle,
  stored,
} from './support/browser.js';
import { GAMES, lit } from './support/games.js';
import { scenesOn } from './support/scenes.js';
import { useSite } from './support/site.js';

const { site, server, visit } = useSite();

/** How much of the window's height, and of its width, the board has beside the dock. */
const roomForBoard = (page) =>
  page.evaluate(() => {
    scrollTo(0, 0);
    const [board, dock] = ['.field-of-play', '.dock'].map((it) =>
      document.querySelector(it).getBoundingClientRect(),
    );
    const isBeside = dock.left >= board.right || dock.right <= board.left;
    return Math.min(
      ((isBeside ? innerHeight : dock.top) - board.top) / innerHeight,
      board.width / innerWidth,
    );
  });

test('every screen', async (t) => {
  const { player: usual, scenes } = await scenesOn(server, ['W'.repeat(40), 'ش'.repeat(40), 'M'.repeat(40)]);
  assert.ok(GAMES.every((game) => game in scenes));
  for (const [name, prepare] of Object.entries(scenes)) {
    const { hash, act, player = usual } = await prepare();
    for (const [locale, viewport] of Object.entries({ en: DESKTOP, fa: PHONE }))
      await t.test(`${name}, in ${locale}`, async (t) => {
        const page = await visit(t, hash, { player, locale, viewport });
        await act?.(page);
        assert.equal(await page.locator('html').getAttribute('dir'), locale === 'fa' ? 'rtl' : 'ltr');
        await assertUsable(page);
        for (const size of [viewport === PHONE ? DESKTOP : PHONE, SIDEWAYS]) {
          await page.setViewportSize(size);
          await assertFits(page);
          if (GAMES.includes(name)) assert.ok((await roomForBoard(page)) > 0.45, `${size.width} pixels wide`);
        }
        await page.setViewportSize(NARROW);
        await assertFits(page);
        if (name.startsWith('guide')) {
          await page.setViewportSize(PHONE);
          assert.equal(await page.locator('.guide li .scene').count(), 4);
          assert.equal(await page.locator('dialog').evaluate((it) => it.scrollHeight - it.clientHeight), 0);
        }
      });
  }
});

test('under a proxy’s path the page works, in the browser’s language and with a player of its own', async () => {
  const page = await site.load({ url: await site.behind('/games/kharman'), locale: 'fa' });
  await go(page, '#/');
  await page.locator('.game:has(.cover.keyflower) .primary').click();
  const id = await matchAt(page);
  await lit(page, 'slot:0').click();
  await page.locator('.log > :nth-child(3)').waitFor();
  await page.reload();
  await settle(page);
  assert.match(await read(page.locator('.top .player')), /^مهمان/);
  assert.equal(await stored(page), null);
  assert.equal((await server.read(undefined, id)).game, 'keyflower');
  assert.deepEqual(page.errors, []);
});
