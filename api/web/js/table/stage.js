// The part of a live table that is played on: the position, the dock and the keyboard's focus.

import { isInDoubt } from '../api/command.js';
import { playMove } from '../api/matches.js';
import { scope } from '../api/session.js';
import { designOf } from '../games/index.js';
import { fill, h, refill } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { dismiss, notify } from '../lib/notice.js';
import { drawBoard } from './board.js';
import { Forecast } from './forecast.js';
import { Hand } from './hand.js';
import { personalize } from './log.js';
import { Milestone } from './milestone.js';
import { Picker, singleClick } from './picker.js';
import { choices, prompt } from './prompt.js';
import { Recap } from './recap.js';
import { explainClick, explainWish, showRefusal } from './why.js';

/** @import { Event, Match, Move, View } from 'kharman-api' */
/** @import { Child } from '../lib/dom.js' */
/** @import { LiveMatch } from './live.js' */
/** @import { Turn } from './prompt.js' */
/** @import { Words } from './words.js' */

/** The choices that a turn offers, as something to compare. @param {Turn} turn */
const offer = ({ match }) => JSON.stringify([match.seat, match.legal_moves]);

export class Stage {
  recap = new Recap();
  milestone = new Milestone();
  /** Places for the screen to fill: above the board, and beside the prompt. */
  above = h('div', 'above');
  aside = h('div', 'aside small');
  #board = h('div', 'position');
  #hand = new Hand();
  #forecast = new Forecast();
  #prompt = h('p', { class: 'prompt', role: 'status' });
  #choices = h('div', 'choices');
  #dock = h(
    'div',
    'dock',
    this.recap.element,
    this.#hand.element,
    h('div', 'ask', this.#forecast.element, this.#prompt, this.#choices, this.aside),
  );
  element = h(
    'div',
    { class: 'stage', tabindex: -1 },
    h('div', 'field-of-play', this.above, this.milestone.element, this.#board),
    this.#dock,
  );
  /** @type {Turn | undefined} */
  #turn;
  /** A finger cannot hover to see what a move does, and easily misses. */
  #isTouched = matchMedia('(pointer: coarse)').matches;
  /** The seat for which the last move was made here. @type {number | undefined} */
  #mover;
  /** The match on which a move was given up that may have arrived. @type {Match | undefined} */
  #doubted;

  constructor() {
    const { element } = this;
    const onResize = () => {
      this.#hand.measure();
      this.#reveal();
    };
    new ResizeObserver(() => requestAnimationFrame(onResize)).observe(this.#dock);
    element.addEventListener('pointerdown', (event) => (this.#isTouched = event.pointerType !== 'mouse'));
    element.addEventListener('keydown', (event) => this.#onKey(event));
    element.addEventListener('click', (event) => singleClick(() => this.#onClick(event.target))(event));
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const { key, repeat, shiftKey, target } = event;
    if (key === 'Escape') this.#turn?.picker.cancel();
    // The focus moves on to the next choice, which a held key would make too.
    if (key === 'Enter' && repeat) event.preventDefault();
    // After a move, Tab skips the many cards that cannot be played.
    const first = key === 'Tab' && !shiftKey && target === this.element && this.element.querySelector('.lit');
    if (first instanceof HTMLElement) {
      event.preventDefault();
      first.focus();
    }
  }

  /** @param {EventTarget | null} target */
  #onClick(target) {
    if (!this.#turn || !(target instanceof Element) || target.closest('button')) return;
    const piece = target.closest('.card, .token, .plots, .basket, .backs');
    if (piece) explainClick(this.#turn, piece);
  }

  /** Shows something other than a position in play. @param {Child[]} content */
  cover(...content) {
    this.#turn = undefined;
    this.#repaint(() => {
      refill(this.#board, content);
      this.#hand.show(undefined);
      for (const part of [this.#prompt, this.#choices]) fill(part);
      this.#dock.hidden = true;
    });
  }

  /**
   * @param {LiveMatch} live
   * @param {View} view
   * @param {Words} words
   */
  play(live, view, words) {
    const match = scope() === 'read' ? { ...live.match, legal_moves: [] } : live.match;
    const paths = match.legal_moves.map((move, index) => ({
      move,
      steps: designOf(match.game).steps(
        move,
        personalize(match.move_texts?.[index] ?? '', words),
        view,
        words,
      ),
    }));
    // Where no cover comes between two players, a second press of Pass would be taken for the next one's.
    const hasTurned = !designOf(match.game).hasSecretHands && (this.#mover ?? match.seat) !== match.seat;
    /** @type {Picker} */
    const picker = new Picker(paths, {
      play: (move) => void this.#send(live, turn, move),
      redraw: () => {
        dismiss();
        this.#draw(turn);
      },
      consider: (move) => (move ? void this.#forecast.show(turn, move) : this.#forecast.clear()),
      explain: (wish) => void explainWish(turn, wish),
      isCareful: () => this.#isTouched || (hasTurned && picker.isBare),
    });
    const [before, turn] = [this.#turn, { match, view, words, picker }];
    // Another seat's move at the same time leaves a half-made choice as it is.
    if (before && !before.picker.isSending && offer(before) === offer(turn))
      picker.chosen = before.picker.chosen;
    this.#turn = turn;
    this.#draw(turn);
  }

  /** @param {Turn} turn */
  #draw(turn) {
    const { match, view, words, picker } = turn;
    this.#repaint(() => {
      const { board, hand } = drawBoard(match, view, { words, picker, docked: match.seat });
      fill(this.#board, board);
      this.#dock.hidden = false;
      this.#dock.classList.toggle('moving', match.legal_moves.length > 0);
      this.#ask(turn);
      this.#hand.show(hand);
    });
    if (picker.whole) void this.#forecast.show(turn, picker.whole);
  }

  /** @param {Turn} turn */
  #ask(turn) {
    fill(this.#prompt, prompt(turn));
    fill(this.#choices, choices(turn.picker));
  }

  /** @type {(live: LiveMatch, turn: Turn, move: Move) => Promise<void>} */
  async #send(live, turn, move) {
    dismiss();
    this.#repaint(() => this.#ask(turn));
    const doubted = this.#doubted;
    [this.#mover, this.#doubted] = [turn.match.seat, undefined];
    try {
      live.accept(await playMove(turn.match, move));
    } catch (error) {
      turn.picker.isSending = false;
      if (this.#turn === turn) turn.picker.cancel();
      await showRefusal(error, turn.words);
      this.#doubted = doubted ?? (isInDoubt(error) ? turn.match : undefined);
      this.settleDoubt(live.events);
    }
    // The dialog about a slow command gives the focus back to a button that is gone.
    if (document.activeElement === document.body) this.element.focus({ preventScroll: true });
  }

  /** Says so if a move that was given up has been played after all. @param {Event[]} events */
  settleDoubt(events) {
    if (!this.#doubted) return;
    const { seq, seat } = this.#doubted;
    if (!events.slice(seq).some(({ data }) => data.type === 'move_played' && data.seat === seat)) return;
    this.#doubted = undefined;
    notify(
      'plain',
      t(
        'Your move had reached the server after all, and was played.',
        'حرکتتان به سرور رسیده بود و انجام شد.',
      ),
    );
  }

  /** Brings the picked card and the next places out from under the dock: as many as fit, the first next one for certain. */
  #reveal() {
    const picker = this.#turn?.picker;
    this.element.style.setProperty('--dock', `${this.#dock.offsetHeight}px`);
    if (!picker?.chosen.length || picker.isSending) return;
    const lit = [...this.#board.querySelectorAll('.lit')];
    const held = this.#hand.element.querySelector('.lit');
    for (const place of [this.#board.querySelector('.chosen'), lit.at(-1), lit[0], held])
      place?.scrollIntoView({ block: 'nearest' });
  }

  /** Drawing replaces the buttons, so the focus is put where the next choice is. @param {() => void} paint */
  #repaint(paint) {
    const { element } = this;
    const picker = this.#turn?.picker;
    const focused = element.contains(document.activeElement) && document.activeElement;
    const byKeyboard = focused && focused.matches(':focus-visible');
    const spot = focused && focused.getAttribute('data-spot');
    paint();
    this.#forecast.clear();
    element.ariaBusy = picker?.isSending ? 'true' : null;
    const isChoosing = picker && picker.chosen.length > 0 && !picker.isSending;
    this.#reveal();
    if (!focused || element.contains(document.activeElement)) return;
    const next = isChoosing ? '.lit, .confirm' : `.lit[data-spot="${spot}"]`;
    const target = byKeyboard && element.querySelector(next);
    if (target instanceof HTMLElement) target.focus();
    else element.focus({ preventScroll: true });
  }
}
