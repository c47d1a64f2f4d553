// Finding, inviting and blocking other players, and looking after one's own name and tokens.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import {
  follow,
  go,
  insist,
  matchAt,
  press,
  read,
  readAll,
  settle,
  shelf,
  stored,
} from './support/browser.js';
import { useSite } from './support/site.js';

const { server, visit } = useSite();

const demands = async () => (await server.call(undefined, 'GET', '/v1/seeks')).items;

test('the page and a program meet when both seek with their defaults', async (t) => {
  const program = await server.register('Rostam');
  const { id } = await server.call(program, 'POST', '/v1/seeks', { game: 'villagers' });
  const page = await visit(t, '#/seek/villagers');
  await press(page, 'Search');
  const { match } = await server.call(program, 'GET', `/v1/seeks/${id}?wait=30`);
  assert.ok(match);
  await server.act(program, match, 'join');
  assert.equal(await matchAt(page), match);
});

test('two who seek the same are seated together, and one who leaves seeks no more', async (t) => {
  const first = await visit(t, '#/seek/orchard');
  await first.getByLabel('Rated').check();
  await press(first, 'Search');
  await first.getByText('Searching…').waitFor();
  const second = await visit(t, '#/');
  assert.match(
    await read(shelf(second, 'Looking for an opponent')),
    /1 of 2 players waiting · 2 minutes a move · Rated/,
  );
  await press(shelf(second, 'Looking for an opponent'), 'Play');
  const id = await matchAt(first);
  assert.equal(await matchAt(second), id);
  const { status, rated } = await server.read(undefined, id);
  assert.deepEqual([status, rated], ['playing', true]);

  await go(first, '#/seek/villagers');
  // The player leaves before the waiting screen has even loaded.
  const loading = new Promise((hold) => first.route('**/seeks/*', hold, { times: 1 }));
  await press(first, 'Search');
  await loading;
  assert.equal((await demands()).length, 1);
  const withdrawn = first.waitForResponse((it) => it.request().method() === 'DELETE');
  await first.goBack();
  await withdrawn;
  assert.deepEqual(await demands(), []);
});

test('a profile charts its ratings, and blocks a player', async (t) => {
  const [player, pest] = await server.pair();
  for (let wins = 0; wins < 3; wins += 1) await server.ratedWin(player, pest);
  const page = await visit(t, `#/player/${pest.id}`, { player });
  await insist(page, 'Block');
  await page.getByRole('button', { name: 'Unblock' }).waitFor();

  await go(page, '#/me');
  const [{ rating }] = (await server.call(player, 'GET', '/v1/players/me')).ratings;
  const orchard = shelf(page, 'Orchard');
  assert.equal(await read(orchard.locator('h2 .tag')), `Rating ${Number(rating.toFixed(1))}`);
  assert.equal((await orchard.locator('polyline').getAttribute('points')).split(' ').length, 3);
  assert.deepEqual(await readAll(orchard.locator('tbody tr > *')), ['People', '3', '3']);
  assert.deepEqual(await readAll(shelf(page, 'Blocked').locator('a')), ['Kaveh']);
  await press(page, 'Unblock');
  await page.getByText('Nobody. To block').waitFor();
  assert.deepEqual((await server.call(player, 'GET', '/v1/players/me/blocks')).items, []);
});

test('a rename elsewhere is noticed, and Save always saves', async (t) => {
  const player = await server.register('Shirin');
  const rename = (name) => server.call(player, 'PATCH', '/v1/players/me', { name });
  await rename('Roya');
  const page = await visit(t, '#/', { player });
  await page.locator('.top', { hasText: 'Roya' }).waitFor();
  await go(page, '#/me');
  await rename('Maya');
  await press(page, 'Save');
  await page.getByText('Saved.').waitFor();
  assert.equal((await server.call(player, 'GET', '/v1/players/me')).name, 'Roya');
});

