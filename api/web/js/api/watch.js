// Long polls that go on through outages, and leave the browser's six connections free in a hidden tab.

import { LONG_POLL, call, pause, shrug } from './client.js';

/** @import { ChangeList, Match } from 'kharman-api' */

export const GLANCE_MILLISECONDS = 10_000;
const REPEAT_MILLISECONDS = 5000;
const RETRY_MILLISECONDS = 2000;

/**
 * Runs `poll` again and again until `left` aborts. In a hidden tab, or if `idle`, it gets no `wait` and runs
 * seldom, and at once when the reader comes back or goes to another screen.
 * @param {(wait: number, signal: AbortSignal) => Promise<unknown>} poll
 * @param {AbortSignal} left
 */
export async function watch(poll, left, idle = false) {
  while (!left.aborted) {
    const round = new AbortController();
    const signal = AbortSignal.any([left, round.signal]);
    document.addEventListener('visibilitychange', () => round.abort(), { signal });
    addEventListener('hashchange', () => round.abort(), { signal });
    const wait = idle || document.hidden ? 0 : LONG_POLL;
    try {
      await poll(wait, signal);
      if (!wait) await pause(GLANCE_MILLISECONDS, signal);
    } catch (error) {
      shrug(error);
      await pause(RETRY_MILLISECONDS, signal);
    }
    round.abort();
  }
}

/** For a list that has no long poll. One that fails stays as it was. @type {(refresh: () => Promise<unknown>, left: AbortSignal, milliseconds?: number) => Promise<void>} */
export async function repeat(refresh, left, milliseconds = REPEAT_MILLISECONDS) {
  for (;;) {
    await pause(milliseconds, left);
    if (left.aborted) return;
    if (!document.hidden) await refresh().catch(shrug);
  }
}

/** The player's matches that are not over, kept up to date from their changes. */
export class Feed {
  /** @type {Map<string, Match>} */
  matches = new Map();
  #cursor = '';

  /** Answers with the matches that changed. @type {(wait?: number, signal?: AbortSignal) => Promise<Match[]>} */
  async poll(wait = 0, signal) {
    const query = { cursor: this.#cursor, wait, limit: 200 };
    /** @type {ChangeList} */
    const { items, cursor } = await call('GET', 'v1/players/me/changes', { query, signal }).catch((error) => {
      // The database was restored, and no longer knows the cursor.
      if (error.code === 'invalid_request') this.#cursor = '';
      throw error;
    });
    if (!this.#cursor) this.matches.clear();
    this.#cursor = cursor;
    for (const match of items) {
      if (match.result || match.abort_reason) this.matches.delete(match.id);
      else this.matches.set(match.id, match);
    }
    return items;
  }

  /** @type {(onChange: (matches: Match[]) => unknown, left: AbortSignal, idle?: boolean) => void} */
  follow(onChange, left, idle) {
    const step = async (/** @type {number} */ wait, /** @type {AbortSignal} */ signal) => {
      const changed = await this.poll(wait, signal);
      if (changed.length) await onChange(changed);
    };
    void watch(step, left, idle);
  }
}
