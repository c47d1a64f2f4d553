// Every screen, with something to show on it.

import { GAMES, clicksFor, lit, vectors } from './games.js';
import { OPERATOR } from './server.js';

/** Each scene sets itself up, and answers with its address, what to do on arriving there, and any other player. */
export async function scenesOn(server, names) {
  const players = await Promise.all(names.map((name) => server.register(name)));
  const [player, rival] = players;
  const once = (make) => {
    let made;
    return () => (made ??= make());
  };
  const click = (selector, then) => async (page) => {
    await page.locator(selector).first().click();
    await page.locator(then).first().waitFor();
  };

  /** A busy moment: late in a long game, with the first seat to choose among many moves. */
  async function midPlay(game) {
    const vector = vectors(game).find((it) => it.players === 3);
    const isBusy = ({ seat, legal_count, to_move }, index) =>
      index > vector.steps.length * 0.6 && seat === 0 && legal_count > 3 && to_move.length === 1;
    const terms = { clock: { seconds_per_move: 3600 } };
    const { id, seq } = await server.stage(vector, players, vector.steps.findIndex(isBusy), terms);
    const { legal_moves, view } = await server.read(player, id);
    const [longest] = legal_moves.map((move) => clicksFor(move, view)).sort((a, b) => b.length - a.length);
    const act = async (page) => {
      await page.locator(`.log > :nth-child(${seq})`).waitFor({ state: 'attached' });
      // On a touch screen the whole move can be chosen without being made.
      for (const spot of page.touch ? longest : longest.slice(0, -1))
        await lit(page, spot)[page.touch ? 'tap' : 'click']();
      if (page.touch) await page.locator('.forecast .outcome').waitFor({ state: 'attached' });
    };
    return { hash: `#/match/${id}`, act };
  }

  const tables = Object.fromEntries(GAMES.map((game) => [game, once(() => midPlay(game))]));
  const sameDeal = { seed: '5eed'.repeat(16) };
  const finished = once(() => server.botMatch(player, 'seasons_of_rice', 3, sameDeal));
  const rated = once(async () => {
    for (const [winner, loser] of [players, players, [rival, player], players])
      await server.ratedWin(winner, loser);
  });
  const waiting = once(() =>
    server.create(rival, {
      game: 'keyflower',
      join_within: 3600,
      seats: [{ kind: 'me' }, { kind: 'invited', player: player.id }, { kind: 'open' }],
    }),
  );
  const sought = once(() => server.call(rival, 'POST', '/v1/seeks', { game: 'orchard', expires_in: 3600 }));
  const league = once(async () => {
    const terms = { game: 'orchard', format: 'round_robin', join_within: 3600 };
    const name = `Winter League of ${player.name}`;
    const { id } = await server.call(player, 'POST', '/v1/tournaments', { name, ...terms });
    // With four people nobody sits out, so every draw gives much the same page.
    for (const entrant of [...players, await server.register(rival.name)])
      await server.call(entrant, 'POST', `/v1/tournaments/${id}/join`);
    return server.call(player, 'POST', `/v1/tournaments/${id}/start`);
  });
  const guide = (game) => () => ({
    hash: '#/',
    act: click(`.game:has(.cover.${game}) .ways button`, '.guide'),
  });

  const scenes = {
    ...tables,
    sum: async () => ({ ...(await tables.seasons_of_rice()), act: click('.standing .opens-sum', 'dialog') }),
    waiting: async () => ({ hash: `#/match/${(await waiting()).id}` }),
    decline: async () => ({ ...(await scenes.waiting()), act: click('.curtain .buttons button', 'dialog') }),
    ruling: async () => ({
      hash: `#/tournament/${(await server.league(player, players.slice(1))).id}`,
      act: click('.entries button', 'dialog'),
    }),
    cover: async () => ({
      hash: `#/match/${(await server.create(player, { game: 'villagers', seats: [{ kind: 'me' }, { kind: 'me' }] })).id}`,
    }),
    shown: async () => ({ ...(await scenes.cover()), act: click('.curtain .primary', '.aside button') }),
    resting: async () => {
      const seats = [{ kind: 'invited', player: rival.id }, { kind: 'me' }, { kind: 'me' }];
      const { id } = await server.create(player, { seats });
      await server.act(rival, id, 'join');
      await server.read(OPERATOR, id, '?reveal=true');
      return { hash: `#/match/${id}`, act: (page) => page.locator('.audit li').waitFor() };
    },
    result: async () => ({
      hash: `#/match/${(await server.ratedWin(player, rival)).id}`,
      player: { ...player, tokenId: player.id },
      act: (page) => page.locator('.ratings .gain').waitFor(),
    }),
    walkover: async () => {
      const [{ match }] = (await server.league(rival, [player, rival])).rounds[0].tables;
      await server.act(rival, match, 'leave');
      return { hash: `#/match/${match}`, act: (page) => page.locator('.verdict:not(:empty)').waitFor() };
    },
    'signed-out': () => ({
      hash: '#/me',
      act: (page) =>
        page
          .evaluate((name) => {
            localStorage.removeItem('kharman.player');
            localStorage.setItem('kharman.signed-out', name);
            for (const event of ['player', 'redraw']) dispatchEvent(new Event(event));
          }, player.name)
          .then(() => page.locator('.access').waitFor()),
    }),
    replay: async () => ({ hash: `#/replay/${(await finished()).id}?at=30` }),
    review: async () => ({
      hash: `#/review/${(await server.botMatch(player, 'orchard', 2, sameDeal)).id}?at=30`,
      act: (page) => page.locator('.review .chart').waitFor(),
    }),
    setup: () => ({ hash: `#/new/orchard?invite=${rival.id}` }),
    seek: () => sought().then(() => ({ hash: '#/seek/orchard' })),
    seeking: async () => ({
      hash: '#/seek/villagers',
      act: click('form .primary', '.searching time'),
    }),
    stats: async () => {
      await Promise.all([2, 3].map((seats) => server.botMatch(player, 'seasons_of_rice', seats)));
      return { hash: '#/stats/seasons_of_rice' };
    },
    leaders: () => rated().then(() => ({ hash: '#/leaders/orchard' })),
    profile: async () => {
      await Promise.all([
        rated(),
        server.call(player, 'POST', '/v1/players/me/tokens', { name: 'My bot', scope: 'play' }),
        server.call(player, 'PUT', `/v1/players/me/blocks/${(await server.register('Pest')).id}`),
      ]);
      return { hash: '#/me' };
    },
    player: () => rated().then(() => ({ hash: `#/player/${rival.id}` })),
    organize: () => ({
      hash: '#/organize/keyflower',
      act: (page) => page.locator('[name=format]').selectOption('swiss'),
    }),
    tournaments: () => league().then(() => ({ hash: '#/tournaments' })),
    tournament: async () => ({ hash: `#/tournament/${(await league()).id}` }),
    lobby: () => Promise.all([waiting(), sought(), rated(), finished()]).then(() => ({ hash: '#/' })),
    ...Object.fromEntries(GAMES.map((game) => [`guide-${game}`, guide(game)])),
    rules: () => ({
      hash: '#/',
      act: (page) =>
        click('.ways button', '.guide')(page).then(() => click('dialog .buttons button', '.rules')(page)),
    }),
  };
  return { player, scenes };
}
