// The live table: starting, sharing, clocks, losing the server, and the result.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import {
  LOST_CONNECTION,
  NARROW,
  PHONE,
  follow,
  go,
  hasRead,
  insist,
  matchAt,
  press,
  reach,
  read,
  readAll,
  setHidden,
  shelf,
  watchReads,
} from './support/browser.js';
import { clickMove, lit, vectors } from './support/games.js';
import { OPERATOR } from './support/server.js';
import { useSite } from './support/site.js';

const { server, visit } = useSite();
const orchard = vectors('orchard').find((it) => it.players === 2);

const told = (page, words) => page.locator('.log').getByText(words).first().waitFor();

/** Takes a fruit and ends the turn. */
async function playOrchardTurn(page) {
  await page.locator('.lit[data-spot^="market:"]').first().click();
  await lit(page, 'end').click();
}

test('a friend joins by link, the two see each other move but not each other’s hand, and play a rematch', async (t) => {
  const name = '<img src=x onerror=alert(1)>';
  const host = await visit(t, '#/');
  await follow(host.getByRole('region', { name: 'Orchard' }), 'With friends');
  await host.getByLabel('Your name').fill('Shirin');
  await press(host, 'Start');
  const link = await host.getByLabel('Send this link').inputValue();

  const guest = await visit(t, new URL(link).hash);
  assert.equal(await read(guest.locator('.curtain .tags')), '7 days a move');
  await guest.getByLabel('Your name').fill(name);
  await press(guest, 'Take a seat');

  await playOrchardTurn(host);
  await told(guest, /Shirin. takes/);
  await playOrchardTurn(guest);
  await told(host, /onerror=alert\(1\)>. ends their turn/);
  assert.equal(await host.locator('main img').count(), 0);
  for (const page of [host, guest]) {
    assert.equal(await page.locator('.hand .card').count(), 6);
    assert.equal(await page.locator('.side .card').count(), 0);
    assert.equal(await page.locator('.side .back').count(), 6);
  }

  await insist(guest, 'Resign');
  for (const page of [host, guest]) assert.equal(await read(page.locator('.result h2')), 'Shirin wins');
  await press(host, 'Rematch');
  await guest.getByText('You are offered a rematch.').waitFor();
  await press(guest, 'Rematch');
  await playOrchardTurn(guest);
  await host.locator('.side.mine.seat-1').waitFor();
  assert.equal(await matchAt(host), await matchAt(guest));
});

test('a table outlives a crash of the server, plays the move that waited, and stops saying so', async (t) => {
  const players = await server.pair();
  const { id, seq } = await server.stage(orchard, players);
  const expected = LOST_CONNECTION;
  const mover = await visit(t, `#/match/${id}`, { player: players[0], expected });
  const idler = await visit(t, '#/me', { player: players[1], expected });
  await told(mover, 'The match starts.');

  await server.crash();
  await mover.getByText('Connection lost').waitFor();
  await press(idler, 'Save');
  await idler.getByText('The server cannot be reached.').waitFor();
  await clickMove(mover, orchard.steps[0].move);
  await mover.getByText('Still sending').waitFor();
  await server.start();

  await told(mover, /Shirin. takes/);
  assert.equal(await mover.locator('.log > div').count(), seq + 1);
  for (const page of [mover, idler])
    await page.waitForFunction(() => !document.querySelector('dialog, .notice, .offline:not(:empty)'));
});

