// The server's audit log: what was done to an account or a match, other than play.

import { getAuditLog } from '../api/players.js';
import { me } from '../api/session.js';
import { h } from '../lib/dom.js';
import { date, facts, isolate, t } from '../lib/i18n.js';
import { pagedList } from '../lib/paged.js';
import { muted, panel } from '../lib/widgets.js';

/** @import { AuditAction, AuditEntry } from 'kharman-api' */

const A_PAGE = 5;

/** @param {AuditAction} action */
const actionName = (action) =>
  ({
    hands_read: t('The hidden cards were read', 'کارت‌های پنهان خوانده شد'),
    match_aborted: t('The match was called off', 'مسابقه لغو شد'),
    player_suspended: t('The account was suspended', 'حساب معلق شد'),
    player_reinstated: t('The suspension was lifted', 'تعلیق برداشته شد'),
    player_renamed: t('The name was changed', 'نام عوض شد'),
    player_erased: t('The account was erased', 'حساب پاک شد'),
    token_issued: t('A token was made', 'توکنی ساخته شد'),
    token_revoked: t('A token was revoked', 'توکنی باطل شد'),
    outage: t('An outage held the clocks back', 'قطعی سرور ساعت‌ها را نگه داشت'),
    restored: t('The server was restored from a backup', 'سرور از نسخهٔ پشتیبان بازگردانده شد'),
  })[action];

/** @param {string} actor */
function byWhom(actor) {
  if (actor === 'operator') return t('By the operator', 'به دست مدیر سرور');
  if (actor === 'server') return t('By the server', 'به دست سرور');
  return actor === me()?.id
    ? t('By you', 'به دست شما')
    : t('By an app or a player', 'به دست برنامه یا بازیکنی');
}

/** @param {AuditEntry} entry */
function entryRow({ action, actor, at, match, reason }) {
  const href = `#/match/${match}`;
  const name = match && location.hash !== href ? h('a', { href }, actionName(action)) : actionName(action);
  const why = reason && `: ${isolate(reason)}`;
  return h('li', '', h('span', '', name, why, h('small', '', facts([byWhom(actor), date(at)]))));
}

/** @param {{ match?: string }} filter */
const entries = (filter) =>
  pagedList('entries', (cursor) => getAuditLog({ ...filter, cursor, limit: A_PAGE }), entryRow);

export const accountLog = async () =>
  panel(
    t('Audit log', 'دفتر رویدادها'),
    (await entries({})) ??
      muted(
        t(
          'Nothing has been done to your account or your matches.',
          'کاری با حساب یا مسابقه‌های شما نشده است.',
        ),
      ),
  );

/** Nothing, as long as nothing was done to the match. @param {string} match */
export async function matchLog(match) {
  const rows = await entries({ match });
  return rows && panel(t('Audit log', 'دفتر رویدادها'), rows);
}
