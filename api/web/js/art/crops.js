// Each colour of fruit and each variety of rice has a shape of its own, so colour is never the only cue.

import { disc } from './draw.js';

/** @import { Picture } from './draw.js' */

const LEAF = '#4c9a45';

/** @satisfies {Record<string, Picture>} */
export const FRUIT = {
  red: [
    ['#dc3f35', 'M12 7q9-4 9.5 5Q21 23 12 21.5 3 23 2.5 12 3 3 12 7z'],
    ['none', 'M12 8q0-4-1.5-6'],
    [LEAF, 'M12 5q1-4 6-3.5Q17 6 12 5z'],
  ],
  orange: [
    ['#f58a1f', disc(12, 12, 10)],
    ['#ffc477', disc(12, 12, 7.5)],
    ['none', 'M12 4.5v15M5.5 8.3l13 7.4M18.5 8.3l-13 7.4'],
  ],
  yellow: [
    ['#f8dc3c', 'M2 19q1.5-2 1-4Q4 3 17 4q2 .5 4-.5l1 2q-1.5 2-1 4Q20 21 7 20.5q-2-.5-4 .5z'],
    ['none', 'M6.5 13q1-4 5-5.5'],
  ],
  green: [
    ['#93c544', 'M12 4q3 0 3.5 4 .5 2 2.5 4.5Q22 22.5 12 22.5T6 12.5Q8 10 8.5 8 9 4 12 4z'],
    ['none', 'M12 4.5q0-2 1.5-3.5'],
  ],
  blue: [
    [LEAF, 'M12 6q0-5 7-4.5Q18 6 12 6z'],
    [
      '#5575d9',
      [
        disc(12, 19.5, 3.3),
        disc(8.7, 14.3, 3.3),
        disc(15.3, 14.3, 3.3),
        disc(5.5, 9, 3.3),
        disc(18.5, 9, 3.3),
        disc(12, 9, 3.3),
      ].join(''),
    ],
  ],
};

/** @type {Picture} */
const STALKS = [
  ['#6dbb57', 'M12 23Q9 15 2 14q6 3 8 9zq3-8 10-9-6 3-8 9z'],
  ['none', 'M12 23V9'],
];

/** @satisfies {Record<string, Picture>} */
export const RICE = {
  jasmine: [
    ...STALKS,
    ['#ffffff', 'M12 8Q7 1 12 1t0 7zq7-5 7 0t-7 0zq5 7 0 7t0-7zq-7 5-7 0t7 0z'],
    ['#ffd54a', disc(12, 8, 1.5)],
  ],
  basmati: [
    ...STALKS,
    ['#edbb45', 'M12 12Q9 6 12 .5q3 5.5 0 11.5zM11 14Q4 11 4 4q6 3 7 10zM13 14q7-3 7-10-6 3-7 10z'],
  ],
  sticky: [...STALKS, ['#a77bc9', disc(12, 4.5, 3.3) + disc(8.6, 10, 3.3) + disc(15.4, 10, 3.3)]],
};
