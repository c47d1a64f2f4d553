// The part of a live table that is played on: the position, the dock and the keyboard's focus.

import { playMove } from '../api/routes.js';
import { designOf } from '../games/index.js';
import { fill, h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { dismiss } from '../lib/notice.js';
import { drawBoard } from './board.js';
import { choices, prompt } from './dock.js';
import { Picker } from './picker.js';
import { Recap } from './recap.js';
import { showRefusal } from './rules.js';

/** @import { Move, View } from 'kharman-api' */
/** @import { Child } from '../lib/dom.js' */
/** @import { LiveMatch } from './live.js' */
/** @import { Words } from './words.js' */

export class Stage {
  #board = h('div', 'position');
  #hand = h('div', {
    class: 'hand things',
    role: 'group',
    tabindex: 0,
    'aria-label': t('What you hold', 'دست شما'),
  });
  #prompt = h('p', { class: 'prompt', role: 'status' });
  #choices = h('div', 'choices');
  recap = new Recap();
  #dock = h('div', 'dock', this.recap.element, this.#hand, h('div', 'ask', this.#prompt, this.#choices));
  #picker = new Picker();
  element = h('div', { class: 'stage', tabindex: -1 }, this.#board, this.#dock);

  constructor() {
    new ResizeObserver(() => this.#markLongHand()).observe(this.#dock);
    this.element.addEventListener('keydown', (event) => this.#onKey(event));
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const { key, repeat, shiftKey, target } = event;
    if (key === 'Escape') this.#picker.cancel();
    // The focus moves on to the next choice, which a held key would make too.
    if (key === 'Enter' && repeat) event.preventDefault();
    // After a move, Tab skips the many cards that cannot be played.
    const first = key === 'Tab' && !shiftKey && target === this.element && this.element.querySelector('.lit');
    if (first instanceof HTMLElement) {
      event.preventDefault();
      first.focus();
    }
  }

  /** Shows something other than a position in play. @param {Child[]} content */
  cover(...content) {
    this.#picker = new Picker();
    this.#repaint(() => {
      fill(this.#board, content);
      for (const part of [this.#hand, this.#prompt, this.#choices]) fill(part);
      this.#dock.hidden = true;
    });
  }

  /**
   * @param {LiveMatch} live
   * @param {View} view
   * @param {Words} words
   */
  play(live, view, words) {
    const { match } = live;
    const draw = () =>
      this.#repaint(() => {
        const { board, hand } = drawBoard(match, view, { words, picker, docked: match.seat });
        fill(this.#board, board);
        fill(this.#hand, hand).hidden = match.seat === undefined;
        fill(this.#prompt, prompt(match, view, { words, picker }));
        fill(this.#choices, choices(picker));
        this.#dock.hidden = false;
        this.#markLongHand();
        this.#dock.classList.toggle('moving', match.legal_moves.length > 0);
      });
    const send = async (/** @type {Move} */ move) => {
      if (this.element.ariaBusy) return;
      dismiss();
      this.element.ariaBusy = 'true';
      try {
        live.accept(await playMove(match, move));
      } catch (error) {
        await showRefusal(error, words.game);
        if (this.#picker === picker) picker.cancel();
      }
    };
    const paths = match.legal_moves.map((move) => ({
      move,
      steps: designOf(match.game).steps(move, view, words),
    }));
    const picker = new Picker(paths, send, draw);
    this.#picker = picker;
    draw();
  }

  #markLongHand() {
    const hand = this.#hand;
    hand.classList.remove('long');
    hand.classList.toggle('long', hand.scrollWidth > hand.clientWidth + 12);
  }

  /** Drawing replaces the buttons, so the focus is put where the next choice is. @param {() => void} paint */
  #repaint(paint) {
    const { element } = this;
    const focused = element.contains(document.activeElement) && document.activeElement;
    const byKeyboard = focused && focused.matches(':focus-visible');
    const spot = focused && focused.getAttribute('data-spot');
    paint();
    element.ariaBusy = null;
    // As many of the next places as fit come into sight, the first for certain.
    const lit = this.#picker.chosen.length ? [...element.querySelectorAll('.lit')] : [];
    for (const place of [lit.at(-1), lit[0]]) place?.scrollIntoView({ block: 'nearest' });
    if (!focused || focused.isConnected) return;
    const next = this.#picker.chosen.length ? '.lit' : `.lit[data-spot="${spot}"], .handover`;
    const target = byKeyboard && element.querySelector(next);
    if (target instanceof HTMLElement) target.focus();
    else element.focus({ preventScroll: true });
  }
}
