// Who sits where, their scores and clocks, and the final result.

import { serverNow } from '../api/client.js';
import { draw } from '../art/draw.js';
import { THINGS } from '../art/things.js';
import { h, spoken } from '../lib/dom.js';
import { duration, n, t } from '../lib/i18n.js';
import { grid } from '../lib/widgets.js';
import { winnerText } from './log.js';
import { star, tag } from './pieces.js';
import { mySeats, seatBadge } from './words.js';

/** @import { Match, MatchResult } from 'kharman-api' */
/** @import { Child } from '../lib/dom.js' */
/** @import { Words } from './words.js' */

/** @param {string} deadline */
const timeLeft = (deadline) => duration(Math.max(0, Math.ceil((Date.parse(deadline) - serverNow()) / 1000)));

/** @param {string} deadline */
export const clock = (deadline) =>
  h(
    'span',
    { class: 'counter clock', title: t('Time left', 'زمان مانده') },
    draw(THINGS.clock),
    h('time', { datetime: deadline }, timeLeft(deadline)),
  );

/** @param {Element} root */
export function tickClocks(root) {
  for (const time of root.querySelectorAll('time')) time.textContent = timeLeft(time.dateTime);
}

/**
 * @param {Match} match
 * @param {Words} words
 * @param {{ clocks: boolean }} options
 */
export function scoreboard(match, words, { clocks }) {
  const mine = mySeats(match);
  const rows = match.seats.map(({ seat, kind, deadline, forfeited }) => {
    const moving = match.to_move.includes(seat);
    const score = match.scores?.[seat];
    return h(
      'li',
      { 'aria-current': moving && 'true' },
      seatBadge(seat),
      h('span', 'who', words.who(seat), moving && spoken(t(' to move ', ' در نوبت '))),
      mine.length === 1 && mine[0] === seat && tag(t('you', 'شما'), 'wide-only'),
      kind === 'invited' && tag(t('invited', 'دعوت‌شده')),
      forfeited && tag(t('forfeited', 'کنار رفته'), 'warn'),
      clocks && deadline && clock(deadline),
      score !== undefined && star(score),
    );
  });
  return h('ol', { class: 'scoreboard', 'aria-label': t('Scores', 'امتیازها') }, rows);
}

/**
 * @param {MatchResult} result
 * @param {Words} words
 * @param {Child[]} more
 */
export function finalScores({ ranks, scores, breakdown, reason }, words, ...more) {
  const rows = [
    ...breakdown.map(({ source, points }) => [words.source(source), ...points.map((it) => n(it))]),
    [h('b', '', t('Total', 'جمع')), ...scores.map((it) => h('b', 'total', n(it)))],
    [t('Rank', 'رتبه'), ...ranks.map((it) => n(it))],
  ];
  return h(
    'section',
    'panel result',
    h('h2', '', draw(THINGS.points), winnerText(ranks, words)),
    reason === 'forfeit' &&
      h('p', '', t('The match ended by forfeit.', 'مسابقه با کنار رفتن بازیکنان تمام شد.')),
    grid(
      [t('Points from', 'منبع امتیاز'), ...scores.map((_, seat) => [seatBadge(seat), ' ', words.who(seat)])],
      rows,
    ),
    more,
  );
}