test('on a device an hour slow the clock is right, a move without an answer ends, and a hidden tab keeps up', async (t) => {
  const players = await server.pair();
  const { id, seq } = await server.stage(orchard, players, 0, { clock: { seconds_per_move: 1800 } });
  const page = await visit(t, `#/match/${id}`, {
    player: players[0],
    viewport: PHONE,
    time: Date.now() - 3_600_000,
  });
  await told(page, 'The match starts.');
  const clock = page.locator('.dock time');
  const first = await read(clock);
  assert.match(first, /^(2\d|30):\d\d$/);
  await page.locator('.dock time', { hasNotText: first }).waitFor();

  await page.route('**/moves?client=*', () => {}, { times: 1 });
  const sent = page.waitForRequest('**/moves?client=*');
  await clickMove(page, orchard.steps[0].move);
  await sent;
  await page.clock.fastForward(10_000);
  await page.getByText('The server did not answer in time.').waitFor();

  // A browser has six connections to a server, so a hidden tab must give its stream up.
  const dropped = page.waitForEvent('requestfailed', (request) => request.url().includes('/stream'));
  await setHidden(page, true);
  await dropped;
  const turn = orchard.steps.findIndex(({ seat }) => seat === 1);
  for (const { move } of orchard.steps.slice(0, turn)) await server.move(players[0], id, 0, move);
  await page.clock.fastForward(10_000);
  await reach(page, seq + turn);
  assert.equal(await page.title(), 'Orchard');
  await setHidden(page, false);
  await page.locator('.news', { hasText: /Shirin. ends their turn/ }).waitFor();
});

test('after a forfeit the result and the lobby say who left and how, and do not show the loser ahead', async (t) => {
  const players = await server.pair();
  const played = orchard.steps.findIndex(({ scores }) => scores[1] > scores[0]) + 1;
  const resigned = await server.stage(orchard, players, played);
  await server.act(players[1], resigned.id, 'resign');
  const timed = await server.stage(orchard, players, 0, { clock: { seconds_per_move: 1 } });

  const page = await visit(t, `#/match/${timed.id}`, { player: players[1] });
  assert.equal(await read(page.locator('.departures b')), 'Shirin ran out of time.');
  assert.equal(await read(page.locator('.result h2')), 'Kaveh wins');
  await go(page, `#/match/${resigned.id}`);
  assert.equal(await read(page.locator('.departures b')), 'Kaveh resigned.');
  assert.equal(await page.locator('.result td:last-child s.total').count(), 1);

  await go(page, '#/');
  const past = shelf(page, 'Your past matches');
  for (const words of [/Shirin. wins\. .Kaveh. resigned/, /Kaveh. wins\. .Shirin. ran out of time/])
    await past.getByText(words).waitFor();
  assert.doesNotMatch(await read(past), /(Shirin|Kaveh): -?\d/);
});

test('the end of a season tells what it brought, and a tie what broke it', async (t) => {
  const players = await server.pair();
  let match = await server.stage(
    vectors('seasons_of_rice').find((it) => it.players === 2),
    players,
    4,
  );
  const page = await visit(t, `#/match/${match.id}`, { player: players[0] });
  while (!match.result) {
    if (match.view.season === 'summer' && !match.view.passes) {
      await page
        .locator('.milestone', { hasText: /What the season brought.*Shirin. scores.*Kaveh. scores/ })
        .waitFor();
    }
    const [seat] = match.to_move;
    match = await server.move(players[seat], match.id, seat, { type: 'seasons_of_rice.pass' });
  }
  await page.locator('.result').waitFor();
  assert.deepEqual(await readAll(page.locator('.result tr', { hasText: 'Tie-break' }).locator('> *')), [
    'Tie-break: values on the farm',
    '0',
    '0',
  ]);
});

test('before the start, others’ comings leave a typed name alone; a guest may leave and the host call it off', async (t) => {
  const [host, other] = await server.pair();
  const { id } = await server.create(host, {
    game: 'villagers',
    seats: [{ kind: 'me' }, { kind: 'open' }, { kind: 'open' }],
  });
  const guestPage = await visit(t, `#/match/${id}`);
  await guestPage.getByLabel('Your name').pressSequentially('Ma');
  for (const verb of ['join', 'leave']) await server.act(other, id, verb);
  await told(guestPage, 'Seat 2 was given up.');
  await reach(guestPage, 3);
  await guestPage.keyboard.type('ya\n');

  const hostPage = await visit(t, `#/match/${id}`, { player: host });
  await hostPage.locator('.scoreboard').getByText('Maya').waitFor();
  await insist(guestPage, 'Leave the seat');
  await guestPage.getByRole('button', { name: 'Take a seat' }).waitFor();
  await reach(hostPage, 5);
  await insist(hostPage, 'Call off');
  await guestPage.locator('.curtain h2', { hasText: 'The host called the match off.' }).waitFor();
});

