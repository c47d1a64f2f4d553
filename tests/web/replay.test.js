// Stepping through a match, proving it, and playing on from it.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';

import { follow, go, matchAt, press, reach, read, readAll } from './support/browser.js';
import { vectors } from './support/games.js';
import { BINARY } from './support/server.js';
import { useSite } from './support/site.js';

const { server, visit } = useSite();
const vector = vectors('orchard').find((it) => it.players === 2);
/** Created, joined, started. */
const START = 3;

async function stage(played = vector.steps.length) {
  const players = await server.pair();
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
  for (let step = 1; step <= 2; step += 1) {
    await page.keyboard.press('ArrowRight');
    await assertShows(page, START + step);
  }
  await page.keyboard.press('ArrowLeft');
  await assertShows(page, START + 1);
  await press(page, 'End');
  await reach(page, seq);
  await page.getByRole('slider').fill('20');
  await assertShows(page, 20);
  assert.equal(await page.locator('.chart .curve').count(), 2);

  await page.waitForURL(/at=20&/);
  const { hash } = new URL(page.url());
  await go(page, '#/idle');
  await go(page, hash);
  await assertShows(page, 20);

  const menu = page.getByLabel('Seen by');
  await menu.selectOption('0');
  await menu.press('ArrowRight');
  await assertShows(page, 21);
  assert.equal(await menu.inputValue(), '0');
});

test('while a request is slow, and after it fails, the controls and the link tell what the board shows', async (t) => {
  const { id } = await stage();
  const page = await visit(t, `#/replay/${id}?at=20`, { expected: /status of 404/ });
  const held = new Promise((hold) => page.route(/at=30/, hold));
  await page.route(/seat=1/, (route) => route.fulfill({ status: 404, json: { code: 'not_found' } }));

  await page.getByRole('slider').fill('30');
  const route = await held;
  await page.locator('.replay[aria-busy]').waitFor();
  assert.match(await read(page.locator('.place')), new RegExp(`^${20 - START} of`));
  await press(page, 'Copy link');
  await page.getByText('Copied.').waitFor();
  assert.match(await page.evaluate(() => navigator.clipboard.readText()), /at=20&view=all$/);
  await route.fulfill({ status: 404, json: { code: 'not_found' } });
  await page.locator('.notice.bad').waitFor();
  assert.equal(await page.getByRole('slider').inputValue(), '20');
  await page.getByLabel('Seen by').selectOption('1');
  await page.locator('.replay:not([aria-busy])').waitFor();
  assert.equal(await page.getByLabel('Seen by').inputValue(), 'all');
  await assertShows(page, 20);
});

test('a replay of a match in play keeps up with it, to its end', async (t) => {
  const { id, seq, players } = await stage(6);
  const page = await visit(t, `#/replay/${id}?view=all&at=${seq}`, { player: players[1] });
  assert.deepEqual(await readAll(page.locator('option')), ['Kaveh', 'A spectator']);
  assert.match(await read(page.locator('h1')), /Live/);
  const { seat, move } = vector.steps[6];
  await server.move(players[seat], id, seat, move);
  await assertShows(page, seq + 1);
  await server.act(players[0], id, 'resign');
  await page.getByRole('button', { name: 'Verify' }).waitFor();
});

test('a review charts the chances, and a turning point is one click away', async (t) => {
  const { id } = await stage();
  const page = await visit(t, `#/match/${id}`);
  await follow(page, 'Review');
  await page.locator('.review .chart').waitFor();
  const { items } = await server.call(undefined, 'GET', `/v1/matches/${id}/review`);
  const curve = await page.locator('.review .chart polyline').first().getAttribute('points');
  assert.equal(curve.split(' ').length, items.length);

  const [worst] = items.toSorted((a, b) => b.loss - a.loss);
  await page.locator(`.turns [data-seq="${worst.seq}"]`).click();
  await reach(page, worst.seq - 1);
  assert.match(
    await read(page.locator('.comment')),
    new RegExp(`gave away ${Math.round(worst.loss * 100)}% of a win. Better: \\w`),
  );
});

test('a review or a chart that the server fails at is not called an outage, and leaves the board', async (t) => {
  const page = await visit(t, '#/idle', { expected: /status of 503/ });
  await page.route(/\/(review|timeline)$/, (route) =>
    route.fulfill({ status: 503, json: { code: 'unavailable', cause: 'internal' } }),
  );
  const { id, players } = await stage(2);
  await server.act(players[0], id, 'resign');
  await go(page, `#/review/${id}`);
  await page.locator('.review', { hasText: 'The server failed at this.' }).waitFor();
  assert.equal(await page.locator('.offline').textContent(), '');
});

test('a finished match is seen from any viewpoint', async (t) => {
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

test('a player plays on from a position in their own seat, and the new match links to the old', async (t) => {
  const { id, players } = await stage();
  const played = vector.steps.findLastIndex(({ seat }, index) => seat === 0 && index < 12);
  const page = await visit(t, `#/replay/${id}?at=${START + played}`, { player: players[1] });
  await follow(page, 'Play on from here');
  await page.getByRole('heading', { name: 'Play on: Orchard' }).waitFor();
  await press(page, 'Start');

  const forkId = await matchAt(page);
  const { fork, seats } = await server.read(undefined, forkId);
  assert.deepEqual([fork.id, fork.moves, seats.map((it) => it.name)], [id, played, [undefined, 'Kaveh']]);
  await follow(page, 'Goes on from an earlier match');
  await page.locator(`.replay[data-seq="${START + played}"]`).waitFor();
  assert.ok(page.url().includes(id));
});

test('a review keeps the replay’s place, puts the viewer’s turning points first, marks them and names luck', async (t) => {
  const { id, players } = await stage();
  const page = await visit(t, `#/replay/${id}?at=20&view=0`, { player: players[0] });
  // The rival makes six mistakes, the viewer one smaller, and one of the viewer's moves is lucky.
  const seqsOf = (seat) => vector.steps.flatMap((it, index) => (it.seat === seat ? [START + 1 + index] : []));
  const [slip, lucky] = seqsOf(0).slice(-2);
  const items = vector.steps.map(({ seat, move }, index) => {
    const seq = START + 1 + index;
    const loss = seq === slip ? 0.05 : seqsOf(1).slice(0, 6).includes(seq) ? 0.3 : 0;
    return {
      seq,
      seat,
      loss,
      best: loss ? move : undefined,
      win_chances: seq < lucky ? [0.4, 0.6] : [0.9, 0.1],
    };
  });
  await page.route('**/review', (route) => route.fulfill({ json: { match: id, items } }));
  await follow(page, 'Review');
  await page.locator('.turns').waitFor();
  await assertShows(page, 20);
  assert.equal(await page.getByLabel('Seen by').inputValue(), '0');

  const turns = await readAll(page.locator('.turns li'));
  assert.match(turns[0], new RegExp(`Move ${slip - START} · Shirin.*gave away 5%`, 's'));
  assert.match(turns[1], /swung by 50% to Shirin.*luck/s);
  assert.deepEqual(
    (await page.locator('.flag text').allTextContents()).sort(),
    turns.map((it) => /Move (\d+)/.exec(it)[1]).sort(),
  );
});
