// No move is made that was not meant, and every click is answered.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import {
  LOST_CONNECTION,
  NARROW,
  PHONE,
  assertUsable,
  go,
  matchAt,
  press,
  reach,
  read,
  stored,
} from './support/browser.js';
import { clickMove, clicksFor, lit, vectors } from './support/games.js';
import { useSite } from './support/site.js';

const { server, visit } = useSite();
const forTwo = (game) => vectors(game).filter((it) => it.players === 2);
const [[orchard], [rice]] = ['orchard', 'seasons_of_rice'].map(forTwo);

async function sit(t, vector, played, options) {
  const players = await server.pair();
  const { id, seq } = await server.stage(vector, players, played);
  const player = players[vector.steps[played].seat];
  const page = await visit(t, `#/match/${id}`, { player, ...options });
  // The log may bring news that moves the board.
  await page.locator(`.log > :nth-child(${seq})`).waitFor({ state: 'attached' });
  return { page, id, seq, players, latest: () => server.read(player, id) };
}

/** Seats a player just before the first recorded move that `isWanted`. */
async function sitBefore(t, game, isWanted, options) {
  for (const vector of forTwo(game)) {
    const played = vector.steps.findIndex(isWanted);
    if (played >= 0) return { ...(await sit(t, vector, played, options)), move: vector.steps[played].move };
  }
  assert.fail(`no recorded game of ${game} has such a move`);
}

test('on a phone the hand’s arrow scrolls, and a tapped move waits to be confirmed', async (t) => {
  const { page, seq, latest } = await sit(t, rice, 0, { touch: true, viewport: PHONE });
  const [arrow, hand] = [page.getByLabel('More cards'), page.locator('.hand')];
  const [arrowBox, handBox] = [await arrow.boundingBox(), await hand.boundingBox()];
  assert.ok(arrowBox.x >= handBox.x + handBox.width);
  await arrow.tap();
  assert.ok((await hand.evaluate((it) => it.scrollLeft)) > 0);
  assert.equal(await page.locator('.chosen').count(), 0);

  await page.locator('.lit').first().tap();
  assert.match(await read(page.locator('.forecast b')), /^Discard /);
  await assertUsable(page);
  await press(page, 'Cancel');
  assert.equal((await latest()).seq, seq);
  await clickMove(page, rice.steps[0].move);
  await reach(page, seq + 1);
});

test('a pointer on a move shows what it costs: a pass, a mixed row and a fee', async (t) => {
  const owesDiscard = ({ move }, index, steps) =>
    move.type === 'seasons_of_rice.plant' && steps[index + 1].move.type === 'seasons_of_rice.discard';
  for (const [game, isWanted, told] of [
    [
      'seasons_of_rice',
      ({ move }) => move.type === 'seasons_of_rice.pass',
      /^Pass\. Points -1 A pass token costs 1/,
    ],
    ['seasons_of_rice', owesDiscard, /^Plant .* mixes the row/],
    [
      'keyflower',
      ({ move }) => move.type === 'keyflower.activate' && move.choice !== 'coins',
      /Coins -1 .*You pay 1 coin/,
    ],
  ]) {
    await t.test(String(told), async (t) => {
      const { page, move, seq, latest } = await sitBefore(t, game, isWanted);
      const spots = clicksFor(move, (await latest()).view);
      for (const spot of spots.slice(0, -1)) await lit(page, spot).click();
      await lit(page, spots.at(-1)).hover();
      await page.locator('.forecast .outcome').waitFor();
      assert.match((await read(page.locator('.forecast'))).replace(/\s+/g, ' '), told);
      assert.equal((await latest()).seq, seq);
    });
  }
});

test('what is cancelled during an outage is never sent, and is not taken for a later wish', async (t) => {
  const { page, seq, latest } = await sit(t, orchard, 0, { expected: LOST_CONNECTION, time: Date.now() });
  await page.evaluate(() => {
    const send = window.fetch;
    window.keys = [];
    window.fetch = (path, init) => {
      if (path.includes('/moves?')) window.keys.push(init.headers.get('Idempotency-Key'));
      return send(path, init);
    };
  });
  await page.route('**/moves?client=*', (route) => route.abort());
  await clickMove(page, orchard.steps[0].move);
  // The dialog is modal, so nothing else can be chosen meanwhile.
  await press(page.locator('dialog:modal', { hasText: 'Still sending' }), 'Cancel');
  await page.getByText('Take a fruit').waitFor();
  const cancelled = await page.evaluate(() => window.keys.splice(0));
  await page.unrouteAll();
  await page.clock.fastForward(61_000);
  assert.deepEqual(await page.evaluate(() => window.keys), []);
  assert.equal((await latest()).seq, seq);

  await clickMove(page, orchard.steps[0].move);
  await reach(page, seq + 1);
  assert.notEqual(await page.evaluate(() => window.keys[0]), cancelled[0]);
});