test('a guest who sat down is warned that leaving calls the match off', async (t) => {
  const [host, guest] = await server.pair();
  const seats = [{ kind: 'me' }, { kind: 'invited', player: guest.id }, { kind: 'open' }];
  const { id } = await server.create(host, { seats });
  await server.act(guest, id, 'join');
  const page = await visit(t, `#/match/${id}`, { player: guest });
  await press(page, 'Leave the seat');
  assert.match(await read(page.locator('dialog p')), /calls the match off for everyone/);
  assert.equal((await server.read(guest, id)).status, 'open');
  await press(page.locator('dialog'), 'Leave the seat');
  await page.getByText('A player declined, so the match is off.').waitFor();
});

test('a host whose match has a time to join is warned that leaving calls it off', async (t) => {
  const player = await server.register('Shirin');
  const { id } = await server.create(player, { seats: [{ kind: 'me' }, { kind: 'open' }], join_within: 600 });
  const page = await visit(t, `#/match/${id}`, { player });
  await press(page, 'Leave the seat');
  assert.equal(await read(page.locator('dialog p')), 'This calls the match off for everyone.');
  await press(page.locator('dialog'), 'Leave the seat');
  assert.equal((await server.read(player, id, '?after=1&wait=30')).status, 'aborted');
});

test('Take a seat is in sight on the smallest phone, and is not lost if the rival sits down during the press', async (t) => {
  const [player, rival] = await server.pair();
  const [{ match }] = (await server.league(rival, [player, rival])).rounds[0].tables;
  const page = await visit(t, '#/idle', { player, viewport: NARROW });
  await watchReads(page);
  await go(page, `#/match/${match}`);
  const take = page.getByRole('button', { name: 'Take a seat' });
  const { y, height } = await take.boundingBox();
  assert.ok(y + height <= NARROW.height, `it ends at ${y + height}`);

  await take.hover();
  await page.mouse.down();
  await hasRead(page, await server.act(rival, match, 'join'));
  await page.mouse.up();
  await page.locator('.dock:not([hidden])').waitFor();
});

test('a slow answer to Take a seat does not bring the waiting room back once the match has started', async (t) => {
  const [player, rival] = await server.pair();
  const [{ match }] = (await server.league(rival, [player, rival])).rounds[0].tables;
  const page = await visit(t, `#/match/${match}`, { player });
  const asked = new Promise((hold) => page.route(`**/${match}?lang=en`, hold, { times: 1 }));
  await press(page, 'Take a seat');
  const route = await asked;
  const response = await route.fetch();
  await server.act(rival, match, 'join');
  await page.locator('.side.mine').waitFor();
  await told(page, /Shirin. holds/);

  await route.fulfill({ response });
  await insist(page, 'Resign');
  assert.equal(await read(page.locator('.result h2')), 'Kaveh wins');
});

test('behind the cover on the smallest phone, the clocks leave room for the names', async (t) => {
  const player = await server.register('Shirin');
  const { id } = await server.create(player, { game: 'villagers', seats: [{ kind: 'me' }, { kind: 'me' }] });
  const page = await visit(t, `#/match/${id}`, { player, viewport: NARROW });
  const cut = await page
    .locator('.scoreboard .who')
    .evaluateAll((all) => all.map((it) => it.scrollWidth > it.clientWidth + 1));
  assert.deepEqual(cut, [false, false]);
});

test('names that look alike, or like a bot’s, are told apart', async (t) => {
  const players = await Promise.all(
    ['علی', 'علي', 'NIK', '\u039d\u0399\u200d\u039a #0001 #0001', 'Hard b\u043et'].map((name) =>
      server.register(name),
    ),
  );
  const seats = players.map(({ id }, seat) => (seat ? { kind: 'invited', player: id } : { kind: 'me' }));
  const page = await visit(
    t,
    `#/match/${(await server.create(players[0], { game: 'villagers', seats })).id}`,
  );
  assert.deepEqual(
    await readAll(page.locator('.scoreboard .who')),
    players.map(({ id, name }, seat) => `${seat === 4 ? 'Player ' : ''}${name} #${id.slice(-4)}`),
  );
});

