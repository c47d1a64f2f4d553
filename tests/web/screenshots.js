// Saves a picture of every screen in both languages and at both sizes, as the window shows it and whole:
//   node tests/web/screenshots.js FOLDER [PATTERN]

import { DESKTOP, PHONE, launch, openPage } from './support/browser.js';
import { GAMES, clicksFor, lit, vectors } from './support/games.js';
import { Server } from './support/server.js';

const [folder, pattern = ''] = process.argv.slice(2);
if (!folder) throw new Error('name a folder for the pictures');

const server = new Server();
await server.start();
const players = await Promise.all(['Shirin', 'کاوه', 'Maya'].map((name) => server.register(name)));
const [player] = players;
const create = (terms) => server.call(player, 'POST', '/v1/matches', terms);

/** A busy moment: late in a long game, with the first seat to choose among many moves. */
async function midPlay(game) {
  const vector = vectors(game).findLast((it) => it.players === 3);
  const isBusy = ({ seat, legal_count }, index) =>
    index > vector.steps.length * 0.6 &&
    seat === 0 &&
    legal_count > 3 &&
    vector.steps[index].to_move.length === 1;
  const { id } = await server.stage(vector, players, vector.steps.findIndex(isBusy), {
    clock: { seconds_per_move: 600 },
  });
  const { legal_moves, view } = await server.read(player, id);
  const [longest] = legal_moves.map((move) => clicksFor(move, view)).sort((a, b) => b.length - a.length);
  return { hash: `#/match/${id}`, act: (page) => longest.length > 1 && lit(page, longest[0]).click() };
}

async function botMatch(game) {
  let match = await create({
    game,
    seats: ['medium', 'easy', 'easy'].map((level) => ({ kind: 'bot', level })),
  });
  while (!match.result) match = await server.read(player, match.id, `?after=${match.seq}&wait=30`);
  return match;
}

const scenes = {
  ...Object.fromEntries(GAMES.map((game) => [game, () => midPlay(game)])),
  setup: () => ({ hash: '#/new/orchard' }),
  waiting: async () => ({
    hash: `#/match/${(await create({ game: 'keyflower', seats: [{ kind: 'me' }, { kind: 'open' }] })).id}`,
  }),
  result: async () => ({ hash: `#/match/${(await botMatch('orchard')).id}` }),
  replay: async () => ({ hash: `#/replay/${(await botMatch('seasons_of_rice')).id}?at=30` }),
  stats: async () => {
    await Promise.all(Array.from({ length: 12 }, () => botMatch('villagers')));
    return { hash: '#/stats/villagers' };
  },
  profile: () => ({ hash: '#/me' }),
  lobby: () => ({ hash: '' }),
  rules: () => ({
    hash: '',
    act: (page) =>
      page
        .locator('.ways button')
        .nth(1)
        .click()
        .then(() => page.locator('dialog').waitFor()),
  }),
};

const browser = await launch();
for (const [name, prepare] of Object.entries(scenes)) {
  const looks = ['en', 'fa']
    .flatMap((locale) =>
      Object.entries({ desktop: DESKTOP, phone: PHONE }).map(([width, viewport]) => ({
        file: `${name}-${locale}-${width}`,
        locale,
        viewport,
      })),
    )
    .filter(({ file }) => file.match(pattern));
  const scene = looks.length > 0 && (await prepare());
  for (const { file, ...options } of looks) {
    const page = await openPage(browser, server, scene.hash, { player, ...options });
    if (scene.hash.startsWith('#/match/')) await page.locator('.log > div').first().waitFor();
    await scene.act?.(page);
    await page.screenshot({ path: `${folder}/${file}.png` });
    // A window as tall as the page shows all of it with the dock at its foot.
    const height = await page.evaluate(() => document.documentElement.scrollHeight);
    await page.setViewportSize({ width: options.viewport.width, height });
    await page.screenshot({ path: `${folder}/${file}-whole.png` });
    for (const error of page.errors) console.error(`${file}: ${error}`);
    await page.context().close();
  }
}
await browser.close();
await server.stop();
