// How each game is drawn and clicked. A new game adds a folder and one line here.

import { getGame, listGames } from '../api/catalogue.js';
import { Refused } from '../api/client.js';
import { keyflower } from './keyflower/index.js';
import { orchard } from './orchard/index.js';
import { rice } from './rice/index.js';
import { villagers } from './villagers/index.js';

/** @import { Effect, Match, Move, View } from 'kharman-api' */
/** @import { Child } from '../lib/dom.js' */
/** @import { Picker, Step } from '../table/picker.js' */
/** @import { Lesson } from '../table/rules.js' */
/** @import { Past, Term } from '../table/sum.js' */
/** @import { Words } from '../table/words.js' */

/**
 * @template {string} Game
 * @typedef {Extract<Move, { type: `${Game}.${string}` }>} MoveOf
 */
/**
 * @typedef {object} Table
 * @property {Match} match
 * @property {Words} words
 * @property {Picker['spot']} spot
 * @property {(seat: number) => Child} hand
 * @property {(seat: number, points?: number) => Child} score A seat's score, or a part of it, that opens its sum.
 */
/**
 * `board.js` draws, `moves.js` spells a move as clicks, `talk.js` puts play into words, `score.js` adds up a
 * score, and `guide.js` teaches the game. `steps` is given the server's `label` of the whole move.
 * @template V, M
 * @typedef {{
 *   hasSecretHands: boolean,
 *   cover(): Child,
 *   board(view: V, table: Table): Child,
 *   hand(view: V, seat: number, table: Table): Child,
 *   handName?(): string,
 *   steps(move: M, label: string, view: V, words: Words): Step[],
 *   situation?(view: V, words: Words): string | undefined,
 *   verb(move: M, view: V): string,
 *   holdings?(view: V, seat: number, words: Words): (readonly [name: string, count: number])[],
 *   remark(effect: Effect): string | undefined,
 *   milestone?(): { title: string, after: Effect['type'], tells: Effect['type'][] },
 *   sum(view: V, seat: number, words: Words, past: Past<V>): Term[],
 *   scoredAt?: Effect['type'],
 *   tieBreak?: { name(): string, values(view: V): number[] },
 *   guide(edition: number): Lesson[],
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

/** The newest edition of each game that has a table. */
export const playableGames = async () =>
  Promise.all((await listGames()).items.filter(({ id }) => hasTable(id)).map(({ id }) => getGame(id)));

/** @param {string} game */
export function designOf(game) {
  const design = DESIGNS[game];
  if (!design) throw new Refused({ code: 'not_found' });
  return design;
}
