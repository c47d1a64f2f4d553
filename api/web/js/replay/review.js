// The server's review of a finished match: each seat's chances, and the moves on which it turned.

import { pause } from '../api/client.js';
import { getMatch, getReview } from '../api/matches.js';
import { fill, h } from '../lib/dom.js';
import { list, percent, sentence, t } from '../lib/i18n.js';
import { complain, explain } from '../lib/notice.js';
import { muted, panel } from '../lib/widgets.js';
import { labelOf } from '../table/labels.js';
import { seatBadge } from '../table/seats.js';
import { seatCurves } from './curves.js';

/** @import { Event, Match, Move, ReviewedMove } from 'kharman-api' */
/** @import { Reel } from './curves.js' */

const ASK_MILLISECONDS = 1000;
const MAX_TURNING_POINTS = 5;
/** A smaller swing may be only the noise of sampling. */
const LEAST_SWING = 0.15;

/** The costliest mistakes, and if there are few, the largest swings. In the order of play. @param {ReviewedMove[]} moves */
function turningPoints(moves) {
  const swings = moves.map((move, index) => {
    const before = moves[index - 1]?.win_chances ?? move.win_chances;
    return { move, swing: Math.max(...move.win_chances.map((it, seat) => it - (before[seat] ?? it))) };
  });
  return swings
    .filter(({ move, swing }) => move.best || swing >= LEAST_SWING)
    .sort((a, b) => b.move.loss - a.move.loss || b.swing - a.swing)
    .slice(0, MAX_TURNING_POINTS)
    .sort((a, b) => a.move.seq - b.move.seq);
}

export class Review {
  element = h(
    'div',
    'review',
    panel(
      t('Review', 'بررسی'),
      muted(t('The server is going through the match…', 'سرور دارد مسابقه را بررسی می‌کند…')),
    ),
  );
  /** What the review says of the position shown. */
  comment = h('p', { class: 'comment', role: 'status' });
  /** @type {ReviewedMove[]} */
  #moves = [];
  /** @type {((at: number) => void) | undefined} */
  #mark;
  #at = 0;
  #id = '';
  /** The match before a move, as its seat saw it, by the move's `seq`. @type {Map<number, Match>} */
  #before = new Map();
  #reel;

  /** @param {Reel} reel */
  constructor(reel) {
    this.#reel = reel;
  }

  /** @type {(id: string, revealed: () => Promise<Event[]>, signal: AbortSignal) => Promise<void>} */
  async load(id, revealed, signal) {
    this.#id = id;
    try {
      let review;
      while (!(review = await getReview(id, signal))) await pause(ASK_MILLISECONDS, signal);
      await Promise.all(turningPoints(review.items).map(({ move }) => this.#lookBefore(move)));
      this.#moves = review.items;
      this.#draw(await revealed());
    } catch (error) {
      if (signal.aborted) complain(error);
      else fill(this.element, panel(t('Review', 'بررسی'), explain(error)));
    }
  }

  /** Fetches the labels of the moves that there were to choose from. @param {ReviewedMove} move */
  async #lookBefore({ seq, seat }) {
    this.#before.set(seq, await getMatch(this.#id, { seat }, seq - 1));
  }

  /** @type {(instead: ReviewedMove, move: Move) => string} */
  #label({ seq }, move) {
    const match = this.#before.get(seq);
    return match ? labelOf(match, move, this.#reel.words) : '…';
  }

  /** @param {ReviewedMove} move */
  #verdict(move) {
    if (!move.best) return undefined;
    const [loss, best] = [percent(move.loss), this.#label(move, move.best)];
    return t(
      `That gave away ${loss} of a win. Better: ${best}.`,
      `این حرکت ${loss} از بخت برد را از دست داد. بهتر بود: ${best}.`,
    );
  }

  /** @param {Event[]} events */
  #draw(events) {
    const { words, seek } = this.#reel;
    const points = turningPoints(this.#moves).map(({ move, swing }) => {
      const data = events[move.seq - 1]?.data;
      const played = data?.type === 'move_played' && data.move && sentence(this.#label(move, data.move));
      const luck = t(`The chances swung by ${percent(swing)}.`, `بخت‌ها ${percent(swing)} جابه‌جا شد.`);
      // The position before the move is the one in which there was a choice.
      const onclick = () => {
        seek(move.seq - 1);
        this.element.nextElementSibling?.scrollIntoView();
      };
      const head = h('b', '', seatBadge(move.seat), ` ${words.who(move.seat)}: `, played);
      return h(
        'li',
        '',
        h('button', { onclick, 'data-seq': move.seq }, head, h('span', '', this.#verdict(move) ?? luck)),
      );
    });
    const curves = this.#moves.map(({ seq, win_chances }) => ({
      x: seq,
      values: win_chances.map((it) => it * 100),
    }));
    const chart = seatCurves(
      t('Chances of winning, in percent', 'بخت برد، به درصد'),
      curves,
      this.#reel,
      100,
    );
    fill(
      this.element,
      chart.element,
      panel(
        t('Turning points', 'نقطه‌های عطف'),
        points.length
          ? h('ol', 'turns', points)
          : muted(t('No single move decided it.', 'هیچ حرکتی به‌تنهایی سرنوشت را رقم نزد.')),
      ),
    );
    this.#mark = chart.mark;
    this.show(this.#at);
  }

  /** @param {number} at */
  show(at) {
    const { words } = this.#reel;
    this.#at = at;
    this.#mark?.(at);
    const chances = this.#moves.findLast(({ seq }) => seq <= at)?.win_chances;
    const next = this.#moves.find(({ seq }) => seq === at + 1);
    if (next?.best && !this.#before.has(next.seq))
      this.#lookBefore(next).then(() => this.#at === at && this.show(at), complain);
    fill(
      this.comment,
      chances &&
        `${t('Chances', 'بخت برد')}: ${list(chances.map((it, seat) => `${words.who(seat)} ${percent(it)}`))}. `,
      next?.best &&
        h(
          'b',
          '',
          t(
            `The next move, by ${words.who(next.seat)}, is a mistake. `,
            `حرکت بعدیِ ${words.who(next.seat)} اشتباه است. `,
          ),
          this.#verdict(next),
        ),
    );
  }
}
