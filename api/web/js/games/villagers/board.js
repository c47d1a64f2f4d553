import { draw } from '../../art/draw.js';
import { THINGS } from '../../art/things.js';
import { h, tally, times } from '../../lib/dom.js';
import { n, some, t } from '../../lib/i18n.js';
import { tag } from '../../lib/widgets.js';
import { counter, face, hiddenHand, namedCounter, sides, zone } from '../../table/pieces.js';
import { ART } from './art.js';

/** @import { Move, VillagersHandCard, VillagersView, VillagersVillage } from 'kharman-api' */
/** @import { Child } from '../../lib/dom.js' */
/** @import { Table } from '../index.js' */

/**
 * @param {keyof typeof ART} id
 * @param {Table} table
 * @param {{ place?: string, wish?: Move, priced?: boolean, look?: string, note?: Child }} options
 */
function card(id, { words, spot }, { place, wish, priced, look = '', note }) {
  const group = words.card(id)?.group;
  return spot(
    place,
    { look: `card ${group} ${look}`, wish },
    face(id, words, { art: ART[id], priced }),
    note,
  );
}

/** @param {number} labor */
const laborToken = (labor) =>
  h('span', 'token labor', namedCounter(THINGS.labor, labor, t('labor', 'نیروی کار')));

/** @type {(village: VillagersVillage, mine: boolean, table: Table) => Child} */
function village({ labor, plan, planned, claims, any_claims, earned, persons, buildings }, mine, table) {
  const { words } = table;
  const residents = persons.map(({ person, flipped }) =>
    card(person, table, {
      place: mine && !flipped ? `village:${person}` : undefined,
      wish: { type: 'villagers.flip', person },
      priced: false,
      look: flipped ? 'used' : '',
      note: flipped && h('span', 'cost', t('Flipped', 'برگشته')),
    }),
  );
  return [
    h(
      'div',
      'tags',
      laborToken(labor),
      planned &&
        tag(
          plan
            ? t(`Plan: ${words.name(plan)}`, `برنامه: ${words.name(plan)}`)
            : t('Has planned', 'برنامه ریخته'),
        ),
      tally(claims).map(([good, count]) =>
        tag(
          [
            draw(THINGS[good]),
            t(`Claim: ${count} ${words.noun(good)}`, `سهمیه: ${count} ${words.noun(good)}`),
          ],
          'turn',
        ),
      ),
      any_claims > 0 && tag(t(`Claim: any ${any_claims}`, `سهمیه: ${any_claims} کالای دلخواه`), 'turn'),
      earned > 0 && tag(t(`Points earned: ${earned}`, `امتیاز حین بازی: ${earned}`)),
    ),
    zone(
      t(
        `Village (persons: ${persons.length}, buildings: ${buildings.length})`,
        `روستا (${persons.length} نفر، ${buildings.length} ساختمان)`,
      ),
      'compact',
      residents,
      buildings.map((building) => card(building, table, { priced: false })),
    ),
  ];
}

/** @type {(view: VillagersView, table: Table) => Child} */
export function board(view, table) {
  const { words, spot } = table;
  const market = view.market.map((person) =>
    card(person, table, { place: `market:${person}`, wish: { type: 'villagers.hire', person } }),
  );
  const goods = view.stockpile.goods.map(({ good, count }) =>
    spot(
      `stock:${good}`,
      { look: 'token', wish: { type: view.acted ? 'villagers.collect' : 'villagers.take', good } },
      namedCounter(THINGS[good], count, words.name(good)),
    ),
  );
  const buildings = view.stockpile.buildings.map(({ building, count }) =>
    card(building, table, {
      place: `stock:${building}`,
      wish: { type: 'villagers.build', building },
      look: count ? '' : 'used',
      note: h('span', { class: 'note', title: t('Copies left', 'شمار مانده') }, `×${n(count)}`),
    }),
  );
  return [
    h(
      'div',
      'tags',
      tag(t(`Round ${view.round}`, `دور ${view.round}`), 'strong'),
      view.phase === 'plan' && tag(t('Planning', 'برنامه‌ریزی')),
      view.last_round && tag(t('Last round', 'دور آخر'), 'warn'),
      tag(t(`Deck: ${view.deck_size}`, `دسته: ${view.deck_size}`)),
    ),
    h(
      'div',
      'centre',
      zone(t('Market', 'بازار'), 'market', market),
      zone(t('Stockpile', 'انبار'), 'goods', goods),
    ),
    zone(t('Buildings', 'ساختمان‌ها'), 'yard', buildings),
    sides(view.seats, table, (owned, _, mine) => village(owned, mine, table)),
  ];
}

/** @type {(view: VillagersView, seat: number, table: Table) => Child} */
export function hand(view, seat, table) {
  const { hand: cards, goods = [], hand_size = 0 } = view.seats[seat] ?? {};
  if (cards) {
    /** @param {VillagersHandCard} id */
    const held = (id) => ({
      place: seat === table.match.seat ? `hand:${id}` : undefined,
      wish: /** @type {Move} */ ({
        type: view.phase === 'plan' ? 'villagers.plan' : 'villagers.discard',
        card: id,
      }),
    });
    return [
      tally(goods).map(([good, count]) =>
        card(good, table, { ...held(good), note: h('b', '', `×${n(count)}`) }),
      ),
      cards.filter((id) => !goods.some((good) => good === id)).map((id) => card(id, table, held(id))),
    ];
  }
  const persons = hand_size - goods.length;
  return [
    hiddenHand(
      times(persons, () => ''),
      t(some(persons, 'person'), `${persons} فرد`),
    ),
    tally(goods).map(([good, count]) => counter(THINGS[good], count, table.words.name(good))),
  ];
}
