// The offer to save a token that only this browser has. Safari clears a site's storage after a week away.

import { me } from '../api/session.js';
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { recall, remember } from '../lib/storage.js';
import { button, panel, saveFile } from '../lib/widgets.js';

/** It is made until it is answered, once for each token that was made here. */
export function saveTokenOffer() {
  const { token = '', tokenId } = me() ?? {};
  if (!tokenId || recall('offered') === tokenId) return undefined;
  const answer = async () => {
    remember('offered', tokenId);
    offer.remove();
  };
  const save = async () => {
    saveFile('kharman-token.txt', 'text/plain', `${token}\n`);
    await answer();
  };
  const why = t(
    'Only this browser has the token that is your key, and some browsers forget it after a week away. With a copy, which you paste in your profile, you can always come back.',
    'توکن، کلید شما، فقط در همین مرورگر است و بعضی مرورگرها پس از یک هفته غیبت فراموشش می‌کنند. با نسخه‌ای از آن، که در نمایه وارد می‌کنید، همیشه می‌توانید برگردید.',
  );
  const offer = panel(
    t('Keep your player', 'بازیکنتان را نگه دارید'),
    h('p', '', why),
    h(
      'div',
      'buttons small',
      button(t('Save my token', 'ذخیرهٔ توکن من'), save),
      button(t('No, thanks', 'نه، ممنون'), answer),
    ),
  );
  return offer;
}
