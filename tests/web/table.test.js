// The live table: starting, sharing, losing the server, refusals and the keyboard.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { PHONE, assertUsable, press, reach, read, useSite } from './support/browser.js';
import { GAMES, clickMove, lit, litSpots, vectors } from './support/games.js';

const { server, visit } = useSite();
const orchard = vectors('orchard').find((it) => it.players === 2);
const LOST_CONNECTION = /Failed to load resource: net::ERR_/;

const pair = async () => [await server.register('Shirin'), await server.register('Kaveh')];
const told = (page, words) => page.getByRole('log').getByText(words).first().waitFor();
const seqOf = async (page) => Number(await page.locator('.table').getAttribute('data-seq'));

/** Takes a fruit and ends the turn. */
async function playOrchardTurn(page) {
  await page.locator('.lit[data-spot^="market:"]').first().click();
  await lit(page, 'end').click();
}

test('one click puts a newcomer in a game against a bot, which can be played to its end', async (t) => {
  const page = await visit(t, '');
  await page.getByRole('region', { name: 'Orchard' }).getByRole('button', { name: 'Play a bot' }).click();
  const next = page.locator('.lit[data-spot^="market:"], .result').first();
  for (await next.waitFor(); !(await page.locator('.result').count()); await next.waitFor())
    await playOrchardTurn(page);
  // Hoarding every card loses to a bot that stacks any.
  assert.equal(await read(page.locator('.result h2')), 'Medium bot wins');
});

test('a friend joins by link, and two browsers see each other move but not each other’s hand', async (t) => {
  const name = '<img src=x onerror=alert(1)>';
  const host = await visit(t, '');
  await host.getByRole('region', { name: 'Orchard' }).getByRole('link', { name: 'With friends' }).click();
  await host.getByLabel('Your name').fill('Shirin');
  await press(host, 'Start');
  const link = await host.getByLabel('Send this link').inputValue();

  const guest = await visit(t, new URL(link).hash);
  await assertUsable(guest);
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

  const watcher = await visit(t, new URL(link).hash);
  await press(guest, 'Resign');
  await guest.getByRole('dialog').getByRole('button', { name: 'Resign' }).click();
  for (const page of [host, guest, watcher])
    assert.equal(await read(page.locator('.result h2')), 'Shirin wins');
});

test('a table outlives a crash of the server, and plays the move that was clicked meanwhile', async (t) => {
  const players = await pair();
  const { id, seq } = await server.stage(orchard, players);
  const [mover, other] = await Promise.all(
    players.map((player) => visit(t, `#/match/${id}`, { player, expected: LOST_CONNECTION })),
  );
  await told(other, 'The match starts.');

  await server.crash();
  await other.getByText('Connection lost').waitFor();
  await clickMove(mover, orchard.steps[0].move);
  await server.start();

  for (const page of [mover, other]) {
    await reach(page, seq + 1);
    await told(page, /Shirin. takes/);
    await page.getByText('Connection lost').waitFor({ state: 'hidden' });
    assert.equal(await page.locator('.log > div').count(), seq + 1);
  }
  const before = await read(mover.locator('.stage'));
  await mover.reload();
  await reach(mover, seq + 1);
  assert.equal(await read(mover.locator('.stage')), before);
});

test('a move whose answer is lost is sent again and played once', async (t) => {
  const players = await pair();
  const { id, seq } = await server.stage(orchard, players);
  const page = await visit(t, `#/match/${id}`, { player: players[0], expected: LOST_CONNECTION });
  await page.route('**/moves', (route) => route.fetch().then(() => route.abort()), { times: 1 });
  const retried = page.waitForResponse('**/moves');
  await clickMove(page, orchard.steps[0].move);
  assert.equal((await retried).status(), 200);
  assert.equal((await server.read(players[0], id)).seq, seq + 1);
});

test('a double-click plays one move, though another card slides under the pointer', async (t) => {
  const players = await pair();
  const vector = vectors('seasons_of_rice').find((it) => it.players === 2);
  const { id, seq } = await server.stage(vector, players);
  const page = await visit(t, `#/match/${id}`, { player: players[0] });
  await page.getByText('You hold 7 cards.').waitFor();
  await page.locator('.lit').first().click();
  await page.getByText('You hold 6 cards.').waitFor();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  assert.equal(await page.locator('.lit:hover').count(), 1);
  assert.equal(await page.locator('.stage[aria-busy]').count(), 0);
  assert.equal((await server.read(players[0], id)).seq, seq + 1);

  await page.locator('.lit').first().click();
  await reach(page, seq + 2);
});

