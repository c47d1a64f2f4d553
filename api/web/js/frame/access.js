// What the page says when this browser's token is gone, or may only look.

import { become, scope, signedOut } from '../api/session.js';
import { h } from '../lib/dom.js';
import { isolate, t } from '../lib/i18n.js';
import { button, linkButton, panel } from '../lib/widgets.js';

export const onlyLooking = () =>
  t('This browser’s token may only look, not play.', 'توکن این مرورگر فقط اجازهٔ دیدن دارد، نه بازی.');

/** @param {string} name */
function signedOutPanel(name) {
  const startOver = async () => {
    become(undefined);
    dispatchEvent(new Event('redraw'));
  };
  const why = t(
    'This browser’s token was revoked or replaced, or the account was erased. To get your matches back, copy the token from a browser that is still signed in, or ask the server’s operator for a new one.',
    'توکن این مرورگر باطل یا عوض شده، یا حساب پاک شده است. برای بازگشت به مسابقه‌هایتان، توکن را از مرورگری که هنوز وارد است کپی کنید یا از مدیر سرور توکن تازه بخواهید.',
  );
  return panel(
    t(`You are no longer signed in as ${isolate(name)}`, `دیگر با نام ${isolate(name)} وارد نیستید`),
    h('p', '', why),
    h(
      'div',
      'buttons',
      location.hash !== '#/me' && linkButton(t('Paste a token', 'وارد کردن توکن'), '#/me', 'primary'),
      button(t('Go on as a new guest', 'ادامه به‌عنوان مهمانی تازه'), startOver),
    ),
  );
}

/** It stands above any screen. */
export function accessNote() {
  const name = signedOut();
  if (name !== null) return h('div', 'page narrow access', signedOutPanel(name));
  const change = h('a', { href: '#/me' }, t('Use another', 'ورود با توکنی دیگر'));
  return scope() === 'read' && h('p', 'access muted', onlyLooking(), ' ', change);
}