test('after a restart the clock shows the later deadline', async (t) => {
  const players = await server.pair();
  const { id } = await server.stage(orchard, players, 0, { clock: { seconds_per_move: 50 } });
  const page = await visit(t, `#/match/${id}`, { player: players[0], expected: LOST_CONNECTION });
  const first = await page.locator('.scoreboard time').getAttribute('datetime');
  await server.crash();
  await server.start();
  const later = page.locator(`.scoreboard time:not([datetime="${first}"])`);
  assert.ok((await later.getAttribute('datetime')) > first);
});

test('a cancelled move that is played all the same is told', async (t) => {
  const players = await server.pair();
  const { id } = await server.stage(orchard, players);
  const page = await visit(t, `#/match/${id}`, { player: players[0], expected: LOST_CONNECTION });
  await page.route('**/moves?client=*', (route) => route.abort());
  await clickMove(page, orchard.steps[0].move);
  await press(page.locator('dialog'), 'Cancel');
  await page.getByText('Take a fruit').waitFor();
  await server.move(players[0], id, 0, orchard.steps[0].move);
  await page.getByText('Your move had reached the server after all').waitFor();
});

test('a rated result shows each change of rating, or why there is none', async (t) => {
  const [player, rival] = await server.pair();
  await server.ratedWin(player, rival);
  const { id } = await server.ratedWin(rival, player);
  await server.ratedWin(player, rival);
  const page = await visit(t, `#/match/${id}`, { player });
  const [, after, before] = (await server.call(player, 'GET', `/v1/players/${player.id}/ratings/orchard`))
    .items;
  const [, shown, change] = /: (\S+) (\S+)$/.exec(
    await read(page.locator('.ratings div', { hasText: 'Shirin' })),
  );
  assert.deepEqual(
    [shown, change].map(Number),
    [after.rating, after.rating - before.rating].map((it) => Number(it.toFixed(1))),
  );

  const terms = { rated: true, clock: { seconds_per_move: 1 }, seats: [{ kind: 'me' }, { kind: 'open' }] };
  const missed = await server.create(player, terms);
  await server.act(rival, missed.id, 'join');
  await go(page, `#/match/${missed.id}`);
  await page.getByText('No rating changed, since a player ran out of time').waitFor();

  const cut = await server.create(player, { ...terms, clock: undefined });
  await server.act(rival, cut.id, 'join');
  await server.call(OPERATOR, 'PATCH', `/v1/players/${rival.id}`, { suspended: true });
  await go(page, `#/match/${cut.id}`);
  assert.equal(
    await read(page.locator('.ratings:not(:empty)')),
    'No rating changed, since a player was suspended.',
  );
});

test('Rematch offers a new match after an offer fell through, and after a rematch was played', async (t) => {
  const [player, rival] = await server.pair();
  const { id } = await server.ratedWin(player, rival);
  const page = await visit(t, '#/idle', { player });
  async function offer() {
    await go(page, `#/match/${id}`);
    await press(page, 'Rematch');
    await page.getByText('Waiting for players').waitFor();
    return matchAt(page);
  }
  await server.act(rival, await offer(), 'leave');
  const played = await offer();
  for (const verb of ['join', 'resign']) await server.act(rival, played, verb);
  assert.equal(await offer(), (await server.read(player, played)).rematch);
});

test('a first match offers How to play above the board, for its own edition', async (t) => {
  const player = await server.register('Shirin');
  const seats = [{ kind: 'me' }, { kind: 'bot', level: 'easy' }];
  const [newest, first] = await Promise.all(
    [undefined, 1].map((rules_version) => server.create(player, { game: 'keyflower', rules_version, seats })),
  );
  const page = await visit(t, `#/match/${newest.id}`, { player, viewport: PHONE });
  assert.ok((await page.locator('.welcome').boundingBox()).y < PHONE.height / 3);
  await press(page.locator('.welcome'), 'How to play');
  assert.match(await read(page.locator('.guide')), /picks a lot.*the outbid lose theirs.*topped up to 2/s);
  await go(page, `#/match/${first.id}`);
  assert.equal(await page.locator('.welcome').count(), 0);
  await press(page, 'How to play');
  assert.match(await read(page.locator('.guide')), /no worker after an auction gains one/);
});
