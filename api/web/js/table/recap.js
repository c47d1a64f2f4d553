// What the others have just done, and the clock: on a phone the log and the scores are out of sight.

import { clock } from '../lib/clock.js';
import { fill, h } from '../lib/dom.js';
import { narrate } from './log.js';

/** @import { Event, Match } from 'kharman-api' */
/** @import { Words } from './words.js' */

const MAX_EVENTS = 12;

/**
 * All that followed the seat's last move, or else that move.
 * @type {(events: Event[], seat: number | undefined) => Event[]}
 */
function news(events, seat) {
  const recent = events.slice(-MAX_EVENTS);
  const own = recent.map(({ data }) => data.type === 'move_played' && data.seat === seat).lastIndexOf(true);
  const dealt = recent.findIndex(({ data }) => data.type === 'match_started');
  return recent.slice(Math.min(Math.max(own + 1, dealt), recent.length - 1));
}

export class Recap {
  #news = h('button', { class: 'news', 'aria-expanded': 'false', onclick: () => this.#toggle() });
  #clock = h('span');
  element = h('div', 'recap', this.#news, this.#clock);

  /** @type {(match: Match, events: Event[], words: Words) => void} */
  show({ seat, seats }, events, words) {
    const lines = news(events, seat).flatMap((event) =>
      narrate(event, words).map((line, index) => h('span', index ? 'detail' : '', `${line} `)),
    );
    fill(this.#news, h('span', '', h('span', '', lines))).hidden = !lines.length;
    const running = seats.filter(({ deadline }) => deadline);
    const deadline = (running.find((it) => it.seat === seat) ?? running[0])?.deadline;
    fill(this.#clock, deadline && clock(deadline));
  }

  #toggle() {
    this.#news.setAttribute('aria-expanded', String(this.#news.getAttribute('aria-expanded') !== 'true'));
  }
}
