// The lobby, the form for a match, the profile, the statistics and the rules.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { PHONE, assertUsable, press, read, useSite } from './support/browser.js';
import { GAMES } from './support/games.js';

const { server, visit } = useSite();

const create = (player, terms) => server.call(player, 'POST', '/v1/matches', { game: 'orchard', ...terms });
const shelf = (page, name) => page.locator('.panel', { has: page.getByRole('heading', { name }) });
const stored = (page) => page.evaluate(() => JSON.parse(localStorage.getItem('kharman.player')));

test('the lobby shows every game, open matches and, without a reload, my turn', async (t) => {
  const [host, guest] = [await server.register('Shirin'), await server.register('Kaveh')];
  const { id } = await create(host, { seats: [{ kind: 'me' }, { kind: 'open' }] });
  const [stranger, page] = [await visit(t, ''), await visit(t, '', { player: host })];
  assert.equal(await page.locator('.game').count(), GAMES.length);
  assert.equal(await shelf(stranger, 'Open matches').getByRole('link').getAttribute('href'), `#/match/${id}`);
  await server.call(guest, 'POST', `/v1/matches/${id}/join`, {});
  assert.match(await read(shelf(page, 'Your turn').getByRole('link')), /Shirin, Kaveh/);
  assert.equal(await read(page.locator('h2').first()), 'Your turn');
  assert.equal(await stranger.getByText('Your turn').count(), 0);
});

test('the form sets seats, options, clock and audience, and shows why terms are refused', async (t) => {
  const page = await visit(t, '#/new/orchard', { expected: /status of 422/ });
  await page.getByLabel(/^Players/).selectOption('3');
  await page.getByLabel('Seat 3').selectOption('easy');
  await page.getByLabel('Score piles').selectOption('shuffled');
  await page.getByLabel('Target score').fill('12');
  await page.getByLabel('Time for each move').selectOption('3600');
  await page.getByLabel('Who can see it').selectOption('private');
  await page.getByLabel('Rated').check();
  await press(page, 'Start');
  assert.match(await read(page.locator('.notice')), /rated/i);

  await page.getByLabel('Rated').uncheck();
  await press(page, 'Start');
  await page.getByText('Target score: 12').waitFor();
  const { seats, options, clock, visibility } = await server.read(
    await stored(page),
    page.url().split('/').at(-1),
  );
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

test('a token is carried to another browser, replaced, and erased', async (t) => {
  const player = await server.register('Shirin');
  const home = await visit(t, '#/me', { player, expected: /status of 401/ });
  await press(home, 'Copy token');
  await home.getByText('Copied.').waitFor();
  const token = await home.evaluate(() => navigator.clipboard.readText());

  const away = await visit(t, '#/me');
  await away.getByLabel('Token').fill(` ${token} `);
  await press(away, 'Use this token');
  await away.getByRole('button', { name: 'Replace token' }).click();
  assert.deepEqual(await stored(away), player);
  await away.getByRole('dialog').getByRole('button', { name: 'Replace token' }).click();
  await away.getByText('The old token no longer works.').waitFor();

  await home.getByRole('link', { name: 'Kharman' }).click();
  await home.getByText('The server does not know that token.').waitFor();
  await home.getByRole('heading', { name: 'Pull up a chair' }).waitFor();
  assert.equal(await stored(home), null);

  await press(away, 'Erase me');
  await away.getByRole('dialog').getByRole('button', { name: 'Erase me' }).click();
  await away.getByText('This browser has forgotten you.').waitFor();
  assert.equal((await server.call(undefined, 'GET', `/v1/players/${player.id}`)).name, undefined);
});

test('statistics chart the finished matches, and the leaderboard names the rated', async (t) => {
  const [winner, loser] = [await server.register('<b>Shirin</b>'), await server.register('Kaveh')];
  const rated = await create(winner, {
    game: 'villagers',
    rated: true,
    seats: [{ kind: 'me' }, { kind: 'open' }],
  });
  for (const command of ['join', 'resign'])
    await server.call(loser, 'POST', `/v1/matches/${rated.id}/${command}`, {});
  let match = await create(winner, {
    game: 'villagers',
    seats: Array(2).fill({ kind: 'bot', level: 'easy' }),
  });
  while (!match.result) match = await server.read(winner, match.id, `?after=${match.seq}&wait=30`);

  const page = await visit(t, '#/stats/villagers');
  assert.equal(await read(page.locator('.lead')), 'Public matches played to the end: 1');
  const means = await shelf(page, 'Who wins').locator('td:last-child').allInnerTexts();
  assert.deepEqual(means.map(Number), match.result.scores);
  assert.equal(await page.getByRole('img').count(), 2);
  assert.equal(await read(shelf(page, 'Leaderboard').getByRole('rowheader').first()), '1. <b>Shirin</b>');
  await page.getByLabel(/^Matches/).selectOption('false');
  await page.getByText('played to the end: 0').waitFor();
});

test('an address that leads nowhere says so', async (t) => {
  for (const [hash, why] of [
    ['#/nowhere', /no such address/],
    [`#/match/${'0'.repeat(32)}`, /Not found/],
    ['#/new/chess', /Not found/],
  ]) {
    const page = await visit(t, hash, { expected: /status of 404/ });
    assert.match(await read(page.locator('main')), why);
  }
});

for (const [locale, dir, viewport] of [
  ['en', 'ltr'],
  ['fa', 'rtl', PHONE],
]) {
  test(`every page is usable in ${locale}, ${dir}`, async (t) => {
    const page = await visit(t, '', { player: await server.register('W'.repeat(40)), locale, viewport });
    assert.equal(await page.locator('html').getAttribute('dir'), dir);
    await assertUsable(page);
    await page.locator('.ways button').first().click();
    assert.match(await read(page.locator('.rules li').first()), locale === 'en' ? /^O1 Shuffle/ : /^O1 میوه/);
    await assertUsable(page);
    for (const hash of ['#/new/orchard', '#/stats/villagers', '#/me']) {
      const heading = await page.locator('h1').elementHandle();
      await page.goto(`${server.url}/${hash}`);
      await heading.waitForElementState('hidden');
      await assertUsable(page);
    }
  });
}
