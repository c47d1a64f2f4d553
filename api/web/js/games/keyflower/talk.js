import { some, t } from '../../lib/i18n.js';
import { COLORS, RESOURCES } from './names.js';

/** @typedef {import('../index.js').DesignOf<'keyflower'>} Design */

/** @type {NonNullable<Design['situation']>} */
export function situation({ phase, open_bid, open_offer, turn }, words) {
  if (open_offer) {
    const [buyer, resource, { price }] = [words.who(turn), words.noun(open_offer.resource), open_offer];
    return t(
      `${buyer} offers ${some(price, 'coin')} for 1 ${resource}.`,
      `${buyer} برای 1 ${resource} ${price} سکه می‌دهد.`,
    );
  }
  if (!open_bid) return phase === 'last_call' ? t('Last call.', 'فرصت آخر.') : undefined;
  const [card, { value, target }] = [words.name(open_bid.card), open_bid];
  return value < target
    ? t(
        `Your bid on ${card} is ${value} and must reach ${target}.`,
        `پیشنهادتان برای ${card} ${value} است و باید به ${target} برسد.`,
      )
    : t(
        `Your bid on ${card} is ${value}, enough to lead.`,
        `پیشنهادتان برای ${card} ${value} است و برای پیشتازی بس است.`,
      );
}

/** @type {Design['verb']} */
export function verb({ type }, { open_bid, open_placing }) {
  const add = (open_bid || open_placing) && t('add a worker', 'کارگر بیفزایید');
  const activate = t('activate a building', 'ساختمانی را فعال کنید');
  return {
    'keyflower.pick': t('pick a face-down card to hold', 'یکی از کارت‌های به پشت را برگزینید'),
    'keyflower.bid': add ?? t('bid on a lot', 'برای کارتی پیشنهاد بدهید'),
    'keyflower.place': add ?? t('place a worker', 'کارگر بگمارید'),
    'keyflower.confirm': t('confirm', 'تأیید کنید'),
    'keyflower.take': t('take a lot', 'کارتی بردارید'),
    'keyflower.build': t('build', 'بسازید'),
    'keyflower.activate': activate,
    'keyflower.exchange': activate,
    'keyflower.offer': t('offer coins for a rival’s resource', 'منبعی از حریف بخرید'),
    'keyflower.accept': t('accept', 'بپذیرید'),
    'keyflower.decline': t('decline', 'رد کنید'),
    'keyflower.use': t('use a skill', 'مهارتی به کار ببرید'),
    'keyflower.pass': t('pass', 'پاس بدهید'),
  }[type];
}

/** @type {NonNullable<Design['holdings']>} */
export function holdings({ seats }, seat, words) {
  const village = seats[seat];
  if (!village) return [];
  const counts = { ...village.resources, ...village.reserve };
  return [
    [t('Coins', 'سکه'), village.coins],
    ...[...RESOURCES, ...COLORS].map((it) => /** @type {const} */ ([words.name(it), counts[it]])),
  ];
}

/** @type {Design['remark']} */
export function remark(effect) {
  switch (effect.type) {
    case 'keyflower.paid':
      return effect.coins
        ? t(`You pay ${some(effect.coins, 'coin')}.`, `${effect.coins} سکه می‌پردازید.`)
        : undefined;
    case 'keyflower.led':
      return t(`You lead with ${effect.value}.`, `با ${effect.value} پیشتاز می‌شوید.`);
    case 'keyflower.took':
      return t('It is your one take of this season.', 'این تنها برداشتِ این فصل شماست.');
    case 'keyflower.phase_began':
      return t('It ends this phase.', 'این مرحله تمام می‌شود.');
    default:
      return undefined;
  }
}

/** @type {Design['milestone']} */
export const milestone = () => ({
  title: t('What the bids brought', 'حاصل پیشنهادها'),
  after: 'keyflower.phase_began',
  tells: ['keyflower.won', 'keyflower.spent', 'keyflower.phase_began'],
});
