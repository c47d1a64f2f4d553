// What the table asks of its player, and the buttons for choices that have no place on the board.

import { designOf } from '../games/index.js';
import { h } from '../lib/dom.js';
import { either, sentence, t, together } from '../lib/i18n.js';
import { singleClick } from './picker.js';
import { mySeats } from './seats.js';

/** @import { Match, Move, View } from 'kharman-api' */
/** @import { Picker } from './picker.js' */
/** @import { Words } from './words.js' */
/** @typedef {{ match: Match, view: View, words: Words, picker: Picker }} Turn */

/** It names each kind of legal move, and no other. @param {Turn} turn */
export function request({ match, view, words, picker }) {
  if (!match.legal_moves.length) {
    const names = together(match.to_move.map(words.who));
    return t(`Waiting for ${names}…`, `در انتظار ${names}…`);
  }
  if (picker.whole) return t('Make this move?', 'این حرکت انجام شود؟');
  const asked = picker.chosen.length > 0 && picker.next.find((step) => step.ask)?.ask;
  if (asked) return asked;
  const design = designOf(match.game);
  // What needs no card, such as a pass, is named last.
  const isBare = (/** @type {Move} */ move) =>
    Number(design.steps(move, '', view, words)[0]?.label !== undefined);
  const moves = match.legal_moves.toSorted((a, b) => isBare(a) - isBare(b));
  const verbs = new Set(moves.map((move) => design.verb(move, view)));
  return [design.situation?.(view, words), sentence(either([...verbs]))].filter(Boolean).join(' ');
}

/** @param {Turn} turn */
export function prompt(turn) {
  if (turn.picker.isSending) return t('Sending…', 'در حال فرستادن…');
  const { match, words } = turn;
  const name = mySeats(match).length > 1 && words.who(match.seat ?? 0);
  const call = name ? t(`Your turn, ${name}. `, `${name}، نوبت شماست. `) : t('Your turn. ', 'نوبت شماست. ');
  return [match.legal_moves.length > 0 && h('b', '', call), request(turn)];
}

/** @param {Picker} picker */
export function choices(picker) {
  if (picker.isSending) return undefined;
  const confirm = { class: 'button primary confirm', onclick: singleClick(() => picker.confirm()) };
  return [
    picker.next.map(({ spot, label }) => label && picker.spot(spot, { look: 'button choice' }, label)),
    picker.whole && h('button', confirm, t('Do it', 'انجام بده')),
    picker.chosen.length > 0 &&
      h('button', { class: 'button', onclick: () => picker.cancel() }, t('Cancel', 'انصراف')),
  ];
}
