// Elements are built, never parsed, so a player's name can only ever be text.

/** @typedef {Node | string | false | null | undefined | Children} Child */
/** @typedef {{ readonly length: number, [Symbol.iterator](): Iterator<Child> }} Children */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: Event) => void)>} Attributes */

/**
 * @param {Child} child
 * @returns {(Node | string)[]}
 */
function flatten(child) {
  if (!child) return [];
  return typeof child === 'string' || child instanceof Node ? [child] : [...child].flatMap(flatten);
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...flatten(children));
  return element;
}

/** What tells a control from the others across two drawings. @param {Element} control */
const identity = (control) =>
  ['name', 'href', 'data-key'].map((it) => control.getAttribute(it)).find(Boolean) ?? control.textContent;

/**
 * Fills an element anew, and puts the focus and the caret back where they were.
 * @template {Element} E
 * @param {E} element
 * @param {Child[]} children
 */
export function refill(element, ...children) {
  const old = document.activeElement;
  const hadFocus = old && old !== element && element.contains(old);
  fill(element, children);
  if (!hadFocus) return element;
  const heir = [...element.querySelectorAll(old.tagName)].find((it) => identity(it) === identity(old));
  if (heir instanceof HTMLElement) heir.focus({ preventScroll: true });
  if (heir instanceof HTMLInputElement && old instanceof HTMLInputElement && old.selectionStart !== null)
    heir.setSelectionRange(old.selectionStart, old.selectionEnd);
  return element;
}

/**
 * Makes `draw` wait while a button or a link in `root` is pressed. Replacing it would lose the click.
 * @type {(root: HTMLElement, draw: () => void, left: AbortSignal) => () => void}
 */
export function betweenClicks(root, draw, left) {
  let [isPressed, isDue] = [false, false];
  const drawIfFree = () => {
    isDue = isPressed;
    if (!isPressed && !left.aborted) draw();
  };
  const release = () => {
    isPressed = false;
    // The click comes after the release.
    setTimeout(() => isDue && drawIfFree());
  };
  root.addEventListener('pointerdown', ({ target }) => {
    isPressed = target instanceof Element && target.closest('a, button') !== null;
  });
  for (const end of ['pointerup', 'pointercancel', 'dragend', 'contextmenu', 'blur'])
    addEventListener(end, release, { signal: left });
  return drawIfFree;
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes | string} attributes
 */
function dress(element, attributes) {
  const all = typeof attributes === 'string' ? { class: attributes || undefined } : attributes;
  for (const [name, value] of Object.entries(all)) {
    if (typeof value === 'function') element.addEventListener(name.replace(/^on/, ''), value);
    else if (value === true) element.setAttribute(name, '');
    else if (value !== false && value !== undefined) element.setAttribute(name, String(value));
  }
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes | string} attributes A string is the class.
 * @param {Child[]} children
 */
export function h(tag, attributes = '', ...children) {
  return fill(dress(document.createElement(tag), attributes), children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes | string} attributes A string is the class.
 * @param {Child[]} children
 */
export function svg(tag, attributes = '', ...children) {
  return fill(dress(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes), children);
}

/**
 * @template T
 * @param {number} count
 * @param {(index: number) => T} make
 */
export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/**
 * How often each item occurs, in the order of first appearance.
 * @template T
 * @param {readonly T[]} items
 * @returns {[T, number][]}
 */
export const tally = (items) =>
  [...new Set(items)].map((it) => [it, items.filter((other) => other === it).length]);

/** Words for a screen reader, where a picture tells everyone else. @param {string} words */
export const spoken = (words) => h('span', 'spoken', words);
