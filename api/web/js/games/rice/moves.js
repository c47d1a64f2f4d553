import { t } from '../../lib/i18n.js';

/** @typedef {import('../index.js').DesignOf<'seasons_of_rice'>} Design */

/** @type {(card: string, ask?: string) => import('../../table/picker.js').Step} */
const held = (card, ask) => ({ spot: `hand:${card}`, ask });

/** @param {number} row */
const into = (row) => ({
  spot: `row:${row}`,
  ask: t('Choose a row of your farm.', 'یک ردیف از مزرعه‌تان را برگزینید.'),
});

/** @type {Design['steps']} */
export function steps(move, label, _, words) {
  switch (move.type) {
    case 'seasons_of_rice.discard':
      return [held(move.card)];
    case 'seasons_of_rice.buy':
      return [
        { spot: `market:${move.card}` },
        held(move.rice, t('Pay with a rice card from your hand.', 'با یک کارت برنج از دستتان بپردازید.')),
      ];
    case 'seasons_of_rice.plant':
      return [held(move.rice), into(move.row)];
    case 'seasons_of_rice.play':
      return [held(move.card), { spot: 'play', label, ask: t('Play this card?', 'این کارت بازی شود؟') }];
    case 'seasons_of_rice.play_plant':
      return [
        held(move.card),
        held(move.rice, t('Choose the rice to plant.', 'برنجی را که می‌کارید برگزینید.')),
        into(move.row),
      ];
    case 'seasons_of_rice.play_improve':
      return [
        held(move.card),
        held(move.rice, t('Choose the better rice from your hand.', 'برنج بهتر را از دستتان برگزینید.')),
        {
          spot: `plot:${move.row}:${move.replace}`,
          ask: t(
            'Choose the planted rice that it replaces.',
            'برنج کاشته‌ای را که جایش عوض می‌شود برگزینید.',
          ),
        },
      ];
    case 'seasons_of_rice.play_block':
      return [
        held(move.card),
        {
          spot: `seat:${move.target}`,
          label: words.who(move.target),
          ask: t('Whom do you block?', 'چه کسی مسدود شود؟'),
        },
      ];
    case 'seasons_of_rice.pass':
      return [{ spot: 'pass', label }];
  }
}
