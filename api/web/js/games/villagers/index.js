import { cover } from './art.js';
import { board, hand } from './board.js';
import { hint, steps } from './moves.js';

/** @type {import('../index.js').DesignOf<'villagers'>} */
export const villagers = { hasSecretHands: true, cover, board, hand, hint, steps };
