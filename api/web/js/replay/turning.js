// The moves on which a match turned.

/** @import { ReviewedMove } from 'kharman-api' */
/** @typedef {{ move: ReviewedMove, swing: number, gainer: number }} TurningPoint */

const MAX_POINTS = 5;
/** So many places are the viewer's, however much worse the others played. */
const OWN_POINTS = 3;
/** A smaller swing may be only the noise of sampling. */
const LEAST_SWING = 0.15;

/**
 * The costliest mistakes, and if there are few, the largest swings. The viewer's come first, each group in the order of play.
 * @type {(moves: ReviewedMove[], viewers: number[]) => TurningPoint[]}
 */
export function turningPoints(moves, viewers) {
  const isOwn = (/** @type {TurningPoint} */ { move }) => viewers.includes(move.seat);
  const ranked = moves
    .map((move, index) => {
      const before = moves[index - 1]?.win_chances ?? move.win_chances;
      const gains = move.win_chances.map((it, seat) => it - (before[seat] ?? it));
      const swing = Math.max(...gains);
      return { move, swing, gainer: gains.indexOf(swing) };
    })
    .filter(({ move, swing }) => move.best || swing >= LEAST_SWING)
    .sort((a, b) => b.move.loss - a.move.loss || b.swing - a.swing);
  return [...new Set([...ranked.filter(isOwn).slice(0, OWN_POINTS), ...ranked])]
    .slice(0, MAX_POINTS)
    .sort((a, b) => Number(isOwn(b)) - Number(isOwn(a)) || a.move.seq - b.move.seq);
}
