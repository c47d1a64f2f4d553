// The routes of matches, with the types that the OpenAPI document gives them.

import { language } from '../lib/i18n.js';
import { LONG_POLL, call, randomHex } from './client.js';
import { command } from './command.js';

/** @import * as Api from 'kharman-api' */
/** @import { Query } from './client.js' */
/** @typedef {{ seat?: number, reveal?: boolean, stranger?: boolean }} Viewpoint */

const EVENTS_A_PAGE = 1000;
/** Names this page to the server, which then need not push a state that it has answered. */
const CLIENT = randomHex(16);

/** @param {string} id */
export const matchPath = (id) => `v1/matches/${encodeURIComponent(id)}`;

/** @type {(query: Query) => Promise<Api.MatchPage>} */
export const listMatches = (query) => call('GET', 'v1/matches', { query });

/** @type {(id: string, viewpoint?: Viewpoint, at?: number) => Promise<Api.Match>} */
export const getMatch = (id, { stranger, ...sight } = {}, at) =>
  call('GET', matchPath(id), { query: { ...sight, at, lang: language }, token: stranger ? null : undefined });

/** The match once it has changed, or after a while. @type {(match: Api.Match, signal: AbortSignal) => Promise<Api.Match>} */
export const awaitMatch = ({ id, seq }, signal) =>
  call('GET', matchPath(id), { query: { after: seq, wait: LONG_POLL }, signal });

/** @type {(id: string, viewpoint: Viewpoint, after?: number) => Promise<Api.Event[]>} */
export async function getEvents(id, { stranger, ...sight }, after = 0) {
  /** @type {Api.Event[]} */
  const events = [];
  for (;;) {
    const query = { ...sight, lang: language, after: after + events.length, limit: EVENTS_A_PAGE };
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

/** It is absent until the server has made it. @type {(id: string, signal: AbortSignal) => Promise<Api.Review | undefined>} */
export const getReview = (id, signal) => call('GET', `${matchPath(id)}/review`, { signal });

/** @type {(id: string) => Promise<Api.Export>} */
export const getExport = (id) => call('GET', `${matchPath(id)}/export`);

/** @type {(body: Api.Export) => Promise<Api.Verification>} */
export const verify = (body) => call('POST', 'v1/verifications', { body });

/** @type {(match: Api.Match, move: Api.Move, signal?: AbortSignal) => Promise<Api.Preview>} */
export const previewMove = ({ id, seat }, move, signal) =>
  call('POST', `${matchPath(id)}/previews`, { body: { seat, moves: [move] }, signal });

/** @type {(terms: Api.CreateMatchRequest) => Promise<Api.Match>} */
export const createMatch = (terms) => command('POST', 'v1/matches', terms);

/** @type {(id: string, verb: string, body?: object) => Promise<Api.Match>} */
const act = (id, verb, body = {}) => command('POST', `${matchPath(id)}/${verb}`, body);

/** @type {(id: string, terms: Api.ForkRequest) => Promise<Api.Match>} */
export const forkMatch = (id, terms) => act(id, 'forks', terms);

/** The entropy is this player's share in a fair deal. @param {string} id */
export const joinMatch = (id) => act(id, 'join', { entropy: randomHex(32) });

/** @param {string} id */
export const joinRematch = (id) => act(id, 'rematch', { entropy: randomHex(32) });

/** @type {(id: string, how: 'leave' | 'resign', seat?: number) => Promise<Api.Match>} */
export const giveUp = (id, how, seat) => act(id, `${how}?lang=${language}`, { seat });

/** @param {string} id */
export const abortMatch = (id) => act(id, 'abort');

/** @type {(match: Api.Match, move: Api.Move) => Promise<Api.Match>} */
export const playMove = ({ id, seat, seq }, move) =>
  act(id, `moves?client=${CLIENT}&lang=${language}`, { seat, move, expected_seq: seq });