test('a newcomer’s presses wait for one registration, in sight, and leaving gives it up', async (t) => {
  const page = await visit(t, '#/');
  const held = [];
  await page.route('**/v1/players', (route) => held.push(route));
  await page.locator('.game .primary').evaluateAll((all) => all.forEach((it) => it.click()));
  await page.locator('dialog', { hasText: 'Still sending' }).waitFor();
  const dropped = page.waitForEvent('requestfailed', (request) => request.url().endsWith('/players'));
  await go(page, '#/me');
  await dropped;
  assert.equal(held.length, 1);

  await page.unrouteAll({ behavior: 'ignoreErrors' });
  await go(page, '#/');
  await page.locator('.game .primary').evaluateAll((all) => all.forEach((it) => it.click()));
  await matchAt(page);
  assert.equal((await server.call(await stored(page), 'GET', '/v1/matches?player=me')).items.length, 1);
});

test('Play a bot says that it is stuck, and however often it is pressed makes one match', async (t) => {
  const player = await server.register('Shirin');
  const page = await visit(t, '#/', { player, expected: LOST_CONNECTION });
  // The requests arrive, and their answers do not.
  await page.route('**/v1/matches', (route) => route.fetch().then(() => route.abort()));
  const play = page.locator('.game .primary').first();
  for (let presses = 0; presses < 2; presses += 1) {
    await play.click();
    await press(page.locator('dialog'), 'Cancel');
  }
  await page.unrouteAll({ behavior: 'wait' });
  await play.click();
  const id = await matchAt(page);
  assert.deepEqual(
    (await server.call(player, 'GET', '/v1/matches?player=me')).items.map((it) => it.id),
    [id],
  );
});

test('a move whose answer is lost is sent again and played once', async (t) => {
  const { page, seq, latest } = await sit(t, orchard, 0, { expected: LOST_CONNECTION });
  await page.route('**/moves?client=*', (route) => route.fetch().then(() => route.abort()), { times: 1 });
  const retried = page.waitForResponse('**/moves?client=*');
  await clickMove(page, orchard.steps[0].move);
  assert.equal((await retried).status(), 200);
  assert.equal((await latest()).seq, seq + 1);
});

test('a double-click plays one move, though another card slides under the pointer', async (t) => {
  const { page, seq, latest } = await sit(t, rice, 0);
  await page.locator('.lit').first().click();
  await page.getByText('You hold 6 cards').waitFor();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  assert.equal(await page.locator('.lit:hover').count(), 1);
  assert.equal(await page.locator('.stage[aria-busy]').count(), 0);
  assert.equal((await latest()).seq, seq + 1);
});

test('a click that makes no move says why, in the reader’s language', async (t) => {
  const { page, id, seq, players, latest } = await sit(t, orchard, 0, { locale: 'fa' });
  const refusal = page.waitForResponse('**/previews');
  await page.locator('.hand .barred').first().click();
  const { detail, rule } = await (await refusal).json();
  assert.match(await read(page.locator('.notice .rule')), new RegExp(`^${rule} [آ-ی]`));
  assert.equal(await page.locator('.notice .reason').textContent(), detail);
  assert.equal((await latest()).seq, seq);

  await press(page, 'English');
  const why = async (selector) => {
    await page.locator(`main:not([aria-busy]) ${selector}`).first().click();
    return (await read(page.locator('.notice > div'))).replace(/\s+/g, ' ');
  };
  assert.equal(await why('.card.back'), 'That cannot be chosen now. Take a fruit from the market.');
  assert.match(await why('.side .backs'), /^That belongs to Kaveh\./);
  const turn = orchard.steps.findIndex(({ seat }) => seat === 1);
  for (const { move } of orchard.steps.slice(0, turn)) await server.move(players[0], id, 0, move);
  await reach(page, seq + turn);
  assert.equal(await why('.hand .card:last-child'), 'It is not your turn. Waiting for Kaveh…');
});

test('a refusal is told in Persian, without the words of the API', async (t) => {
  const { page } = await sit(t, orchard, 0, { locale: 'fa', expected: /status of 40[19]/ });
  // The move goes out as one that was decided on an older table.
  await page.route('**/moves?client=*', (route) =>
    route.continue({ postData: { ...route.request().postDataJSON(), expected_seq: 1 } }),
  );
  await clickMove(page, orchard.steps[0].move);
  assert.match(await read(page.locator('.notice > div')), /^میز [^a-z]+$/i);
  await go(page, '#/me');
  await page.locator('[name=token]').fill('0'.repeat(64));
  await page.keyboard.press('Enter');
  assert.equal(await read(page.locator('.notice > div')), 'سرور این توکن را نمی‌شناسد.');
});

