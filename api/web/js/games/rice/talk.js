import { t } from '../../lib/i18n.js';

/** @typedef {import('../index.js').DesignOf<'seasons_of_rice'>} Design */

/** @type {NonNullable<Design['situation']>} */
export function situation({ phase, seats, turn }) {
  const { hand_size, blocked } = seats[turn] ?? {};
  if (phase === 'opening')
    return t(`You hold ${hand_size} cards, and keep 5.`, `${hand_size} کارت دارید و 5 تا نگه می‌دارید.`);
  if (phase === 'diversity') return t('That row is mixed.', 'آن ردیف یکدست نیست.');
  return blocked ? t('You are blocked.', 'مسدود شده‌اید.') : undefined;
}

/** @type {Design['verb']} */
export function verb({ type }, { phase }) {
  switch (type) {
    case 'seasons_of_rice.discard':
      return phase === 'opening'
        ? t('discard a card', 'یک کارت دور بیندازید')
        : t('discard a season card', 'یک کارت فصل دور بیندازید');
    case 'seasons_of_rice.buy':
      return t('buy from the market', 'از بازار بخرید');
    case 'seasons_of_rice.plant':
      return t('plant rice', 'برنج بکارید');
    case 'seasons_of_rice.pass':
      return t('pass', 'پاس بدهید');
    default:
      return t('play a season card', 'یک کارت فصل بازی کنید');
  }
}

/** @type {Design['remark']} */
export function remark(effect) {
  switch (effect.type) {
    case 'seasons_of_rice.passed':
      return t('A pass token costs 1 point.', 'ژتون پاس 1 امتیاز منفی دارد.');
    case 'seasons_of_rice.discard_owed':
      return t(
        'It mixes the row, so you must discard a season card.',
        'ردیف را مخلوط می‌کند، پس باید یک کارت فصل دور بیندازید.',
      );
    case 'seasons_of_rice.season_ended':
      return t('It ends the season.', 'فصل تمام می‌شود.');
    case 'seasons_of_rice.drew':
      return effect.deck === 'rice' ? t('Rice is drawn.', 'برنج کشیده می‌شود.') : undefined;
    default:
      return undefined;
  }
}

/** @type {Design['milestone']} */
export const milestone = () => ({
  title: t('What the season brought', 'حاصل این فصل'),
  after: 'seasons_of_rice.season_ended',
  tells: ['seasons_of_rice.scored', 'seasons_of_rice.season_started'],
});
