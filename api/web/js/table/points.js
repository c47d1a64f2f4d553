// Terms of a score that several games have.

import { list, n } from '../lib/i18n.js';

/** @import { Term } from './sum.js' */
/** @import { Words } from './words.js' */
/** @typedef {readonly [name: string, points: number]} Part */

/** @param {Part[]} parts */
const total = (parts) => parts.reduce((sum, [, points]) => sum + points, 0);

/** Names what each part brought, with those of one name together. @param {Part[]} parts */
export const itemize = (parts) =>
  list(
    [...new Set(parts.map(([name]) => name))].map(
      (name) => `${name} ${n(total(parts.filter(([it]) => it === name)))}`,
    ),
  );

/** @type {(source: string, parts: Part[], words: Words) => Term} */
export const term = (source, parts, words) => ({
  name: words.source(source),
  detail: itemize(parts),
  points: total(parts),
});

/** The points printed on some cards. @type {(source: string, cards: string[], words: Words) => Term} */
export const printed = (source, cards, words) =>
  term(
    source,
    cards.map((id) => [words.name(id), words.points(id)]),
    words,
  );

/** What those of `cards` bring that have a worth. @type {(cards: string[], worths: Record<string, number>, words: Words) => Part[]} */
export const partsOf = (cards, worths, words) =>
  cards.filter((id) => id in worths).map((id) => [words.name(id), worths[id] ?? 0]);

/** What the server's score has beyond `terms`. @type {(terms: Term[], score: number) => number} */
export const rest = (terms, score) => terms.reduce((left, { points }) => left - points, score);
