// The form for a new match, or for one that plays on from a position of a finished match.

import { getGame } from '../api/catalogue.js';
import { createMatch, forkMatch, getMatch } from '../api/matches.js';
import { me } from '../api/session.js';
import { nameEntry } from '../forms/name.js';
import { formPage } from '../forms/page.js';
import { audienceEntry, loadGuests, seatEntries } from '../forms/seats.js';
import { WEEK, clockEntry, playersEntry, ratedEntry, rulesEntries } from '../forms/terms.js';
import { h, times } from '../lib/dom.js';
import { Form, submitButton } from '../lib/form.js';
import { t } from '../lib/i18n.js';
import { linkButton } from '../lib/widgets.js';
import { nameLocally } from '../table/device.js';
import { mySeats } from '../table/seats.js';

/** @import { Game, Match, SeatRequest, Visibility } from 'kharman-api' */
/** @import { Sitter } from '../forms/seats.js' */
/** @import { Child } from '../lib/dom.js' */
/** @import { Drawing } from '../lib/form.js' */
/** @import { Options } from '../lib/widgets.js' */
/** @import { Screen } from '../main.js' */
/** @typedef {{ game: Game, guests: Options<Sitter>, query: URLSearchParams }} Setting */

/** Why a match cannot be rated. @type {(seats: SeatRequest[], audience: Visibility) => string | undefined} */
function whyUnrated(seats, audience) {
  const kinds = seats.map(({ kind }) => kind);
  if (kinds.includes('bot') || kinds.indexOf('me') !== kinds.lastIndexOf('me'))
    return t(
      'A rated match needs a different person in each seat, each at their own device.',
      'مسابقهٔ رده‌بندی‌شده در هر صندلی آدمی جدا با دستگاه خودش می‌خواهد.',
    );
  return audience === 'public'
    ? undefined
    : t('A rated match must be seen by everyone.', 'مسابقهٔ رده‌بندی‌شده را باید همه ببینند.');
}

/** @type {(match: Match, names: string[]) => void} */
function sitDown({ id }, names) {
  nameLocally(id, names);
  location.hash = `#/match/${id}`;
}

/** @type {(back: string, ...groups: Child[]) => Child} */
const layout = (back, ...groups) => [
  groups.map((fields) => h('div', 'fields', fields)),
  h('div', 'buttons', submitButton(t('Start', 'آغاز')), linkButton(t('Back', 'بازگشت'), back)),
];

/** @type {(form: Form, setting: Setting) => Drawing} */
function newMatch(form, { game, guests, query }) {
  const company = ['me', 'open'].find((it) => it === query.get('with'));
  const guest = query.get('invite');
  const [name, count] = [nameEntry(form), playersEntry(form, game)];
  const initial = times(count.value, (seat) => ['me', guest][seat] ?? company ?? (guest ? 'open' : 'medium'));
  const usual = company ? 'unlisted' : 'public';
  const { fields, seats, names } = seatEntries(form, initial, { guests, audience: usual });
  const { fields: rules, ...chosen } = rulesEntries(form, game);
  const clock = clockEntry(form, WEEK);
  const audience = audienceEntry(form, seats, { initial: usual });
  const rated = ratedEntry(form, whyUnrated(seats, audience.value));
  const send = async () => {
    await name.signIn();
    const terms = {
      clock: { seconds_per_move: clock.value },
      visibility: audience.value,
      rated: rated.value,
    };
    sitDown(await createMatch({ game: game.id, seats, ...chosen, ...terms }), names);
  };
  return {
    content: layout('#/', [name.field, count.field], fields, [
      rules,
      clock.field,
      audience.field,
      rated.field,
    ]),
    send,
  };
}

/** The player keeps their seat, or else takes the one that they looked from. @type {(form: Form, setting: Setting, parent: Match) => Drawing} */
function fork(form, { guests, query }, parent) {
  const asked = parent.seats.find(({ seat }) => String(seat) === query.get('seat'))?.seat;
  const mine = mySeats(parent).length ? mySeats(parent) : [asked ?? parent.to_move[0]];
  // Only its creator may show a match to more people than could see it.
  const widest = parent.creator === me()?.id ? 'public' : parent.visibility;
  const initial = parent.seats.map(({ seat, level }) => (mine.includes(seat) ? 'me' : (level ?? 'medium')));
  const name = nameEntry(form);
  const { fields, seats, names } = seatEntries(form, initial, { guests, audience: parent.visibility });
  const [clock, audience] = [
    clockEntry(form, WEEK),
    audienceEntry(form, seats, { initial: parent.visibility, widest }),
  ];
  const send = async () => {
    await name.signIn();
    const terms = { clock: { seconds_per_move: clock.value }, visibility: audience.value };
    sitDown(await forkMatch(parent.id, { at: parent.seq, seats, ...terms }), names);
  };
  const note = t(
    'A new match starts from that position, with the same deal.',
    'مسابقه‌ای تازه از همان وضعیت و با همان ترتیب کارت‌ها آغاز می‌شود.',
  );
  const back = `#/replay/${parent.id}?at=${parent.seq}`;
  return {
    content: [h('p', '', note), layout(back, name.field, fields, [clock.field, audience.field])],
    send,
  };
}

/** @type {Screen} */
export async function setup({ id, query }) {
  const parentId = query.get('from');
  const parent = parentId ? await getMatch(parentId, {}, Number(query.get('at'))) : undefined;
  const [game, guests] = await Promise.all([
    getGame(id, parent?.rules_version),
    loadGuests(query.get('invite')),
  ]);
  const setting = { game, guests, query };
  const form = new Form('setup', 'stack', (form) =>
    parent ? fork(form, setting, parent) : newMatch(form, setting),
  );
  const title = parent ? t('Play on', 'ادامهٔ بازی') : t('New match', 'مسابقهٔ تازه');
  return formPage(title, game, form.element);
}
