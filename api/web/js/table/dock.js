// The strip that stays at the bottom of the table: the player's hand, what to do, and the buttons for it.

import { designOf } from '../games/index.js';
import { h } from '../lib/dom.js';
import { list, t } from '../lib/i18n.js';

/** @import { Match, View } from 'kharman-api' */
/** @import { Picker } from './picker.js' */
/** @import { Words } from './words.js' */

/**
 * @param {Match} match
 * @param {View} view
 * @param {{ words: Words, picker: Picker }} setting
 */
export function prompt(match, view, { words, picker }) {
  if (!match.legal_moves.length) {
    const names = list(match.to_move.map(words.who));
    return [t(`Waiting for ${names}…`, `در انتظار ${names}…`)];
  }
  const asked = picker.chosen.length > 0 && picker.next.find((step) => step.ask)?.ask;
  return [h('b', '', t('Your turn. ', 'نوبت شماست. ')), asked || designOf(match.game).hint(view, words)];
}

/** @param {Picker} picker */
export function choices(picker) {
  const cancel = h('button', { class: 'button', onclick: () => picker.cancel() }, t('Cancel', 'انصراف'));
  return [
    picker.next.map(({ spot, label }) => label && picker.spot(spot, { look: 'button choice' }, label)),
    picker.chosen.length > 0 && cancel,
  ];
}
