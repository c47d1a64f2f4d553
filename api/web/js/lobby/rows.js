// Matches as the lines of a list.

import { shrug } from '../api/client.js';
import { clock } from '../lib/clock.js';
import { h } from '../lib/dom.js';
import { date, facts, list, n, t, text } from '../lib/i18n.js';
import { namer } from '../lib/names.js';
import { tag } from '../lib/widgets.js';
import { winnerText } from '../table/log.js';
import { departures } from '../table/result.js';
import { myDeadline, summons } from '../table/seats.js';
import { termLabels } from '../table/terms.js';
import { seatNames } from '../table/words.js';

/** @import { Game, MatchSummary } from 'kharman-api' */
/** @import { Child } from '../lib/dom.js' */

/** @param {MatchSummary['status']} status */
export const statusName = (status) =>
  ({
    open: t('Waiting', 'در انتظار'),
    playing: t('Playing', 'در جریان'),
    finished: t('Finished', 'تمام شده'),
    aborted: t('Called off', 'لغو شده'),
  })[status];

/** @type {(href: string, parts: Record<'title' | 'state' | 'who' | 'terms', Child>, more?: Child) => HTMLElement} */
export const row = (href, { title, state, who, terms }, more) =>
  h('li', '', h('a', { href }, h('b', '', title), state, h('span', '', who), more, h('small', '', terms)));

/** Scores say who won only if nobody left. @type {(match: MatchSummary, names: string[]) => Child} */
function outcome(match, names) {
  if (!match.result) return undefined;
  const line = h('span', 'outcome', `${winnerText(match.result.ranks, names)}. `);
  departures(match, names).then((lines) => line.append(lines.join(' ')), shrug);
  return line;
}

/** @type {(matches: MatchSummary[], games: Game[]) => HTMLElement} */
export function matchList(matches, games) {
  const name = namer(matches.flatMap(({ seats }) => seats));
  const rows = matches.map((match) => {
    const game = games.find(({ id }) => id === match.game);
    const { id, status, result, seats } = match;
    const [names, call] = [seatNames(match, name), summons(match)];
    const deadline = myDeadline(match);
    const scores = seats.some(({ forfeited }) => forfeited) ? undefined : result?.scores;
    return (
      game &&
      row(
        `#/match/${id}`,
        {
          title: text(game.name),
          state: call
            ? h('span', 'tags', tag(call, 'turn'), deadline && clock(deadline))
            : tag(statusName(status)),
          who: list(names.map((it, seat) => (scores ? `${it}: ${n(scores[seat] ?? 0)}` : it))),
          terms: facts([...termLabels(match, game), date(match.updated_at)]),
        },
        outcome(match, names),
      )
    );
  });
  return h('ul', 'matches', rows);
}
