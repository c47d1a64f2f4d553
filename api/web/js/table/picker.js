// Turns clicks into moves. A game spells each legal move as a few spots to click in order; whatever
// can come next is lit, and the last click plays the move. Nothing here or in a game knows a rule.

import { h } from '../lib/dom.js';

/** @import { Move } from 'kharman-api' */
/** @import { Child } from '../lib/dom.js' */
/**
 * @typedef {object} Step
 * @property {string} spot What to click.
 * @property {Child} [label] Makes it a button beside the prompt, for a choice that has no place on the table.
 * @property {string} [ask] The prompt while this step is next.
 */
/**
 * @typedef {object} SpotOptions
 * @property {string} [look] Its classes.
 * @property {Move} [wish] The move that a click would mean. If it is not legal, the server says why.
 */

export class Picker {
  /** The clicks so far. `copy` tells equal cards apart. @type {{ spot: string, copy: number }[]} */
  chosen = [];
  /** @type {Map<string, number>} */
  #drawn = new Map();
  #paths;
  #play;
  #redraw;

  /**
   * @param {{ move: Move, steps: Step[] }[]} paths
   * @param {(move: Move) => void} play
   * @param {() => void} redraw
   */
  constructor(paths = [], play = () => {}, redraw = () => {}) {
    this.#paths = paths;
    this.#play = play;
    this.#redraw = redraw;
  }

  get #open() {
    return this.#paths.filter(({ steps }) =>
      this.chosen.every(({ spot }, index) => steps[index]?.spot === spot),
    );
  }

  /** The steps that can come next, each once. */
  get next() {
    const steps = this.#open.flatMap(({ steps }) => steps[this.chosen.length] ?? []);
    return [...new Map(steps.map((step) => [step.spot, step])).values()];
  }

  /** Call before each drawing. */
  rewind() {
    this.#drawn.clear();
  }

  cancel() {
    this.#choose([]);
  }

  /** @param {Picker['chosen']} chosen */
  #choose(chosen) {
    this.chosen = chosen;
    const complete = this.#open.find(({ steps }) => steps.length === chosen.length);
    if (complete) {
      this.chosen = chosen.slice(0, -1);
      this.#play(complete.move);
    } else this.#redraw();
  }

  /**
   * Draws a card or a place: a button while a click on it means something, and plain otherwise.
   * @type {(spot: string | undefined, options: SpotOptions, ...children: Child[]) => HTMLElement}
   */
  spot = (spot, { look = '', wish }, ...children) => {
    if (spot === undefined) return h('span', look, children);
    const copy = this.#drawn.get(spot) ?? 0;
    this.#drawn.set(spot, copy + 1);
    /** @type {(state: string, act: () => void, more?: object) => HTMLElement} */
    const button = (state, act, more) => {
      // By the second click of a double-click, another card may have slid under the pointer.
      const onclick = (/** @type {Event} */ event) => (event instanceof UIEvent && event.detail > 1) || act();
      return h(
        'button',
        { type: 'button', class: `${look} spot ${state}`, 'data-spot': spot, onclick, ...more },
        children,
      );
    };

    const depth = this.chosen.findIndex((it) => it.spot === spot && it.copy === copy);
    if (depth >= 0)
      return button('chosen', () => this.#choose(this.chosen.slice(0, depth)), { 'aria-pressed': 'true' });
    if (this.next.some((step) => step.spot === spot))
      return button('lit', () => this.#choose([...this.chosen, { spot, copy }]));
    // Another card may be picked up instead, but never played by a stray click.
    const starts = this.#paths.filter(({ steps }) => steps[0]?.spot === spot);
    if (starts.length)
      return button('', () =>
        this.#choose(starts.every(({ steps }) => steps.length > 1) ? [{ spot, copy }] : []),
      );
    if (wish && this.#paths.length) return button('barred', () => this.#play(wish));
    return h('span', look, children);
  };
}
