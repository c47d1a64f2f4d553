// What the server calls a match's legal moves.

import { personalize } from './log.js';

/** @import { Match, Move } from 'kharman-api' */
/** @import { Words } from './words.js' */

/** @type {(move: Move) => string} */
const spelling = (move) => JSON.stringify(move, Object.keys(move).sort());

/** It is empty if the move is not legal there. @type {(match: Match, move: Move, words: Words) => string} */
export function labelOf({ legal_moves, move_texts }, move, words) {
  const wanted = spelling(move);
  return personalize(move_texts?.[legal_moves.findIndex((it) => spelling(it) === wanted)] ?? '', words);
}
