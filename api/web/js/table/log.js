// The match told in words.

import { designOf } from '../games/index.js';
import { h } from '../lib/dom.js';
import { list, t } from '../lib/i18n.js';
import { abortText } from './words.js';

/** @import { Event } from 'kharman-api' */
/** @import { Words } from './words.js' */

/**
 * @param {number[]} ranks
 * @param {Words} words
 */
export function winnerText(ranks, words) {
  const winners = ranks.flatMap((rank, seat) => (rank === 1 ? [words.who(seat)] : []));
  const names = list(winners);
  return winners.length > 1
    ? t(`A shared win: ${names}`, `برد مشترک: ${names}`)
    : t(`${names} wins`, `${names} برنده شد`);
}

/**
 * @param {Event} event
 * @param {Words} words
 * @returns {string[]}
 */
export function narrate({ data, effects }, words) {
  const told = effects.flatMap((effect) => designOf(words.game.id).tell(effect, words) ?? []);
  const who = 'seat' in data ? words.who(data.seat) : '';
  switch (data.type) {
    case 'match_created':
      return [
        data.fork
          ? t('This match goes on from an earlier one.', 'این مسابقه ادامهٔ مسابقه‌ای پیشین است.')
          : t('The table is set.', 'میز چیده شد.'),
      ];
    case 'player_joined':
      return [t(`Seat ${data.seat + 1} was taken.`, `صندلی ${data.seat + 1} پر شد.`)];
    case 'player_left':
      return [t(`Seat ${data.seat + 1} was given up.`, `صندلی ${data.seat + 1} خالی شد.`)];
    case 'match_started':
      return [t('The cards are dealt.', 'کارت‌ها پخش شد.'), ...told];
    case 'move_played':
      return told;
    case 'seat_forfeited':
      return [
        data.reason === 'resigned'
          ? t(`${who} resigned.`, `${who} تسلیم شد.`)
          : t(`${who} ran out of time.`, `وقت ${who} تمام شد.`),
      ];
    case 'match_aborted':
      return [abortText(data.reason)];
    case 'match_finished':
      return [`${winnerText(data.ranks, words)}.`];
  }
}

export class Log {
  element = h('div', {
    class: 'log',
    role: 'log',
    tabindex: 0,
    'aria-label': t('What has happened', 'آنچه گذشت'),
  });
  /** @type {Event[] | undefined} */
  #events;
  #names = '';

  /**
   * Shows the first `count` events. It adds only what is new, which is all that a screen reader then says.
   * @param {Event[]} events
   * @param {number} count
   * @param {Words} words
   */
  show(events, count, words) {
    const { element } = this;
    if (events !== this.#events || words.names.join() !== this.#names) element.replaceChildren();
    [this.#events, this.#names] = [events, words.names.join()];
    while (element.childElementCount > count) element.lastElementChild?.remove();
    for (const event of events.slice(element.childElementCount, count)) {
      const look = 'seat' in event.data ? `seat-${event.data.seat}` : '';
      element.append(
        h(
          'div',
          look,
          narrate(event, words).map((line) => h('p', '', line)),
        ),
      );
    }
    requestAnimationFrame(() => element.scrollTo(0, element.scrollHeight));
  }
}
