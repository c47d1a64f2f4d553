// What the player can do about a tournament now.

import { me } from '../api/session.js';
import { actOnTournament, tournamentPath } from '../api/tournaments.js';
import { nameEntry } from '../forms/name.js';
import { clock } from '../lib/clock.js';
import { h } from '../lib/dom.js';
import { Form, submitButton } from '../lib/form.js';
import { period, t } from '../lib/i18n.js';
import { carefulButton, copyButton, linkButton } from '../lib/widgets.js';
import { seatName } from '../table/seats.js';
import { myEntry } from './rounds.js';
import { entrantNames } from './standings.js';

/** @import { Tournament } from 'kharman-api' */
/** @import { Child } from '../lib/dom.js' */
/** @typedef {(verb: Parameters<typeof actOnTournament>[1]) => Promise<void>} Act */

/** @param {Act} act */
const entryForm = (act) =>
  new Form('enter', 'inline plays', (form) => {
    const name = nameEntry(form);
    const send = () => name.signIn().then(() => act('join'));
    return { content: [name.field, submitButton(t('Enter', 'نام‌نویسی'))], send };
  }).element;

/** @param {Tournament} tournament */
function myTables(tournament) {
  const [name, mine] = [entrantNames(tournament), myEntry(tournament)?.entrant];
  const tables = tournament.status === 'playing' ? (tournament.rounds.at(-1)?.tables ?? []) : [];
  return tables
    .filter(({ entrants, points }) => !points && entrants.some((it) => it === mine))
    .map(({ match, entrants }) => {
      const seat = tournament.legs > 1 ? ` (${seatName(entrants.findIndex((it) => it === mine))})` : '';
      const rival = name(entrants.find((it) => it !== mine) ?? 0);
      return linkButton(t(`Play ${rival}`, `بازی با ${rival}`) + seat, `#/match/${match}`, 'primary');
    });
}

/** @type {(tournament: Tournament, accept: (answer: Tournament) => void) => Child} */
export function actions(tournament, accept) {
  const { id, status, creator, entrants, capacity, join_within, appeal_by } = tournament;
  /** @type {Act} */
  const act = async (verb) => accept(await actOnTournament(id, verb));
  const entry = myEntry(tournament);
  const [isOpen, isLive] = [status === 'open', status === 'open' || status === 'playing'];
  const isMine = creator === me()?.id;
  const fewest = tournament.min_entrants ?? 2;
  const time = period(join_within);
  return [
    appeal_by &&
      h(
        'p',
        '',
        t('Play is over, and rulings are still taken: ', 'بازی‌ها تمام شده و هنوز می‌شود داوری کرد: '),
        clock(appeal_by),
      ),
    isLive &&
      !appeal_by &&
      h(
        'p',
        '',
        isOpen &&
          t(
            `The organizer starts it once ${fewest} or more have entered. `,
            `دست‌کم ${fewest} نفر که نام نوشتند، برگزارکننده آغازش می‌کند. `,
          ),
        t(
          `Each table comes as an invitation, and whoever does not sit down within ${time} loses it.`,
          `هر میز با دعوت‌نامه می‌رسد و هر که تا ${time} ننشیند آن را می‌بازد.`,
        ),
      ),
    isOpen && !entry && entrants < capacity && entryForm(act),
    h(
      'div',
      'buttons',
      myTables(tournament),
      isMine &&
        isOpen &&
        entrants >= fewest &&
        carefulButton(
          t('Start', 'آغاز'),
          t('Nobody else will be able to enter.', 'دیگر کسی نمی‌تواند نام بنویسد.'),
          () => act('start'),
          'plays',
        ),
      isMine &&
        appeal_by &&
        carefulButton(
          t('Finish now', 'پایان دادن'),
          t('The standings will be final.', 'جدول قطعی می‌شود.'),
          () => act('finish'),
          'plays',
        ),
      copyButton(t('Copy link', 'کپی پیوند'), () => location.href),
      isLive &&
        entry &&
        !entry.withdrawn &&
        carefulButton(
          t('Withdraw', 'کناره‌گیری'),
          t('Once it has started, you cannot come back.', 'پس از آغاز دیگر نمی‌توانید برگردید.'),
          () => act('leave'),
          'plays',
        ),
      isMine &&
        isLive &&
        carefulButton(
          t('Call off', 'لغو تورنمنت'),
          t('It ends with no result.', 'بی نتیجه تمام می‌شود.'),
          () => act('abort'),
          'plays',
        ),
      !isLive &&
        h(
          'a',
          { class: 'button', href: `${tournamentPath(id)}/export`, download: `kharman-${id}.json` },
          t('Download the signed record', 'بارگیری سند امضاشده'),
        ),
    ),
  ];
}
