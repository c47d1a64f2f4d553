// One position, drawn by its game.

import { designOf } from '../games/index.js';
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { zone } from './pieces.js';
import { scoreButton } from './sum.js';

/** @import { Match, View } from 'kharman-api' */
/** @import { Table } from '../games/index.js' */
/** @import { Picker } from './picker.js' */
/** @import { Words } from './words.js' */

/**
 * @param {Match} match
 * @param {View} view
 * @param {{ words: Words, picker: Picker, docked?: number }} setting The `docked` seat's hand is drawn apart.
 */
export function drawBoard(match, view, { words, picker, docked }) {
  const design = designOf(match.game);
  picker.rewind();
  /** @type {Table} */
  const table = {
    match,
    words,
    spot: picker.spot,
    score: (seat, points) => scoreButton(match, seat, words, points),
    hand: (seat) =>
      seat !== docked &&
      zone(design.handName?.() ?? t('Hand', 'دست'), 'held', design.hand(view, seat, table)),
  };
  return {
    board: h('div', `felt ${match.game}`, design.board(view, table)),
    hand: docked === undefined ? undefined : design.hand(view, docked, table),
  };
}
