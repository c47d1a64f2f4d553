import { THINGS } from '../../art/things.js';
import { h, spoken, times } from '../../lib/dom.js';
import { n, t } from '../../lib/i18n.js';
import { tag } from '../../lib/widgets.js';
import { face, namedCounter, passCount, seasonTrack, sides, zone } from '../../table/pieces.js';
import { seatBadge } from '../../table/seats.js';
import { ART, worker } from './art.js';
import { COLORS, RESOURCES, phaseName } from './names.js';

/** @import { KeyflowerBuilding, KeyflowerCard, KeyflowerChoice, KeyflowerColor, KeyflowerLot, KeyflowerView, KeyflowerVillage, Move } from 'kharman-api' */
/** @import { Child } from '../../lib/dom.js' */
/** @import { Table } from '../index.js' */

/**
 * Every card is unique, so its id is its spot wherever it lies.
 * @param {KeyflowerCard} id
 * @param {Table} table
 * @param {{ wish?: Move, priced?: boolean, look?: string }} options
 * @param {Child[]} more
 */
function card(id, { words, spot }, { wish, priced, look = '' }, ...more) {
  return spot(
    `card:${id}`,
    { look: `card ${words.card(id)?.group} ${look}`, wish },
    face(id, words, { art: ART[id], priced }),
    more,
  );
}

/** @type {(id: KeyflowerCard, table: Table) => Child} */
function spacesNote(id, { words }) {
  const spaces = words.card(id)?.numbers['spaces'];
  return (
    !!spaces &&
    h(
      'span',
      { class: 'note', title: t('Spaces for workers', 'جای کارگر') },
      times(spaces, () => h('span', 'space')),
      spoken(t(`Spaces: ${spaces}`, `${spaces} جای کارگر`)),
    )
  );
}

/** A worker that the viewer could send, if they have one. @type {(view: KeyflowerView, table: Table) => KeyflowerColor} */
const someWorker = ({ seats }, { match }) =>
  COLORS.find((it) => seats[match.seat ?? 0]?.reserve[it]) ?? 'red';

/** @type {(id: KeyflowerCard, table: Table) => KeyflowerChoice} */
const firstChoice = (id, { words }) => /** @type {KeyflowerChoice} */ (words.card(id)?.choices[0]?.id);

/** @type {(lot: KeyflowerLot, view: KeyflowerView, table: Table) => Child} */
function lot({ card: id, bids, holder, leader }, view, table) {
  const { words } = table;
  const offers = bids.map(({ seat, value, workers }) =>
    h(
      'span',
      { class: `bid ${seat === leader ? 'leads' : ''}`, title: words.who(seat) },
      seatBadge(seat),
      spoken(words.who(seat)),
      workers.map((color) => worker(color, words)),
      h('b', '', seat === leader ? t(`leads: ${value}`, `پیشتاز: ${value}`) : n(value)),
    ),
  );
  const held =
    holder !== undefined &&
    h('span', 'bid', seatBadge(holder), spoken(words.who(holder)), t('holds it', 'دارندهٔ کارت'));
  return card(
    id,
    table,
    {
      look: view.open_bid?.card === id ? 'open' : '',
      wish: { type: 'keyflower.bid', card: id, color: someWorker(view, table) },
    },
    spacesNote(id, table),
    held,
    offers,
  );
}

/** @type {(building: KeyflowerBuilding, mine: boolean, view: KeyflowerView, table: Table) => Child} */
function building({ card: id, waiting, free_spaces, activated_spaces }, mine, view, table) {
  const spaces = h(
    'span',
    'spaces',
    waiting.map((color) => worker(color, table.words)),
    times(free_spaces, () => h('span', 'space', spoken(t('Free space ', 'جای خالی ')))),
    times(activated_spaces, () =>
      h('span', { class: 'space', title: t('Activated this season', 'در این فصل فعال شده') }, '✓'),
    ),
  );
  /** @type {Move} */
  const wish = waiting.length
    ? { type: 'keyflower.activate', card: id, choice: firstChoice(id, table) }
    : { type: 'keyflower.place', card: id, color: someWorker(view, table) };
  const look = view.open_placing === id ? 'open' : '';
  return card(id, table, { priced: false, look, wish: mine ? wish : undefined }, spaces);
}

