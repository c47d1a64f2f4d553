// Who has yet to sit down at a round's tables. The tournament does not say, so their matches are asked.

import { getMatch } from '../api/matches.js';

/** @import { TournamentTable } from 'kharman-api' */

/** So many are asked at a time, in turn, and one that has started is never asked again. */
const TABLES_ASKED = 8;

export class Seating {
  /** The empty seats of each match, those asked longest ago first. @type {Map<string, number[]>} */
  missing = new Map();

  /** Answers whether anything changed. @param {TournamentTable[]} tables */
  async ask(tables) {
    const order = [...this.missing.keys()];
    const asked = tables
      .filter(({ match, points }) => !points && this.missing.get(match)?.length !== 0)
      .sort((a, b) => order.indexOf(a.match) - order.indexOf(b.match))
      .slice(0, TABLES_ASKED);
    let hasChanged = false;
    for (const { id, seats } of await Promise.all(asked.map(({ match }) => getMatch(match)))) {
      const empty = seats.filter(({ kind }) => kind === 'invited' || kind === 'open').map(({ seat }) => seat);
      hasChanged ||= this.missing.get(id)?.join() !== empty.join();
      this.missing.delete(id);
      this.missing.set(id, empty);
    }
    return hasChanged;
  }
}
