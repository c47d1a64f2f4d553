// A list of matches that the server pages and the page sifts.

import { listMatches } from '../api/matches.js';
import { hasTable } from '../games/index.js';
import { h, refill } from '../lib/dom.js';
import { bookmark } from '../lib/history.js';
import { t } from '../lib/i18n.js';
import { button, muted } from '../lib/widgets.js';
import { matchList } from './rows.js';

/** @import { Game, MatchSummary } from 'kharman-api' */
/** @import { Query } from '../api/client.js' */
/**
 * @typedef {object} Contents
 * @property {string} title
 * @property {Query} query
 * @property {(match: MatchSummary) => boolean} keep
 * @property {number} step How many it shows at first, and adds for each press of More.
 * @property {boolean} [byLastEvent] The server lists by creation, so this looks through a long page and sorts it.
 * @property {string} [empty] What to say if the server has none. Without it the shelf is then hidden.
 */

/** Each step looks through so many pages at most, and each page after the first is a long one. */
const [PAGES_A_STEP, LONG_PAGE] = [3, 200];

/** @type {(a: MatchSummary, b: MatchSummary) => number} */
export const latestFirst = (a, b) => b.updated_at.localeCompare(a.updated_at);

export class Shelf {
  element = h('section', 'panel');
  #contents;
  #games;
  #bookmark = bookmark();
  #shown = '';

  /**
   * @param {Contents} contents
   * @param {Game[]} games
   */
  constructor(contents, games) {
    this.#contents = contents;
    this.#games = games;
  }

  get #steps() {
    return this.#bookmark[this.#contents.title] ?? 1;
  }

  async #find() {
    const { query, keep, step, byLastEvent } = this.#contents;
    const wanted = step * this.#steps;
    /** @type {MatchSummary[]} */
    const found = [];
    /** @type {string | undefined} */
    let cursor = '';
    for (
      let page = 0;
      page < PAGES_A_STEP * this.#steps && cursor !== undefined && found.length <= wanted;
      page += 1
    ) {
      const limit = page || byLastEvent ? LONG_PAGE : Math.min(2 * wanted, LONG_PAGE);
      const { items, next_cursor } = await listMatches({ ...query, cursor, limit });
      found.push(...items.filter((match) => hasTable(match.game) && keep(match)));
      cursor = next_cursor;
    }
    if (byLastEvent) found.sort(latestFirst);
    return { matches: found.slice(0, wanted), hasMore: found.length > wanted || cursor !== undefined };
  }

  async refresh() {
    const steps = this.#steps;
    const { matches, hasMore } = await this.#find();
    const state = JSON.stringify([matches, hasMore]);
    if (steps !== this.#steps || state === this.#shown) return;
    this.#shown = state;
    const { title, empty } = this.#contents;
    const more = () => {
      this.#bookmark[title] = this.#steps + 1;
      return this.refresh();
    };
    const isEmpty = !matches.length && !hasMore;
    this.element.hidden = isEmpty && !empty;
    refill(
      this.element,
      h('h2', '', title),
      isEmpty ? muted(empty ?? '') : matchList(matches, this.#games),
      hasMore && h('div', 'buttons small', button(t('More', 'بیشتر'), more)),
    );
  }
}
