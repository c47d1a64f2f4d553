// What a table counts for in its tournament, where its match does not say so.

import { shrug } from '../api/client.js';
import { getTournament } from '../api/tournaments.js';
import { repeat, watch } from '../api/watch.js';
import { h } from '../lib/dom.js';
import { isolate, list, n, t } from '../lib/i18n.js';
import { isOver } from '../table/seats.js';
import { entrantNames } from './standings.js';

/** @import { Match, TournamentTable } from 'kharman-api' */

const IN_PLAY_MILLISECONDS = 30_000;

/** @type {(table: TournamentTable, names: string[]) => string} */
export function verdictText({ ruling, ending }, names) {
  if (ruling) {
    const points = list(names.map((name, seat) => `${name} ${n(ruling.points[seat] ?? 0, 1)}`));
    const by = { creator: t('The organizer', 'برگزارکننده'), operator: t('The operator', 'مدیر سرور') }[
      ruling.by
    ];
    const why = isolate(ruling.reason);
    return t(`${by} ruled: ${points}. Why: ${why}`, `داوریِ ${by}: ${points}. دلیل: ${why}`);
  }
  if (ending?.outcome === 'void') return t('It counts for nobody.', 'برای کسی حساب نمی‌شود.');
  if (ending?.outcome !== 'walkover') return '';
  const [winner, absent] = ending.absent.includes(0) ? names.toReversed() : names;
  return t(
    `${winner} wins the point, since ${absent} did not play.`,
    `${absent} بازی نکرد و امتیاز به ${winner} رسید.`,
  );
}

/** The verdict above a match, kept up to date while its tournament lasts. */
export class TableVerdict {
  element = h('p', { class: 'verdict', role: 'status' });
  #match;
  #left;
  #seq = 0;
  #isFollowing = false;
  #over = new AbortController();

  /**
   * @param {Match} match
   * @param {AbortSignal} left
   */
  constructor(match, left) {
    this.#match = match;
    this.#left = AbortSignal.any([left, this.#over.signal]);
    if (!match.tournament || isOver(match)) return;
    this.#read().catch(shrug);
    void repeat(() => this.#read(), this.#left, IN_PLAY_MILLISECONDS);
  }

  /** Once the match is over, a long poll can have the connection of its stream. */
  follow() {
    if (!this.#match.tournament || this.#isFollowing) return;
    this.#isFollowing = true;
    void watch((wait, signal) => this.#read({ after: this.#seq, wait }, signal), this.#left);
  }

  /** @type {(query?: import('../api/client.js').Query, signal?: AbortSignal) => Promise<void>} */
  async #read(query, signal) {
    const tournament = await getTournament(this.#match.tournament ?? '', query, signal);
    if (tournament.seq <= this.#seq) return;
    this.#seq = tournament.seq;
    if (tournament.status !== 'playing') this.#over.abort();
    const table = tournament.rounds.flatMap(({ tables }) => tables).find((it) => it.match === this.#match.id);
    const text = table ? verdictText(table, table.entrants.map(entrantNames(tournament))) : '';
    if (text !== this.element.textContent) this.element.textContent = text;
  }
}