test('what the plans brought is told above the board, and a half-made choice outlasts another’s move', async (t) => {
  const vector = vectors('villagers').find((it) => it.players === 3);
  const players = [...(await server.pair()), await server.register('Maya')];
  const { id, seq } = await server.stage(vector, players);
  const [first, ...others] = vector.steps.slice(0, 3);
  const page = await visit(t, `#/match/${id}`, { player: players[first.seat], touch: true, viewport: PHONE });
  await lit(page, `hand:${first.move.card}`).tap();
  for (const { seat, move } of others) await server.move(players[seat], id, seat, move);
  await reach(page, seq + 2);
  await page.locator('.confirm').click();
  await page.locator('.milestone li').first().waitFor();
  const told = await read(page.locator('.milestone'));
  for (const name of ['What the plans brought', 'Shirin', 'Kaveh', 'Maya'])
    assert.ok(told.includes(name), told);
});

test('the keyboard picks a card up, puts it down and plays it, and Tab then goes to a lit card', async (t) => {
  const { page, seq, players } = await sit(t, rice, 4);
  const focused = () => page.evaluate(() => document.activeElement.dataset.spot ?? '');
  async function pickUpRice() {
    for (let tabs = 0; !/^hand:\w+_\d$/.test(await focused()); tabs += 1) {
      assert.ok(tabs < 40, 'Tab does not reach the hand');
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
  await page.keyboard.press('Tab');
  await page.keyboard.press('Space');
  await reach(page, seq + 1);
  await page
    .getByRole('log')
    .getByText(/plants .* in row 2/)
    .waitFor();

  const { id } = await server.stage(orchard, players);
  await go(page, `#/match/${id}`);
  await lit(page, `market:${orchard.steps[0].move.color}`).press('Enter');
  await page.locator('.stage:focus', { has: lit(page, 'end') }).waitFor();
  await page.keyboard.press('Tab');
  assert.equal(await page.locator('.lit:focus').count(), 1);
});

const reasonFor = async (page, piece) => {
  await piece.click();
  return read(page.locator('.notice > div'));
};

test('Keyflower’s reserve says what it is for, and at 320 pixels the dock hides no picked card', async (t) => {
  const isBid = ({ move }, index) => move.type === 'keyflower.bid' && index > 30;
  const opens = (step, index, steps) => isBid(step, index) && !isBid(steps[index - 1], index);
  const { page, move, seq } = await sitBefore(t, 'keyflower', opens, { touch: true, viewport: NARROW });
  const tokens = page.locator('.hand .token');
  assert.match(
    await reasonFor(page, page.locator('.hand .token:not(.none)').first()),
    /^First choose the lot/,
  );
  assert.match(await reasonFor(page, tokens.nth(4)), /^Coins and resources are paid by themselves/);
  await page.locator('.notice .close').click();

  await lit(page, `card:${move.card}`).tap();
  await page.locator(`.hand .lit[data-spot="worker:${move.color}"]`).tap();
  await page.locator('.forecast .outcome').waitFor({ state: 'attached' });
  await page.waitForFunction(() => {
    const [card, dock] = ['.card.chosen', '.dock'].map((it) =>
      document.querySelector(it).getBoundingClientRect(),
    );
    return card.top >= 0 && card.bottom <= dock.top;
  });
  await press(page, 'Do it');
  await reach(page, seq + 1);
});

/** The first position of a recorded game at which the seat to move meets `isWanted`. */
async function sitWhere(t, game, isWanted) {
  const players = await server.pair();
  for (const vector of forTwo(game)) {
    const { id } = await server.stage(vector, players);
    for (const { seat, move } of vector.steps) {
      const match = await server.read(players[seat], id);
      if (isWanted(match, match.view.seats[seat]))
        return visit(t, `#/match/${id}`, { player: players[seat] });
      await server.move(players[seat], id, seat, move);
    }
  }
  assert.fail(`no recorded game of ${game} has such a position`);
}

test('a Fertiliser that can improve nothing says so', async (t) => {
  const page = await sitWhere(
    t,
    'seasons_of_rice',
    ({ view, legal_moves }, { hand, blocked, plays_left }) =>
      view.season === 'summer' &&
      hand.includes('fertiliser') &&
      !blocked &&
      plays_left > 0 &&
      !legal_moves.some(({ card }) => card === 'fertiliser') &&
      legal_moves.some(({ type }) => type.endsWith('.pass')),
  );
  const card = page.locator('.hand .card', { hasText: 'Fertiliser' }).first();
  assert.match(await reasonFor(page, card), /^It needs rice in your hand of a higher value/);
});

test('a full hand in Villagers is named in the prompt', async (t) => {
  const page = await sitWhere(t, 'villagers', ({ legal_moves }) =>
    legal_moves.some(({ type }) => type.endsWith('.discard')),
  );
  assert.match(await read(page.locator('.prompt')), /Your hand is full/);
});
