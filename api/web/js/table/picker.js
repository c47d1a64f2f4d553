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
 * @property {string} [why] Why it cannot be picked up, where no one move stands for it.
 */
/**
 * @typedef {object} Hands What a picker acts through.
 * @property {(move: Move) => void} play
 * @property {() => void} redraw
 * @property {(move: Move | undefined) => void} consider The pointer or the focus is on a move's last spot, or has left it.
 * @property {(wish: Move) => void} explain
 * @property {() => boolean} isCareful Whether a whole move waits to be confirmed.
 */

/** By the second click of a double-click, something else may have slid under the pointer. @param {() => void} act */
export const singleClick = (act) => (/** @type {Event} */ event) => {
  if (!(event instanceof UIEvent && event.detail > 1)) act();
};

export class Picker {
  /** The clicks so far. `copy` tells equal cards apart. @type {{ spot: string, copy: number }[]} */
  chosen = [];
  /** While a move is on its way, nothing else can be chosen. */
  isSending = false;
  /** @type {Map<string, number>} */
  #drawn = new Map();
  #paths;
  #hands;

  /**
   * @param {{ move: Move, steps: Step[] }[]} [paths]
   * @param {Hands} [hands]
   */
  constructor(paths = [], hands) {
    this.#paths = paths;
    this.#hands = hands;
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

  /** The move that the clicks so far spell in full. */
  get whole() {
    return this.#open.find(({ steps }) => steps.length === this.chosen.length)?.move;
  }

  /** Whether that is a move of one button, such as a pass. */
  get isBare() {
    return this.chosen.length === 1 && this.#open.some(({ steps }) => steps[0]?.label !== undefined);
  }

  /** Call before each drawing. */
  rewind() {
    this.#drawn.clear();
  }

  cancel() {
    this.#choose([]);
  }

  confirm() {
    const move = this.whole;
    if (!move || this.isSending) return;
    this.isSending = true;
    this.#hands?.play(move);
  }

  /** @param {Picker['chosen']} chosen */
  #choose(chosen) {
    if (this.isSending) return;
    this.chosen = chosen;
    if (this.whole && !this.#hands?.isCareful()) this.confirm();
    else this.#hands?.redraw();
  }

  /** The listeners that preview the move which a click on `spot` would complete. @param {string} spot */
  #previewing(spot) {
    const depth = this.chosen.length;
    const path = this.#open.find(({ steps }) => steps.length === depth + 1 && steps[depth]?.spot === spot);
    const [enter, leave] = [path?.move, undefined].map((move) => () => {
      if (!this.whole) this.#hands?.consider(move);
    });
    return path && { onmouseenter: enter, onfocus: enter, onmouseleave: leave, onblur: leave };
  }

  /**
   * Draws a card or a place: a button while a click on it means something, and plain otherwise.
   * @type {(spot: string | undefined, options: SpotOptions, ...children: Child[]) => HTMLElement}
   */
  spot = (spot, { look = '', wish, why }, ...children) => {
    const idle = () => h('span', { class: look, 'data-why': !this.chosen.length && why }, children);
    if (spot === undefined) return idle();
    const copy = this.#drawn.get(spot) ?? 0;
    this.#drawn.set(spot, copy + 1);
    /** @type {(state: string, act: () => void, more?: object) => HTMLElement} */
    const button = (state, act, more) =>
      h(
        'button',
        {
          type: 'button',
          class: `${look} spot ${state}`,
          'data-spot': spot,
          onclick: singleClick(act),
          ...more,
        },
        children,
      );

    const depth = this.chosen.findIndex((it) => it.spot === spot && it.copy === copy);
    if (depth >= 0)
      return button('chosen', () => this.#choose(this.chosen.slice(0, depth)), { 'aria-pressed': 'true' });
    if (this.next.some((step) => step.spot === spot))
      return button('lit', () => this.#choose([...this.chosen, { spot, copy }]), this.#previewing(spot));
    // Another card may be picked up instead, but never played by a stray click.
    const starts = this.#paths.filter(({ steps }) => steps[0]?.spot === spot);
    const isSafe = () => this.#hands?.isCareful() || starts.every(({ steps }) => steps.length > 1);
    if (starts.length) return button('', () => this.#choose(isSafe() ? [{ spot, copy }] : []));
    if (wish && this.#paths.length && !this.chosen.length)
      return button('barred', () => this.#hands?.explain(wish));
    return idle();
  };
}
