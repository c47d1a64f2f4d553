import { RICE } from '../../art/crops.js';
import { draw, scene } from '../../art/draw.js';
import { PLACES } from '../../art/folk.js';
import { THINGS } from '../../art/things.js';
import { h, spoken, times } from '../../lib/dom.js';
import { n, seasonName, t } from '../../lib/i18n.js';
import { tag } from '../../lib/widgets.js';
import { deck, face, hiddenHand, passCount, seasonTrack, sides, star, zone } from '../../table/pieces.js';
import { PLOTS_A_ROW } from './score.js';

/** @import { Move, SeasonsOfRiceCard, SeasonsOfRiceFarmer, SeasonsOfRiceRice, SeasonsOfRiceRow, SeasonsOfRiceSeasonCard, SeasonsOfRiceView } from 'kharman-api' */
/** @import { Picture } from '../../art/draw.js' */
/** @import { Child } from '../../lib/dom.js' */
/** @import { Table } from '../index.js' */

/** Their moves name a row or a seat, so a plain `play` would be refused for the wrong reason. */
const AIMED_CARDS = ['transplanting', 'fertiliser', 'pests', 'storm'];

/** @type {Map<string, Picture>} */
const ART = new Map(
  Object.entries(
    /** @satisfies {Record<SeasonsOfRiceSeasonCard, Picture>} */ ({
      spring_rain: THINGS.rain,
      transplanting: THINGS.sprout,
      canal: PLACES.bridge,
      seed_selection: THINGS.scales,
      nursery: PLACES.shed,
      monsoon: THINGS.drop,
      flooding: THINGS.waves,
      fertiliser: THINGS.sack,
      pests: THINGS.beetle,
      weeding: THINGS.sickle,
      granary: PLACES.barn,
      pure_harvest: THINGS.grain,
      gleaning: THINGS.sickle,
      festival: THINGS.lantern,
      storm: THINGS.storm,
    }),
  ),
);

export const cover = () =>
  scene(120, 56, [
    [THINGS.summer, 92, 3, 0.8],
    [THINGS.rain, 12, 2, 0.8],
    [[['#8fd0d6', 'M8 42h104l7 13H1z']], 0, 0, 1],
    ...[RICE.basmati, RICE.jasmine, RICE.sticky, RICE.basmati].map(
      (plant, index) => /** @type {const} */ ([plant, 8 + index * 24, 19, 1.35]),
    ),
  ]);

/**
 * @param {string} id
 * @param {string | undefined} place
 * @param {Table} table
 * @param {{ note?: Child, wish?: Move, why?: string }} [more]
 */
function card(id, place, { words, spot }, { note, wish, why } = {}) {
  const [variety, plant] = Object.entries(RICE).find(([name]) => id.startsWith(`${name}_`)) ?? [];
  const { group, numbers } = words.card(id) ?? {};
  if (!plant)
    return spot(
      place,
      { look: `card ${group}`, wish, why },
      face(id, words, { art: [ART.get(id)], priced: false }),
      note,
    );
  const value = h('b', { class: 'value', 'aria-hidden': 'true' }, n(numbers?.['value'] ?? 0));
  return spot(
    place,
    { look: `card rice ${variety}`, wish },
    value,
    draw(plant),
    h('span', 'name', words.name(id)),
  );
}

/** @type {(row: SeasonsOfRiceRow, index: number, seat: number, table: Table) => Child} */
function paddy({ cards, score }, index, seat, table) {
  const mine = seat === table.match.seat;
  const plots = times(PLOTS_A_ROW, (plot) => {
    const rice = cards[plot];
    return rice ? card(rice, mine ? `plot:${index}:${rice}` : undefined, table) : h('span', 'plot');
  });
  const name = t(`Row ${index + 1}`, `ردیف ${index + 1}`);
  return h(
    'div',
    'paddy',
    table.spot(mine ? `row:${index}` : undefined, { look: 'plots' }, spoken(`${name} `), plots),
    h('span', 'label', h('small', { 'aria-hidden': 'true' }, name), table.score(seat, score)),
  );
}

