// Several people at one device: their names, and which of them has it in their hands.

import { me } from '../api/session.js';
import { designOf } from '../games/index.js';
import { parseObject, recall, remember } from '../lib/storage.js';
import { activeSeats, dueSeats, mySeats } from './seats.js';

/** @import { MatchSummary } from 'kharman-api' */

const MATCHES_NAMED = 50;

/** It is not stored, so that after a reload every hand is covered. @type {{ id: string, seat?: number, player?: string } | undefined} */
let held;

/** Whether one person here must not see what another does. @param {MatchSummary} match */
export const needsCover = (match) =>
  match.status === 'playing' && mySeats(match).length > 1 && designOf(match.game).hasSecretHands;

/** The seat whose player asked for their hand, and has not passed the device on. @param {string} id */
export const holder = (id) => (held?.id === id && held.player === me()?.id ? held.seat : undefined);

/** @type {(id: string, seat: number | undefined) => void} */
export function hold(id, seat) {
  held = { id, seat, player: me()?.id };
}

/** Away from a match the device may change hands unseen. @param {string} id What the screen is now about. */
export function putDownUnlessAt(id) {
  if (held?.id !== id) held = undefined;
}

/**
 * The seat that should have the device: `present`, unless only another must move. Behind a cover
 * it is nobody's while none of them must.
 * @type {(match: MatchSummary, present: number | undefined) => number | undefined}
 */
export function nextAtDevice(match, present) {
  if (needsCover(match) && !dueSeats(match).length) return present;
  const candidates = [dueSeats(match), activeSeats(match)].find((seats) => seats.length) ?? [];
  return candidates.find((seat) => seat === present) ?? candidates[0] ?? present;
}

/** What each seat is called here; the server knows them all by one name. @type {(id: string) => string[]} */
export function localNames(id) {
  const names = parseObject(recall('names'))[id];
  return Array.isArray(names) ? names.map(String) : [];
}

/** @type {(id: string, names: string[]) => void} */
export function nameLocally(id, names) {
  if (!names.some(Boolean)) return;
  const all = Object.entries({ ...parseObject(recall('names')), [id]: names });
  remember('names', JSON.stringify(Object.fromEntries(all.slice(-MATCHES_NAMED))));
}
