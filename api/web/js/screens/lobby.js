// The first screen: the games, and the matches to play, join or watch.

import { me } from '../api/session.js';
import { Feed, repeat } from '../api/watch.js';
import { alertsField } from '../frame/alerts.js';
import { playableGames } from '../games/index.js';
import { h, refill } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { Demands } from '../lobby/demands.js';
import { gameCard } from '../lobby/games.js';
import { matchList } from '../lobby/rows.js';
import { Shelf, latestFirst } from '../lobby/shelf.js';
import { saveTokenOffer } from '../profile/keepsake.js';
import { invitedSeat, isOver, mySeats, summoning, summons } from '../table/seats.js';

/** @import { Game, MatchSummary } from 'kharman-api' */
/** @import { Screen } from '../main.js' */

/** Matches to watch can be refreshed less often than seats to take. */
const WATCHING_MILLISECONDS = 30_000;

/** @param {MatchSummary} match */
const isOthers = (match) => !mySeats(match).length && invitedSeat(match) === undefined;

/** Someone sits there, and a stranger may too. @param {MatchSummary} match */
const isJoinable = (match) =>
  isOthers(match) && ['player', 'open'].every((kind) => match.seats.some((it) => it.kind === kind));

/** What belongs to no player has no feed, and is asked for again and again. @param {Game[]} games */
const publicShelves = (games) => [
  new Demands(games),
  new Shelf(
    {
      title: t('Open matches', 'مسابقه‌های باز'),
      query: { status: 'open' },
      keep: isJoinable,
      step: 12,
      empty: t('No table has a free seat.', 'هیچ میزی صندلی خالی ندارد.'),
    },
    games,
  ),
  new Shelf({ title: t('Watch', 'تماشا'), query: { status: 'playing' }, keep: isOthers, step: 6 }, games),
  new Shelf(
    { title: t('Lately finished', 'تازه تمام‌شده'), query: { status: 'finished' }, keep: isOthers, step: 6 },
    games,
  ),
];

/** The feed leaves out the matches that the player made and has no seat in. @param {Game[]} games */
const hostedShelves = (games) =>
  Object.entries({
    open: t('You host, and they wait for players', 'میزبانید و منتظر بازیکن‌اند'),
    playing: t('You host, and they are in play', 'میزبانید و در جریان‌اند'),
  }).map(
    ([status, title]) =>
      new Shelf({ title, query: { creator: 'me', status }, keep: isOthers, step: 6 }, games),
  );

/** The player's own matches, all of them, from one feed. @type {(games: Game[], signal: AbortSignal) => Promise<HTMLElement[]>} */
async function ownShelves(games, signal) {
  const [feed, due, waiting] = [new Feed(), h('section', 'panel due'), h('section', 'panel')];
  const title = t('Your past matches', 'مسابقه‌های پیشین شما');
  const past = new Shelf({ title, query: { player: 'me' }, keep: isOver, step: 6, byLastEvent: true }, games);
  const hosted = hostedShelves(games);
  const refreshHosted = () => Promise.all(hosted.map((it) => it.refresh()));
  const draw = () => {
    const all = [...feed.matches.values()].sort(latestFirst);
    const [called, rest] = [summoning(all), all.filter((it) => !summons(it))];
    refill(due, h('h2', '', t('Waiting for you', 'منتظر شما')), matchList(called, games)).hidden =
      !called.length;
    refill(waiting, h('h2', '', t('Your matches', 'مسابقه‌های شما')), matchList(rest, games)).hidden =
      !rest.length;
  };
  await Promise.all([feed.poll(), past.refresh(), refreshHosted()]);
  draw();
  void repeat(refreshHosted, signal, WATCHING_MILLISECONDS);
  feed.follow(async (changed) => {
    draw();
    if (changed.some(isOver)) await past.refresh();
  }, signal);
  return [due, waiting, ...[...hosted, past].map(({ element }) => element)];
}

/** @type {Screen} */
export async function lobby({ signal }) {
  const games = await playableGames();
  const shelves = publicShelves(games);
  const refresh = (/** @type {typeof shelves} */ some) => Promise.all(some.map((it) => it.refresh()));
  const [[due, waiting, unfilled, hosted, past] = []] = await Promise.all([
    me() && ownShelves(games, signal),
    refresh(shelves),
  ]);
  void repeat(() => refresh(shelves.slice(0, 2)), signal);
  void repeat(() => refresh(shelves.slice(2)), signal, WATCHING_MILLISECONDS);
  const [demands, open, ...others] = shelves.map(({ element }) => element);
  const lead = t(
    'Games of harvest and village life. No sign-up: pick one and play.',
    'بازی‌هایی از خرمن و زندگی روستا. ثبت‌نام نمی‌خواهد: یکی را برگزینید و بازی کنید.',
  );
  return h(
    'div',
    'page',
    h('h1', '', t('Pull up a chair', 'بفرمایید سر میز')),
    h('div', 'toolbar lead', h('p', '', lead), me() && alertsField()),
    due,
    saveTokenOffer(),
    h('div', 'games', games.map(gameCard)),
    h('div', 'shelves', waiting, unfilled, hosted, demands, open, past, others),
  );
}
