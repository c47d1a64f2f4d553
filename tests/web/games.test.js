// Every game, and every kind of move, by clicking.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { DESKTOP, PHONE, assertUsable, press, reach, read, useSite } from './support/browser.js';
import { EFFECT_TYPES, GAMES, MOVE_TYPES, clickMove, clicksFor, litSpots, vectors } from './support/games.js';

const { server, visit } = useSite();

const lastMove = async (player, { id, seq }, seat) =>
  (await server.call(player, 'GET', `/v1/matches/${id}/events?after=${seq}&seat=${seat}`)).items[0].data.move;

/** What is lit must be the first click of each legal move, and nothing else. */
async function assertLegalIsLit(page, { legal_moves, view }) {
  assert.deepEqual(await litSpots(page), new Set(legal_moves.map((move) => clicksFor(move, view)[0])));
}

for (const [index, game] of GAMES.entries()) {
  const [locale, viewport] = [index % 2 ? 'fa' : 'en', index < 2 ? PHONE : DESKTOP];

  test(`${game} is played to its end by clicking, against a seat that moves elsewhere`, async (t) => {
    const vector = vectors(game).find((it) => it.players === 2);
    const players = [await server.register('Shirin'), await server.register('Kaveh')];
    const { id } = await server.stage(vector, players);
    const page = await visit(t, `#/match/${id}`, { player: players[0], locale, viewport });

    for (const { seat, move } of vector.steps) {
      if (seat === 1) {
        await server.move(players[1], id, seat, move);
        continue;
      }
      const match = await server.read(players[0], id);
      await reach(page, match.seq);
      await assertLegalIsLit(page, match);
      await clickMove(page, move, match.view);
      await server.read(players[0], id, `?after=${match.seq}&wait=30`);
      assert.deepEqual(await lastMove(players[0], match, seat), move);
    }

    await page.locator('.result').waitFor();
    const totals = vector.steps.at(-1).scores.map((score) => score.toLocaleString(locale));
    assert.deepEqual(await page.locator('.result .total').allInnerTexts(), totals);
    await assertUsable(page);
  });

  test(`every kind of move in ${game} is made by clicking`, async (t) => {
    const player = await server.register('Shirin');
    const page = await visit(t, '', {
      player,
      locale: index % 2 ? 'en' : 'fa',
      viewport: index < 2 ? DESKTOP : PHONE,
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
      const rival = await server.register('Kaveh');
      const players = Array.from({ length: vector.players }, (_, it) => (it === seat ? player : rival));
      const match = await server.read(player, (await server.stage(vector, players, played)).id);

      await page.goto(`${server.url}/#/match/${match.id}`);
      await page.locator(`main:not([inert]) a[href="#/replay/${match.id}"]`).waitFor();
      await assertLegalIsLit(page, match);
      await clickMove(page, move, match.view);
      await server.read(player, match.id, `?after=${match.seq}&wait=30`);
      assert.deepEqual(await lastMove(player, match, seat), move);
    }
  });

  test(`${game} is usable in mid-play, and tells every effect in both languages`, async (t) => {
    const player = await server.register('۱');
    const untold = new Set(EFFECT_TYPES.filter((it) => it.startsWith(`${game}.`)));
    const page = await visit(t, '', { player });

    for (const vector of vectors(game).reverse()) {
      if (!untold.size) break;
      const { id } = await server.stage(vector, Array(vector.players).fill(player), vector.steps.length);
      const { items } = await server.call(player, 'GET', `/v1/matches/${id}/events?limit=1000&reveal=true`);
      const before = untold.size;
      for (const { type } of items.flatMap(({ effects }) => effects)) untold.delete(type);
      if (untold.size === before) continue;

      await page.goto(`${server.url}/#/replay/${id}?at=${items.length}`);
      await page.locator(`main:not([inert]) a[href="#/match/${id}"]`).waitFor();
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
        await press(page, other);
        await page.locator('main:not([inert])').waitFor();
      }
    }
    assert.deepEqual([...untold], []);

    const vector = vectors(game).findLast((it) => it.players === 3);
    const played = Math.floor(vector.steps.length * 0.6);
    const { id } = await server.stage(vector, Array(3).fill(player), played);
    for (const look of [{ locale: 'en' }, { locale: 'fa', viewport: PHONE }]) {
      const table = await visit(t, `#/match/${id}`, { player, ...look });
      assert.match(await read(table.locator('.prompt')), /^(Your turn|نوبت شماست)\. \S/);
      await assertUsable(table);
    }
  });
}
