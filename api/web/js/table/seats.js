// Whose seat is whose.

import { me } from '../api/session.js';
import { h } from '../lib/dom.js';
import { n, t } from '../lib/i18n.js';

/** @import { Match, MatchSummary } from 'kharman-api' */

/** People count seats from 1. @param {number} seat */
export const seatName = (seat) => t(`Seat ${seat + 1}`, `صندلی ${seat + 1}`);

/** @param {number} seat */
export const seatBadge = (seat) =>
  h('span', { class: `badge seat-${seat}`, 'aria-hidden': 'true' }, n(seat + 1));

/** The seats that this browser's player holds. @param {Pick<MatchSummary, 'seats'>} match */
export const mySeats = ({ seats }) =>
  seats.filter(({ kind, player }) => kind === 'player' && player === me()?.id).map(({ seat }) => seat);

/** Those of them that are still in the game. @param {MatchSummary} match */
export const activeSeats = (match) =>
  mySeats(match).filter((seat) => match.status === 'playing' && !match.seats[seat]?.forfeited);

/** Those of them that are to move. @param {MatchSummary} match */
export const dueSeats = (match) => activeSeats(match).filter((seat) => match.to_move.includes(seat));

/** @param {MatchSummary} match */
export const invitedSeat = ({ status, seats }) =>
  seats.find(({ kind, player }) => status === 'open' && kind === 'invited' && player === me()?.id)?.seat;

/** @param {MatchSummary} match */
export const isOver = ({ status }) => status === 'finished' || status === 'aborted';

/** Why a match waits for this player, if it does. @param {MatchSummary} match */
export function summons(match) {
  if (dueSeats(match).length) return t('Your turn', 'نوبت شما');
  return invitedSeat(match) === undefined ? undefined : t('Invited', 'دعوت شده‌اید');
}

/** When the player loses a match that waits for them, if that is known. @param {MatchSummary & { join_by?: string }} match */
export const myDeadline = (match) =>
  invitedSeat(match) === undefined
    ? dueSeats(match)
        .flatMap((seat) => match.seats[seat]?.deadline ?? [])
        .sort()[0]
    : match.join_by;

/** Those that wait for this player, the soonest deadline first. @param {Match[]} matches */
export function summoning(matches) {
  const end = (/** @type {Match} */ match) => myDeadline(match) ?? '9999';
  return matches.filter(summons).sort((a, b) => end(a).localeCompare(end(b)));
}

/** Its deadlines, which an outage moves later without an event. @param {Match} match */
export const deadlines = ({ seats, join_by }) => [join_by, ...seats.map(({ deadline }) => deadline)].join();
