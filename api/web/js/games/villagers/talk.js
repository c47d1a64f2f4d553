import { some, t } from '../../lib/i18n.js';

/** @typedef {import('../index.js').DesignOf<'villagers'>} Design */

const GOODS = /** @type {const} */ (['wood', 'stone', 'grain', 'iron']);
const FULL_HAND = 7;

/** @type {NonNullable<Design['situation']>} */
export function situation({ phase, acted, turn, seats }) {
  if (phase === 'plan') return undefined;
  const { labor, hand_size } = seats[turn ?? 0] ?? {};
  const state = acted
    ? t('Your action is done.', 'کار این نوبت انجام شد.')
    : t(`You have ${labor} labor.`, `${labor} نیروی کار دارید.`);
  const full = t('Your hand is full, and has no room for a good.', 'دستتان پر است و جای کالا ندارد.');
  return hand_size === FULL_HAND ? `${state} ${full}` : state;
}

/** @type {Design['verb']} */
export const verb = ({ type }) =>
  ({
    'villagers.plan': t(
      'pick a card from your hand as your secret plan',
      'یک کارت از دستتان را برای برنامهٔ پنهانی برگزینید',
    ),
    'villagers.hire': t('hire', 'استخدام کنید'),
    'villagers.build': t('build', 'بسازید'),
    'villagers.take': t('take a good', 'کالا بردارید'),
    'villagers.collect': t('collect a claim', 'سهمیه بگیرید'),
    'villagers.flip': t('flip a person', 'فردی را برگردانید'),
    'villagers.discard': t('discard', 'کارتی دور بیندازید'),
    'villagers.end_turn': t('end the turn', 'نوبت را تمام کنید'),
  })[type];

/** @type {NonNullable<Design['holdings']>} */
export function holdings({ seats }, seat, words) {
  const { labor = 0, goods = [], claims = [], any_claims = 0 } = seats[seat] ?? {};
  return [
    [t('Labor', 'نیروی کار'), labor],
    ...GOODS.map(
      (good) => /** @type {const} */ ([words.name(good), goods.filter((it) => it === good).length]),
    ),
    [t('Claims', 'سهمیه'), claims.length + any_claims],
  ];
}

/** @type {Design['remark']} */
export function remark(effect) {
  switch (effect.type) {
    case 'villagers.turn_ended': {
      const lost = effect.claims_lost;
      return lost ? t(`You lose ${some(lost, 'claim')}.`, `${lost} سهمیه را از دست می‌دهید.`) : undefined;
    }
    case 'villagers.plan_revealed':
      return t('All plans are then revealed.', 'سپس همهٔ برنامه‌ها رو می‌شود.');
    case 'villagers.round_started':
      return t('A new round starts.', 'دور تازه‌ای آغاز می‌شود.');
    default:
      return undefined;
  }
}

/** @type {Design['milestone']} */
export const milestone = () => ({
  title: t('What the plans brought', 'حاصل برنامه‌ها'),
  after: 'villagers.plan_revealed',
  tells: [
    'villagers.plan_revealed',
    'villagers.labor_gained',
    'villagers.claimed',
    'villagers.points_earned',
  ],
});
