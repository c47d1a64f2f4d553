// Who is to sit where, and who may then watch.

import { listMatches } from '../api/matches.js';
import { getPlayer } from '../api/players.js';
import { me } from '../api/session.js';
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { botName, namer } from '../lib/names.js';
import { seatBadge, seatName } from '../table/seats.js';
import { companionName } from '../table/words.js';

/** @import { SeatRequest, Visibility } from 'kharman-api' */
/** @import { Entry, Form } from '../lib/form.js' */
/** @import { Options } from '../lib/widgets.js' */
/** @typedef {string} Sitter `me`, `open`, a bot's level, or the id of a player to invite. */

export const LEVELS = /** @type {const} */ (['easy', 'medium', 'hard']);
const MAX_GUESTS = 12;

/** Whom this player could invite: the one asked for, and recent opponents. @type {(asked: string | null) => Promise<Options<Sitter>>} */
export async function loadGuests(asked) {
  const [wanted, recent] = await Promise.all([
    asked ? getPlayer(asked) : undefined,
    me() && listMatches({ player: 'me', limit: 50 }),
  ]);
  const people = [
    { player: wanted?.id, name: wanted?.name },
    ...(recent?.items.flatMap(({ seats }) => seats) ?? []),
  ].filter(({ player, name }) => name && player !== me()?.id);
  const name = namer(people);
  const guests = new Map(
    people.map((it) => [it.player ?? '', t(`Invite ${name(it)}`, `دعوت از ${name(it)}`)]),
  );
  return [...guests].slice(0, MAX_GUESTS);
}

/** @type {(sitter: Sitter) => SeatRequest} */
function seatRequest(sitter) {
  if (sitter === 'me' || sitter === 'open') return { kind: sitter };
  const level = LEVELS.find((it) => it === sitter);
  return level ? { kind: 'bot', level } : { kind: 'invited', player: sitter };
}

/**
 * `names` has what to call the further people at this device, who all play under one token.
 * @param {Form} form
 * @param {Sitter[]} initial
 * @param {{ guests: Options<Sitter>, audience: Visibility }} usual
 */
export function seatEntries(form, initial, { guests, audience }) {
  // The seats give way to a private audience, so that it never widens by itself.
  const isPrivate = (form.entered('audience') ?? audience) === 'private';
  /** @type {Sitter[]} */
  const taken = [];
  const entries = initial.map((sitter, seat) => {
    const { value, field } = form.choice(`seat-${seat}`, {
      label: [seatBadge(seat), ' ', seatName(seat)],
      options: [
        ['open', t('A friend, by link', 'یک دوست، با پیوند'), isPrivate],
        ['me', t('At this device', 'با همین دستگاه')],
        ...LEVELS.map((level) => /** @type {const} */ ([level, botName(level)])),
        ...guests.filter(([player]) => !taken.includes(player)),
      ],
      initial: sitter,
    });
    const isCompanion = value === 'me' && taken.includes('me');
    taken.push(value);
    const name = isCompanion
      ? form.text(`name-${seat}`, {
          label: t(`Name of player ${seat + 1}`, `نام بازیکن ${seat + 1}`),
          attributes: { placeholder: companionName(seat) },
        })
      : undefined;
    return {
      field: h('div', 'seat', field, name?.field),
      name: name ? name.value || companionName(seat) : '',
    };
  });
  return {
    fields: entries.map(({ field }) => field),
    seats: taken.map(seatRequest),
    names: entries.map(({ name }) => name),
  };
}

/** @type {(form: Form, seats: SeatRequest[], limits: { initial: Visibility, widest?: Visibility }) => Entry<Visibility>} */
export function audienceEntry(form, seats, { initial, widest = 'public' }) {
  const isByLink = seats.some(({ kind }) => kind === 'open');
  return form.choice('audience', {
    label: t('Who can see it', 'چه کسی می‌بیند'),
    options: /** @type {Options<Visibility>} */ ([
      ['unlisted', t('Anyone with the link', 'هر که پیوند را دارد'), widest === 'private'],
      ['public', t('Everyone, in the lobby', 'همه، در تالار'), widest !== 'public'],
      ['private', t('Only its players', 'فقط بازیکنانش'), isByLink],
    ]),
    initial,
    help: isByLink
      ? t(
          'A friend who comes by link must be able to see it.',
          'دوستی که با پیوند می‌آید باید بتواند آن را ببیند.',
        )
      : t(
          'If only its players see it, nobody can come by link.',
          'اگر فقط بازیکنانش ببینند، کسی با پیوند نمی‌تواند بیاید.',
        ),
  });
}
