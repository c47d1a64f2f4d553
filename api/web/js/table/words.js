// What to call the seats and the cards of one match.

import { me } from '../api/session.js';
import { h } from '../lib/dom.js';
import { isolate, n, t, text } from '../lib/i18n.js';

/** @import { AbortReason, BotLevel, Card, Game, SeatState } from 'kharman-api' */

/** @param {BotLevel} level */
export const botName = (level) =>
  ({
    easy: t('Easy bot', 'ربات آسان'),
    medium: t('Medium bot', 'ربات متوسط'),
    hard: t('Hard bot', 'ربات سخت'),
  })[level];

/** People count seats from 1. @param {number} seat */
export const seatName = (seat) => t(`Seat ${seat + 1}`, `صندلی ${seat + 1}`);

/** @param {number} seat */
export const seatBadge = (seat) =>
  h('span', { class: `badge seat-${seat}`, 'aria-hidden': 'true' }, n(seat + 1));

/** @param {SeatState} seat */
export function occupantName({ kind, level, name }) {
  if (level) return botName(level);
  if (kind === 'open') return t('Open seat', 'صندلی خالی');
  return name ? isolate(name) : t('A former player', 'بازیکن پیشین');
}

/** The seats that this browser's player holds. @param {{ seats: SeatState[] }} match */
export const mySeats = ({ seats }) =>
  seats.filter(({ kind, player }) => kind === 'player' && player === me()?.id).map(({ seat }) => seat);

/** @param {AbortReason} reason */
export const abortText = (reason) =>
  ({
    creator: t('The host called the match off.', 'میزبان مسابقه را لغو کرد.'),
    operator: t('The operator called the match off.', 'مدیر سرور مسابقه را لغو کرد.'),
    declined: t('A player declined, so the match is off.', 'بازیکنی نپذیرفت و مسابقه لغو شد.'),
    expired: t('The seats did not fill in time.', 'صندلی‌ها به‌موقع پر نشد.'),
    abandoned: t('Everyone forfeited, so nobody wins.', 'همه کنار رفتند و کسی نبرد.'),
  })[reason];

export class Words {
  /**
   * @param {Game} game
   * @param {SeatState[]} [seats]
   */
  constructor(game, seats = []) {
    this.game = game;
    const names = seats.map(occupantName);
    const isShared = (/** @type {string} */ name) => names.indexOf(name) !== names.lastIndexOf(name);
    this.names = names.map((name, seat) => (isShared(name) ? `${name} (${n(seat + 1)})` : name));
  }

  /** @type {(seat: number) => string} */
  who = (seat) => this.names[seat] ?? seatName(seat);

  /** @type {(id: string) => Card | undefined} */
  card = (id) => this.game.cards.find((card) => card.id === id);

  /** @type {(id: string) => string} */
  name = (id) => text(this.card(id)?.name ?? { en: id, fa: id });

  /** @type {(id: string) => string} */
  source = (id) => text(this.game.sources.find((source) => source.id === id)?.name ?? { en: id, fa: id });

  /** A name in the middle of a sentence. @type {(id: string) => string} */
  noun = (id) => this.name(id).toLowerCase();
}
