// How each game is drawn and clicked. A new game adds a folder and one line here.

import { Refused } from '../api/client.js';
import { keyflower } from './keyflower/index.js';
import { orchard } from './orchard/index.js';
import { rice } from './rice/index.js';
import { villagers } from './villagers/index.js';

/** @import { Match, Move, View } from 'kharman-api' */
/** @import { Child } from '../lib/dom.js' */
/** @import { Picker, Step } from '../table/picker.js' */
/** @import { Words } from '../table/words.js' */

/**
 * @template {string} Game
 * @typedef {Extract<Move, { type: `${Game}.${string}` }>} MoveOf
 */
/** @typedef {{ match: Match, words: Words, spot: Picker['spot'], hand: (seat: number) => Child }} Table */
/**
 * @template V, M
 * @typedef {{
 *   hasSecretHands: boolean,
 *   cover(): Child,
 *   board(view: V, table: Table): Child,
 *   hand(view: V, seat: number, table: Table): Child,
 *   handName?(): string,
 *   hint(view: V, words: Words): string,
 *   steps(move: M, view: V, words: Words): Step[],
 * }} Design
 */
/**
 * @template {string} Game
 * @typedef {Design<Extract<View, { game: Game }>, MoveOf<Game>>} DesignOf
 */

/** @type {Record<string, Design<View, Move>>} */
const DESIGNS = { orchard, seasons_of_rice: rice, villagers, keyflower };

/** @param {string} game */
export const hasTable = (game) => Object.hasOwn(DESIGNS, game);

/** @param {string} game */
export function designOf(game) {
  const design = DESIGNS[game];
  if (!design) throw new Refused({ code: 'not_found', detail: `${game} can be played through the API only` });
  return design;
}