/** Headless Chromium calls every tab visible. */
const setHidden = (page, value) =>
  page.evaluate((value) => {
    Object.defineProperty(document, 'hidden', { value, configurable: true });
    document.dispatchEvent(new Event('visibilitychange'));
  }, value);

test('hidden tables leave the browser’s six connections free, show the turn, and catch up', async (t) => {
  const players = await pair();
  const { id, seq } = await server.stage(orchard, players);
  const first = await visit(t, `#/match/${id}`, { player: players[1] });
  let page = first;
  for (let tabs = 1; tabs < 7; tabs += 1) {
    await told(page, 'The match starts.');
    await setHidden(page, true);
    page = await first.context().newPage();
    await page.goto(first.url());
  }

  const turn = orchard.steps.findIndex(({ seat }) => seat === 1);
  for (const { move } of orchard.steps.slice(0, turn)) await server.move(players[0], id, 0, move);
  await clickMove(page, orchard.steps[turn].move);
  await reach(page, seq + turn + 1);

  await reach(first, seq + turn + 1);
  assert.match(await first.title(), /^Your turn/);
  await setHidden(first, false);
  await told(first, /Kaveh. takes/);
  assert.equal(await first.locator('.log > div').count(), seq + turn + 1);
});

test('a move that gets no answer says so, and can be clicked again', async (t) => {
  const players = await pair();
  const { id, seq } = await server.stage(orchard, players);
  const page = await visit(t, `#/match/${id}`, { player: players[0] });
  await page.route('**/moves', () => {}, { times: 1 });
  await clickMove(page, orchard.steps[0].move);
  await page.getByText('The server did not answer in time.').waitFor();
  await clickMove(page, orchard.steps[0].move);
  await reach(page, seq + 1);
});

for (const game of GAMES) {
  test(`a phone shows mostly the board of ${game}, with the last move and the clock`, async (t) => {
    const players = await pair();
    const vector = vectors(game).findLast((it) => it.players === 2);
    const played = vector.steps.findIndex(
      ({ seat }, index, steps) => index > steps.length / 3 && seat === 0 && steps[index - 1].seat === 1,
    );
    const { id } = await server.stage(vector, players, played, { clock: { seconds_per_move: 600 } });
    for (const locale of ['en', 'fa']) {
      const page = await visit(t, `#/match/${id}`, { player: players[0], locale, viewport: PHONE });
      const lastMove = await read(page.locator(`.log > :nth-child(${await seqOf(page)}) p`).first());
      assert.ok((await read(page.locator('.dock .news'))).endsWith(lastMove));
      assert.ok(await page.locator('.dock time').isVisible());
      const [felt, dock] = await Promise.all(['.felt', '.dock'].map((it) => page.locator(it).boundingBox()));
      assert.ok(dock.y - felt.y > PHONE.height * 0.55, `${dock.y - felt.y} pixels of board in ${locale}`);
    }
  });
}

test('a refused move shows the reason, and the rule in the reader’s language', async (t) => {
  const players = await pair();
  const { id, seq } = await server.stage(orchard, players);
  const page = await visit(t, `#/match/${id}`, {
    player: players[0],
    locale: 'fa',
    expected: /status of 422/,
  });
  const refusal = page.waitForResponse('**/moves');
  await page.locator('.hand .barred').first().click();
  const { detail, rule } = await (await refusal).json();
  assert.match(await read(page.locator('.notice .rule')), new RegExp(`^${rule} [آ-ی]`));
  assert.match(detail, /^[^a-z]+$/);
  assert.equal(await page.locator('.notice .reason').textContent(), detail);
  assert.equal(await seqOf(page), seq);
  await assertUsable(page);

  await clickMove(page, orchard.steps[0].move);
  await reach(page, seq + 1);
  assert.equal(await page.locator('.notice').count(), 0);
});

