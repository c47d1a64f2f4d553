// The final result, and what decided it.

import { shrug } from '../api/client.js';
import { getMatch } from '../api/matches.js';
import { draw } from '../art/draw.js';
import { THINGS } from '../art/things.js';
import { designOf } from '../games/index.js';
import { h } from '../lib/dom.js';
import { n, t } from '../lib/i18n.js';
import { grid } from '../lib/widgets.js';
import { winnerText } from './log.js';
import { ratingNews } from './rating.js';
import { seatBadge } from './seats.js';
import { scoreButton } from './sum.js';

/** @import { Match, MatchResult, MatchSummary, SeatState } from 'kharman-api' */
/** @import { Child } from '../lib/dom.js' */
/** @import { Words } from './words.js' */

/** A listing leaves out why a seat was forfeited, and that never changes. @type {Map<string, SeatState[]>} */
const seatsInFull = new Map();

/** Who left a finished match and how, as sentences. @type {(match: MatchSummary, names: string[]) => Promise<string[]>} */
export async function departures({ id, seats }, names) {
  if (seats.some((it) => it.forfeited && !it.forfeit_reason) && !seatsInFull.has(id))
    seatsInFull.set(id, (await getMatch(id)).seats);
  return (seatsInFull.get(id) ?? seats).flatMap(({ seat, forfeit_reason }) => {
    if (!forfeit_reason) return [];
    const name = names[seat];
    return {
      resigned: t(`${name} resigned.`, `${name} تسلیم شد.`),
      timeout: t(`${name} ran out of time.`, `وقت ${name} تمام شد.`),
      suspended: t(`The operator suspended ${name}.`, `مدیر سرور ${name} را تعلیق کرد.`),
      erased: t(`The account of ${name} was erased.`, `حساب ${name} پاک شد.`),
    }[forfeit_reason];
  });
}

/**
 * @param {Match} match
 * @param {MatchResult} result
 * @param {Words} words
 * @param {Child[]} more
 */
export function finalScores(match, { ranks, scores, breakdown }, words, ...more) {
  const { view, seats } = match;
  const { tieBreak } = designOf(match.game);
  const standing = scores.filter((_, seat) => !seats[seat]?.forfeited);
  const isTied = new Set(standing).size < standing.length;
  const total = (/** @type {number} */ score, /** @type {number} */ seat) =>
    seats[seat]?.forfeited || !view
      ? h('s', 'total', n(score))
      : h('b', 'total', scoreButton(match, seat, words));
  const rows = [
    ...breakdown.map(({ source, points }) => [words.source(source), ...points.map((it) => n(it))]),
    [h('b', '', t('Total', 'جمع')), ...scores.map(total)],
    ...(isTied && tieBreak && view
      ? [[`${t('Tie-break', 'تساوی‌شکن')}: ${tieBreak.name()}`, ...tieBreak.values(view).map((it) => n(it))]]
      : []),
    [t('Rank', 'رتبه'), ...ranks.map((it) => n(it))],
  ];
  const why = seats.some(({ forfeited }) => forfeited) && h('p', 'departures');
  if (why) {
    const rule = t(
      'Whoever forfeits ranks last, whatever their score.',
      'هر که کنار برود آخر می‌شود، هر امتیازی که داشته باشد.',
    );
    why.textContent = rule;
    departures(match, words.names).then((lines) => why.prepend(h('b', '', lines.join(' ')), ' '), shrug);
  }
  return h(
    'section',
    'panel result',
    h('h2', '', draw(THINGS.points), winnerText(ranks, words.names)),
    why,
    isTied && !tieBreak && h('p', '', t('This game has no tie-break.', 'در این بازی تساوی شکسته نمی‌شود.')),
    grid(
      [t('Points from', 'منبع امتیاز'), ...scores.map((_, seat) => [seatBadge(seat), ' ', words.who(seat)])],
      rows,
    ),
    match.rated && ratingNews(match, words),
    more,
  );
}
