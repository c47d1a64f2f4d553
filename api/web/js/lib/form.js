// A form that is drawn anew after each choice, so that it offers only what goes together. What was entered
// outlasts a refresh, a reload and a change of language, until the form is sent or forgotten.

import { h, refill } from './dom.js';
import { plainDigits, t } from './i18n.js';
import { attempt } from './notice.js';
import { parseObject, tab } from './storage.js';
import { field, select } from './widgets.js';

/** @import { Child } from './dom.js' */
/** @import { Options } from './widgets.js' */
/**
 * @template Value
 * @typedef {{ value: Value, field: HTMLElement }} Entry
 */
/** @typedef {{ content: Child, send: () => Promise<unknown> }} Drawing */

export class Form {
  #key;
  #draw;
  #entered;
  /** A text keeps the value that it was first drawn with, which is what the player sees. @type {Record<string, string>} */
  #initial = {};
  /** The first control whose text will not do. @type {string | undefined} */
  #faulty;
  #showsFaults = false;

  /**
   * @param {string} name It differs from that of any other form at this address.
   * @param {string} look
   * @param {(form: Form) => Drawing} draw Asks the form for its entries, and says what to do with them.
   */
  constructor(name, look, draw) {
    this.#key = `form.${name}${location.hash}`;
    this.#draw = draw;
    this.#entered = parseObject(tab.recall(this.#key));
    // The browser's own messages would be in its language, not the page's.
    this.element = h('form', { class: look, novalidate: true, onsubmit: attempt(() => this.#send()) });
    this.#redraw();
  }

  #redraw() {
    refill(this.element, this.#draw(this).content);
  }

  async #send() {
    this.#faulty = undefined;
    const { send } = this.#draw(this);
    if (this.#faulty) {
      this.#showsFaults = true;
      this.#redraw();
      const control = this.element.elements.namedItem(this.#faulty);
      if (control instanceof HTMLElement) control.focus();
      return;
    }
    this.forget();
    await send().catch((error) => {
      this.#keep();
      throw error;
    });
  }

  /** @type {(name: string, value: unknown) => void} */
  #enter(name, value) {
    this.#entered[name] = value;
    this.#keep();
  }

  /** What was chosen in an entry that is drawn later. @param {string} name */
  entered(name) {
    return this.#entered[name];
  }

  /** Drops what was entered, so that the next such form starts afresh. */
  forget() {
    tab.remember(this.#key, null);
  }

  /** A secret is never stored. */
  #keep() {
    if (!this.element.querySelector('[type=password]'))
      tab.remember(this.#key, JSON.stringify(this.#entered));
  }

  /**
   * A choice that is no longer on offer gives way to `initial`, or else to the first that is.
   * @template {string | number} Value
   * @param {string} name
   * @param {{ label: Child, options: Options<Value>, initial: Value, help?: Child }} design
   * @returns {Entry<Value>}
   */
  choice(name, { label, options, initial, help }) {
    const offered = options.flatMap(([value, , disabled]) => (disabled ? [] : [value]));
    const offer = (/** @type {unknown} */ wanted) => offered.find((it) => it === wanted);
    const value = offer(this.#entered[name]) ?? offer(initial) ?? offered[0] ?? initial;
    const control = select(name, options, value, (chosen) => {
      this.#enter(name, chosen);
      this.#redraw();
    });
    return { value, field: field(label, control, help) };
  }

  /** @type {(name: string, design: { label: string, help?: string, disabled?: boolean }) => Entry<boolean>} */
  tick(name, { label, help, disabled }) {
    const value = !disabled && this.#entered[name] === true;
    const onchange = () => {
      this.#enter(name, box.checked);
      this.#redraw();
    };
    const box = h('input', { type: 'checkbox', name, checked: value, disabled, onchange });
    return { value, field: field(label, box, help) };
  }

  /**
   * @param {string} name
   * @param {object} design
   * @param {string} design.label
   * @param {string} [design.initial]
   * @param {string} [design.owner] What was typed for one owner is not offered to another.
   * @param {string} [design.help]
   * @param {(value: string) => string | false} [design.fault] What is wrong with the text.
   * @param {import('./dom.js').Attributes} [design.attributes]
   * @returns {Entry<string> & { isEdited: boolean }}
   */
  text(name, { label, initial = '', owner = '', help, fault, attributes }) {
    const key = name + owner;
    const first = (this.#initial[key] ??= initial);
    const typed = String(this.#entered[key] ?? first);
    const value = typed.trim();
    const wrong = fault?.(value);
    if (wrong) this.#faulty ??= name;
    const complaint = this.#showsFaults && wrong && h('b', { class: 'invalid', role: 'alert' }, wrong);
    const input = h('input', {
      name,
      value: typed,
      dir: 'auto',
      maxlength: 40,
      'aria-invalid': complaint && 'true',
      oninput: () => this.#enter(key, input.value),
      ...attributes,
    });
    return { value, isEdited: value !== first, field: field(label, input, complaint || help) };
  }

  /**
   * A whole number in any digits, or nothing.
   * @type {(name: string, design: { label: string, help?: string, min: number, max: number }) => Entry<number | undefined>}
   */
  number(name, { label, help, min, max }) {
    const parse = (/** @type {string} */ typed) =>
      /^\d+$/.test(plainDigits(typed)) ? Number(plainDigits(typed)) : NaN;
    const fault = (/** @type {string} */ typed) =>
      typed !== '' &&
      !(parse(typed) >= min && parse(typed) <= max) &&
      t(`Give a whole number from ${min} to ${max}.`, `عددی صحیح از ${min} تا ${max} بنویسید.`);
    const { value, field } = this.text(name, { label, help, fault, attributes: { inputmode: 'numeric' } });
    return { value: value ? parse(value) : undefined, field };
  }
}

/** @param {string} value */
export const required = (value) => !value && t('This cannot be left empty.', 'این را نمی‌شود خالی گذاشت.');

/** @type {(label: string, look?: string) => HTMLElement} */
export const submitButton = (label, look = 'primary') => h('button', `button ${look}`, label);
