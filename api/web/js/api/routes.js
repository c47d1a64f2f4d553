// The routes that the page uses, with the types that the OpenAPI document gives them.

import { language } from '../lib/i18n.js';
import { t } from '../lib/i18n.js';
import { call, randomHex } from './client.js';
import { become, me } from './session.js';

/** @import * as Api from 'kharman-api' */
/** @import { Query } from './client.js' */
/** @typedef {{ seat?: number, reveal?: boolean, stranger?: boolean }} Viewpoint */

const EVENTS_A_PAGE = 1000;

/** @type {Map<string, unknown>} */
const catalogue = new Map();

/**
 * @template Answer
 * @param {string} path
 * @returns {Promise<Answer>}
 */
async function published(path) {
  if (!catalogue.has(path)) catalogue.set(path, await call('GET', path, { token: null }));
  return /** @type {Answer} */ (catalogue.get(path));
}

/** @param {string} id */
export const matchPath = (id) => `/v1/matches/${encodeURIComponent(id)}`;

/** @returns {Promise<Api.GameList>} */
export const listGames = () => published('/v1/games');

/** @type {(game: string, version?: number) => Promise<Api.Game>} */
export const getGame = (game, version = 1) =>
  published(`/v1/games/${encodeURIComponent(game)}?rules_version=${version}`);

/** @type {(game: Api.Game, lang: Api.Language) => Promise<Api.Rules>} */
export const getRules = (game, lang) =>
  published(`/v1/games/${game.id}/rules?rules_version=${game.rules_version}&lang=${lang}`);

/** @type {(game: string, query: Query) => Promise<Api.Stats>} */
export const getStats = (game, query) => call('GET', `/v1/stats/${game}`, { query });

/** @type {(game: string) => Promise<Api.Leaderboard>} */
export const getLeaderboard = (game) => call('GET', `/v1/leaderboards/${game}`);

/** @type {(query: Query) => Promise<Api.MatchPage>} */
export const listMatches = (query) => call('GET', '/v1/matches', { query });

/** @type {(id: string, viewpoint?: Viewpoint, at?: number) => Promise<Api.Match>} */
export const getMatch = (id, { stranger, ...sight } = {}, at) =>
  call('GET', matchPath(id), { query: { ...sight, at }, token: stranger ? null : undefined });

/** @type {(id: string, viewpoint: Viewpoint) => Promise<Api.Event[]>} */
export async function getEvents(id, { stranger, ...sight }) {
  /** @type {Api.Event[]} */
  const events = [];
  for (;;) {
    const query = { ...sight, lang: language, after: events.length, limit: EVENTS_A_PAGE };
    /** @type {Api.EventList} */
    const { items } = await call('GET', `${matchPath(id)}/events`, {
      query,
      token: stranger ? null : undefined,
    });
    events.push(...items);
    if (items.length < EVENTS_A_PAGE) return events;
  }
}

/** @type {(id: string) => Promise<Api.Timeline>} */
export const getTimeline = (id) => call('GET', `${matchPath(id)}/timeline`);

/** @type {(id: string) => Promise<Api.Export>} */
export const getExport = (id) => call('GET', `${matchPath(id)}/export`);

/** @type {(body: Api.Export) => Promise<Api.Verification>} */
export const verify = (body) => call('POST', '/v1/verifications', { body });

/** @type {(token?: string) => Promise<Api.Player>} */
export const getMe = (token) => call('GET', '/v1/players/me', { token });

/** @type {() => Promise<Api.Credentials>} */
export const rotateToken = () => call('POST', '/v1/players/me/token');

/** @type {() => Promise<void>} */
export const erasePlayer = () => call('DELETE', '/v1/players/me');

/**
 * Makes sure that there is a player, so that nobody has to sign up before a first game.
 * @param {string} [name] What to call them from now on.
 */
export async function signIn(name) {
  const player = me();
  if (!player) {
    const number = 100 + Math.floor(Math.random() * 900);
    become(
      await call('POST', '/v1/players', { body: { name: name || t(`Guest ${number}`, `مهمان ${number}`) } }),
    );
  } else if (name && name !== player.name) {
    /** @type {Api.Player} */
    const renamed = await call('PATCH', '/v1/players/me', { body: { name } });
    become({ ...player, name: renamed.name ?? name });
  }
}

/** @type {(path: string, body: object) => Promise<Api.Match>} */
const command = (path, body) => call('POST', path, { body, key: randomHex(16) });

/** @param {Api.CreateMatchRequest} terms */
export const createMatch = (terms) => command('/v1/matches', terms);

/** @type {(id: string, terms: Api.ForkRequest) => Promise<Api.Match>} */
export const forkMatch = (id, terms) => command(`${matchPath(id)}/forks`, terms);

/** The entropy is this player's share in a fair deal. @param {string} id */
export const joinMatch = (id) => command(`${matchPath(id)}/join`, { entropy: randomHex(32) });

/** @type {(id: string, how: 'leave' | 'resign', seat: number) => Promise<Api.Match>} */
export const giveUp = (id, how, seat) => command(`${matchPath(id)}/${how}`, { seat });

/** @param {string} id */
export const abortMatch = (id) => command(`${matchPath(id)}/abort`, {});

/** @type {(match: Api.Match, move: Api.Move) => Promise<Api.Match>} */
export const playMove = ({ id, seat, seq }, move) =>
  command(`${matchPath(id)}/moves`, { seat, move, expected_seq: seq });
