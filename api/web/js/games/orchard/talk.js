import { t } from '../../lib/i18n.js';

/** @typedef {import('../index.js').DesignOf<'orchard'>} Design */

/** @type {Design['verb']} */
export const verb = ({ type }) =>
  ({
    'orchard.take': t('take a fruit from the market', 'یک میوه از بازار بردارید'),
    'orchard.stack': t('stack fruit from your hand', 'میوه‌های دستتان را بچینید'),
    'orchard.sell': t('sell from a basket', 'از سبدی بفروشید'),
    'orchard.end_turn': t('end the turn', 'نوبت را تمام کنید'),
  })[type];

/** @type {NonNullable<Design['holdings']>} */
export const holdings = ({ seats }, seat) => [
  [t('Cards in hand', 'کارت در دست'), seats[seat]?.hand_size ?? 0],
];

/** @type {Design['remark']} */
export const remark = ({ type }) =>
  type === 'orchard.drew' ? t('You draw up to 5 cards.', 'تا 5 کارت می‌کشید.') : undefined;
