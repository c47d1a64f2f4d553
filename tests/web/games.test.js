// Every game, and every kind of move, by clicking.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { DESKTOP, PHONE, go, press, reach, readAll, settle } from './support/browser.js';
import { EFFECT_TYPES, GAMES, MOVE_TYPES, clickMove, clicksFor, litSpots, vectors } from './support/games.js';
import { useSite } from './support/site.js';

const { server, visit } = useSite();

/** The words by which a prompt offers a kind of move. */
const OFFERS = {
  'orchard.stack': /stack/i,
  'orchard.sell': /sell/i,
  'seasons_of_rice.buy': /buy/i,
  'seasons_of_rice.plant': /plant/i,
  'seasons_of_rice.play': /play a/i,
  'seasons_of_rice.pass': /pass/i,
  'villagers.hire': /hire/i,
  'villagers.build': /build/i,
  'villagers.take': /take a/i,
  'villagers.collect': /collect/i,
  'keyflower.take': /take a/i,
  'keyflower.build': /build\b/i,
  'keyflower.place': /place a|add a/i,
  'keyflower.use': /use a/i,
  'keyflower.offer': /offer coins/i,
  'keyflower.pass': /pass/i,
};

async function playedAfter(player, { id, seq }, seat) {
  await server.read(player, id, `?after=${seq}&wait=30`);
  return (await server.call(player, 'GET', `/v1/matches/${id}/events?after=${seq}&seat=${seat}`)).items[0]
    .data.move;
}

const firstClicks = ({ legal_moves, view }) => new Set(legal_moves.map((move) => clicksFor(move, view)[0]));

function assertOffersOnlyTheLegal(prompt, { game, legal_moves, view }) {
  for (const [type, words] of Object.entries(OFFERS).filter(([type]) => type.startsWith(game))) {
    // An open bid is added to in the words of an open placing.
    if (type === 'keyflower.place' && view.open_bid) continue;
    assert.equal(
      words.test(prompt),
      legal_moves.some((it) => it.type.startsWith(type)),
      `${type} in "${prompt}"`,
    );
  }
}

/** Reads the turn at `seq` and clicks `spots`, all from inside the page, which is many times quicker. */
const takeTurn = (page, seq, spots) =>
  page.evaluate(
    async ([seq, spots]) => {
      const table = document.querySelector('.table');
      await new Promise((reached) => {
        const check = () => table.dataset.seq === String(seq) && reached(observer.disconnect());
        const observer = new MutationObserver(check);
        observer.observe(table, { attributes: true });
        check();
      });
      const lit = [...table.querySelectorAll('.lit')].map((it) => it.dataset.spot);
      const prompt = table.querySelector('.prompt').textContent;
      for (const spot of spots) table.querySelector(`.lit[data-spot="${spot}"]`).click();
      return { lit, prompt };
    },
    [seq, spots],
  );

/** The terms and the total in the sum of a seat's score. */
async function openSum(page, seat) {
  await page.locator('.scoreboard .opens-sum').nth(seat).click();
  await page.locator('dialog').waitFor();
  const points = (await readAll(page.locator('dialog td'))).map(Number);
  const working = await readAll(page.locator('dialog tr:has(bdi)'));
  const rows = await readAll(page.locator('dialog tbody tr'));
  await page.keyboard.press('Escape');
  return { total: points.pop(), points, working, rows };
}

/** Each source that cards make up lists them, with points that come to its own. */
function assertNamesItsCards(rows) {
  for (const row of rows.filter((it) => !/^(Total|Workers|Coins)/.test(it))) {
    const numbers = row.match(/\d+/g).map(Number);
    assert.equal(
      numbers.pop(),
      numbers.reduce((a, b) => a + b, 0),
      row,
    );
  }
}

