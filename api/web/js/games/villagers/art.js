import { scene } from '../../art/draw.js';
import { PLACES, person } from '../../art/folk.js';
import { THINGS } from '../../art/things.js';

/** @import { VillagersBuilding, VillagersHandCard } from 'kharman-api' */
/** @import { Picture } from '../../art/draw.js' */

/** Each card's figure and emblem. @type {Record<VillagersHandCard | VillagersBuilding, [Picture, Picture?]>} */
export const ART = {
  wood: [THINGS.wood],
  stone: [THINGS.stone],
  grain: [THINGS.grain],
  iron: [THINGS.iron],
  farmer: [person('#7fa650', 'straw'), THINGS.grain],
  porter: [person('#b5854f', 'felt'), THINGS.sack],
  woodcutter: [person('#c0503c', 'felt'), THINGS.wood],
  mason: [person('#8d99a5', 'hair'), THINGS.stone],
  blacksmith: [person('#55504b', 'hair'), THINGS.iron],
  apprentice: [person('#6fb1c9', 'hair'), THINGS.labor],
  forager: [person('#5f9a68', 'scarf'), THINGS.sprout],
  merchant: [person('#8a5aa8', 'turban'), THINGS.scales],
  miner: [person('#6b5a48', 'helmet'), THINGS.iron],
  peddler: [person('#d98a3a', 'straw'), THINGS.sack],
  minstrel: [person('#3fb0ac', 'scarf'), THINGS.lute],
  storekeeper: [person('#4f76b5', 'scarf'), THINGS.sack],
  carpenter: [person('#b07a45', 'hair'), THINGS.labor],
  architect: [person('#3f6d8c', 'felt'), THINGS.book],
  headman: [person('#9c3a4a', 'turban'), THINGS.flag],
  well: [PLACES.well],
  windmill: [PLACES.mill],
  bakery: [PLACES.kiln, THINGS.grain],
  sawmill: [PLACES.shed, THINGS.wood],
  inn: [PLACES.house],
  granary: [PLACES.barn],
  bazaar: [PLACES.stall],
  watchtower: [PLACES.tower],
  caravanserai: [PLACES.gate],
  town_hall: [PLACES.hall],
};

export const cover = () =>
  scene(120, 56, [
    [PLACES.mill, 2, 9, 1.9],
    [PLACES.house, 42, 12, 1.7],
    [PLACES.well, 92, 29, 1.05],
    [ART.farmer[0], 31, 32, 1],
    [ART.minstrel[0], 71, 32, 1],
  ]);
