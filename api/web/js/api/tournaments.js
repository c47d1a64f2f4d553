// The routes of tournaments.

import { call } from './client.js';
import { command } from './command.js';

/** @import * as Api from 'kharman-api' */
/** @import { Query } from './client.js' */

/** @param {string} id */
export const tournamentPath = (id) => `v1/tournaments/${encodeURIComponent(id)}`;

/** @type {(query: Query) => Promise<Api.TournamentPage>} */
export const listTournaments = (query) => call('GET', 'v1/tournaments', { query });

/** @type {(id: string, query?: Query, signal?: AbortSignal) => Promise<Api.Tournament>} */
export const getTournament = (id, query, signal) => call('GET', tournamentPath(id), { query, signal });

/** @type {(terms: Api.CreateTournamentRequest) => Promise<Api.Tournament>} */
export const createTournament = (terms) => command('POST', 'v1/tournaments', terms);

/** @type {(id: string, verb: 'join' | 'leave' | 'start' | 'finish' | 'abort') => Promise<Api.Tournament>} */
export const actOnTournament = (id, verb) => command('POST', `${tournamentPath(id)}/${verb}`);

/** @type {(id: string, player: string) => Promise<Api.Tournament>} */
export const removeEntrant = (id, player) => command('DELETE', `${tournamentPath(id)}/entrants/${player}`);

/** @type {(id: string, ruling: Api.RulingRequest) => Promise<Api.Tournament>} */
export const ruleOnTable = (id, ruling) => command('POST', `${tournamentPath(id)}/rulings`, ruling);
