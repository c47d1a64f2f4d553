// The lobby, the form for a match, and the statistics.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';

import {
  PHONE,
  follow,
  go,
  matchAt,
  press,
  read,
  readAll,
  settle,
  shelf,
  stored,
} from './support/browser.js';
import { GAMES } from './support/games.js';
import { useSite } from './support/site.js';

const { server, visit } = useSite();

const [ME, OPEN] = [{ kind: 'me' }, { kind: 'open' }];
const links = (scope) => scope.locator('a').evaluateAll((all) => all.map((it) => it.hash.split('/').at(-1)));

test('the lobby has all my matches and every table that can be joined, and follows my turn', async (t) => {
  const [host, guest] = await server.pair();
  const stranger = await server.register('Maya');
  const mine = [];
  for (let count = 0; count < 14; count += 1)
    mine.unshift((await server.create(host, { seats: [ME, OPEN], clock: { seconds_per_move: 600 } })).id);
  for (let count = 0; count < 15; count += 1) {
    await server.create(stranger, { seats: [OPEN, OPEN] });
    await server.create(stranger, { seats: [ME, { kind: 'invited', player: guest.id }] });
  }

  const page = await visit(t, '#/');
  assert.equal(await page.locator('.game').count(), GAMES.length);
  const open = shelf(page, 'Open matches');
  assert.equal((await links(open)).filter((id) => mine.includes(id)).length, 12);
  assert.match(await read(open.locator('a').first()), /10 minutes a move/);
  await press(open, 'More');
  await open.locator('a').nth(13).waitFor();
  assert.deepEqual((await links(open)).sort(), mine.toSorted());

  const own = await visit(t, '#/', { player: host });
  assert.deepEqual((await links(shelf(own, 'Your matches'))).sort(), mine.toSorted());
  await own.locator(`a[href$="${mine[0]}"]`).focus();
  await server.act(guest, mine.at(-1), 'join');
  assert.match(
    await read(shelf(own, 'Waiting for you').locator('a')),
    /Your turn\s+\d+:\d\d\s+Shirin, Kaveh/,
  );
  assert.equal(await own.locator(':focus').getAttribute('href'), `#/match/${mine[0]}`);
});

test('the form offers only what the server takes, reads Persian digits, and outlasts a change of language', async (t) => {
  const page = await visit(t, '#/new/orchard?with=open');
  const [rated, audience] = [page.getByLabel('Rated'), page.getByLabel('Who can see it')];
  assert.deepEqual(await audience.locator(':disabled').allTextContents(), ['Only its players']);
  assert.ok(await rated.isDisabled());
  await audience.selectOption('public');
  await rated.check();

  await page.getByLabel(/^Players/).selectOption('3');
  await page.getByLabel('Seat 2').selectOption('medium');
  await page.getByLabel('Seat 3').selectOption('easy');
  assert.deepEqual([await rated.isDisabled(), await rated.isChecked()], [true, false]);
  await page.getByLabel('Score piles').selectOption('shuffled');
  await page.getByLabel('Time for each move').selectOption('3600');
  await audience.selectOption('private');
  await page.getByLabel('Target score').fill('99');
  await press(page, 'Start');
  assert.equal(await read(page.locator('.invalid')), 'Give a whole number from 1 to 50.');
  await page.locator(':focus').fill('۱۲');

  await press(page, 'فارسی');
  await settle(page);
  await press(page, 'آغاز');
  const id = await matchAt(page);
  const { seats, options, clock, visibility } = await server.read(await stored(page), id);
  assert.deepEqual(
    [seats.map((it) => it.level), options, clock, visibility],
    [
      [undefined, 'medium', 'easy'],
      { score_order: 'shuffled', target_score: 12 },
      { seconds_per_move: 3600 },
      'private',
    ],
  );
});

test('a match is of the newest edition unless another is chosen, and shows the cards of its own', async (t) => {
  const player = await server.register('Shirin');
  const newest = Math.max(...(await server.call(undefined, 'GET', '/v1/games/keyflower')).rules_versions);
  assert.ok(newest > 1);
  const page = await visit(t, '#/', { player });

  await page.locator('.game:has(.cover.keyflower) .primary').click();
  assert.equal((await server.read(player, await matchAt(page))).rules_version, newest);
  assert.match(await read(page.locator('.summary .tags')), new RegExp(`Edition ${newest}`));

  await go(page, '#/new/keyflower');
  assert.equal(await page.getByLabel('Edition').inputValue(), String(newest));
  await page.getByLabel('Edition').selectOption('1');
  const catalogue = page.waitForRequest('**/games/keyflower?rules_version=1');
  await press(page, 'Start');
  await catalogue;
  assert.equal((await server.read(player, await matchAt(page))).rules_version, 1);
});

test('statistics keep tables of different sizes apart, and the leaderboard obeys its own filter', async (t) => {
  const [winner, loser] = [await server.register('<b>Shirin</b>'), await server.register('Kaveh')];
  const [two] = await Promise.all([2, 3].map((seats) => server.botMatch(winner, 'orchard', seats)));
  await server.ratedWin(winner, loser);

  const page = await visit(t, '#/stats/orchard');
  assert.equal(await read(page.locator('.lead')), 'Public matches played to the end: 2');
  for (const size of [2, 3]) {
    const shares = await readAll(shelf(page, `among ${size} players`).locator('.measure'));
    assert.equal(Math.round(shares.reduce((sum, it) => sum + parseInt(it), 0) / 10), 10);
  }
  const means = await readAll(shelf(page, 'among 2 players').locator('td:last-child'));
  assert.deepEqual(means.map(Number), two.result.scores);
  await page.getByLabel(/^Matches/).focus();
  await page.getByLabel(/^Matches/).selectOption('false');
  await page.getByText('played to the end: 0').waitFor();
  assert.equal(await page.locator(':focus').getAttribute('name'), 'bots');

  await follow(page, 'Leaderboard');
  assert.equal(await read(page.locator('tbody th:has(a)').first()), '1. <b>Shirin</b>');
  await page.getByLabel('Matches played').selectOption('5');
  await page.getByText('Nobody has played enough').waitFor();
});

