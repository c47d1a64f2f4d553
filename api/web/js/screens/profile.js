// The player's own page: their name, ratings, tokens and blocks.

import { erasePlayer, refreshName, signIn } from '../api/players.js';
import { become, me, scope } from '../api/session.js';
import { alertsField } from '../frame/alerts.js';
import { h } from '../lib/dom.js';
import { Form, required, submitButton } from '../lib/form.js';
import { t } from '../lib/i18n.js';
import { done } from '../lib/notice.js';
import { carefulButton, copyButton, fullLink, muted, panel } from '../lib/widgets.js';
import { accountLog } from '../profile/audit.js';
import { blockPanel } from '../profile/blocks.js';
import { ratingPanels } from '../profile/ratings.js';
import { adoptionPanel, tokenPanel } from '../profile/tokens.js';

/** @import { Screen } from '../main.js' */

const nameForm = () =>
  new Form('name', 'inline', (form) => {
    const { value, field } = form.text('name', {
      label: t('Your name', 'نام شما'),
      initial: me()?.name,
      owner: me()?.id,
      fault: required,
      attributes: { autocomplete: 'nickname' },
    });
    const send = () => signIn(value).then(() => done(t('Saved.', 'ذخیره شد.')));
    return { content: [field, submitButton(t('Save', 'ذخیره'))], send };
  }).element;

/** @param {boolean} mayErase */
function leavingPanel(mayErase) {
  const signOut = async () => {
    become(undefined);
    done(t('This browser has forgotten you.', 'این مرورگر شما را فراموش کرد.'));
  };
  return panel(
    t('Leave', 'رفتن'),
    h(
      'div',
      'buttons',
      carefulButton(
        t('Sign out', 'خروج'),
        t('Without a copy of your token you cannot come back.', 'بی نسخه‌ای از توکن نمی‌توانید برگردید.'),
        signOut,
      ),
      mayErase &&
        carefulButton(
          t('Erase me', 'پاک کردن حساب'),
          t(
            'Your name and tokens go for good, and you forfeit your live matches.',
            'نام و توکن‌هایتان برای همیشه پاک می‌شود و مسابقه‌های جاری را می‌بازید.',
          ),
          () => erasePlayer().then(signOut),
        ),
    ),
  );
}

/** @type {Screen} */
export async function profile() {
  const title = h('h1', '', t('Profile', 'نمایه'));
  const player = await refreshName();
  if (!player) return h('div', 'page narrow', title, h('div', 'panel', nameForm()), adoptionPanel());
  const [ratings, log, managed] = await Promise.all([
    ratingPanels(player),
    accountLog(),
    scope() === 'full' && Promise.all([tokenPanel(), blockPanel()]),
  ]);
  const limited = t(
    'This browser’s token may not change your name, tokens or blocks.',
    'توکن این مرورگر اجازهٔ تغییر نام، توکن‌ها و مسدودها را ندارد.',
  );
  const link = copyButton(
    t('Copy a link by which friends invite you', 'کپی پیوندی که دوستان با آن دعوتتان کنند'),
    () => fullLink(`#/player/${player.id}`),
  );
  return h(
    'div',
    'page',
    title,
    h(
      'div',
      'shelves',
      h(
        'div',
        'panel',
        managed ? nameForm() : muted(limited),
        alertsField(),
        h('div', 'buttons small', link),
      ),
      ratings,
      managed,
      log,
      adoptionPanel(),
      leavingPanel(managed !== false),
    ),
  );
}
