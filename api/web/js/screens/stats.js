// One game's figures.

import { getStats } from '../api/catalogue.js';
import { withQuery } from '../api/client.js';
import { tableSizes } from '../forms/terms.js';
import { h } from '../lib/dom.js';
import { Form, submitButton } from '../lib/form.js';
import { n, t, together } from '../lib/i18n.js';
import { muted } from '../lib/widgets.js';
import { cards, figures, seatShares } from '../stats/figures.js';
import { chosenGame, figuresPage, filter, refine } from '../stats/frame.js';
import { editionName } from '../table/terms.js';
import { Words } from '../table/words.js';

/** @import { Game, Stats } from 'kharman-api' */

/** @type {(game: Game, query: URLSearchParams) => import('../lib/dom.js').Child} */
function filters(game, query) {
  const editions = game.rules_versions.toReversed();
  return [
    filter(query, 'players', t('Players', 'شمار بازیکنان'), [
      ['', t('Any', 'هر تعداد')],
      ...tableSizes(game).map((it) => /** @type {const} */ ([String(it), n(it)])),
    ]),
    filter(query, 'bots', t('Matches', 'مسابقه‌ها'), [
      ['', t('All', 'همه')],
      ['true', t('With bots', 'با ربات')],
      ['false', t('People only', 'فقط آدم‌ها')],
    ]),
    editions.length > 1 &&
      filter(
        query,
        'edition',
        t('Edition', 'ویرایش'),
        editions.map((it) => [String(it), editionName(it)]),
      ),
  ];
}

/** @param {URLSearchParams} query */
const periodForm = (query) =>
  new Form('period', 'inline filters', (form) => {
    const days = Object.entries({ since: t('From (UTC)', 'از (UTC)'), until: t('To', 'تا') }).map(
      ([name, label]) =>
        form.text(name, {
          label,
          initial: query.get(name) ?? '',
          attributes: { type: 'date', dir: 'ltr', max: '9999-12-31' },
        }),
    );
    const given = days.map(({ value }) => value);
    const [since, until] = given.every(Boolean) ? given.sort() : given;
    const send = async () => refine(query, { since, until });
    return { content: [days.map(({ field }) => field), submitButton(t('Show', 'نمایش'), '')], send };
  }).element;

/** @param {Stats} stats */
function leftOut({ left_out: { forfeit, seeded, suspended }, editions, rules_version, pending }) {
  const others = editions.reduce((sum, it) => sum + (it.rules_version === rules_version ? 0 : it.matches), 0);
  /** @type {[number, string][]} */
  const reasons = [
    [forfeit, t('ended by a forfeit', 'تمام‌شده با کنار رفتن کسی')],
    [seeded, t('with a deal that may have been known', 'با ترتیب کارتِ شاید معلوم')],
    [suspended, t('with a suspended player', 'با بازیکنی معلق')],
    [others, t('of another edition', 'از ویرایشی دیگر')],
    [pending, t('of any game, still to be counted', 'از هر بازی، هنوز شمرده‌نشده')],
  ];
  const counts = together(reasons.filter(([count]) => count > 0).map(([count, why]) => `${n(count)} ${why}`));
  const never = t(
    'Matches that are not public or were called off are never counted.',
    'مسابقه‌های غیرهمگانی یا لغوشده هرگز حساب نمی‌شوند.',
  );
  return muted(
    counts ? `${never} ${t(`Also left out: ${counts}.`, `این‌ها هم حساب نشده‌اند: ${counts}.`)}` : never,
  );
}

/** @type {import('../main.js').Screen} */
export async function stats(route) {
  const { query } = route;
  const game = await chosenGame(route);
  const asked = {
    rules_version: game.rules_version,
    players: query.get('players') ?? '',
    bots: query.get('bots') ?? '',
    since: query.get('since') ?? '',
    until: query.get('until') ?? '',
  };
  // A seat's share means something only among tables of one size.
  const [all, ...bySize] = await Promise.all([
    getStats(game.id, asked),
    ...(asked.players ? [] : tableSizes(game).map((players) => getStats(game.id, { ...asked, players }))),
  ]);
  const sizes = (asked.players ? [all] : bySize).filter(({ matches }) => matches > 0);
  const words = new Words(game);
  const href = withQuery(`v1/stats/${game.id}`, { ...asked, format: 'csv' });
  const total = n(all.matches);
  return figuresPage(
    'stats',
    game.id,
    h(
      'div',
      'inline filters',
      filters(game, query),
      h('a', { class: 'button', href, download: `${game.id}.csv` }, 'CSV'),
    ),
    periodForm(query),
    h(
      'p',
      'lead',
      t(`Public matches played to the end: ${total}`, `مسابقه‌های همگانی که تا پایان بازی شده‌اند: ${total}`),
    ),
    leftOut(all),
    h('div', 'shelves', sizes.map(seatShares), all.matches > 0 && figures(all, words), cards(all, words)),
  );
}
