// What waits for the player elsewhere, above every screen. Its feed also drives the notifications.

import { listGames } from '../api/catalogue.js';
import { me } from '../api/session.js';
import { Feed } from '../api/watch.js';
import { clock } from '../lib/clock.js';
import { h, refill } from '../lib/dom.js';
import { t, text } from '../lib/i18n.js';
import { myDeadline, summoning, summons } from '../table/seats.js';
import { announcer } from './alerts.js';

/** @import { GameSummary, Match } from 'kharman-api' */

export const agenda = h('nav', { class: 'agenda', hidden: true });

let [feed, watching] = [new Feed(), new AbortController()];
/** @type {GameSummary[]} */
let games = [];

export function drawAgenda() {
  // The lobby lists them all, and a table speaks for itself.
  const isLobby = /^#?\/?$/.test(location.hash);
  const isElsewhere = (/** @type {Match} */ { id }) => !isLobby && location.hash !== `#/match/${id}`;
  const [first, ...rest] = summoning([...feed.matches.values()]).filter(isElsewhere);
  agenda.hidden = !first;
  if (!first) return;
  const [game, deadline] = [games.find(({ id }) => id === first.game), myDeadline(first)];
  const what = first.tournament ? t('Tournament', 'تورنمنت') : game && text(game.name);
  agenda.ariaLabel = t('Waiting for you', 'منتظر شما');
  refill(
    agenda,
    h(
      'a',
      { href: `#/match/${first.id}` },
      h('b', '', summons(first)),
      h('span', 'who', what),
      deadline && clock(deadline),
    ),
    rest.length > 0 && h('a', { href: '#/' }, t(`${rest.length} more`, `${rest.length} تای دیگر`)),
  );
}

/** Starts anew, for the player who is now here. It holds no connection, as a table needs them. */
export function watchAgenda() {
  watching.abort();
  [feed, watching] = [new Feed(), new AbortController()];
  drawAgenda();
  if (!me()) return;
  const announce = announcer();
  const onChange = async (/** @type {Match[]} */ changed) => {
    games = (await listGames()).items;
    drawAgenda();
    await announce(changed);
  };
  feed.follow(onChange, watching.signal, true);
}
