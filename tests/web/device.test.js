// Several people at one device.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { follow, go, insist, matchAt, press, reach, read, readAll, stored } from './support/browser.js';
import { lit, litSpots, vectors } from './support/games.js';
import { useSite } from './support/site.js';

const { server, visit } = useSite();

/** Two seats of Villagers, of which Shirin has planned. */
async function afterFirstPlan(t, audience) {
  const page = await visit(t, '#/new/villagers?with=me');
  await page.getByLabel('Your name').fill('Shirin');
  await page.getByLabel('Name of player 2').fill('Kaveh');
  await page.getByLabel('Who can see it').selectOption(audience);
  await press(page, 'Start');
  const id = await matchAt(page);
  await assertCovered(page, 'Shirin');
  await press(page, 'Show my hand');
  await page.locator('.lit').first().press('Enter');
  await page.getByText(/Pass the device to .Kaveh/).waitFor();
  assert.equal(await page.locator('button:focus').count(), 0, 'a second Enter would lift the cover');
  return { page, id };
}

async function assertCovered(page, name) {
  await page.locator('main:not([aria-busy]) .curtain').waitFor();
  assert.match(await read(page.locator('.curtain h2')), new RegExp(name));
  assert.equal(await page.locator('.card, .log p, .news span span span').count(), 0);
}

const openHands = (page) => readAll(page.locator('.side:has(.held .card) .who'));

test('no way back to the table, and no replay, shows a hand that was not asked for', async (t) => {
  const { page, id } = await afterFirstPlan(t, 'unlisted');
  await page.reload();
  await assertCovered(page, 'Kaveh');
  for (const language of ['فارسی', 'English']) {
    await press(page, language);
    await assertCovered(page, 'Kaveh');
  }
  await go(page, `#/replay/${id}?view=0&at=99`);
  assert.deepEqual([await openHands(page), await readAll(page.locator('option'))], [[], ['A spectator']]);
  await page.goBack();
  await assertCovered(page, 'Kaveh');

  await press(page, 'Show my hand');
  await page.locator('.side.mine.seat-1').waitFor();
  await go(page, `#/replay/${id}?view=0&at=99`);
  assert.deepEqual(
    [await openHands(page), await readAll(page.locator('option'))],
    [['Kaveh'], ['Kaveh', 'A spectator']],
  );
  assert.equal(await page.getByText('Plan:').count(), 0);
  await follow(page, 'Table');
  await page.locator('.live .side.mine.seat-1').waitFor();
  await go(page, '#/me');
  await page.goBack();
  await assertCovered(page, 'Kaveh');
});

test('a private match has no replay behind the cover, and Resign there forfeits the player named', async (t) => {
  const { page, id } = await afterFirstPlan(t, 'private');
  await go(page, `#/replay/${id}`);
  await assertCovered(page, 'Kaveh');
  await insist(page, 'Resign');
  assert.equal(await read(page.locator('.departures b')), 'Kaveh resigned.');
  assert.deepEqual((await server.read(await stored(page), id)).result.ranks, [1, 2]);

  await press(page, 'Rematch');
  await assertCovered(page, 'Kaveh');
  assert.deepEqual(
    (await readAll(page.locator('.scoreboard .who'))).map((it) => it.split(/\s/)[0]),
    ['Kaveh', 'Shirin'],
  );
});

test('a game without secret hands passes on by itself', async (t) => {
  const page = await visit(t, '#/new/keyflower?with=me');
  await press(page, 'Start');
  await lit(page, 'slot:0').click();
  await page.locator('.side.mine.seat-1').waitFor();
  assert.equal(await read(page.locator('.side.mine .who')), 'Player 2');
  assert.deepEqual(await litSpots(page), new Set([1, 2, 3, 4, 5].map((slot) => `slot:${slot}`)));
});

test('hands are covered while only a friend elsewhere must move, on request, and on the way back from another site', async (t) => {
  const [player, friend] = await server.pair();
  const seats = [{ kind: 'me' }, { kind: 'me' }, { kind: 'open' }];
  const { id } = await server.create(player, { game: 'villagers', seats });
  await server.act(friend, id, 'join');
  const page = await visit(t, `#/match/${id}`, { player });
  for (const name of ['Shirin', 'Player 2']) {
    await page.locator('.curtain h2', { hasText: name }).waitFor();
    await press(page, 'Show my hand');
    await page.locator('.lit').first().click();
  }
  await assertCovered(page, 'Waiting for Kaveh');

  const look = page.getByRole('button', { name: /hand of .Shirin/ });
  await look.click();
  await page.locator('.side.mine.seat-0', { hasText: 'Plan:' }).waitFor();
  await press(page, 'Hide my hand');
  await assertCovered(page, 'Waiting for Kaveh');

  // Playwright turns off the browser's cache of pages, so the test sends its events.
  const tell = (type) =>
    page.evaluate((type) => dispatchEvent(new PageTransitionEvent(type, { persisted: true })), type);
  await look.click();
  await page.locator('.hand .card').first().waitFor();
  await tell('pagehide');
  assert.equal(await page.locator('.card').count(), 0);
  await tell('pageshow');
  await assertCovered(page, 'Waiting for Kaveh');
});

test('a second press of Pass does not pass for the next player', async (t) => {
  const player = await server.register('Shirin');
  const vector = vectors('keyflower').find((it) => it.players === 2);
  const { id, seq } = await server.stage(vector, [player, player], 2);
  const page = await visit(t, `#/match/${id}`, { player });
  await lit(page, 'pass').click();
  await page.locator('.prompt', { hasText: /Your turn, .Player 2/ }).waitFor();
  await lit(page, 'pass').click();
  await page.getByText('Make this move?').waitFor();
  assert.equal((await server.read(player, id)).seq, seq + 1);
  await press(page, 'Do it');
  await reach(page, seq + 2);
});
