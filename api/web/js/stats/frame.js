// What the statistics and the leaderboard share: the way between them, and between games.

import { getGame, listGames } from '../api/catalogue.js';
import { withQuery } from '../api/client.js';
import { h } from '../lib/dom.js';
import { t, text } from '../lib/i18n.js';
import { field, select, tabs } from '../lib/widgets.js';

/** @import { Child } from '../lib/dom.js' */
/** @import { Options } from '../lib/widgets.js' */
/** @import { Route } from '../main.js' */

/** @type {(route: Route) => Promise<import('kharman-api').Game>} */
export const chosenGame = async ({ id, query }) =>
  getGame(id || ((await listGames()).items[0]?.id ?? ''), Number(query.get('edition')));

/** Changes the filters in the address. @type {(query: URLSearchParams, change: import('../api/client.js').Query) => void} */
export function refine(query, change) {
  const filters = { ...Object.fromEntries(query), ...change, cursor: undefined };
  location.hash = withQuery(location.hash.replace(/\?.*/, ''), filters);
}

/** A menu whose choice is kept in the address. @type {(query: URLSearchParams, name: string, label: string, options: Options<string>) => HTMLElement} */
export const filter = (query, name, label, options) =>
  field(
    label,
    select(name, options, query.get(name) ?? '', (value) => refine(query, { [name]: value })),
  );

/** @type {(screen: 'stats' | 'leaders', game: string, ...content: Child[]) => Promise<HTMLElement>} */
export async function figuresPage(screen, game, ...content) {
  const titles = { stats: t('Statistics', 'آمار'), leaders: t('Leaderboard', 'رده‌بندی') };
  const { items } = await listGames();
  return h(
    'div',
    'page',
    h('h1', '', titles[screen]),
    h(
      'div',
      'toolbar',
      tabs(
        t('Games', 'بازی‌ها'),
        items.map(({ id, name }) => [text(name), `#/${screen}/${id}`, id === game]),
      ),
      tabs(
        t('Figures', 'ارقام'),
        Object.entries(titles).map(([it, title]) => [title, `#/${it}/${game}`, it === screen]),
      ),
    ),
    content,
  );
}
