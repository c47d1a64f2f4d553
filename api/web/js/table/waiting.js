// What the table shows instead of a position: before the start, between two players at one device,
// and after a match was called off.

import { abortMatch, giveUp, joinMatch } from '../api/matches.js';
import { me } from '../api/session.js';
import { nameEntry } from '../forms/name.js';
import { designOf } from '../games/index.js';
import { clock } from '../lib/clock.js';
import { h } from '../lib/dom.js';
import { Form, submitButton } from '../lib/form.js';
import { t, together } from '../lib/i18n.js';
import { button, carefulButton, copyButton, field, linkButton } from '../lib/widgets.js';
import { activeSeats, invitedSeat, mySeats } from './seats.js';
import { termTags } from './terms.js';

/** @import { AbortReason, Game, Match } from 'kharman-api' */
/** @import { Child } from '../lib/dom.js' */
/** @import { LiveMatch } from './live.js' */
/** @import { Words } from './words.js' */

/** @type {(game: string, title: string, ...content: Child[]) => HTMLElement} */
const curtain = (game, title, ...content) =>
  h(
    'div',
    `felt curtain ${game}`,
    h('section', 'panel', h('div', `cover ${game}`, designOf(game).cover()), h('h2', '', title), content),
  );

/** @param {LiveMatch} live */
const joinForm = (live) =>
  new Form('join', 'inline plays', (form) => {
    const name = nameEntry(form);
    const send = async () => {
      await name.signIn();
      await joinMatch(live.match.id);
      await live.sit();
    };
    return { content: [name.field, submitButton(t('Take a seat', 'نشستن سر میز'))], send };
  }).element;

function linkToSend() {
  const link = h('input', {
    name: 'link',
    readonly: true,
    dir: 'ltr',
    value: location.href,
    onfocus: () => link.select(),
  });
  return h(
    'div',
    'inline',
    field(t('Send this link to your friends', 'این پیوند را برای دوستانتان بفرستید'), link),
    copyButton(t('Copy', 'کپی'), () => link.value),
  );
}

/** @type {(match: Match, isInvited: boolean) => string} */
function costOfLeaving({ tournament, visibility, creator, join_by }, isInvited) {
  if (tournament)
    return t(
      'You lose this table, and your opponent gets its point.',
      'این میز را می‌بازید و امتیازش به حریف می‌رسد.',
    );
  const isTimedHost = join_by !== undefined && creator === me()?.id;
  // The server, whose id is all zeros, keeps every seat of a match that it arranges.
  if (isInvited || isTimedHost || visibility === 'private' || /^0+$/.test(creator))
    return t('This calls the match off for everyone.', 'مسابقه برای همه لغو می‌شود.');
  // A seat that is taken no longer says whether it was kept for its player.
  return t(
    'If you were invited, this calls the match off for everyone. Otherwise anyone may take your seat.',
    'اگر دعوت شده بودید، مسابقه برای همه لغو می‌شود. وگرنه هر کسی می‌تواند جای شما بنشیند.',
  );
}

/** @type {(live: LiveMatch, seat: number) => HTMLElement} */
function leaveButton(live, seat) {
  const { match } = live;
  const isInvited = seat === invitedSeat(match);
  const label = isInvited ? t('Decline', 'رد دعوت') : t('Leave the seat', 'ترک صندلی');
  const leave = async () => live.show(await giveUp(match.id, 'leave', seat));
  return carefulButton(label, costOfLeaving(match, isInvited), leave, 'plays');
}

/** @type {(live: LiveMatch, game: Game) => HTMLElement} */
export function waitingRoom(live, game) {
  const { match } = live;
  const { id, seats, creator, join_by } = match;
  const [[held], invited] = [mySeats(match), invitedSeat(match)];
  const hasRoom = seats.some(({ kind }) => kind === 'open');
  const mine = invited ?? held;
  const abort = async () => live.accept(await abortMatch(id));
  return curtain(
    game.id,
    invited === undefined
      ? t('Waiting for players', 'در انتظار بازیکنان')
      : t('You are invited', 'دعوت شده‌اید'),
    termTags(match, game),
    h(
      'p',
      '',
      t(
        'The match starts, and its clock with it, as soon as every seat is taken.',
        'همین که همهٔ صندلی‌ها پر شود، مسابقه و ساعتش به راه می‌افتد.',
      ),
    ),
    match.tournament &&
      h('p', '', t('Whoever does not sit down loses this table.', 'هر که ننشیند این میز را می‌بازد.')),
    join_by && h('p', '', t('Time left to sit down: ', 'زمان مانده برای نشستن: '), clock(join_by)),
    (invited !== undefined || (held === undefined && hasRoom)) && joinForm(live),
    hasRoom && linkToSend(),
    h(
      'div',
      'buttons',
      mine !== undefined && leaveButton(live, mine),
      creator === me()?.id &&
        carefulButton(
          t('Call off', 'لغو مسابقه'),
          t('Nobody will be able to join.', 'دیگر کسی نمی‌تواند بپیوندد.'),
          abort,
          'plays',
        ),
    ),
  );
}

/** @type {(game: string, name: string, take: () => Promise<void>) => HTMLElement} */
export const handover = (game, name, take) =>
  curtain(
    game,
    t(`Pass the device to ${name}`, `دستگاه را به ${name} بدهید`),
    h('div', 'buttons', button(t('Show my hand', 'دستم را نشان بده'), take, 'primary')),
  );

/** The cover while only players elsewhere must move. @type {(match: Match, words: Words, take: (seat: number) => Promise<void>) => HTMLElement} */
export function handsDown(match, words, take) {
  const names = together(match.to_move.map(words.who));
  const looks = activeSeats(match).map((seat) =>
    button(t(`Show the hand of ${words.who(seat)}`, `نمایش دست ${words.who(seat)}`), () => take(seat)),
  );
  return curtain(match.game, t(`Waiting for ${names}…`, `در انتظار ${names}…`), h('div', 'buttons', looks));
}

/** @type {(reason: AbortReason) => string} */
function abortText(reason) {
  return {
    creator: t('The host called the match off.', 'میزبان مسابقه را لغو کرد.'),
    operator: t('The operator called the match off.', 'مدیر سرور مسابقه را لغو کرد.'),
    declined: t('A player declined, so the match is off.', 'بازیکنی نپذیرفت و مسابقه لغو شد.'),
    expired: t('The seats did not fill in time.', 'صندلی‌ها به‌موقع پر نشد.'),
    abandoned: t('Everyone forfeited, so nobody wins.', 'همه کنار رفتند و کسی نبرد.'),
    no_show: t('Not everyone sat down, so the match is off.', 'همه سر میز ننشستند و مسابقه لغو شد.'),
    withdrawn: t('A player can no longer play.', 'یکی از بازیکنان دیگر نمی‌تواند بازی کند.'),
    tournament: t('The tournament called the match off.', 'تورنمنت این مسابقه را لغو کرد.'),
  }[reason];
}

/** A tournament's table may have a winner though it was never played. @type {(match: Match, reason: AbortReason, onward: Child) => HTMLElement} */
export const calledOff = (match, reason, onward) =>
  curtain(
    match.game,
    match.tournament && !match.view && reason !== 'tournament'
      ? t('This table was not played.', 'این میز بازی نشد.')
      : abortText(reason),
    h('div', 'buttons', onward, linkButton(t('Lobby', 'تالار'), '#/')),
  );
