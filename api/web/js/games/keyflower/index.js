import { cover } from './art.js';
import { board, hand, handName } from './board.js';
import { hint, steps } from './moves.js';

/** @type {import('../index.js').DesignOf<'keyflower'>} */
export const keyflower = { hasSecretHands: false, cover, board, hand, handName, hint, steps };
