// Charts. Their axes run left to right in both languages, as they do in Persian print.

import { h, svg, times } from './dom.js';
import { n } from './i18n.js';

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [420, 170, 34, 396, 12, 146];

/** A round step that cuts a span into about `parts`. @type {(span: number, parts: number) => number} */
function roundStep(span, parts) {
  const rough = Math.max(span / parts, 1);
  const unit = 10 ** Math.floor(Math.log10(rough));
  return unit * ([1, 2, 5].find((factor) => factor * unit >= rough) ?? 10);
}

/** The value axis with its lines, and where a value lies on it. @param {number[]} values */
function valueAxis(values) {
  const [least, most] = [Math.min(0, ...values), Math.max(1, ...values)];
  const step = roundStep(most - least, 4);
  const [low, high] = [Math.floor(least / step) * step, Math.ceil(most / step) * step];
  const y = (/** @type {number} */ value) => BOTTOM - ((value - low) / (high - low)) * (BOTTOM - TOP);
  const lines = times((high - low) / step + 1, (index) => low + index * step).map((value) => [
    svg('path', { class: 'rule', d: `M${LEFT} ${y(value)}H${RIGHT}` }),
    svg('text', { x: LEFT - 5, y: y(value) + 4, 'text-anchor': 'end' }, n(value)),
  ]);
  return { y, lines };
}

/** @type {(label: string, ...content: import('./dom.js').Child[]) => SVGSVGElement} */
const chart = (label, ...content) =>
  svg(
    'svg',
    { class: 'chart', viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: 'img', 'aria-label': label },
    content,
  );

/** @type {(x: number, value: number) => SVGElement} */
const tick = (x, value) => svg('text', { x, y: BOTTOM + 17, 'text-anchor': 'middle' }, n(value));

/**
 * @param {string} label
 * @param {{ value: number, count: number }[]} buckets At least one.
 */
export function histogram(label, buckets) {
  const values = buckets.map(({ value }) => value);
  const width = roundStep(Math.max(...values) - Math.min(...values), 24);
  const bin = (/** @type {number} */ value) => Math.floor(value / width);
  const first = bin(Math.min(...values));
  const counts = times(bin(Math.max(...values)) - first + 1, (index) =>
    buckets.reduce((sum, { value, count }) => sum + (bin(value) === first + index ? count : 0), 0),
  );
  const { y, lines } = valueAxis(counts);
  const pitch = Math.min((RIGHT - LEFT) / counts.length, 60);
  const every = Math.ceil(counts.length / 8);
  const bars = counts.map((count, index) => {
    const [x, from] = [LEFT + index * pitch, (first + index) * width];
    const title = svg('title', '', `${n(from)}${width > 1 ? `–${n(from + width - 1)}` : ''}: ${n(count)}`);
    return [
      svg('rect', { x: x + 1, y: y(count), width: pitch - 2, height: BOTTOM - y(count), rx: 2 }, title),
      index % every === 0 && tick(width > 1 ? x : x + pitch / 2, from),
    ];
  });
  return chart(label, lines, bars);
}

/** @typedef {{ x: number, values: number[] }} Point */
/** @typedef {{ first: number, last: number }} Span */
/** @typedef {{ x: number, curve: number }} Flag A point to mark on one curve. */

/**
 * A curve for each of a point's values, with a marker for the place shown. The axis counts from `first`.
 * @param {string} label
 * @param {Point[]} points
 * @param {Span & { most?: number, flags?: Flag[], onPick?: (x: number) => void }} frame The value axis reaches at least `most`.
 */
export function curveChart(label, points, { first, last, most = 0, flags = [], onPick }) {
  const { y, lines } = valueAxis([most, ...points.flatMap(({ values }) => values)]);
  const pitch = (RIGHT - LEFT) / Math.max(last - first, 1);
  const x = (/** @type {number} */ place) => LEFT + (place - first) * pitch;
  const curves = (points.at(-1)?.values ?? []).map((final, seat, all) =>
    svg(
      'g',
      `curve seat-${seat}`,
      svg('polyline', { points: points.map((it) => `${x(it.x)},${y(it.values[seat] ?? 0)}`).join(' ') }),
      all.length > 1 && svg('text', { x: RIGHT + 4 + (seat % 2) * 10, y: y(final) + 4 }, n(seat + 1)),
    ),
  );
  const marks = flags
    .toSorted((a, b) => a.x - b.x)
    .map(({ x: place, curve }, index) => {
      const [cx, cy] = [x(place), y(points.find((it) => it.x === place)?.values[curve] ?? 0)];
      // Neighbours' numbers stand on opposite edges, so that both can be read.
      const [edge, baseline] = index % 2 ? [BOTTOM, BOTTOM - 4] : [TOP, TOP - 2];
      return svg(
        'g',
        `flag seat-${curve}`,
        svg('path', { d: `M${cx} ${cy}V${edge}` }),
        svg('circle', { cx, cy, r: 4 }),
        svg('text', { x: cx, y: baseline, 'text-anchor': 'middle' }, n(place - first)),
      );
    });
  const marker = svg('path', 'marker');
  const step = roundStep(last - first, 5);
  const ticks = times(Math.floor((last - first) / step) + 1, (index) =>
    tick(x(first + index * step), index * step),
  );
  const element = chart(label, lines, ticks, curves, marker, marks);
  element.classList.toggle('picks', onPick !== undefined);
  element.addEventListener('click', ({ clientX, clientY }) => {
    const point = new DOMPoint(clientX, clientY).matrixTransform(element.getScreenCTM()?.inverse());
    onPick?.(Math.min(Math.max(first + Math.round((point.x - LEFT) / pitch), first), last));
  });
  return {
    element,
    mark: (/** @type {number} */ place) => marker.setAttribute('d', `M${x(place)} ${TOP}V${BOTTOM}`),
  };
}

/** A sample of a seat's curve, for a legend. @param {number} seat */
export const curveSample = (seat) =>
  svg(
    'svg',
    { class: `sample curve seat-${seat}`, viewBox: '0 0 30 6', 'aria-hidden': 'true' },
    svg('polyline', { points: '0,3 30,3' }),
  );

/**
 * A bar for a table's cell, with a whisker if it has an interval.
 * @param {number} share From -1 to 1.
 * @param {{ low: number, high: number }} [interval]
 */
export function bar(share, interval) {
  const element = h(
    'span',
    `bar ${share < 0 ? 'loss' : ''}`,
    h('span', 'fill'),
    interval && h('span', 'whisker'),
  );
  for (const [name, value] of Object.entries({ share: Math.abs(share), ...interval }))
    element.style.setProperty(`--${name}`, `${value * 100}%`);
  return element;
}
