import { h } from '../../lib/dom.js';
import { list, n, seasonName, t } from '../../lib/i18n.js';
import { itemize } from '../../table/points.js';

/** @import { SeasonsOfRiceFarmer, SeasonsOfRiceRow, SeasonsOfRiceSeason, SeasonsOfRiceSeasonScore } from 'kharman-api' */
/** @import { Term } from '../../table/sum.js' */
/** @import { Words } from '../../table/words.js' */
/** @typedef {import('../index.js').DesignOf<'seasons_of_rice'>} Design */

export const PLOTS_A_ROW = 3;

/** How the server came to a row's score. @type {(row: SeasonsOfRiceRow, season: SeasonsOfRiceSeason, words: Words) => import('../../lib/dom.js').Child} */
function working({ cards }, season, words) {
  if (!cards.length) return undefined;
  const values = cards.map((id) => n(words.card(id)?.numbers['value'] ?? 0)).join(' + ');
  const empty = PLOTS_A_ROW - cards.length;
  const [sum, why] =
    season === 'autumn'
      ? [values, t('in autumn only the values count', 'در پاییز فقط ارزش‌ها حساب می‌شود')]
      : [
          `(${values}) × ${n(cards.length)} ${empty ? `− ${n(empty)}` : `+ ${n(1)}`}`,
          empty
            ? t('values × cards − empty places', 'ارزش‌ها × شمار کارت‌ها، منهای جاهای خالی')
            : t('values × cards + 1 for a full row', 'ارزش‌ها × شمار کارت‌ها، و 1 برای ردیف پر'),
        ];
  return [h('bdi', { dir: 'ltr' }, sum), `: ${why}`];
}

/** One season's terms, from the farm as it then stood. @type {(score: SeasonsOfRiceSeasonScore, farmer: SeasonsOfRiceFarmer | undefined, words: Words) => Term[]} */
function seasonTerms({ season, total, bonuses, pass_tokens }, farmer, words) {
  const title = seasonName(season);
  if (!farmer) return [{ name: title, points: total }];
  const named = (/** @type {string} */ what) => t(`${title}, ${what.toLowerCase()}`, `${title}، ${what}`);
  const rows = farmer.rows.map((row, index) => ({
    name: `${named(t(`row ${index + 1}`, `ردیف ${index + 1}`))}: ${list(row.cards.map(words.name))}`,
    detail: working(row, season, words),
    points: row.score,
  }));
  const played = farmer.played.filter(({ bonus }) => bonus);
  const others = [
    {
      name: named(t('bonuses', 'پاداش‌ها')),
      detail: itemize(played.map(({ card, bonus }) => [words.name(card), bonus])),
      points: bonuses,
    },
    { name: named(words.source('pass_tokens')), points: -Math.abs(pass_tokens) },
  ];
  return [...rows, ...others].filter(({ detail, points }) => detail || points);
}

export const scoredAt = /** @type {const} */ ('seasons_of_rice.season_ended');

/** @type {Design['sum']} */
export function sum(view, seat, words, { scored }) {
  const { past_seasons = [], this_season } = view.seats[seat] ?? {};
  const farmIn = (/** @type {string} */ season) => scored.find((it) => it.season === season)?.seats[seat];
  return [
    ...past_seasons.flatMap((it) => seasonTerms(it, farmIn(it.season), words)),
    ...(this_season ? seasonTerms(this_season, view.seats[seat], words) : []),
  ];
}

/** @type {Design['tieBreak']} */
export const tieBreak = {
  name: () => t('values on the farm', 'جمع ارزش‌های مزرعه'),
  values: ({ seats }) => seats.map(({ farm_value }) => farm_value),
};