test('at one device a hand is covered until its player asks for it', async (t) => {
  const page = await visit(t, '#/new/orchard?with=me');
  await press(page, 'Start');
  await playOrchardTurn(page);
  assert.match(await read(page.locator('.curtain h2')), /^Pass the device to Guest \d+ \(2\)$/);
  assert.equal(await page.locator('.card').count(), 0);
  assert.equal(await read(page.getByRole('log')), '');
  await press(page, 'Show my hand');
  await page.locator('.side.mine.seat-1').waitFor();
  assert.equal(await page.locator('.hand .card').count(), 5);
});

test('at one device a game without secret hands passes on by itself', async (t) => {
  const page = await visit(t, '#/new/keyflower?with=me');
  await press(page, 'Start');
  await lit(page, 'slot:0').click();
  await page.locator('.side.mine.seat-1').waitFor();
  assert.deepEqual(await litSpots(page), new Set([1, 2, 3, 4, 5].map((slot) => `slot:${slot}`)));
});

test('the keyboard picks a card up, puts it down and plays it', async (t) => {
  const vector = vectors('seasons_of_rice').find((it) => it.players === 2);
  const players = await pair();
  const { id, seq } = await server.stage(vector, players, 4);
  const page = await visit(t, `#/match/${id}`, { player: players[0] });
  const focused = () => page.evaluate(() => document.activeElement.dataset.spot ?? '');
  async function pickUpRice() {
    for (let tabs = 0; !/^hand:\w+_\d$/.test(await focused()); tabs += 1) {
      assert.ok(tabs < 30, 'Tab does not reach the hand');
      await page.keyboard.press('Tab');
    }
    // The second press is the repeat of a held key.
    await page.keyboard.down('Enter');
    await page.keyboard.press('Enter');
    assert.equal(await focused(), 'row:0');
  }

  await pickUpRice();
  await page.keyboard.press('Escape');
  assert.equal(await page.locator('.chosen').count(), 0);
  await pickUpRice();
  await page.keyboard.press('Tab');
  await page.keyboard.press('Space');
  await reach(page, seq + 1);
  await told(page, /plants .* in row 2/);
});

test('after a move, Tab goes straight to a card that can be played', async (t) => {
  const players = await pair();
  const { id, seq } = await server.stage(orchard, players);
  const page = await visit(t, `#/match/${id}`, { player: players[0] });
  await lit(page, `market:${orchard.steps[0].move.color}`).press('Enter');
  await reach(page, seq + 1);
  await page.keyboard.press('Tab');
  assert.equal(await page.locator('.lit:focus').count(), 1);
});

test('the clock counts down to a forfeit', async (t) => {
  const players = await pair();
  const slow = await server.stage(orchard, players, 0, { clock: { seconds_per_move: 600 } });
  const page = await visit(t, `#/match/${slow.id}`, { player: players[1] });
  const first = await read(page.locator('.scoreboard time'));
  assert.match(first, /^\d+:\d\d$/);
  await page.locator('.scoreboard time', { hasNotText: first }).waitFor();

  const fast = await server.stage(orchard, players, 0, { clock: { seconds_per_move: 1 } });
  await page.goto(`${server.url}/#/match/${fast.id}`);
  await told(page, /Shirin. runs out of time/);
  assert.equal(await read(page.locator('.result h2')), 'Kaveh wins');
});

test('before the start a guest may leave and the host may call the match off', async (t) => {
  const [host, guest] = await pair();
  const seats = [{ kind: 'me' }, { kind: 'open' }, { kind: 'open' }];
  const { id } = await server.call(host, 'POST', '/v1/matches', { game: 'villagers', seats });
  const [hostPage, guestPage] = await Promise.all(
    [host, guest].map((player) => visit(t, `#/match/${id}`, { player })),
  );
  await press(guestPage, 'Take a seat');
  await hostPage.getByRole('list', { name: 'Scores' }).getByText('Kaveh').waitFor();
  await press(guestPage, 'Leave the seat');
  await told(hostPage, 'Seat 2 was given up.');
  await guestPage.getByRole('button', { name: 'Take a seat' }).waitFor();
  await press(hostPage, 'Call off');
  await hostPage.getByRole('dialog').getByRole('button', { name: 'Call off' }).click();
  assert.equal(
    await read(guestPage.getByRole('heading', { name: /called/ })),
    'The host called the match off.',
  );
});
