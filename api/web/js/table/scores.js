// Who sits where, with their scores and clocks.

import { clock } from '../lib/clock.js';
import { h, spoken } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { tag } from '../lib/widgets.js';
import { mySeats, seatBadge } from './seats.js';
import { scoreButton } from './sum.js';

/** @import { Match } from 'kharman-api' */
/** @import { Words } from './words.js' */

/**
 * @param {Match} match
 * @param {Words} words
 * @param {{ clocks: boolean }} options
 */
export function scoreboard(match, words, { clocks }) {
  const mine = mySeats(match);
  const rows = match.seats.map(({ seat, kind, player, deadline, forfeited }) => {
    const moving = match.to_move.includes(seat);
    const name = [words.who(seat), moving && spoken(t(' to move ', ' در نوبت '))];
    return h(
      'li',
      { class: forfeited && 'out', 'aria-current': moving && 'true' },
      seatBadge(seat),
      player && !mine.includes(seat)
        ? h('a', { class: 'who', href: `#/player/${player}` }, name)
        : h('span', 'who', name),
      mine.length === 1 && mine[0] === seat && tag(t('you', 'شما'), 'wide-only'),
      kind === 'invited' && match.status === 'open' && tag(t('invited', 'دعوت‌شده')),
      forfeited && tag(t('forfeited', 'کنار رفته'), 'warn'),
      clocks && deadline && clock(deadline),
      match.view && !forfeited && scoreButton(match, seat, words),
    );
  });
  return h('ol', { class: 'scoreboard', 'aria-label': t('Scores', 'امتیازها') }, rows);
}
