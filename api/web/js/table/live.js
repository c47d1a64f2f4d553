// A match as it stands now, from one seat or a spectator's place.

import { pause } from '../api/client.js';
import { getMatch } from '../api/matches.js';
import { follow } from '../api/stream.js';
import { GLANCE_MILLISECONDS } from '../api/watch.js';
import { complain } from '../lib/notice.js';
import { deadlines } from './seats.js';

/** @import { Event, Match } from 'kharman-api' */

export class LiveMatch {
  /** Each viewpoint has its own log, as each has its own secrets. @type {Map<number | undefined, Event[]>} */
  #logs = new Map();
  #stream = new AbortController();
  #onChange;
  #left;

  /**
   * @param {Match} match
   * @param {() => void} onChange
   * @param {AbortSignal} left
   */
  constructor(match, onChange, left) {
    this.match = match;
    this.#onChange = onChange;
    this.#left = left;
    left.addEventListener('abort', () => this.#stream.abort());
    document.addEventListener('visibilitychange', () => this.#follow(), { signal: left });
    this.#follow();
  }

  get events() {
    const events = this.#logs.get(this.match.seat) ?? [];
    this.#logs.set(this.match.seat, events);
    return events;
  }

  /** Takes an answer or a pushed match, unless a newer one came first. @param {Match} match */
  accept(match) {
    // An answer for another seat at this device must not turn the table to it.
    const isOtherSeat = match.seat !== undefined && match.seat !== (this.match.seat ?? match.seat);
    const isSame = match.seq === this.match.seq && match.seat === this.match.seat;
    const isNewer = match.seq > this.match.seq || (isSame && deadlines(match) > deadlines(this.match));
    if (isNewer && !isOtherSeat) this.show(match);
    else if (!this.#left.aborted) this.#onChange();
  }

  /** Takes a match whose viewpoint the player asked for. @param {Match} match */
  show(match) {
    if (this.#left.aborted) return;
    const moved = match.seat !== this.match.seat;
    // The stream may have overtaken the answer, and would not send its state again.
    if (moved || match.seq >= this.match.seq) this.match = match;
    if (moved) this.#follow();
    this.#onChange();
  }

  /** Looks from whichever seat the player now holds. */
  async sit() {
    this.show(await getMatch(this.match.id));
  }

  /** Asks now and then, so that the title of a hidden tab still says "Your turn". @param {AbortSignal} signal */
  async #glance(signal) {
    while (this.match.status === 'open' || this.match.status === 'playing') {
      await pause(GLANCE_MILLISECONDS);
      if (signal.aborted) return;
      const match = await getMatch(this.match.id, { seat: this.match.seat }).catch(() => undefined);
      if (match && !signal.aborted) this.accept(match);
    }
  }

  #follow() {
    this.#stream.abort();
    if (this.#left.aborted) return;
    this.#stream = new AbortController();
    const { signal } = this.#stream;
    // A browser has six connections to a server. Streams in hidden tabs would leave none for a move.
    if (document.hidden) {
      void this.#glance(signal);
      return;
    }
    follow(this.match, { events: this.events, onMatch: (match) => this.accept(match), signal })
      // The seat may have been given up in another tab.
      .catch((error) => (error?.code === 'not_your_seat' ? this.sit() : Promise.reject(error)))
      .catch((error) => signal.aborted || complain(error));
  }
}
