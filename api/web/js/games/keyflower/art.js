import { draw, scene } from '../../art/draw.js';
import { PLACES, meeple, person } from '../../art/folk.js';
import { THINGS } from '../../art/things.js';
import { h, spoken } from '../../lib/dom.js';
import { n } from '../../lib/i18n.js';

/** @import { KeyflowerCard, KeyflowerColor } from 'kharman-api' */
/** @import { Picture } from '../../art/draw.js' */
/** @import { Words } from '../../table/words.js' */

export const WORKERS = {
  red: meeple('#ef7b6e'),
  blue: meeple('#7db2f0'),
  yellow: meeple('#f8dc55'),
  green: meeple('#7fca78'),
};

const { barn, bridge, dome, fountain, gate, hall, house, kiln, mill, pit, shed, stall, tower, tree } = PLACES;
const {
  book,
  brick,
  coins,
  drop,
  flag,
  gold,
  grain,
  horn,
  labor,
  lantern,
  lute,
  points,
  sack,
  scales,
  spring,
  stone,
  wood,
} = THINGS;

/** Each card's figure and emblem. @type {Record<KeyflowerCard, [Picture, Picture?]>} */
export const ART = {
  sawmill: [shed, wood],
  brickworks: [kiln, brick],
  quarry: [pit, stone],
  mine: [pit, gold],
  carpentry: [shed, labor],
  market: [stall],
  cottage: [house],
  farm: [barn, grain],
  inn: [house, lantern],
  wharf: [bridge, sack],
  bunkhouse: [house, WORKERS.red],
  lodge: [shed, tree],
  timber_yard: [barn, wood],
  kiln: [kiln],
  stone_yard: [shed, stone],
  smelter: [kiln, gold],
  trading_post: [stall, scales],
  windmill: [mill],
  garden: [tree, spring],
  teahouse: [dome, lantern],
  school: [hall, book],
  mint: [hall, coins],
  stable: [barn],
  warehouse: [shed, sack],
  manor: [house, flag],
  bathhouse: [dome, drop],
  watchtower: [tower],
  treasury: [tower, gold],
  bridge: [bridge],
  caravanserai: [gate],
  observatory: [dome, points],
  palace: [dome, flag],
  town_hall: [hall],
  library: [gate, book],
  granary: [barn, sack],
  fountain: [fountain],
  investor: [person('#3f6d8c', 'felt'), coins],
  banker: [person('#55504b', 'turban'), coins],
  woodcutter: [person('#c0503c', 'felt'), wood],
  brickmaker: [person('#d98a3a', 'hair'), brick],
  stonecutter: [person('#8d99a5', 'hair'), stone],
  prospector: [person('#b5854f', 'straw'), gold],
  builder: [person('#b07a45', 'helmet'), labor],
  miner: [person('#6b5a48', 'helmet'), stone],
  carter: [person('#7fa650', 'straw'), wood],
  smith: [person('#55504b', 'hair'), labor],
  merchant: [person('#8a5aa8', 'turban'), sack],
  peddler: [person('#d98a3a', 'straw'), sack],
  recruiter: [person('#9c3a4a', 'felt'), WORKERS.red],
  matchmaker: [person('#4f76b5', 'scarf'), WORKERS.blue],
  teacher: [person('#3fb0ac', 'scarf'), book],
  elder: [person('#5f9a68', 'turban'), WORKERS.green],
  poet: [person('#8a5aa8', 'felt'), lute],
  painter: [person('#6fb1c9', 'scarf'), spring],
  messenger: [person('#c0503c', 'hair'), horn],
  shepherd: [person('#7fa650', 'felt'), horn],
  negotiator: [person('#3f6d8c', 'scarf'), flag],
  diplomat: [person('#9c3a4a', 'turban'), flag],
  auctioneer: [person('#d98a3a', 'felt'), labor],
  judge: [person('#55504b', 'turban'), scales],
};

/** A worker wears its worth, which also tells the colours apart. @type {(color: KeyflowerColor, words: Words) => HTMLElement} */
export function worker(color, words) {
  const worth = h('b', { 'aria-hidden': 'true' }, n(words.card(color)?.numbers['worth'] ?? 0));
  return h(
    'span',
    { class: 'worker', title: words.name(color) },
    draw(WORKERS[color]),
    worth,
    spoken(`${words.name(color)} `),
  );
}

export const cover = () =>
  scene(120, 56, [
    [tower, 4, 12, 1.7],
    [dome, 38, 4, 2],
    [stall, 86, 22, 1.3],
    [WORKERS.red, 26, 39, 0.7],
    [WORKERS.blue, 44, 39, 0.7],
    [WORKERS.yellow, 62, 39, 0.7],
    [WORKERS.green, 80, 39, 0.7],
  ]);
