// Organizing, entering and following a tournament.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { follow, go, insist, press, read, readAll, setHidden, shelf } from './support/browser.js';
import { useSite } from './support/site.js';

const { server, visit } = useSite();

test('a tournament is organized, entered, played and ruled on, and its page keeps up', async (t) => {
  const [host, rival] = await server.pair();
  const page = await visit(t, '#/tournaments', { player: host });
  await follow(page, 'Orchard');
  await page.getByLabel('Its name').fill('<i>Winter</i> League');
  await page.getByLabel('Easy bot enters').check();
  await press(page, 'Open for entries');
  await press(page, 'Enter');
  await shelf(page, 'Entrants').getByText('Shirin').waitFor();
  const path = `/v1/tournaments/${page.url().split('/').at(-1)}`;
  await server.call(rival, 'POST', `${path}/join`);
  await shelf(page, 'Entrants').getByText('Kaveh').waitFor();
  await insist(page, 'Start');

  // Shirin resigns to Kaveh and to the bot, and rules that those two share their table.
  for (let number = 1; number <= 3; number += 1) {
    await page.locator('option:checked', { hasText: `Round ${number} of 3` }).waitFor({ state: 'attached' });
    const { rounds, standings } = await server.call(undefined, 'GET', path);
    const [{ match, entrants }] = rounds.at(-1).tables;
    const seated = standings.filter(({ entrant }) => entrants.includes(entrant)).map(({ player }) => player);
    if (seated.includes(host.id)) {
      await page.getByRole('link', { name: /^Play / }).click();
      await press(page, 'Take a seat');
      if (seated.includes(rival.id)) await server.act(rival, match, 'join');
      await page.locator('.dock:not([hidden])').waitFor();
      await insist(page, 'Resign');
      await follow(page.locator('.result'), 'Back to the tournament');
    } else {
      await press(page, 'Rule…');
      await page.getByLabel('The table counts as').selectOption({ label: 'A half each' });
      await page.getByLabel('Why').fill('A power cut');
      await press(page, 'Save');
    }
  }

  await page.getByText('rulings are still taken').waitFor();
  assert.equal((await server.call(undefined, 'GET', path)).appeal_within, 600);
  await insist(page, 'Finish now');
  await page.getByRole('link', { name: 'Download the signed record' }).waitFor();
  assert.match(
    await read(page.locator('main')),
    /A shared win: (Kaveh and Easy bot|Easy bot and Kaveh)\s+Organized by Shirin/,
  );
  const rows = (await readAll(shelf(page, 'Standings').locator('tbody tr'))).map((it) =>
    it.replace(/\s+/g, ' '),
  );
  assert.deepEqual(rows.sort(), ['1. Easy bot 1.5 0.75', '1. Kaveh 1.5 0.75', '3. Shirin you 0 0']);
  const { rounds } = await server.call(undefined, 'GET', path);
  await page.getByLabel(/^Round/).selectOption(String(rounds.find(({ tables }) => tables[0].ruling).number));
  assert.match(
    await read(shelf(page, 'Tables').locator('ul')),
    /The organizer ruled: .* Why: A power cut\s+0\.5 – 0\.5\s+Shirin has no table/,
  );

  await go(page, '#/tournaments');
  assert.match(await read(shelf(page, 'Finished')), /<i>Winter<\/i> League\s+Finished\s+3 entrants/);
});