/** @type {(village: KeyflowerVillage, mine: boolean, view: KeyflowerView, table: Table) => Child} */
function village(
  { buildings, proposals, skills, used_skills, edge, has_taken, offers_left, points, spent },
  mine,
  view,
  table,
) {
  const plans = proposals.map((id) =>
    card(
      id,
      table,
      { look: 'proposal', wish: mine ? { type: 'keyflower.build', card: id } : undefined },
      spacesNote(id, table),
    ),
  );
  const talents = [
    ...skills.map((id) =>
      card(id, table, {
        wish: mine ? { type: 'keyflower.use', card: id, choice: firstChoice(id, table) } : undefined,
      }),
    ),
    ...used_skills.map((id) => card(id, table, { look: 'used' }, h('span', 'cost', t('Used', 'به‌کاررفته')))),
  ];
  return [
    h(
      'div',
      'tags',
      tag(
        has_taken
          ? t('May take no building outright this season', 'این فصل دیگر نمی‌تواند ساختمانی بردارد')
          : t('May take 1 building outright this season', 'این فصل می‌تواند 1 ساختمان بی‌مزایده بردارد'),
      ),
      spent > 0 && tag(t(`Workers spent: ${spent}`, `کارگر خرج‌شده: ${spent}`)),
      points > 0 && tag(t(`Points gained: ${points}`, `امتیاز گرفته: ${points}`)),
      offers_left > 0 && tag(t(`Offers left: ${offers_left}`, `درخواست خرید مانده: ${offers_left}`)),
      edge && tag(t('Outbids by matching', 'دست بالا')),
    ),
    h(
      'div',
      'estate',
      zone(
        buildings.some((it) => it.activated_spaces > 0)
          ? t('Village (✓ is a space used this season)', 'دهکده (✓ یعنی آن جا در این فصل به کار رفته)')
          : t('Village', 'دهکده'),
        'compact',
        buildings.map((it) => building(it, mine, view, table)),
      ),
      plans.length > 0 && zone(t('To build', 'طرح‌ها'), 'compact', plans),
      talents.length > 0 && zone(t('Skills', 'مهارت‌ها'), 'compact', talents),
    ),
  ];
}

/** @type {(view: KeyflowerView, table: Table) => Child} */
export function board(view, table) {
  const { words, spot } = table;
  const slots = view.slots.map(({ slot, card: id }) =>
    spot(
      `slot:${slot}`,
      { look: 'card back slot spring' },
      h('b', '', n(slot + 1)),
      ' ',
      h('small', '', id ? words.name(id) : t('Face down', 'به پشت')),
    ),
  );
  const supply = COLORS.map((color) => [worker(color, words), `×${n(view.supply[color])} `]);
  return [
    h(
      'div',
      'tags',
      seasonTrack(view.season),
      tag(phaseName(view.phase), 'strong'),
      passCount(view.passes, view.seats.length),
      tag([t('Supply ', 'مخزن '), supply], 'wide-only'),
    ),
    zone(
      t('Lots (each circle is a space for a worker)', 'کارت‌های حراجی (هر دایره جای یک کارگر است)'),
      'lots',
      view.lots.map((it) => lot(it, view, table)),
      slots,
    ),
    sides(view.seats, table, (owned, _, mine) => village(owned, mine, view, table)),
  ];
}

export const handName = () => t('Reserve', 'ذخیره');

/** @type {(view: KeyflowerView, seat: number, table: Table) => Child} */
export function hand(view, seat, { match, words, spot }) {
  const owned = view.seats[seat];
  if (!owned) return undefined;
  const look = (/** @type {number} */ count) => `token ${count ? '' : 'none'}`;
  const [isMine, isOpen] = [seat === match.seat, view.open_bid ?? view.open_placing];
  const howToSend = (/** @type {number} */ count) =>
    count
      ? t(
          'First choose the lot or the building that the worker goes to.',
          'اول کارت یا ساختمانی را برگزینید که کارگر به آن می‌رود.',
        )
      : t('You have no worker of that colour.', 'از این رنگ کارگری ندارید.');
  const why = t(
    'Coins and resources are paid by themselves: choose the card to spend them on.',
    'سکه و منبع خودبه‌خود پرداخت می‌شود: کارتی را که خرجش می‌کنید برگزینید.',
  );
  return h(
    'div',
    'reserve',
    COLORS.map((color) =>
      spot(
        isMine ? `worker:${color}` : undefined,
        { look: look(owned.reserve[color]), why: isOpen ? undefined : howToSend(owned.reserve[color]) },
        worker(color, words),
        h('b', '', `×${n(owned.reserve[color])}`),
      ),
    ),
    spot(
      undefined,
      { look: look(owned.coins), why },
      namedCounter(THINGS.coins, owned.coins, t('Coins', 'سکه')),
    ),
    RESOURCES.map((it) =>
      spot(
        `resource:${seat}:${it}`,
        {
          look: look(owned.resources[it]),
          why,
          wish:
            !isMine && owned.resources[it]
              ? { type: 'keyflower.offer', seller: seat, resource: it, price: 1 }
              : undefined,
        },
        namedCounter(THINGS[it], owned.resources[it], words.name(it)),
      ),
    ),
  );
}
