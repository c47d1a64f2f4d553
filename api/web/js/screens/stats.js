// One game's figures and its leaderboard.

import { withQuery } from '../api/client.js';
import { getGame, getLeaderboard, getStats, listGames } from '../api/routes.js';
import { bar, histogram } from '../lib/charts.js';
import { h, times } from '../lib/dom.js';
import { isolate, n, percent, t, text } from '../lib/i18n.js';
import { field, grid, panel, select } from '../lib/widgets.js';
import { Words, seatName } from '../table/words.js';

/** @import { Game, Leader, Stats } from 'kharman-api' */
/** @import { Child } from '../lib/dom.js' */
/** @import { Screen } from '../main.js' */

/** @param {{ win_share: number, low: number, high: number }} figure */
const winShare = ({ win_share, low, high }) =>
  h(
    'span',
    { class: 'measure', title: `${percent(low)} – ${percent(high)}` },
    bar(win_share, { low, high }),
    percent(win_share),
  );

/** @type {(stats: Stats, words: Words) => Child} */
function figures({ seats, sources, scores, lengths }, words) {
  const largest = Math.max(1, ...sources.map(({ mean }) => Math.abs(mean)));
  const [scoresTitle, lengthsTitle] = [
    t('Final scores', 'امتیازهای پایانی'),
    t('Moves in a match', 'شمار حرکت‌های مسابقه'),
  ];
  return [
    panel(
      t('Who wins, by seat', 'برد بر پایهٔ صندلی'),
      grid(
        [t('Seat', 'صندلی'), t('Wins', 'برد'), t('Mean score', 'میانگین امتیاز')],
        seats.map((it) => [seatName(it.seat), winShare(it), n(it.mean_score, 1)]),
      ),
      h('small', '', t('The thin line is the 95% interval.', 'خط باریک بازهٔ اطمینان 95٪ است.')),
    ),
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

/** @type {(stats: Stats, words: Words) => Child} */
function cards(stats, words) {
  const rows = stats.cards
    .toSorted((a, b) => b.win_share - a.win_share)
    .map((it) => [words.name(it.card), winShare(it), n(it.owners)]);
  return panel(
    t('How each card’s owners fare', 'کارنامهٔ دارندگان هر کارت'),
    grid([t('Card', 'کارت'), t('Wins', 'برد'), t('Owners', 'دارندگان')], rows),
  );
}

/** @param {Leader[]} leaders */
function leaderboard(leaders) {
  const titles = [t('Player', 'بازیکن'), t('Rating', 'درجه'), t('Matches', 'مسابقه'), t('Wins', 'برد')];
  const rows = leaders.map((it) => [
    `${n(it.rank)}. ${it.name ? isolate(it.name) : t('A former player', 'بازیکن پیشین')}`,
    n(it.rating, 1),
    n(it.matches),
    n(it.wins),
  ]);
  return panel(
    t('Leaderboard', 'رده‌بندی'),
    rows.length
      ? grid(titles, rows)
      : h(
          'p',
          'muted',
          t('No rated match has finished yet.', 'هنوز هیچ مسابقهٔ رده‌بندی‌شده‌ای تمام نشده است.'),
        ),
  );
}

/** @type {(game: Game, filter: { players: string, bots: string }) => Child} */
function filters({ id, min_players, max_players }, filter) {
  const apply = (/** @type {Partial<typeof filter>} */ change) =>
    (location.hash = withQuery(`#/stats/${id}`, { ...filter, ...change }));
  const counts = times(
    max_players - min_players + 1,
    (index) => /** @type {const} */ ([String(min_players + index), n(min_players + index)]),
  );
  const company = /** @type {[string, string][]} */ ([
    ['', t('All', 'همه')],
    ['true', t('With bots', 'با ربات')],
    ['false', t('People only', 'فقط آدم‌ها')],
  ]);
  return h(
    'div',
    'inline filters',
    field(
      t('Players', 'شمار بازیکنان'),
      select([['', t('Any', 'هر تعداد')], ...counts], filter.players, (players) => apply({ players })),
    ),
    field(
      t('Matches', 'مسابقه‌ها'),
      select(company, filter.bots, (bots) => apply({ bots })),
    ),
    h(
      'a',
      {
        class: 'button',
        href: withQuery(`/v1/stats/${id}`, { ...filter, format: 'csv' }),
        download: `${id}.csv`,
      },
      'CSV',
    ),
  );
}

/** @type {Screen} */
export async function stats({ id, query }) {
  const { items: games } = await listGames();
  const game = await getGame(id || (games[0]?.id ?? ''));
  const filter = { players: query.get('players') ?? '', bots: query.get('bots') ?? '' };
  const [counted, leaders] = await Promise.all([getStats(game.id, filter), getLeaderboard(game.id)]);
  const words = new Words(game);
  const tabs = games.map((it) =>
    h(
      'a',
      { class: 'button', href: `#/stats/${it.id}`, 'aria-current': it.id === game.id && 'page' },
      text(it.name),
    ),
  );
  const total = n(counted.matches);
  return h(
    'div',
    'page',
    h('h1', '', t('Statistics', 'آمار')),
    h(
      'div',
      'toolbar',
      h('nav', { class: 'buttons', 'aria-label': t('Games', 'بازی‌ها') }, tabs),
      filters(game, filter),
    ),
    h(
      'p',
      'lead',
      t(`Public matches played to the end: ${total}`, `مسابقه‌های همگانی که تا پایان بازی شده‌اند: ${total}`),
    ),
    h(
      'div',
      'shelves',
      counted.matches > 0 && figures(counted, words),
      leaderboard(leaders.items),
      counted.cards.length > 0 && cards(counted, words),
    ),
  );
}