for (const [index, game] of GAMES.entries()) {
  test(
    `${game} is played to its end, with the legal moves lit and prompted, and its scores add up`,
    { timeout: 300_000 },
    async (t) => {
      const vector = vectors(game).find((it) => it.players === 2);
      const players = await server.pair();
      const { id } = await server.stage(vector, players);
      const page = await visit(t, `#/match/${id}`, { player: players[0], viewport: PHONE });

      for (const { seat, move } of vector.steps) {
        if (seat === 1) {
          await server.move(players[1], id, seat, move);
          continue;
        }
        const match = await server.read(players[0], id);
        const { lit, prompt } = await takeTurn(page, match.seq, clicksFor(move, match.view));
        assert.deepEqual(new Set(lit), firstClicks(match));
        assertOffersOnlyTheLegal(prompt, match);
        assert.deepEqual(await playedAfter(players[0], match, seat), move);
      }

      await page.locator('.result').waitFor();
      const { scores, breakdown } = (await server.read(players[0], id)).result;
      assert.deepEqual(
        (await readAll(page.locator('.result .total'))).map((it) => parseInt(it)),
        vector.steps.at(-1).scores,
      );
      const { total, points, rows } = await openSum(page, 0);
      assert.deepEqual([total, points.reduce((a, b) => a + b)], [scores[0], scores[0]]);
      // Rice adds up by season, where the server does by source.
      if (game !== 'seasons_of_rice')
        assert.deepEqual(points.sort(), breakdown.map((it) => it.points[0]).sort());
      if (game === 'villagers' || game === 'keyflower') assertNamesItsCards(rows);
    },
  );

  test(`every kind of move in ${game} is made by ${index % 2 ? 'tapping' : 'clicking'}`, async (t) => {
    const [player, rival] = await server.pair();
    const touch = index % 2 === 1;
    const page = await visit(t, '#/idle', {
      player,
      touch,
      locale: index < 2 ? 'fa' : 'en',
      viewport: touch ? PHONE : DESKTOP,
    });
    const recorded = vectors(game);

    for (const type of MOVE_TYPES.filter((it) => it.startsWith(`${game}.`))) {
      const [soonest] = recorded
        .map((vector) => ({ vector, played: vector.steps.findIndex(({ move }) => move.type === type) }))
        .filter(({ played }) => played >= 0)
        .sort((a, b) => a.played - b.played);
      assert.ok(soonest, `no recorded game has a ${type}`);
      const { vector, played } = soonest;
      const { seat, move } = vector.steps[played];
      const players = Array.from({ length: vector.players }, (_, it) => (it === seat ? player : rival));
      const match = await server.read(player, (await server.stage(vector, players, played)).id);

      await go(page, `#/match/${match.id}`);
      assert.deepEqual(await litSpots(page), firstClicks(match));
      await clickMove(page, move, match.view);
      assert.deepEqual(await playedAfter(player, match, seat), move);
    }
  });

  test(`the log of ${game} tells every effect in both languages`, async (t) => {
    const player = await server.register('۱');
    const untold = new Set(EFFECT_TYPES.filter((it) => it.startsWith(`${game}.`)));
    const page = await visit(t, '#/idle', { player });

    for (const vector of vectors(game).reverse()) {
      if (!untold.size) break;
      const { id } = await server.stage(vector, Array(vector.players).fill(player), vector.steps.length);
      const { items } = await server.call(player, 'GET', `/v1/matches/${id}/events?limit=1000&reveal=true`);
      const before = untold.size;
      for (const { type } of items.flatMap(({ effects }) => effects)) untold.delete(type);
      if (untold.size === before) continue;

      await go(page, `#/replay/${id}?at=${items.length}`);
      for (const [other, stray] of [
        ['فارسی', /undefined|NaN|_|[آ-ی]/],
        ['English', /[a-z0-9]/i],
      ]) {
        const told = await page.locator('.log > div').evaluateAll((all) => all.map((it) => it.textContent));
        assert.equal(told.length, items.length);
        assert.deepEqual(
          told.filter((line) => !line || stray.test(line)),
          [],
        );
        await press(page.locator('.top'), other);
        await settle(page);
      }
    }
    assert.deepEqual([...untold], []);
  });
}

test('each season’s rows of rice name their cards, with a working that comes to their score', async (t) => {
  const vector = vectors('seasons_of_rice').findLast((it) => it.players === 2);
  const { id, seq } = await server.stage(vector, await server.pair(), vector.steps.length);
  const { items } = await server.call(undefined, 'GET', `/v1/matches/${id}/events?limit=1000`);
  const autumn = items.find(({ effects }) => effects.some(({ season }) => season === 'autumn')).seq;
  const page = await visit(t, '#/idle');
  for (const [at, seasons] of [
    [autumn - 1, ['Spring', 'Summer']],
    [seq, ['Spring', 'Summer', 'Autumn']],
  ]) {
    await go(page, `#/replay/${id}?at=${at}`);
    await reach(page, at);
    const { total, points, working } = await openSum(page, 0);
    assert.equal(
      points.reduce((a, b) => a + b),
      total,
    );
    assert.deepEqual([...new Set(working.map((it) => /^(\w+), row \d: [A-Z]/.exec(it)[1]))], seasons);
    for (const line of working) {
      const [, values, cards = 1, extra = '0', score] =
        /\n\(?([\d +]+)(?:\) × (\d) (. \d))?:.*\s(-?\d+)$/s.exec(line);
      const sum = values.split('+').reduce((a, b) => a + Number(b), 0);
      assert.equal(sum * cards + Number(extra.replace('−', '-').replace(' ', '')), Number(score), line);
      assert.match(line, line.startsWith('Autumn') ? /only the values/ : /values × cards/);
    }
  }
});

test('tallies and end abilities name their cards, and only a later seat has a hut', async (t) => {
  const player = await server.register('Shirin');
  const page = await visit(t, '#/idle', { player });
  for (const [game, card, told] of [
    ['keyflower', 'town_hall', /^Tallies\s.*Town hall \d/i],
    ['villagers', 'architect', /^End abilities\s.*Architect \d/],
  ]) {
    const gets = ({ move }) => /build|hire/.test(move.type) && Object.values(move).includes(card);
    const vector = vectors(game).find(({ steps }) => steps.some(gets));
    const played = vector.steps.findIndex(gets) + 1;
    const { id, seq } = await server.stage(vector, Array(vector.players).fill(player), played);
    await go(page, `#/replay/${id}?at=${seq}`);
    const { rows } = await openSum(page, vector.steps[played - 1].seat);
    assertNamesItsCards(rows);
    assert.match(rows.at(-2), told);
  }

  const { id } = await server.create(player, { game: 'villagers', seats: Array(3).fill({ kind: 'me' }) });
  await go(page, `#/match/${id}`);
  assert.doesNotMatch((await openSum(page, 0)).rows.join(), /hut/i);
  assert.match((await openSum(page, 2)).rows.at(-3), /^Hut\s+1$/);
});
