// Buttons, fields and dialogs that every screen shares.

import { h } from './dom.js';
import { t } from './i18n.js';
import { attempt, frontNotices, notify } from './notice.js';

/** @import { Child } from './dom.js' */

/**
 * @param {Child} label
 * @param {() => Promise<unknown>} action
 * @param {string} [look]
 */
export const button = (label, action, look = '') =>
  h('button', { type: 'button', class: `button ${look}`, onclick: attempt(action) }, label);

/**
 * @param {Child} label
 * @param {string} href
 * @param {string} [look]
 */
export const linkButton = (label, href, look = '') => h('a', { class: `button ${look}`, href }, label);

/**
 * @param {Child} label
 * @param {HTMLElement} control
 * @param {Child} [help]
 */
export function field(label, control, help) {
  return h('div', 'field', h('label', '', h('span', '', label), control), help && h('small', '', help));
}

/**
 * @template {string | number} Value
 * @typedef {readonly (readonly [value: Value, label: string, disabled?: boolean])[]} Options
 */

/**
 * @template {string | number} Value
 * @param {string} name
 * @param {Options<Value>} options
 * @param {Value} chosen
 * @param {(value: Value) => void} onChange
 */
export function select(name, options, chosen, onChange) {
  const entries = options.map(([value, label, disabled]) =>
    h('option', { value, disabled, selected: value === chosen }, label),
  );
  const control = h('select', { name }, entries);
  control.addEventListener('change', () => onChange(options[control.selectedIndex]?.[0] ?? chosen));
  return control;
}

/**
 * @param {string} title
 * @param {Child[]} content
 */
export function openDialog(title, ...content) {
  const close = h(
    'button',
    { class: 'close', 'aria-label': t('Close', 'بستن'), onclick: () => dialog.close() },
    '×',
  );
  const dialog = h('dialog', { 'aria-label': title }, h('header', '', h('h2', '', title), close), content);
  dialog.addEventListener('close', () => {
    dialog.remove();
    frontNotices();
  });
  document.body.append(dialog);
  dialog.showModal();
  frontNotices();
  return dialog;
}

/**
 * A button for what cannot be undone.
 * @param {string} label
 * @param {string} warning
 * @param {() => Promise<unknown>} action
 * @param {string} [look]
 */
export function carefulButton(label, warning, action, look) {
  const ask = async () => {
    const keep = button(t('Cancel', 'انصراف'), async () => dialog.close());
    const proceed = button(label, async () => dialog.close('yes'), 'danger');
    const dialog = openDialog(label, h('p', '', warning), h('div', 'buttons', keep, proceed));
    await new Promise((closed) => dialog.addEventListener('close', closed));
    if (dialog.returnValue === 'yes') await action();
  };
  return button(label, ask, look);
}

/** Hands the reader a file. @type {(name: string, type: string, content: string) => void} */
export function saveFile(name, type, content) {
  const href = URL.createObjectURL(new Blob([content], { type }));
  h('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {() => void} onclick */
export const dismissButton = (onclick) =>
  h('button', { class: 'close', 'aria-label': t('Dismiss', 'بستن'), onclick }, '×');

/** An address of this page in full, to hand to someone. @param {string} hash */
export const fullLink = (hash) => new URL(hash, location.href).href;

/**
 * @param {string} label
 * @param {() => string} value
 */
export function copyButton(label, value) {
  return button(label, async () => {
    try {
      await navigator.clipboard.writeText(value());
      notify('good', t('Copied.', 'کپی شد.'));
    } catch {
      // Plain HTTP on a local network has no clipboard.
      const input = h('input', { readonly: true, dir: 'ltr', value: value() });
      openDialog(label, field(t('Copy this', 'این را کپی کنید'), input));
      input.select();
    }
  });
}

/**
 * @param {Child} title
 * @param {Child[]} content
 */
export const panel = (title, ...content) => h('section', 'panel', h('h2', '', title), content);

/** @param {string} words */
export const muted = (words) => h('p', 'muted', words);

/** @param {Child} label */
export const tag = (label, look = '') => h('span', `tag ${look}`, label);

/**
 * Links among which one is the page itself.
 * @param {string} label
 * @param {(readonly [label: string, href: string, current: boolean])[]} links
 */
export const tabs = (label, links) =>
  h(
    'nav',
    { class: 'buttons', 'aria-label': label },
    links.map(([text, href, current]) =>
      h('a', { class: 'button', href, 'aria-current': current && 'page' }, text),
    ),
  );

/**
 * A table whose first cell names each row.
 * @param {Child[]} titles
 * @param {Child[][]} rows
 */
export function grid(titles, rows) {
  const head = h(
    'tr',
    '',
    titles.map((title) => h('th', { scope: 'col' }, title)),
  );
  const body = rows.map(([name, ...cells]) =>
    h(
      'tr',
      '',
      h('th', { scope: 'row' }, name),
      cells.map((cell) => h('td', '', cell)),
    ),
  );
  return h(
    'div',
    { class: 'scrolls', tabindex: 0 },
    h('table', 'grid', h('thead', '', head), h('tbody', '', body)),
  );
}
