// What the table shows instead of a position: before the start, between two players at one device,
// and after a match was called off.

import { abortMatch, giveUp, joinMatch, signIn } from '../api/routes.js';
import { me } from '../api/session.js';
import { designOf } from '../games/index.js';
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { attempt } from '../lib/notice.js';
import { button, carefulButton, copyButton, field, linkButton } from '../lib/widgets.js';
import { abortText, mySeats } from './words.js';

/** @import { AbortReason } from 'kharman-api' */
/** @import { Child } from '../lib/dom.js' */
/** @import { LiveMatch } from './live.js' */

/** @type {(game: string, title: string, ...content: Child[]) => HTMLElement} */
const curtain = (game, title, ...content) =>
  h(
    'div',
    `felt curtain ${game}`,
    h('section', 'panel', h('div', `cover ${game}`, designOf(game).cover()), h('h2', '', title), content),
  );

/** @param {LiveMatch} live */
function joinForm(live) {
  const name = h('input', { value: me()?.name, maxlength: 40, dir: 'auto', autocomplete: 'nickname' });
  const join = async () => {
    await signIn(name.value.trim());
    await joinMatch(live.match.id);
    await live.sitAt();
  };
  const submit = h('button', 'button primary', t('Take a seat', 'نشستن سر میز'));
  return h(
    'form',
    { class: 'inline', onsubmit: attempt(join) },
    field(t('Your name', 'نام شما'), name),
    submit,
  );
}

/** @param {LiveMatch} live */
export function waitingRoom(live) {
  const { id, game, seats, creator } = live.match;
  const [held] = mySeats(live.match);
  const invited = seats.find(({ kind, player }) => kind === 'invited' && player === me()?.id)?.seat;
  const mayJoin = invited !== undefined || (held === undefined && seats.some(({ kind }) => kind === 'open'));
  const mine = invited ?? held;
  const link = h('input', { readonly: true, dir: 'ltr', value: location.href, onfocus: () => link.select() });
  const leave = async (/** @type {number} */ seat) => live.show(await giveUp(id, 'leave', seat));
  const abort = async () => live.accept(await abortMatch(id));
  return curtain(
    game,
    t('Waiting for players', 'در انتظار بازیکنان'),
    h(
      'p',
      '',
      t(
        'The match starts as soon as every seat is taken.',
        'همین که همهٔ صندلی‌ها پر شود، مسابقه آغاز می‌شود.',
      ),
    ),
    mayJoin && joinForm(live),
    h(
      'div',
      'inline',
      field(t('Send this link to your friends', 'این پیوند را برای دوستانتان بفرستید'), link),
      copyButton(t('Copy', 'کپی'), () => link.value),
    ),
    h(
      'div',
      'buttons',
      mine !== undefined &&
        button(mine === invited ? t('Decline', 'رد دعوت') : t('Leave the seat', 'ترک صندلی'), () =>
          leave(mine),
        ),
      creator === me()?.id &&
        carefulButton(
          t('Call off', 'لغو مسابقه'),
          t('Nobody will be able to join.', 'دیگر کسی نمی‌تواند بپیوندد.'),
          abort,
        ),
    ),
  );
}

/**
 * @param {LiveMatch} live
 * @param {number} seat
 * @param {string} name
 */
export function handover(live, seat, name) {
  const show = button(t('Show my hand', 'دستم را نشان بده'), () => live.sitAt(seat), 'primary handover');
  return curtain(
    live.match.game,
    t(`Pass the device to ${name}`, `دستگاه را به ${name} بدهید`),
    h('div', 'buttons', show),
  );
}

/** @type {(game: string, reason: AbortReason) => HTMLElement} */
export const calledOff = (game, reason) =>
  curtain(game, abortText(reason), h('div', 'buttons', linkButton(t('Lobby', 'تالار'), '#/', 'primary')));
