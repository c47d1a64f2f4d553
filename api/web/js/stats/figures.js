// The panels of a game's statistics.

import { bar, histogram } from '../lib/charts.js';
import { h } from '../lib/dom.js';
import { n, percent, t } from '../lib/i18n.js';
import { grid, panel } from '../lib/widgets.js';
import { seatName } from '../table/seats.js';

/** @import { Stats } from 'kharman-api' */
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

/** @type {(stats: Stats, words: Words, isMixed: boolean) => Child} */
export function cards(stats, words, isMixed) {
  const rows = stats.cards
    .filter((it) => it.owners > 0)
    .toSorted((a, b) => b.win_share - a.win_share)
    .map((it) => [words.name(it.card), winShare(it), n(it.owners)]);
  return panel(
    t('How each card’s owners fare', 'کارنامهٔ دارندگان هر کارت'),
    isMixed &&
      h(
        'small',
        '',
        t(
          'These mix tables of different sizes, and a win is rarer at a large one. Choose a number of players to compare cards fairly.',
          'این‌ها میزهای کوچک و بزرگ را با هم دارد و برد در میز بزرگ کمیاب‌تر است. برای مقایسهٔ درست، شمار بازیکنان را برگزینید.',
        ),
      ),
    grid([t('Card', 'کارت'), t('Wins', 'برد'), t('Owners', 'دارندگان')], rows),
  );
}
