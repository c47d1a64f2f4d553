import { t } from '../../lib/i18n.js';
import { partsOf, printed, rest, term } from '../../table/points.js';

/** @import { Effect } from 'kharman-api' */
/** @import { Part } from '../../table/points.js' */
/** @import { Words } from '../../table/words.js' */
/** @typedef {import('../index.js').DesignOf<'keyflower'>} Design */

const COINS_A_POINT = 3;

/** @param {Record<string, number>} stock */
const count = (stock) => Object.values(stock).reduce((total, it) => total + it);

/** A gain comes from the card that was last built, activated or used. @type {(effects: Effect[], seat: number, words: Words) => Part[]} */
function gains(effects, seat, words) {
  let source = '';
  return effects.flatMap((it) => {
    if (it.type === 'keyflower.built' || it.type === 'keyflower.activated' || it.type === 'keyflower.used')
      source = it.card;
    const isPoints = it.type === 'keyflower.gained' && it.what === 'points' && it.seat === seat;
    return isPoints ? [/** @type {const} */ ([words.name(source), it.amount])] : [];
  });
}

/** @type {Design['sum']} */
export function sum({ seats }, seat, words, { effects }) {
  const village = seats[seat];
  if (!village) return [];
  const { score, buildings, used_skills, points, reserve, coins, resources } = village;
  const built = buildings.map(({ card }) => card);
  const terms = [
    printed('buildings', built, words),
    printed('skills', used_skills, words),
    { ...term('points', gains(effects, seat, words), words), points },
    {
      name: words.source('workers'),
      detail: t('1 each', 'هر کدام 1 امتیاز'),
      points: count(reserve),
    },
    {
      name: words.source('coins'),
      detail: t(`1 for every ${COINS_A_POINT}`, `هر ${COINS_A_POINT} سکه 1 امتیاز`),
      points: Math.floor(coins / COINS_A_POINT),
    },
  ];
  const worths = {
    town_hall: built.length,
    library: used_skills.length,
    granary: Math.floor(count(resources) / 2),
  };
  return [...terms, { ...term('tallies', partsOf(built, worths, words), words), points: rest(terms, score) }];
}
