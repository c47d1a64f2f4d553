// The best rated players of one game.

import { getLeaderboard } from '../api/catalogue.js';
import { withQuery } from '../api/client.js';
import { h } from '../lib/dom.js';
import { n, t } from '../lib/i18n.js';
import { namer } from '../lib/names.js';
import { grid, linkButton, muted } from '../lib/widgets.js';
import { chosenGame, figuresPage, filter } from '../stats/frame.js';

/** @type {import('../main.js').Screen} */
export async function leaders(route) {
  const { query } = route;
  const { id } = await chosenGame(route);
  const [chosen, cursor] = [query.get('least') ?? '', query.get('cursor') ?? ''];
  const { items, next_cursor } = await getLeaderboard(id, { min_matches: chosen, cursor });
  const nextPage = withQuery(`#/leaders/${id}`, { least: chosen, cursor: next_cursor });
  const name = namer(items);
  const titles = [t('Player', 'بازیکن'), t('Rating', 'درجه'), t('Matches', 'مسابقه'), t('Wins', 'برد')];
  const rows = items.map((it) => [
    [`${n(it.rank)}. `, h('a', { href: `#/player/${it.player}` }, name(it))],
    n(it.rating, 1),
    n(it.matches),
    n(it.wins),
  ]);
  const least = [5, 20].map((it) => /** @type {const} */ ([String(it), t(`At least ${it}`, `دست‌کم ${it}`)]));
  const scope = t(
    'A rating covers all of a player’s rated matches of this game, at any table and in any edition.',
    'درجه همهٔ مسابقه‌های رده‌بندی‌شدهٔ بازیکن در این بازی را در بر دارد، با هر شمار بازیکن و هر ویرایش.',
  );
  return figuresPage(
    'leaders',
    id,
    h(
      'div',
      'inline filters',
      filter(query, 'least', t('Matches played', 'شمار مسابقه‌ها'), [['', t('Any', 'هر تعداد')], ...least]),
    ),
    h('p', 'lead', scope),
    h(
      'div',
      'panel',
      rows.length
        ? grid(titles, rows)
        : muted(
            t('Nobody has played enough rated matches.', 'کسی به اندازهٔ کافی مسابقهٔ رده‌بندی‌شده ندارد.'),
          ),
    ),
    h('div', 'buttons', next_cursor && linkButton(t('Next page', 'صفحهٔ بعد'), nextPage)),
  );
}
