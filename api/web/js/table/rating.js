// What a rated match did to its players' ratings.

import { shrug } from '../api/client.js';
import { getRatings } from '../api/players.js';
import { fill, h } from '../lib/dom.js';
import { n, signed, t } from '../lib/i18n.js';
import { tag } from '../lib/widgets.js';

/** @import { Match, RatingPoint } from 'kharman-api' */
/** @import { Words } from './words.js' */

const A_PAGE = 1000;

/** A player's rating before and after the match, if it changed it. @type {(match: Match, player: string) => Promise<{ before: number, after: number } | undefined>} */
async function changeOf({ id, game, updated_at }, player) {
  /** @type {RatingPoint[]} */
  const history = [];
  /** @type {string | undefined} */
  let cursor;
  do {
    const { items, next_cursor } = await getRatings(player, game, { cursor, limit: A_PAGE });
    history.push(...items);
    cursor = next_cursor;
  } while (cursor && (history.at(-1)?.at ?? '') >= updated_at);
  const index = history.findIndex(({ match }) => match === id);
  const after = history[index]?.rating;
  return after === undefined ? undefined : { before: history[index + 1]?.rating ?? 0, after };
}

/** @param {Match} match */
function whyUnchanged({ seats }) {
  const reasons = seats.map((it) => it.forfeit_reason);
  if (reasons.includes('suspended'))
    return t('No rating changed, since a player was suspended.', 'درجهٔ کسی عوض نشد، چون بازیکنی تعلیق شد.');
  return reasons.includes('timeout')
    ? t(
        'No rating changed, since a player ran out of time without ever moving.',
        'درجهٔ کسی عوض نشد، چون وقت بازیکنی پیش از نخستین حرکتش تمام شد.',
      )
    : t('The ratings have not been counted yet.', 'درجه‌ها هنوز حساب نشده است.');
}

/** @type {(match: Match, words: Words) => Promise<import('../lib/dom.js').Child>} */
async function changes(match, words) {
  const all = await Promise.all(match.seats.map(({ player }) => player && changeOf(match, player)));
  if (!all.some(Boolean)) return whyUnchanged(match);
  return all.map((change, seat) => {
    if (!change) return undefined;
    const [gain, now] = [change.after - change.before, n(change.after, 1)];
    const line = t(`Rating of ${words.who(seat)}: ${now} `, `درجهٔ ${words.who(seat)}: ${now} `);
    return h('div', '', line, tag(signed(gain, 1), gain < 0 ? 'cost' : 'gain'));
  });
}

/** @type {(match: Match, words: Words) => HTMLElement} */
export function ratingNews(match, words) {
  const element = h('div', 'ratings');
  changes(match, words).then((lines) => fill(element, lines), shrug);
  return element;
}
