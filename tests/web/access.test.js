// A browser's token: whose it is, what it may do, and how it is kept and lost.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { follow, go, matchAt, press, read, readAll, settle, shelf, stored } from './support/browser.js';
import { OPERATOR } from './support/server.js';
import { useSite } from './support/site.js';

const { server, visit } = useSite();

const AGAINST_BOT = { seats: [{ kind: 'me' }, { kind: 'bot', level: 'easy' }] };
const issue = (player, scope) =>
  server.call(player, 'POST', '/v1/players/me/tokens', { name: 'Spare', scope });

async function paste(page, { token }) {
  await go(page, '#/me');
  await page.locator('[name=token]').fill(token);
  await press(page, 'Use this token');
  await page.getByText('Welcome back.').waitFor();
  await settle(page);
}

test('a name that a guest typed and never sent does not rename the player whose token is pasted', async (t) => {
  const player = await server.register('Shirin');
  const page = await visit(t, '#/new/orchard');
  await page.getByLabel('Your name').fill('Passer-by');
  await paste(page, player);
  await go(page, '#/new/orchard');
  await press(page, 'Start');
  await matchAt(page);
  assert.equal((await server.call(player, 'GET', '/v1/players/me')).name, 'Shirin');
});

test('a new player asks for lasting storage, and is offered once to save their token', async (t) => {
  const page = await visit(t, '#/');
  await page.evaluate(() => void (navigator.storage.persist = async () => (window.isKept = true)));
  await page.locator('.game .primary').first().click();
  await matchAt(page);
  assert.ok(await page.evaluate(() => window.isKept));
  await go(page, '#/');
  const download = page.waitForEvent('download');
  await press(page, 'Save my token');
  assert.equal(readFileSync(await (await download).path(), 'utf8').trim(), (await stored(page)).token);
  await go(page, '#/me');
  await go(page, '#/');
  assert.equal(await page.getByText('Keep your player').count(), 0);
});

test('a revoked token is explained, makes no guest unasked, and another brings the player back', async (t) => {
  const player = await server.register('Shirin');
  const { id } = await server.create(player, AGAINST_BOT);
  const spare = await issue(player, 'full');
  const page = await visit(t, '#/me', { player, expected: /status of 401/ });
  await server.call(spare, 'DELETE', `/v1/players/me/tokens/${player.id}`);
  await go(page, '#/');
  assert.match(await read(page.locator('.access')), /no longer signed in as Shirin\s+.*revoked/);
  await page.locator('.game .primary').first().click();
  await page.getByText('This browser is signed out.').waitFor();
  assert.equal(await stored(page), null);

  await follow(page, 'Paste a token');
  await paste(page, spare);
  await page.locator(`.agenda [href$="${id}"]`).waitFor();
  assert.equal(await page.locator('.access').count(), 0);

  await server.call(await issue(spare, 'full'), 'DELETE', '/v1/players/me');
  await go(page, '#/');
  await press(page, 'Go on as a new guest');
  await settle(page);
  await page.locator('.game .primary').first().click();
  await matchAt(page);
  assert.match((await stored(page)).name, /^Guest/);
});

test('a token is offered only what its scope allows', async (t) => {
  const player = await server.register('Shirin');
  const { id } = await server.create(player, AGAINST_BOT);
  const page = await visit(t, '#/me', { expected: /status of 40[34]/ });

  await paste(page, await issue(player, 'read'));
  await go(page, '#/');
  assert.deepEqual(await readAll(page.locator('.game').first().locator('.button:visible')), ['How to play']);
  await go(page, `#/match/${id}`);
  assert.equal(
    await page
      .locator('.lit')
      .or(page.getByRole('button', { name: 'Resign' }))
      .count(),
    0,
  );
  await page.locator('.hand .card').last().click();
  assert.match(await read(page.locator('.notice')), /may only look/);
  await go(page, '#/new/orchard');
  assert.equal(await page.locator('form').count(), 0);

  await paste(page, await issue(player, 'play'));
  await page.getByText('may not change your name, tokens or blocks').waitFor();
  assert.equal(await page.getByRole('button', { name: /Erase me|Replace token/ }).count(), 0);
  await go(page, '#/new/orchard');
  assert.equal(await page.getByLabel('Your name').count(), 0);
  await press(page, 'Start');
  assert.notEqual(await matchAt(page), id);
});

test('the audit log shows at a match and in the profile', async (t) => {
  const player = await server.register('Shirin');
  const { id } = await server.create(player, AGAINST_BOT);
  for (let count = 0; count < 5; count += 1) await issue(player, 'read');
  const page = await visit(t, `#/match/${id}`, { player });
  await server.read(OPERATOR, id, '?reveal=true');
  await server.act(OPERATOR, id, 'abort', { reason: '<b>Maintenance</b>' });
  await page.locator('.audit li').nth(1).waitFor();
  assert.match(
    await read(page.locator('.audit ul')),
    /^The match was called off: <b>Maintenance<\/b>\s+By the operator.*\s+The hidden cards were read/,
  );

  await go(page, '#/me');
  const log = shelf(page, 'Audit log');
  assert.equal(await log.locator('a').first().getAttribute('href'), `#/match/${id}`);
  await press(log, 'More');
  await log.locator('li').nth(6).waitFor();
  assert.equal(await log.locator('li', { hasText: /A token was made\s*By you/ }).count(), 5);
});

test('a token that was stored without its scope is found to be one that may only look', async (t) => {
  const player = await server.register('Shirin');
  const { token } = await issue(player, 'read');
  const page = await visit(t, '#/', { player: { ...player, token, scope: null }, expected: /status of 403/ });
  await page.getByText('may only look').waitFor();
});
