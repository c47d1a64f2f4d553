// The match told in words.

import { h } from '../lib/dom.js';
import { n, plainDigits, t, together } from '../lib/i18n.js';

/** @import { Event } from 'kharman-api' */
/** @import { Words } from './words.js' */

/**
 * @param {number[]} ranks
 * @param {string[]} everyone Each seat's name.
 */
export function winnerText(ranks, everyone) {
  const winners = everyone.filter((_, seat) => ranks[seat] === 1);
  const names = together(winners);
  return winners.length > 1
    ? t(`A shared win: ${names}`, `برد مشترک: ${names}`)
    : t(`${names} wins`, `${names} برنده شد`);
}

/**
 * One of the server's sentences as the table says it: with names for seats, and counting from 1.
 * @param {string} sentence
 * @param {Words} words
 */
export function personalize(sentence, words) {
  const number = (/** @type {string} */ digits) => Number(plainDigits(digits));
  // Names go in last, so that nothing in them is taken for part of the sentence.
  return sentence
    .replace(/\bits\b/g, 'their')
    .replace(/\bit leads\b/g, 'they lead')
    .replace(/(row|slot|ردیف|جایگاه) (\p{Nd}+)/giu, (_, noun, digits) => {
      return `${noun} ${n(number(digits) + 1)}`;
    })
    .replace(/(?:seat|صندلی) (\p{Nd})/giu, (_, digit) => words.who(number(digit)));
}

/**
 * The server tells the game. The page tells only the seating and the result, where names replace ids and numbers.
 * @param {Event} event
 * @param {Words} words
 * @returns {string[]}
 */
export function narrate({ data, text = [] }, words) {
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
    case 'match_finished':
      return [`${winnerText(data.ranks, words.names)}.`];
    default:
      return text.map((sentence) => personalize(sentence, words));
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
