// Asking for a rematch, and hearing that another player has.

import { getMatch, joinRematch } from '../api/matches.js';
import { Feed } from '../api/watch.js';
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { button } from '../lib/widgets.js';
import { localNames, nameLocally } from './device.js';
import { invitedSeat, mySeats } from './seats.js';

/** @import { Match } from 'kharman-api' */

/** The last of the rematches that followed a match and were played, or else the match itself. @type {(id: string) => Promise<Match>} */
async function lastPlayed(id) {
  for (let match = await getMatch(id); ;) {
    const next = match.rematch ? await getMatch(match.rematch) : undefined;
    if (!next?.result) return match;
    match = next;
  }
}

/** @type {(match: Match, signal: AbortSignal) => import('../lib/dom.js').Child} */
export function rematchOffer(match, signal) {
  const mine = mySeats(match);
  if (!mine.length || match.seats.some(({ kind }) => kind === 'open')) return undefined;
  const join = async () => {
    const last = await lastPlayed(match.id);
    const { id } = await joinRematch(last.id);
    // Each seat moves on by one.
    const names = localNames(last.id);
    nameLocally(id, [...names.slice(-1), ...names.slice(0, -1)]);
    location.hash = `#/match/${id}`;
  };
  const news = h('b', { class: 'rematch', role: 'status' });
  const feed = new Feed();
  const check = async () => {
    const invitations = [...feed.matches.values()].filter((it) => invitedSeat(it) !== undefined);
    const rematch = invitations.length > 0 && (await lastPlayed(match.id)).rematch;
    const isOffered = invitations.some(({ id }) => id === rematch);
    news.textContent = isOffered
      ? t('You are offered a rematch.', 'به شما پیشنهاد بازی دوباره داده‌اند.')
      : '';
  };
  if (match.seats.some(({ seat, player }) => player && !mine.includes(seat))) feed.follow(check, signal);
  return [news, button(t('Rematch', 'بازی دوباره'), join, 'primary plays')];
}
