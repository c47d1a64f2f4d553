// A chart with a curve for each seat, and its legend.

import { curveChart, curveSample } from '../lib/charts.js';
import { h } from '../lib/dom.js';
import { panel } from '../lib/widgets.js';
import { seatBadge } from '../table/seats.js';

/** @import { Flag, Point, Span } from '../lib/charts.js' */
/** @import { Words } from '../table/words.js' */
/** @typedef {{ words: Words, span: Span, seek: (at: number) => void }} Reel What a chart is drawn for, and moves. */

/** @type {(title: string, points: Point[], reel: Reel, more?: { most: number, flags: Flag[] }) => { element: HTMLElement, mark: (at: number) => void }} */
export function seatCurves(title, points, { words, span, seek }, more) {
  const { element, mark } = curveChart(title, points, { ...span, ...more, onPick: seek });
  const legend = words.names.map((name, seat) => h('li', '', curveSample(seat), seatBadge(seat), name));
  return { element: panel(title, element, h('ul', 'legend', legend)), mark };
}
