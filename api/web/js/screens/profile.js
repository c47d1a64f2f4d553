// The player's name, ratings and token.

import { erasePlayer, getMe, listGames, rotateToken, signIn } from '../api/routes.js';
import { become, me } from '../api/session.js';
import { h } from '../lib/dom.js';
import { n, t, text } from '../lib/i18n.js';
import { attempt, notify } from '../lib/notice.js';
import { carefulButton, copyButton, field, grid, panel } from '../lib/widgets.js';

/** @import { Credentials } from 'kharman-api' */
/** @import { Screen } from '../main.js' */

/** @param {string} news */
function done(news) {
  notify('good', news);
  dispatchEvent(new Event('redraw'));
}

function nameForm() {
  const name = h('input', {
    value: me()?.name,
    required: true,
    maxlength: 40,
    dir: 'auto',
    autocomplete: 'nickname',
  });
  const save = async () => {
    await signIn(name.value.trim());
    done(t('Saved.', 'ذخیره شد.'));
  };
  return h(
    'form',
    { class: 'inline', onsubmit: attempt(save) },
    field(t('Your name', 'نام شما'), name),
    h('button', 'button primary', t('Save', 'ذخیره')),
  );
}

function tokenForm() {
  const title = t('A token is 64 digits and letters from a to f.', 'توکن 64 رقم و حرف از a تا f است.');
  const input = h('input', {
    type: 'password',
    required: true,
    pattern: '\\s*[0-9a-fA-F]{64}\\s*',
    title,
    dir: 'ltr',
    autocomplete: 'off',
  });
  const adopt = async () => {
    const token = input.value.trim().toLowerCase();
    const { id, name = '' } = await getMe(token);
    become({ id, name, token });
    done(t('Welcome back.', 'خوش برگشتید.'));
  };
  const submit = h('button', 'button', t('Use this token', 'ورود با این توکن'));
  return panel(
    t('Come from another browser', 'آمدن از مرورگری دیگر'),
    me() &&
      h(
        'p',
        '',
        t(
          'This replaces the present player here, so copy their token first.',
          'این کار جای بازیکن کنونی را می‌گیرد، پس اول توکنش را کپی کنید.',
        ),
      ),
    h('form', { class: 'inline', onsubmit: attempt(adopt) }, field(t('Token', 'توکن'), input), submit),
  );
}

/** @param {Credentials} player */
function tokenPanel({ token }) {
  const rotate = async () => {
    become(await rotateToken());
    done(t('The old token no longer works.', 'توکن پیشین دیگر کار نمی‌کند.'));
  };
  const signOut = async () => {
    become(undefined);
    done(t('This browser has forgotten you.', 'این مرورگر شما را فراموش کرد.'));
  };
  return panel(
    t('Your token', 'توکن شما'),
    h(
      'p',
      '',
      t(
        'It is kept in this browser. Copy it to play as yourself elsewhere, and show it to nobody.',
        'در همین مرورگر نگه داشته می‌شود. برای بازی در جای دیگر کپی‌اش کنید و به کسی نشانش ندهید.',
      ),
    ),
    h(
      'div',
      'buttons',
      copyButton(t('Copy token', 'کپی توکن'), () => token),
      carefulButton(
        t('Replace token', 'تعویض توکن'),
        t('Every other browser will be signed out.', 'همهٔ مرورگرهای دیگر خارج می‌شوند.'),
        rotate,
      ),
      carefulButton(
        t('Sign out', 'خروج'),
        t('Without a copy of your token you cannot come back.', 'بی نسخه‌ای از توکن نمی‌توانید برگردید.'),
        signOut,
      ),
      carefulButton(
        t('Erase me', 'پاک کردن حساب'),
        t(
          'Your name and token go for good, and you forfeit your live matches.',
          'نام و توکنتان برای همیشه پاک می‌شود و مسابقه‌های جاری را می‌بازید.',
        ),
        () => erasePlayer().then(signOut),
      ),
    ),
  );
}

async function ratingsPanel() {
  const [{ ratings }, { items: games }] = await Promise.all([getMe(), listGames()]);
  const rows = games.flatMap(({ id, name }) =>
    ratings
      .filter(({ game }) => game === id)
      .map((it) => [text(name), n(it.rating, 1), n(it.matches), n(it.wins)]),
  );
  const titles = [t('Game', 'بازی'), t('Rating', 'درجه'), t('Matches', 'مسابقه'), t('Wins', 'برد')];
  return panel(
    t('Ratings', 'درجه‌ها'),
    rows.length
      ? grid(titles, rows)
      : h(
          'p',
          'muted',
          t('Finish a rated match to get one.', 'با تمام کردن یک مسابقهٔ رده‌بندی‌شده درجه می‌گیرید.'),
        ),
  );
}

/** @type {Screen} */
export async function profile() {
  const player = me();
  return h(
    'div',
    'page narrow',
    h('h1', '', t('Profile', 'نمایه')),
    h('div', 'panel', nameForm()),
    player && [await ratingsPanel(), tokenPanel(player)],
    tokenForm(),
  );
}
