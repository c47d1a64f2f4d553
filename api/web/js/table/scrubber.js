// The slider, buttons and keys that move through a match. Like a film's, they run left to right.

import { h, svg } from '../lib/dom.js';
import { t } from '../lib/i18n.js';

/**
 * @param {{ first: number, last: number, at: number }} span
 * @param {(at: number) => void} onMove
 * @param {AbortSignal} signal
 */
export function scrubber({ first, last, at }, onMove, signal) {
  const slider = h('input', {
    type: 'range',
    min: first,
    max: last,
    value: at,
    'aria-label': t('Position', 'وضعیت'),
  });
  const place = h('span', { class: 'place', dir: 'auto' });
  const describe = () => {
    const [step, steps] = [slider.valueAsNumber - first, last - first];
    slider.ariaValueText = place.textContent = t(`${step} of ${steps}`, `${step} از ${steps}`);
  };
  const moved = () => {
    describe();
    onMove(slider.valueAsNumber);
  };
  /** The slider keeps itself within its bounds. @param {number} steps */
  const go = (steps) => {
    slider.valueAsNumber += steps;
    moved();
  };
  /** @type {(label: string, d: string, steps: number) => HTMLElement} */
  const key = (label, d, steps) =>
    h(
      'button',
      { class: 'button', 'aria-label': label, title: label, onclick: () => go(steps) },
      svg('svg', { viewBox: '0 0 12 12', 'aria-hidden': 'true' }, svg('path', { d })),
    );

  const keys = new Map(Object.entries({ ArrowLeft: -1, ArrowRight: 1, Home: -last, End: last }));
  const onKey = (/** @type {KeyboardEvent} */ event) => {
    const steps = keys.get(event.key);
    const taken = event.target instanceof Element && event.target.closest('input, select, dialog, .scrolls');
    if (!steps || taken || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    go(steps);
  };
  addEventListener('keydown', onKey, { signal });
  slider.addEventListener('input', moved);
  describe();
  return h(
    'div',
    { class: 'scrubber', dir: 'ltr' },
    key(t('Start', 'آغاز'), 'M1 1h2v10H1zM11 1v10L3 6z', -last),
    key(t('Back', 'قبلی'), 'M9 1v10L2 6z', -1),
    key(t('Forward', 'بعدی'), 'M3 1v10l7-5z', 1),
    key(t('End', 'پایان'), 'M9 1h2v10H9zM1 1v10l8-5z', last),
    slider,
    place,
  );
}
