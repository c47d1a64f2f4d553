// The panels of a game's statistics.

import { bar, histogram } from '../lib/charts.js';
import { h } from '../lib/dom.js';
import { n, percent, seasonName, t } from '../lib/i18n.js';
import { grid, panel } from '../lib/widgets.js';
import { seatName } from '../table/seats.js';

/** @import { CardStats, Stats } from 'kharman-api' */
/** @import { Child } from '../lib/dom.js' */
/** @import { Words } from '../table/words.js' */

/** @param {{ win_share: number, low: number, high: number }} figure */
const winShare = ({ win_share, low, high }) =>
  h(
    'span',
    { class: 'measure', title: `${percent(low)} – ${percent(high)}` },
    bar(win_share, { low, high }),
    percent(win_share),
  );

/** @param {Stats} stats Of tables of one size. */
export const seatShares = ({ seats, matches }) =>
  panel(
    t(`Who wins among ${seats.length} players`, `برد در بازی ${seats.length}نفره`),
    grid(
      [t('Seat', 'صندلی'), t('Wins', 'برد'), t('Mean score', 'میانگین امتیاز')],
      seats.map((it) => [seatName(it.seat), winShare(it), n(it.mean_score, 1)]),
    ),
    h(
      'small',
      '',
      t(
        `Matches: ${matches}. The thin line is the 95% interval.`,
        `${matches} مسابقه. خط باریک بازهٔ اطمینان 95٪ است.`,
      ),
    ),
  );

/** @type {(stats: Stats, words: Words) => Child} */
export function figures({ sources, scores, lengths }, words) {
  const largest = Math.max(1, ...sources.map(({ mean }) => Math.abs(mean)));
  const [scoresTitle, lengthsTitle] = [
    t('Final scores', 'امتیازهای پایانی'),
    t('Moves in a match', 'شمار حرکت‌های مسابقه'),
  ];
  return [
    panel(
      t('Where points come from', 'امتیازها از کجا می‌آیند'),
      grid(
        [t('Source', 'منبع'), t('Mean for a seat', 'میانگین هر صندلی')],
        sources.map(({ source, mean }) => [
          words.source(source),
          h('span', 'measure', bar(mean / largest), n(mean, 1)),
        ]),
      ),
    ),
    panel(
      scoresTitle,
      histogram(scoresTitle, scores),
      h(
        'small',
        '',
        t('How many seats ended with each score.', 'شمار صندلی‌هایی که با هر امتیاز تمام کردند.'),
      ),
    ),
    panel(
      lengthsTitle,
      histogram(lengthsTitle, lengths),
      h('small', '', t('How many matches took each number of moves.', 'شمار مسابقه‌ها بر پایهٔ تعداد حرکت.')),
    ),
  ];
}

/** @param {string} kind */
const kindName = (kind) =>
  ({
    fruit: t('Fruit', 'میوه‌ها'),
    person: t('People', 'اهالی'),
    building: t('Buildings', 'ساختمان‌ها'),
    skill: t('Skills', 'مهارت‌ها'),
    spring: seasonName('spring'),
    summer: seasonName('summer'),
    autumn: seasonName('autumn'),
  })[kind] ?? kind;

/** @param {CardStats} card */
const aboveChance = ({ when_played }) => when_played.win_share - when_played.chance;

/** A panel for each kind, since only cards of one kind compare. @type {(stats: Stats, words: Words) => Child} */
export function cards(stats, words) {
  const played = stats.cards.filter((it) => it.when_played.owners > 0);
  return [...new Set(played.map((it) => it.kind))].map((kind) =>
    panel(
      t(`${kindName(kind)}: who wins after playing one`, `${kindName(kind)}: بردِ کسانی که بازی‌اش کردند`),
      grid(
        [t('Card', 'کارت'), t('Wins', 'برد'), t('By chance', 'با بخت'), t('Seats', 'صندلی‌ها')],
        played
          .filter((it) => it.kind === kind)
          .toSorted((a, b) => aboveChance(b) - aboveChance(a))
          .map(({ card, when_played: it }) => [
            words.name(card),
            winShare(it),
            percent(it.chance),
            n(it.owners),
          ]),
      ),
    ),
  );
}
