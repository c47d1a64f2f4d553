// People, and the places that they build.

import { disc } from './draw.js';

/** @import { Picture } from './draw.js' */

/** @satisfies {Record<string, Picture>} */
const HATS = {
  straw: [['#edc565', 'M3.5 8.5L8 6q4-7 8 0l4.5 2.5q-8.5 1.5-17 0z']],
  felt: [['#6b4a32', 'M7.3 8Q7 1.5 12 1.5T16.7 8z']],
  scarf: [['#c9566b', 'M12 3.5q7 0 6.5 9.5L17 17l-1.5-2q3-6-3.5-8-6.5 2-3.5 8L7 17l-1.5-4Q5 3.5 12 3.5z']],
  turban: [
    ['#fbf4e2', 'M6.5 8.5Q4 2 12 1.5q8 .5 5.5 7-5.5-2.5-11 0z'],
    ['none', 'M7 6.5q5-1 8-4.5'],
  ],
  helmet: [
    ['#8d99a5', 'M6 8.5q0-6 6-6t6 6z'],
    ['#ffd54a', disc(12, 5.5, 1.5)],
  ],
  hair: [['#3d2b20', 'M7 10.5Q5.5 3.5 12 4t5 6.5q-1-3-3-3.5-3 1.5-6 1z']],
};

/**
 * @param {string} coat
 * @param {keyof typeof HATS} hat
 * @returns {Picture}
 */
export const person = (coat, hat) => [
  [coat, 'M3 24q0-9 9-9t9 9z'],
  ['#fbf4e2', 'M9 15.5l3 4.5 3-4.5z'],
  ['#f0c49a', disc(12, 10.5, 4.8)],
  ['none', 'M10.2 10.4v.6M13.8 10.4v.6M10.7 13q1.3.9 2.6 0'],
  ...HATS[hat],
];

/**
 * @param {string} color
 * @returns {Picture}
 */
export const meeple = (color) => [
  [
    color,
    'M12 1q4 0 3.7 5.5Q23 8.5 23 11q0 2.5-5 2l3.5 9.5H14L12 20l-2 2.5H2.5L6 13q-5 .5-5-2 0-2.5 7.3-4.5Q8 1 12 1z',
  ],
];

const [WALL, CLAY, ROCK, TIMBER, DOOR, TILE] = [
  '#f6e7c6',
  '#e0b47c',
  '#b9bcbd',
  '#b07a45',
  '#5c3b22',
  '#3fb0ac',
];

/** @satisfies {Record<string, Picture>} */
export const PLACES = {
  house: [
    [ROCK, 'M16 4h3v6h-3z'],
    [WALL, 'M4 12h16v11H4z'],
    ['#c75b39', 'M1.5 13L12 3l10.5 10z'],
    [DOOR, 'M7 16h4v7H7z'],
    ['#9fd4ee', 'M14 16h3.5v3.5H14z'],
  ],
  shed: [
    [TIMBER, 'M3 12h18v11H3z'],
    ['#6f8a4a', 'M1 13l4-7h14l4 7z'],
    [DOOR, 'M8 15h8v8H8z'],
    ['none', 'M3 17h5M16 17h5M3 20h5M16 20h5'],
  ],
  barn: [
    ['#c0503c', 'M3 23V11l4-6 5-2.5L17 5l4 6v12z'],
    [WALL, 'M8 14h8v9H8z'],
    ['none', 'M8 14l8 9M16 14l-8 9'],
    [WALL, disc(12, 9, 1.8)],
  ],
  tower: [
    [ROCK, 'M7 23l1-14-2-2V2h3v2h1.5V2h3v2H15V2h3v5l-2 2 1 14z'],
    [DOOR, 'M10 23v-4q2-3 4 0v4zM11.2 9h1.6v4h-1.6z'],
  ],
  mill: [
    [WALL, 'M7 23l2-14q3-4 6 0l2 14z'],
    [DOOR, 'M10.5 23v-4h3v4z'],
    [TIMBER, 'M12 9L3 3l3-2.5zl6-8.5L21 3zl9 6-3 2.5zl-6 8.5L3 15z'],
  ],
  well: [
    [TIMBER, 'M5 8h2v9H5zM17 8h2v9h-2z'],
    ['#c75b39', 'M2 8l4-5h12l4 5z'],
    [ROCK, 'M4 16h16v7H4z'],
    ['none', 'M12 8v3M4 19.5h16M9 16v3.5M15 16v3.5M12 19.5V23'],
    [DOOR, 'M10 11h4l-.5 3h-3z'],
  ],
  dome: [
    [TILE, 'M6 13Q4 7 12 2q8 5 6 11z'],
    [CLAY, 'M2 13h20v10H2z'],
    [DOOR, 'M9.5 23v-5L12 15l2.5 3v5zM4.5 17h2v3h-2zM17.5 17h2v3h-2z'],
  ],
  hall: [
    [WALL, 'M3 10h18v11H3z'],
    [TILE, 'M1.5 10L12 3l10.5 7z'],
    [DOOR, 'M6 12h2.5v9H6zM10.8 12h2.5v9h-2.5zM15.5 12H18v9h-2.5z'],
    [ROCK, 'M1.5 21h21v2h-21z'],
  ],
  gate: [
    [CLAY, 'M1 23V12h6V5h10v7h6v11z'],
    [TILE, 'M7 5h10v2.5H7z'],
    [DOOR, 'M9 23v-9l3-4 3 4v9zM3 20v-4l1-1.5L5 16v4zM19 20v-4l1-1.5 1 1.5v4z'],
  ],
  stall: [
    [TIMBER, 'M3 10h1.5v8h15v-8H21v13H3z'],
    [WALL, 'M1 11l3-7h16l3 7z'],
    ['#d1493f', 'M5.4 11l1.8-7h3.2l-.6 7zM14.2 11l-.6-7h3.2l1.8 7z'],
    ['#f59a23', disc(9, 16.3, 1.7) + disc(14, 16.3, 1.7)],
  ],
  kiln: [
    ['#dfe3e6', disc(15, 3, 2)],
    ['#cf7f54', 'M2 23q0-11 7-14V5h5v4q8 3 8 14z'],
    [DOOR, 'M8 23q0-8 4-8t4 8z'],
    ['#f59a23', 'M10 23q-1-3 2-5.5 3 2.5 2 5.5z'],
  ],
  pit: [
    [ROCK, 'M1 23L8 6l3 3 4-6 8 20z'],
    [TIMBER, 'M7 23V13h10v10z'],
    ['#2f2620', 'M9 23v-8h6v8z'],
  ],
  bridge: [
    ['#63b3e6', 'M1 19h22v4H1z'],
    [CLAY, 'M1 21V11q11-6 22 0v10h-3q0-7-3.5-7T13 21h-2q0-7-3.5-7T4 21z'],
  ],
  fountain: [
    ['#9fd4ee', 'M12 4q-6-5-8 12h16Q18-1 12 4z'],
    [ROCK, 'M11 6h2v11h-2zM7 10h10q-5 4-10 0zM2 16h20l-2 7H4z'],
  ],
  tree: [
    ['#8b5e34', 'M9.5 23q1.5-4 1-9h3q-.5 5 1 9z'],
    [
      '#5fa84e',
      'M6 16a4.3 4.3 0 0 1-2-8 5 5 0 0 1 4.5-5 5.5 5.5 0 0 1 7 0A5 5 0 0 1 20 8a4.3 4.3 0 0 1-2 8q-6 2-12 0z',
    ],
  ],
};