/** @type {(farmer: SeasonsOfRiceFarmer, seat: number, table: Table) => Child} */
function farm({ rows, played, plays_left, pass_tokens, blocked, past_seasons, this_season }, seat, table) {
  const seasons = [...past_seasons, ...(this_season ? [this_season] : [])];
  const cards = played.map(({ card: id, bonus }) =>
    card(id, undefined, table, {
      note: bonus > 0 && h('span', 'cost', h('small', '', t('Bonus', 'پاداش')), star(bonus)),
    }),
  );
  return [
    h(
      'div',
      'tags',
      blocked && tag(t('Blocked: must pass', 'مسدود: باید پاس بدهد'), 'warn'),
      seasons.map(({ season, total }) => tag([draw(THINGS[season]), `${seasonName(season)}: ${n(total)}`])),
      tag(t(`Pass tokens: ${pass_tokens}`, `ژتون پاس: ${pass_tokens}`)),
    ),
    h(
      'div',
      'paddies',
      rows.map((row, index) => paddy(row, index, seat, table)),
    ),
    zone(
      t(
        `Played this season (${plays_left} more allowed)`,
        `بازی‌شده در این فصل (${plays_left} تای دیگر مجاز است)`,
      ),
      'compact',
      cards,
    ),
  ];
}

/** @type {(id: SeasonsOfRiceCard) => id is SeasonsOfRiceRice} */
const isRice = (id) => /_\d$/.test(id);

/** @type {(card: SeasonsOfRiceSeasonCard, view: SeasonsOfRiceView) => Move | undefined} */
function wishToBuy(card, { seats, turn }) {
  const rice = seats[turn]?.hand?.find(isRice);
  return rice && { type: 'seasons_of_rice.buy', card, rice };
}

/** @type {(card: SeasonsOfRiceCard, view: SeasonsOfRiceView, table: Table) => Move | undefined} */
function wishToPlay(card, { phase, season, seats, turn }, { words }) {
  if (phase === 'diversity') return { type: 'seasons_of_rice.discard', card };
  if (isRice(card)) return { type: 'seasons_of_rice.plant', rice: card, row: 0 };
  const isAimed = AIMED_CARDS.includes(card) && words.card(card)?.group === season && !seats[turn]?.blocked;
  return isAimed ? undefined : { type: 'seasons_of_rice.play', card };
}

/** Why one of the aimed cards, in its season, has no move. @type {(card: SeasonsOfRiceCard, view: SeasonsOfRiceView) => string} */
function whyUnaimed(card, { seats, turn }) {
  if (!seats[turn]?.plays_left)
    return t(
      'You may play no more season cards this season.',
      'در این فصل دیگر نمی‌توانید کارت فصل بازی کنید.',
    );
  if (card === 'fertiliser')
    return t(
      'It needs rice in your hand of a higher value than one that you have planted.',
      'باید برنجی در دست داشته باشید که از یکی از کاشته‌هایتان باارزش‌تر باشد.',
    );
  return card === 'transplanting'
    ? t('It needs rice in your hand, and a free place for it.', 'برنجی در دست و جایی خالی برای آن لازم است.')
    : t('There is no rival whom it could block.', 'حریفی نیست که بشود مسدودش کرد.');
}

/** @type {(view: SeasonsOfRiceView, table: Table) => Child} */
export const board = (view, table) => [
  h('div', 'tags', seasonTrack(view.season), passCount(view.passes, view.seats.length)),
  h(
    'div',
    'centre',
    zone(
      t('Market: each costs a rice card', 'بازار: بهای هر کارت یک کارت برنج است'),
      '',
      view.market.map((id) => card(id, `market:${id}`, table, { wish: wishToBuy(id, view) })),
    ),
    zone(
      t('Decks', 'دسته‌ها'),
      'wide-only',
      deck(view.deck_sizes.rice, t('Rice', 'برنج')),
      deck(view.deck_sizes[view.season], seasonName(view.season), view.season),
    ),
  ),
  sides(view.seats, table, (farmer, seat) => farm(farmer, seat, table)),
];

/** @type {(view: SeasonsOfRiceView, seat: number, table: Table) => Child} */
export function hand(view, seat, table) {
  const { hand: cards, hand_counts } = view.seats[seat] ?? {};
  if (cards)
    return cards.map((id) =>
      card(id, seat === table.match.seat ? `hand:${id}` : undefined, table, {
        wish: wishToPlay(id, view, table),
        why: whyUnaimed(id, view),
      }),
    );
  const held = Object.entries(hand_counts ?? {}).filter(([, count]) => count > 0);
  return [
    hiddenHand(held.flatMap(([group, count]) => times(count, () => group))),
    /** @type {const} */ (['spring', 'summer', 'autumn']).map(
      (season) => !!hand_counts?.[season] && tag(`${seasonName(season)}: ${n(hand_counts[season])}`),
    ),
  ];
}