test('tokens are made, carried, revoked and erased, and replacing one survives a lost answer', async (t) => {
  const player = await server.register('Shirin');
  const home = await visit(t, '#/me', { player, expected: /status of 401/ });
  await home.getByLabel('A new token for').fill('My bot');
  await press(home, 'Make');
  const token = await home.getByLabel('It is shown only now').inputValue();
  assert.equal((await server.call({ token }, 'GET', '/v1/players/me')).id, player.id);
  await home.keyboard.press('Escape');
  await insist(home, 'Revoke');
  await home.getByText('Revoked.').waitFor();
  await settle(home);
  await assert.rejects(server.call({ token }, 'GET', '/v1/players/me'));
  await press(home, 'Copy token');
  await home.getByText('Copied.').waitFor();

  const away = await visit(t, '#/me', { expected: /net::ERR_|status of 401/ });
  await away.getByLabel('Token').fill(` ${await home.evaluate(() => navigator.clipboard.readText())} `);
  await press(away, 'Use this token');
  await away.getByRole('button', { name: 'Replace token' }).waitFor();
  await away.route('**/tokens', (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await insist(away, 'Replace token');
  await away.getByText('The old token no longer works.').waitFor();
  assert.equal((await server.call(await stored(away), 'GET', '/v1/players/me/tokens')).items.length, 1);

  await go(home, '#/');
  await home.getByText('You are no longer signed in as').waitFor();
  assert.equal(await stored(home), null);

  await settle(away);
  await insist(away, 'Erase me');
  await away.getByText('This browser has forgotten you.').waitFor();
  assert.equal((await server.call(undefined, 'GET', `/v1/players/${player.id}`)).name, undefined);
});

test('a new search withdraws that of a closed tab, and one that is stopped offline is withdrawn later', async (t) => {
  const player = await server.register('Shirin');
  const page = await visit(t, '#/seek/keyflower', { player, expected: /net::ERR_/ });
  const seekOf = async (tab) => {
    await press(tab, 'Search');
    await tab.getByText('Searching…').waitFor();
    return `/v1/seeks/${/seeking\/(\w+)/.exec(tab.url())[1]}`;
  };
  const closed = await page.context().newPage();
  await closed.goto(page.url());
  const first = await seekOf(closed);
  await closed.close();
  const second = await seekOf(page);
  assert.equal((await server.call(player, 'GET', first)).status, 'cancelled');

  await page.context().setOffline(true);
  await follow(page, 'Stop searching');
  await page.getByText('The search will be stopped as soon as').waitFor();
  assert.equal((await server.call(player, 'GET', second)).status, 'waiting');
  await page.context().setOffline(false);
  assert.equal((await server.call(player, 'GET', `${second}?wait=30`)).status, 'cancelled');
});

test('following the invitation to the match that a search found costs neither it nor the next search', async (t) => {
  const [player, rival] = await server.pair();
  const page = await visit(t, '#/seek/seasons_of_rice', { player, expected: /status of 403/ });
  await press(page, 'Search');
  await page.getByText('Searching…').waitFor();
  const { id } = await server.call(rival, 'POST', '/v1/seeks', { game: 'seasons_of_rice' });
  const { match } = await server.call(rival, 'GET', `/v1/seeks/${id}?wait=30`);
  assert.equal((await server.read(rival, match, '?after=1&wait=30')).seq, 2, 'the page sits down');

  await go(page, `#/match/${match}`);
  await page.waitForFunction(() => !localStorage.getItem('kharman.unwanted-seek'));
  assert.equal((await server.act(rival, match, 'join')).status, 'playing');
  await page.locator('.dock:not([hidden])').waitFor();

  await server.act(player, match, 'resign');
  await go(page, '#/seek/seasons_of_rice');
  await press(page, 'Search');
  await page.getByText('Searching…').waitFor();
  await follow(page, 'Stop searching');
  await page.waitForFunction(() => !localStorage.getItem('kharman.seek'));
});
