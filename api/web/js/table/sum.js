// A score that can be opened to show how it adds up.

import { getEvents, getMatch } from '../api/matches.js';
import { designOf } from '../games/index.js';
import { h } from '../lib/dom.js';
import { n, t } from '../lib/i18n.js';
import { attempt } from '../lib/notice.js';
import { grid, openDialog } from '../lib/widgets.js';
import { star } from './pieces.js';

/** @import { Child } from '../lib/dom.js' */
/** @import { Effect, Match, View } from 'kharman-api' */
/** @import { Words } from './words.js' */
/** @typedef {{ name: string, detail?: Child, points: number }} Term */
/**
 * What a position no longer shows: all effects so far, and the position before each of the game's `scoredAt`.
 * @template V
 * @typedef {{ effects: Effect[], scored: V[] }} Past
 */

/** @type {(match: Match) => Promise<Past<View>>} */
async function pastOf({ id, game, seq }) {
  const events = (await getEvents(id, {})).slice(0, seq);
  const { scoredAt } = designOf(game);
  const scorings = events.filter(({ effects }) => effects.some(({ type }) => type === scoredAt));
  const before = await Promise.all(scorings.map((it) => getMatch(id, {}, it.seq - 1)));
  return {
    effects: events.flatMap(({ effects }) => effects),
    scored: before.flatMap(({ view }) => view ?? []),
  };
}

/** @type {(match: Match, seat: number, words: Words) => Promise<void>} */
async function openSum(match, seat, words) {
  const [{ view }, here, past] = [match, location.hash.split('?')[0], await pastOf(match)];
  if (!view || here !== location.hash.split('?')[0]) return;
  const rows = designOf(view.game)
    .sum(view, seat, words, past)
    .map(({ name, detail, points }) => [[name, detail && h('small', 'working', detail)], n(points)]);
  const total = [h('b', '', t('Total', 'جمع')), h('b', 'total', n(view.seats[seat]?.score ?? 0))];
  const titles = [t('Points from', 'منبع امتیاز'), t('Points', 'امتیاز')];
  openDialog(
    t(`The score of ${words.who(seat)}`, `امتیاز ${words.who(seat)}`),
    grid(titles, [...rows, total]),
  );
}

/** @type {(match: Match, seat: number, words: Words, points?: number) => HTMLElement} */
export const scoreButton = (match, seat, words, points = match.view?.seats[seat]?.score ?? 0) =>
  h(
    'button',
    {
      class: 'opens-sum',
      'data-key': `sum-${seat}`,
      title: t('Show how it adds up', 'نشان بده چطور حساب شده'),
      onclick: attempt(() => openSum(match, seat, words)),
    },
    star(points),
  );
