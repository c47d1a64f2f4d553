// The player's name, on a form that may be their first.

import { signIn } from '../api/players.js';
import { me, scope } from '../api/session.js';
import { t } from '../lib/i18n.js';

/** @param {import('../lib/form.js').Form} form */
export function nameEntry(form) {
  const { value, isEdited, field } = form.text('name', {
    label: t('Your name', 'نام شما'),
    initial: me()?.name,
    owner: me()?.id,
    attributes: { autocomplete: 'nickname', placeholder: t('Guest', 'مهمان') },
  });
  // A name that was left alone may be older than a rename made elsewhere.
  return { field: scope() === 'full' && field, signIn: () => signIn(isEdited ? value : undefined) };
}