const created = async (page) => {
  await page.waitForURL(/#\/tournament\//);
  return server.call(undefined, 'GET', `/v1/tournaments/${page.url().split('/').at(-1)}`);
};

test('a Swiss takes its rounds in Persian digits, and offers Start once it has more entrants', async (t) => {
  const [host, rival] = await server.pair();
  const page = await visit(t, '#/organize/orchard', { player: host, locale: 'fa' });
  await page.getByLabel('نام تورنمنت').fill('جام پاییز');
  await page.getByLabel('شیوه').selectOption('swiss');
  for (const level of ['easy', 'medium']) await page.locator(`[name=${level}]`).check();
  await page.getByLabel('شمار دورها').fill('۳');
  await press(page, 'آغاز نام‌نویسی');
  const { id, round_count } = await created(page);
  assert.equal(round_count, 3);
  await page.getByText('۳ دور', { exact: true }).waitFor();
  await page.getByText('دست‌کم ۴ نفر').waitFor();

  await server.call(rival, 'POST', `/v1/tournaments/${id}/join`);
  await page.getByText('Kaveh').waitFor();
  assert.equal(await page.getByRole('button', { name: 'آغاز', exact: true }).count(), 0);
  await press(page, 'نام‌نویسی');
  await insist(page, 'آغاز');
  await page.locator('option', { hasText: 'دور ۱ از ۳' }).waitFor({ state: 'attached' });
});

test('rounds are optional, within the server’s bounds, and only for a Swiss', async (t) => {
  const page = await visit(t, '#/', { player: await server.register('Shirin') });
  const [format, rounds] = [page.getByLabel('Format'), page.getByLabel('Rounds')];
  async function draft(typed) {
    await go(page, '#/organize/orchard');
    await page.getByLabel('Its name').fill('Autumn Cup');
    await page.getByLabel('Tables for each pair').selectOption('2');
    assert.equal(await rounds.count(), 0);
    await format.selectOption('swiss');
    await rounds.fill(typed);
  }
  async function send() {
    await press(page, 'Open for entries');
    const { format, round_count } = await created(page);
    return [format, round_count];
  }

  await draft('');
  assert.deepEqual(await send(), ['swiss', undefined]);
  await draft('63');
  assert.deepEqual(await send(), ['swiss', 63]);
  for (const wrong of ['0', '64', '2.5']) {
    await draft(wrong);
    await press(page, 'Open for entries');
    await page.getByText('Give a whole number from 1 to 63.').waitFor();
    await format.selectOption('round_robin');
    assert.deepEqual(await send(), ['round_robin', undefined]);
  }
});

test('a table that waits is shown at another, is not declined in one tap, and tells its walkover and its ruling', async (t) => {
  const [[player, rival], host] = [await server.pair(), await server.register('Maya')];
  const seats = [{ kind: 'me' }, { kind: 'bot', level: 'easy' }];
  const [here] = await Promise.all([0, 1].map(() => server.create(player, { seats })));
  const page = await visit(t, `#/match/${here.id}`, { player });
  await page.locator('.agenda', { hasText: 'Your turn' }).waitFor();
  const { id, rounds } = await server.league(host, [player, rival], { appeal_within: 600 });
  const [{ match }] = rounds[0].tables;
  await setHidden(page, false);
  const call = page.locator(`.agenda [href$="${match}"]`);
  await call.waitFor();
  assert.match(await read(page.locator('.agenda')), /^Invited\s+Tournament\s+\d+:\d\d\s+1 more$/);

  await server.act(rival, match, 'join');
  const office = await visit(t, `#/tournament/${id}`, { player: host });
  assert.match(await read(shelf(office, 'Tables').locator('ul')), /Waiting for Shirin…\s+Not started/);
  await call.click();
  await press(page, 'Decline');
  await page.getByText('your opponent gets its point').waitFor();
  assert.equal((await server.read(player, match)).status, 'open');
  await press(page.locator('dialog'), 'Decline');
  await page.getByText(/Kaveh. wins the point, since .Shirin. did not play/).waitFor();

  await office.getByText('rulings are still taken').waitFor();
  await press(office, 'Rule…');
  await office.getByLabel('The table counts as').selectOption({ label: 'A half each' });
  await office.getByLabel('Why').fill('A slip');
  await press(office, 'Save');
  await page.getByText(/The organizer ruled: .* 0\.5, .* 0\.5\. Why: .A slip/).waitFor();
  await office.getByText('The organizer ruled').waitFor();
  await office.locator('dialog').waitFor({ state: 'detached' });
  await press(office, 'Rule…');
  await office.getByLabel('The table counts as').selectOption({ label: 'Nothing for either' });
  await press(office.locator('dialog'), 'Close');
  await office.locator('dialog').waitFor({ state: 'detached' });
  await press(office, 'Rule…');
  assert.equal(await office.locator('dialog option:checked').textContent(), 'A half each');
  assert.equal(await office.getByLabel('Why').inputValue(), 'A slip');
});

test('the organizer removes an entrant, and a tournament that is called off is still listed', async (t) => {
  const [host, pest] = await server.pair();
  const { id } = await server.league(host, [pest, ...(await server.pair())], { name: 'Short Cup' });
  const page = await visit(t, `#/tournament/${id}`, { player: host });
  const row = page.locator('tr', { has: page.locator(`[href$="${pest.id}"]`) });
  await press(row, 'Remove');
  await press(page.locator('dialog'), 'Remove');
  await row.getByText('removed').waitFor();
  await insist(page, 'Call off');
  await page.getByText('The organizer called it off.').waitFor();
  await go(page, '#/tournaments');
  assert.match(await read(shelf(page, 'Called off')), /Short Cup/);
});

test('a refusal is told in front of the dialog that drew it, and outlasts that', async (t) => {
  const host = await server.register('Maya');
  const { id, path } = await server.league(host, await server.pair());
  const page = await visit(t, `#/tournament/${id}`, { player: host, expected: /status of 409/ });
  await press(page, 'Rule…');
  await page.getByLabel('Why').fill('A slip');
  await server.call(host, 'POST', `${path}/abort`);
  await press(page, 'Save');
  // A trial click fails on whatever is covered or inert.
  const dismiss = page.locator('.notice.bad .close');
  await dismiss.click({ trial: true });
  await page.keyboard.press('Escape');
  await page.locator('dialog').waitFor({ state: 'detached' });
  await dismiss.click();
});
