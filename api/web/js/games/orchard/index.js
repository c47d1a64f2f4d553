import { board, cover, hand } from './board.js';
import { hint, steps } from './moves.js';

/** @type {import('../index.js').DesignOf<'orchard'>} */
export const orchard = { hasSecretHands: true, cover, board, hand, hint, steps };
