// One short message at a time, above the page.

import { Refused } from '../api/client.js';
import { fill, h } from './dom.js';
import { t } from './i18n.js';
import { problemText } from './problems.js';

/** @import { Child } from './dom.js' */

export const notices = h('div', { class: 'notices', role: 'alert' });

/** Moves the notices into the dialog in front, if there is one. Behind it they could be neither read nor dismissed. */
export function frontNotices() {
  const dialog = [...document.querySelectorAll('dialog[open]')].at(-1);
  if (dialog) dialog.append(notices);
  else document.querySelector('main')?.before(notices);
}

export const dismiss = () => notices.replaceChildren();

/**
 * @param {'good' | 'bad' | 'plain'} tone Good news goes away by itself.
 * @param {Child[]} message
 */
export function notify(tone, ...message) {
  const close = h('button', { class: 'close', 'aria-label': t('Dismiss', 'بستن'), onclick: dismiss }, '×');
  const notice = h('div', `notice ${tone}`, h('div', '', message), close);
  fill(notices, notice);
  if (tone === 'good') setTimeout(() => notice.remove(), 4000);
}

/** Tells of a change that was made, and draws the screen again with it. @param {string} news */
export function done(news) {
  notify('good', news);
  dispatchEvent(new Event('redraw'));
}

/** Says why the server refused. Any other error is a bug, and is thrown on. @param {unknown} error */
export function explain(error) {
  if (!(error instanceof Refused)) throw error;
  const isOutage = error.code === 'unavailable';
  return h('strong', isOutage ? 'outage' : '', problemText(error));
}

/** @param {unknown} error */
export function complain(error) {
  if (!(error instanceof Refused && error.code === 'cancelled')) notify('bad', explain(error));
}

/**
 * A handler that runs once at a time, so a double click asks only once, and shows any refusal.
 * @param {() => Promise<unknown>} action
 */
export function attempt(action) {
  let running = false;
  return (/** @type {Event} */ event) => {
    event.preventDefault();
    // The second click of a double-click may have been meant for what was there before.
    if (running || (event instanceof UIEvent && event.detail > 1)) return;
    running = true;
    dismiss();
    void action()
      .catch(complain)
      .finally(() => (running = false));
  };
}
