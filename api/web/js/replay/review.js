// The server's review of a finished match: each seat's chances, and the moves on which it turned.

import { pause } from '../api/client.js';
import { getMatch, getReview } from '../api/matches.js';
import { fill, h } from '../lib/dom.js';
import { facts, list, percent, sentence, t } from '../lib/i18n.js';
import { complain, explain } from '../lib/notice.js';
import { muted, panel } from '../lib/widgets.js';
import { labelOf } from '../table/labels.js';
import { seatBadge } from '../table/seats.js';
import { seatCurves } from './curves.js';
import { turningPoints } from './turning.js';

/** @import { Event, Match, Move, ReviewedMove } from 'kharman-api' */
/** @import { Reel } from './curves.js' */

const ASK_MILLISECONDS = 1000;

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
  #viewers;

  /**
   * @param {Reel} reel
   * @param {number[]} viewers The seats whose turning points come first.
   */
  constructor(reel, viewers) {
    this.#reel = reel;
    this.#viewers = viewers;
  }

  /** @type {(id: string, revealed: () => Promise<Event[]>, signal: AbortSignal) => Promise<void>} */
  async load(id, revealed, signal) {
    this.#id = id;
    try {
      let review;
      while (!(review = await getReview(id, signal))) await pause(ASK_MILLISECONDS, signal);
      await Promise.all(turningPoints(review.items, this.#viewers).map(({ move }) => this.#lookBefore(move)));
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
    const { words, seek, span } = this.#reel;
    const turns = turningPoints(this.#moves, this.#viewers);
    const points = turns.map(({ move, swing, gainer }) => {
      const data = events[move.seq - 1]?.data;
      const played = data?.type === 'move_played' && data.move && sentence(this.#label(move, data.move));
      const luck = t(
        `The chances swung by ${percent(swing)} to ${words.who(gainer)}. No mistake was found, so it was most likely luck.`,
        `بخت‌ها ${percent(swing)} به سود ${words.who(gainer)} چرخید. اشتباهی پیدا نشد، پس به احتمال زیاد شانس بود.`,
      );
      const number = t(`Move ${move.seq - span.first}`, `حرکت ${move.seq - span.first}`);
      // The position before the move is the one in which there was a choice.
      const onclick = () => {
        seek(move.seq - 1);
        this.element.nextElementSibling?.scrollIntoView();
      };
      const head = h('b', '', seatBadge(move.seat), ` ${facts([number, words.who(move.seat)])}: `, played);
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
    const chart = seatCurves(t('Chances of winning, in percent', 'بخت برد، به درصد'), curves, this.#reel, {
      most: 100,
      flags: turns.map(({ move }) => ({ x: move.seq, curve: move.seat })),
    });
    const faultless = this.#viewers
      .filter((seat) => !this.#moves.some((it) => it.seat === seat && it.best))
      .map(words.who)
      .map((name) =>
        muted(t(`No mistake was found in the play of ${name}.`, `در بازی ${name} اشتباهی پیدا نشد.`)),
      );
    fill(
      this.element,
      chart.element,
      panel(
        t('Turning points', 'نقطه‌های عطف'),
        faultless,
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
