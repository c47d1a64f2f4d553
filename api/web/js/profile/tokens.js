// The tokens by which browsers and programs act as the player.

import { adoptToken, issueToken, listTokens, replaceToken, revokeToken } from '../api/players.js';
import { me } from '../api/session.js';
import { h } from '../lib/dom.js';
import { Form, required, submitButton } from '../lib/form.js';
import { isolate, t } from '../lib/i18n.js';
import { done } from '../lib/notice.js';
import { carefulButton, copyButton, field, openDialog, panel, tag } from '../lib/widgets.js';

/** @import { IssuedToken, TokenScope, TokenSummary } from 'kharman-api' */

const SCOPES = /** @type {const} */ (['play', 'read', 'full']);

/** @param {TokenScope} scope */
const scopeName = (scope) =>
  ({ read: t('Only look', 'فقط دیدن'), play: t('Play', 'بازی'), full: t('Everything', 'همه‌چیز') })[scope];

/** @type {(token: TokenSummary, isLast: boolean) => HTMLElement} */
function tokenRow({ id, name, scope }, isLast) {
  const own = me()?.tokenId;
  const warning = own
    ? t('Whatever uses it is signed out.', 'هر چه از آن استفاده می‌کند خارج می‌شود.')
    : t(
        'Whatever uses it is signed out, and that may be this browser.',
        'هر چه از آن استفاده می‌کند خارج می‌شود، و شاید همین مرورگر باشد.',
      );
  const revoke = () => revokeToken(id).then(() => done(t('Revoked.', 'باطل شد.')));
  return h(
    'li',
    '',
    h('span', '', isolate(name), ' ', tag(scopeName(scope))),
    id === own
      ? tag(t('This browser', 'همین مرورگر'), 'turn')
      : !isLast && carefulButton(t('Revoke', 'ابطال'), warning, revoke),
  );
}

/** @param {IssuedToken} issued */
function showOnce({ name, token }) {
  const input = h('input', { readonly: true, dir: 'ltr', value: token });
  const label = t('It is shown only now', 'فقط همین یک بار نشان داده می‌شود');
  const dialog = openDialog(
    isolate(name),
    h(
      'div',
      'inline',
      field(label, input),
      copyButton(t('Copy', 'کپی'), () => token),
    ),
  );
  dialog.addEventListener('close', () => dispatchEvent(new Event('redraw')));
}

const issueForm = () =>
  new Form('token', 'inline', (form) => {
    const name = form.text('token-name', { label: t('A new token for', 'توکن تازه برای'), fault: required });
    const options = SCOPES.map((it) => /** @type {const} */ ([it, scopeName(it)]));
    const scope = form.choice('scope', { label: t('It may', 'اجازهٔ آن'), options, initial: 'play' });
    const send = async () => showOnce(await issueToken({ name: name.value, scope: scope.value }));
    return { content: [name.field, scope.field, submitButton(t('Make', 'ساختن'), '')], send };
  }).element;

export async function tokenPanel() {
  const { items } = await listTokens();
  const full = items.filter(({ scope }) => scope === 'full');
  const replace = () =>
    replaceToken().then(() => done(t('The old token no longer works.', 'توکن پیشین دیگر کار نمی‌کند.')));
  return panel(
    t('Tokens', 'توکن‌ها'),
    h(
      'p',
      '',
      t(
        'A token is your key. Copy this browser’s to play as yourself elsewhere, and show it to nobody.',
        'توکن کلید شماست. برای بازی در جای دیگر توکن این مرورگر را کپی کنید و به کسی نشانش ندهید.',
      ),
    ),
    h(
      'div',
      'buttons',
      copyButton(t('Copy token', 'کپی توکن'), () => me()?.token ?? ''),
      carefulButton(
        t('Replace token', 'تعویض توکن'),
        t(
          'This browser gets a new one. Every other token that may do everything stops working.',
          'این مرورگر توکنی تازه می‌گیرد. هر توکن دیگری که اجازهٔ همه‌چیز دارد از کار می‌افتد.',
        ),
        replace,
      ),
    ),
    h(
      'ul',
      'entries small',
      items.map((it) => tokenRow(it, full.length === 1 && it.scope === 'full')),
    ),
    issueForm(),
  );
}

export function adoptionPanel() {
  const form = new Form('adopt', 'inline', (form) => {
    const { value, field } = form.text('token', {
      label: t('Token', 'توکن'),
      attributes: { type: 'password', dir: 'ltr', autocomplete: 'off', maxlength: undefined },
      fault: (typed) =>
        !/^[0-9a-f]{64}$/i.test(typed) &&
        t('A token is 64 digits and letters from a to f.', 'توکن 64 رقم و حرف از a تا f است.'),
    });
    const send = async () => {
      await adoptToken(value.toLowerCase());
      done(t('Welcome back.', 'خوش برگشتید.'));
    };
    return { content: [field, submitButton(t('Use this token', 'ورود با این توکن'), '')], send };
  });
  const warning = t(
    'This replaces the present player here, so copy their token first.',
    'این کار جای بازیکن کنونی را می‌گیرد، پس اول توکنش را کپی کنید.',
  );
  return panel(
    t('Come from another browser', 'آمدن از مرورگری دیگر'),
    me() && h('p', '', warning),
    form.element,
  );
}
