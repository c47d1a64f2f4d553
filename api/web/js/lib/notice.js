// One short message at a time, above the page.

import { Refused } from '../api/client.js';
import { fill, h } from './dom.js';
import { t } from './i18n.js';

/** @import { Child } from './dom.js' */

export const notices = h('div', { class: 'notices', role: 'alert' });

export const dismiss = () => notices.replaceChildren();

/**
 * @param {'good' | 'bad'} tone Good news goes away by itself.
 * @param {Child[]} message
 */
export function notify(tone, ...message) {
  const close = h('button', { class: 'close', 'aria-label': t('Dismiss', 'بستن'), onclick: dismiss }, '×');
  const notice = h('div', `notice ${tone}`, h('div', '', message), close);
  fill(notices, notice);
  if (tone === 'good') setTimeout(() => notice.remove(), 4000);
}

/** A few words for a code, to go above the server's own. @param {string} code */
function headline(code) {
  /** @type {Record<string, string>} */
  const known = {
    illegal_move: t('That move is not allowed.', 'این حرکت مجاز نیست.'),
    stale_seq: t('The table has changed since you last saw it.', 'میز از آخرین باری که دیدید عوض شده است.'),
    not_your_turn: t('It is not your turn.', 'نوبت شما نیست.'),
    not_your_seat: t('That seat is not yours.', 'این صندلی مال شما نیست.'),
    match_full: t('Every seat is taken.', 'همهٔ صندلی‌ها پر شده است.'),
    match_not_playing: t('The match is not being played.', 'مسابقه در جریان نیست.'),
    not_found: t('Not found.', 'پیدا نشد.'),
    unauthorized: t('The server does not know that token.', 'سرور این توکن را نمی‌شناسد.'),
    invalid_request: t('Something in the request is not valid.', 'چیزی در درخواست درست نیست.'),
    rate_limited: t('Too many requests. Wait a moment.', 'درخواست‌ها زیاد شد. کمی صبر کنید.'),
    unavailable: t('The server cannot be reached.', 'سرور در دسترس نیست.'),
    no_answer: t(
      'The server did not answer in time. If many tables are open in other windows, close some and try again.',
      'سرور به‌موقع پاسخ نداد. اگر میزهای زیادی در پنجره‌های دیگر باز است، چندتا را ببندید و دوباره امتحان کنید.',
    ),
  };
  return known[code] ?? t('The server refused.', 'سرور نپذیرفت.');
}

/** Says why the server refused. Any other error is a bug, and is thrown on. @param {unknown} error */
export function explain(error) {
  if (!(error instanceof Refused)) throw error;
  return [h('strong', '', headline(error.code)), error.message && h('p', 'reason', error.message)];
}

/** @param {unknown} error */
export const complain = (error) => notify('bad', explain(error));

/**
 * A handler that runs once at a time, so a double click asks only once, and shows any refusal.
 * @param {() => Promise<unknown>} action
 */
export function attempt(action) {
  let running = false;
  return (/** @type {Event} */ event) => {
    event.preventDefault();
    if (running) return;
    running = true;
    dismiss();
    void action()
      .catch(complain)
      .finally(() => (running = false));
  };
}
