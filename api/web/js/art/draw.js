// Pictures are lists of outlined shapes on a square of 24 units.

import { svg } from '../lib/dom.js';

/** @typedef {readonly (readonly [fill: string, path: string])[]} Picture */

/** @type {(x: number, y: number, radius: number) => string} */
export const disc = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0z`;

/** @param {Picture} picture */
const paths = (picture) => picture.map(([fill, d]) => svg('path', { fill, d }));

/**
 * @param {Picture | undefined} picture
 * @param {string} [look]
 */
export const draw = (picture, look = '') =>
  svg('svg', { class: `art ${look}`, viewBox: '0 0 24 24', 'aria-hidden': 'true' }, paths(picture ?? []));

/**
 * Several pictures on one canvas.
 * @param {number} width
 * @param {number} height
 * @param {(readonly [picture: Picture, x: number, y: number, scale: number])[]} parts
 */
export function scene(width, height, parts) {
  const groups = parts.map(([picture, x, y, scale]) =>
    svg(
      'g',
      { transform: `translate(${x} ${y}) scale(${scale})`, 'stroke-width': 0.7 / scale },
      paths(picture),
    ),
  );
  return svg('svg', { class: 'scene', viewBox: `0 0 ${width} ${height}`, 'aria-hidden': 'true' }, groups);
}
