// What the end of a season or the reveal of plans brought. It stays above the board until the player's next move.

import { designOf } from '../games/index.js';
import { fill, h } from '../lib/dom.js';
import { dismissButton } from '../lib/widgets.js';
import { personalize } from './log.js';

/** @import { Event, Match } from 'kharman-api' */
/** @import { Words } from './words.js' */

export class Milestone {
  element = h('section', { class: 'milestone', hidden: true });
  /** The event that was told last, whether or not it was then put away. @type {Event | undefined} */
  #told;

  /** @type {(match: Match, events: Event[], words: Words) => void} */
  show(match, events, words) {
    const milestone = designOf(match.game).milestone?.();
    if (!milestone) return;
    const since = events.findLastIndex(({ data }) => data.type === 'move_played' && data.seat === match.seat);
    const recent =
      match.status === 'playing' && match.seat !== undefined ? events.slice(Math.max(since, 0)) : [];
    const linesOf = (/** @type {Event} */ { effects, text = [] }) =>
      text.filter((_, index) => milestone.tells.some((type) => type === effects[index]?.type));
    const event = recent.findLast(
      (it) => it.effects.some(({ type }) => type === milestone.after) && linesOf(it).length > 0,
    );
    if (event?.hash === this.#told?.hash && event) return;
    this.#told = event;
    this.element.hidden = !event;
    if (!event) return;
    const lines = linesOf(event).map((line) => h('li', '', personalize(line, words)));
    fill(
      this.element,
      h('h2', '', milestone.title),
      dismissButton(() => (this.element.hidden = true)),
      h('ul', { tabindex: 0, 'aria-label': milestone.title }, lines),
    );
    this.element.scrollIntoView({ block: 'nearest' });
  }
}
