import { board, cover, hand } from './board.js';
import { hint, steps } from './moves.js';

/** @type {import('../index.js').DesignOf<'seasons_of_rice'>} */
export const rice = { hasSecretHands: true, cover, board, hand, hint, steps };
