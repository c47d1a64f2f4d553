// Stepping through a match, proving it, and playing on from it.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';

import { PHONE, assertUsable, press, reach, read, useSite } from './support/browser.js';
import { clickMove, vectors } from './support/games.js';
import { BINARY } from './support/server.js';

const { server, visit } = useSite();
const vector = vectors('orchard').find((it) => it.players === 2);
/** Created, joined, started. */
const START = 3;

async function stage(played = vector.steps.length) {
  const players = [await server.register('Shirin'), await server.register('Kaveh')];
  return { players, ...(await server.stage(vector, players, played)) };
}

async function assertShows(page, seq) {
  await reach(page, seq);
  const scores = await page.locator('.scoreboard .counter').allTextContents();
  assert.deepEqual(
    scores.map((it) => parseInt(it)),
    vector.steps[seq - START - 1].scores,
  );
  assert.equal(await page.locator('.log > div').count(), seq);
}

test('keys, buttons and the slider step through a match, and each position has a link', async (t) => {
  const { id, seq } = await stage();
  const page = await visit(t, `#/replay/${id}`);
  await reach(page, START);
  for (let step = 1; step <= 5; step += 1) {
    await page.keyboard.press('ArrowRight');
    await assertShows(page, START + step);
  }
  await page.keyboard.press('ArrowLeft');
  await assertShows(page, START + 4);
  await press(page, 'End');
  await reach(page, seq);
  await page.getByRole('slider').fill('20');
  await assertShows(page, 20);
  assert.equal(await page.locator('.chart .curve').count(), 2);
  await assertUsable(page);

  await page.waitForURL(/at=20&/);
  const { hash } = new URL(page.url());
  const other = await visit(t, hash, { locale: 'fa', viewport: PHONE });
  await reach(other, 20);
  await assertUsable(other);
});

test('a finished match is seen from any viewpoint, and a live one only from one’s own', async (t) => {
  const over = await stage();
  const page = await visit(t, `#/replay/${over.id}`, { player: over.players[0] });
  const openHands = () => page.locator('.side:has(.held .card) .who').allTextContents();
  assert.equal((await openHands()).length, 2);
  for (const [view, names] of [
    ['1', ['\u2068Kaveh\u2069']],
    ['spectator', []],
  ]) {
    await page.getByLabel('Seen by').selectOption(view);
    await page.waitForURL(new RegExp(`view=${view}$`));
    assert.deepEqual(await openHands(), names);
  }

  const live = await stage(6);
  const own = await visit(t, `#/replay/${live.id}?view=all`, { player: live.players[1] });
  assert.deepEqual(await own.locator('option').allTextContents(), ['\u2068Kaveh\u2069', 'A spectator']);
  assert.equal(await own.getByRole('button', { name: 'Verify' }).count(), 0);
});

test('the record verifies on the page, and offline once downloaded', async (t) => {
  const { id, head } = await stage();
  const page = await visit(t, `#/replay/${id}`);
  await press(page, 'Verify');
  assert.match(await read(page.locator('.valid')), /^✓ Valid/);

  const download = page.waitForEvent('download');
  await press(page, 'Download');
  const file = await download;
  assert.equal(
    await read(page.locator('.command')),
    `kharman verify ${file.suggestedFilename()} --head ${head}`,
  );
  assert.match(
    execFileSync(BINARY, ['verify', await file.path(), '--head', head], { encoding: 'utf8' }),
    /valid/i,
  );
});

test('anyone plays on from a position of a finished match', async (t) => {
  const { id } = await stage();
  const played = 9;
  const page = await visit(t, `#/replay/${id}?at=${START + played}`);
  await page.getByRole('link', { name: 'Play on from here' }).click();
  await page.getByRole('heading', { name: 'Play on: Orchard' }).waitFor();
  await press(page, 'Start');
  await clickMove(page, vector.steps[played].move);

  const forkId = page.url().split('/').at(-1);
  const fork = await server.read(undefined, forkId, `?after=${played + 2}&wait=30`);
  assert.deepEqual([fork.fork.id, fork.fork.moves], [id, played]);
  assert.deepEqual(
    (await server.read(undefined, forkId, `?at=${played + 3}`)).scores,
    vector.steps[played].scores,
  );
});
