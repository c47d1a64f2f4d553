import { t } from '../../lib/i18n.js';
import { partsOf, printed, rest, term } from '../../table/points.js';

/** @import { Part } from '../../table/points.js' */
/** @typedef {import('../index.js').DesignOf<'villagers'>} Design */

/** @type {Design['sum']} */
export function sum({ seats }, seat, words, { effects }) {
  const { score = 0, persons = [], buildings = [], goods = [], earned = 0 } = seats[seat] ?? {};
  const residents = persons.map(({ person }) => person);
  /** @type {Part[]} */
  const earnings = effects
    .filter((it) => it.type === 'villagers.points_earned')
    .filter((it) => it.seat === seat)
    .map(({ source, points }) => [words.name(source), points]);
  const terms = [
    printed('persons', residents, words),
    printed('buildings', buildings, words),
    { ...term('earned', earnings, words), points: earned },
  ];
  const pairs = Math.floor(persons.length / 2);
  const worths = {
    storekeeper: goods.length,
    architect: buildings.length,
    headman: pairs,
    caravanserai: pairs,
  };
  const abilities = partsOf([...residents, ...buildings], worths, words);
  const hut = seats.length > 2 ? words.card('hut')?.numbers[`seat_${seat}`] : 0;
  if (hut) terms.push({ name: words.source('hut'), points: hut });
  return [...terms, { ...term('end_abilities', abilities, words), points: rest(terms, score) }];
}

/** @type {Design['tieBreak']} */
export const tieBreak = {
  name: () => t('persons in the village', 'شمار افراد روستا'),
  values: ({ seats }) => seats.map(({ persons }) => persons.length),
};