test('cards are compared within their kind, when played, and beside chance', async (t) => {
  await server.botMatch(await server.register('Roya'), 'villagers', 4);
  const { cards } = await server.call(undefined, 'GET', '/v1/stats/villagers?players=4');
  const built = cards.filter((it) => it.kind === 'building' && it.when_played.owners > 0);
  const shares = built.map((it) => Math.round(100 * it.when_played.win_share)).toSorted((a, b) => b - a);

  const page = await visit(t, '#/stats/villagers?players=4');
  const buildings = shelf(page, 'Buildings: who wins');
  await buildings.waitFor();
  assert.deepEqual((await readAll(buildings.locator('.measure'))).map(parseFloat).map(Math.round), shares);
  const chances = await readAll(buildings.locator('td:nth-last-child(2)'));
  assert.deepEqual([...new Set(chances)], ['25%']);
});

test('a leaderboard of over a hundred goes on to a next page', async (t) => {
  for (let count = 0; count < 51; count += 1) await server.ratedWin(...(await server.pair()));
  const { items } = await server.call(undefined, 'GET', '/v1/leaderboards/orchard?limit=1000');

  const page = await visit(t, '#/leaders/orchard');
  assert.equal((await links(page.locator('tbody'))).length, 100);
  await follow(page, 'Next page');
  await page.getByText('Next page').waitFor({ state: 'detached' });
  const rest = items.slice(100).map((it) => it.player);
  assert.deepEqual(await links(page.locator('tbody')), rest);
});

test('an address that leads nowhere says so', async (t) => {
  const page = await visit(t, '#/nowhere', { expected: /status of 404/ });
  assert.match(await read(page.locator('main')), /no such address/);
  for (const hash of [`#/match/${'0'.repeat(32)}`, '#/new/chess']) {
    await go(page, hash);
    assert.match(await read(page.locator('main')), /Not found/);
  }
});

test('no choice of seats widens a private audience', async (t) => {
  const page = await visit(t, '#/new/orchard?with=open');
  const audience = page.getByLabel('Who can see it');
  await page.getByLabel('Seat 2').selectOption('easy');
  await audience.selectOption('private');
  await page.getByLabel(/^Players/).selectOption('3');
  assert.deepEqual(await page.getByLabel('Seat 3').locator(':disabled').allTextContents(), [
    'A friend, by link',
  ]);
  await press(page, 'Start');
  const id = await matchAt(page);
  assert.equal((await server.read(await stored(page), id)).visibility, 'private');
});

test('the lobby has the last match to end first, and those that I only host, and Back finds my place', async (t) => {
  const player = await server.register('Shirin');
  const ids = [];
  for (let count = 0; count < 14; count += 1) ids.push((await server.create(player, { seats: [ME, ME] })).id);
  for (const id of ids.toReversed()) {
    const { updated_at } = await server.act(player, id, 'resign', { seat: 0 });
    // Two that ended in one millisecond would have no order.
    while (Date.now() <= Date.parse(updated_at)) await setTimeout(1);
  }
  const hosted = await server.create(player, { seats: [OPEN, OPEN], visibility: 'unlisted' });

  const page = await visit(t, '#/', { player, viewport: PHONE });
  assert.deepEqual(await links(shelf(page, 'You host, and they wait')), [hosted.id]);
  const past = shelf(page, 'Your past matches');
  assert.deepEqual(await links(past), ids.slice(0, 6));
  await press(past, 'More');
  const row = past.locator('a').nth(10);
  await row.click();
  assert.equal(await matchAt(page), ids[10]);
  await page.goBack();
  await settle(page);
  const { y } = await row.boundingBox();
  assert.ok(y >= 0 && y < PHONE.height, `the row is at ${y}`);
});

test('statistics say what they leave out, and keep to a period', async (t) => {
  const player = await server.register('Shirin');
  const day = (await server.botMatch(player, 'keyflower', 2)).updated_at.slice(0, 10);
  const { id } = await server.create(player, { game: 'keyflower', rules_version: 1, seats: [ME, ME] });
  await server.act(player, id, 'resign', { seat: 0 });
  const page = await visit(t, '#/stats/keyflower?edition=1');
  await page.getByText('Also left out: 1 ended by a forfeit and 1 of another edition.').waitFor();
  await go(page, '#/stats/keyflower');
  for (const [until, count] of [
    ['2001-01-01', 0],
    [day, 1],
  ]) {
    await page.getByLabel('From (UTC)').fill('2000-01-01');
    await page.getByLabel('To', { exact: true }).fill(until);
    await press(page, 'Show');
    await page.getByText(`played to the end: ${count}`).waitFor();
  }
  assert.match(await page.getByText('CSV').getAttribute('href'), new RegExp(`since=2000-01-01&until=${day}`));
});
