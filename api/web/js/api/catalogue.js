// The games, their rules and their figures.

import { call, withQuery } from './client.js';

/** @import * as Api from 'kharman-api' */
/** @import { Query } from './client.js' */

/** @type {Map<string, unknown>} */
const known = new Map();

/**
 * @template Answer
 * @param {string} path
 * @returns {Promise<Answer>}
 */
async function published(path) {
  if (!known.has(path)) known.set(path, await call('GET', path, { token: null }));
  return /** @type {Answer} */ (known.get(path));
}

/** @returns {Promise<Api.GameList>} */
export const listGames = () => published('v1/games');

/** One edition of a game, by default the newest. @type {(id: string, edition?: number) => Promise<Api.Game>} */
export const getGame = (id, edition) =>
  published(withQuery(`v1/games/${encodeURIComponent(id)}`, { rules_version: edition || undefined }));

/** @type {(game: Api.Game, lang: Api.Language) => Promise<Api.Rules>} */
export const getRules = (game, lang) =>
  published(`v1/games/${game.id}/rules?rules_version=${game.rules_version}&lang=${lang}`);

/** @type {(game: string, query: Query) => Promise<Api.Stats>} */
export const getStats = (game, query) => call('GET', `v1/stats/${game}`, { query });

/** @type {(game: string, query: Query) => Promise<Api.Leaderboard>} */
export const getLeaderboard = (game, query) => call('GET', `v1/leaderboards/${game}`, { query });
