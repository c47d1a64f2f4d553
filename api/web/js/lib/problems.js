// Refusals in a player's words. The server's own are for programmers, and speak of headers and fields.

import { t } from './i18n.js';

/** @param {import('../api/client.js').Refused} refusal */
export function problemText({ code, field }) {
  if (code === 'invalid_request' && field === 'name')
    return t(
      'A name needs 1 to 40 characters on one line, and must show something.',
      'نام باید 1 تا 40 نویسه در یک سطر باشد و چیزی از آن دیده شود.',
    );
  /** @type {Record<string, string>} */
  const known = {
    illegal_move: t('That move is not allowed.', 'این حرکت مجاز نیست.'),
    stale_seq: t(
      'The table has changed since you last saw it. Look again, then choose.',
      'میز از آخرین باری که دیدید عوض شده است. دوباره نگاه کنید و برگزینید.',
    ),
    not_your_turn: t('It is not your turn.', 'نوبت شما نیست.'),
    not_your_seat: t('That seat is not yours.', 'این صندلی مال شما نیست.'),
    match_full: t('Every place is taken.', 'همهٔ جاها پر شده است.'),
    match_not_playing: t('The match is not being played.', 'مسابقه در جریان نیست.'),
    match_not_open: t('It is too late: it has started.', 'دیر شده است: آغاز شده.'),
    match_not_over: t('The match is not over yet.', 'مسابقه هنوز تمام نشده است.'),
    match_not_finished: t('The match has no result.', 'مسابقه نتیجه‌ای ندارد.'),
    not_found: t(
      'Not found. The link may be cut short, or lead to something private.',
      'پیدا نشد. شاید پیوند ناقص است یا به چیزی خصوصی می‌رسد.',
    ),
    unauthorized: t('The server does not know that token.', 'سرور این توکن را نمی‌شناسد.'),
    signed_out: t(
      'This browser is signed out. The top of the page says how to go on.',
      'این مرورگر از حساب خارج شده است. راه ادامه در بالای صفحه آمده.',
    ),
    forbidden: t(
      'You may not do that. A player may have blocked you or left, or you may be suspended.',
      'اجازهٔ این کار را ندارید. شاید بازیکنی شما را مسدود کرده یا رفته است، یا حسابتان معلق است.',
    ),
    invalid_request: t('The server does not accept those choices.', 'سرور این انتخاب‌ها را نمی‌پذیرد.'),
    rate_limited: t(
      'That is too many for now. Wait a little, or end some that you have already.',
      'فعلاً بیش از این نمی‌شود. کمی صبر کنید یا چندتا از قبلی‌ها را تمام کنید.',
    ),
    broken: t(
      'The server failed at this. Its operator can see why.',
      'سرور از پس این کار برنیامد. مدیر سرور می‌تواند دلیلش را ببیند.',
    ),
    unavailable: t('The server cannot be reached.', 'سرور در دسترس نیست.'),
    no_answer: t(
      'The server did not answer in time. If many tables are open in other windows, close some and try again.',
      'سرور به‌موقع پاسخ نداد. اگر میزهای زیادی در پنجره‌های دیگر باز است، چندتا را ببندید و دوباره امتحان کنید.',
    ),
  };
  return known[code] ?? t('The server refused.', 'سرور نپذیرفت.');
}
