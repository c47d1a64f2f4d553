// How to play, on one screen, and the rulebook behind it.

import { getRules } from '../api/catalogue.js';
import { scene } from '../art/draw.js';
import { designOf } from '../games/index.js';
import { h } from '../lib/dom.js';
import { language, t, text } from '../lib/i18n.js';
import { rulebook } from '../lib/markdown.js';
import { recall, remember } from '../lib/storage.js';
import { button, dismissButton, muted, openDialog } from '../lib/widgets.js';

/** @import { Game } from 'kharman-api' */
/** @import { Picture } from '../art/draw.js' */
/** @typedef {{ art: [Picture, Picture, Picture], title: string, text: string }} Lesson */

/** @param {Game} game */
async function openRulebook(game) {
  const rules = await getRules(game, language);
  const note = t(
    'These rules count seats and rows from 0; the table counts them from 1.',
    'این متن صندلی‌ها و ردیف‌ها را از 0 می‌شمارد و میز از 1.',
  );
  openDialog(text(game.name), h('div', 'rules', rulebook(rules.text), muted(note))).classList.add('wide');
}

/** @param {Lesson} lesson */
function drawLesson({ art: [left, middle, right], title, text }) {
  const picture = scene(48, 48, [
    [middle, 9, 1, 1.25],
    [left, 1, 25, 0.9],
    [right, 25, 25, 0.9],
  ]);
  return h('li', '', picture, h('p', '', h('b', '', title), ' ', text));
}

/** @type {(game: Game) => string} */
const taughtKey = ({ id }) => `taught.${id}`;

/** @param {Game} game */
export function rulesButton(game) {
  const label = t('How to play', 'روش بازی');
  return button(label, async () => {
    remember(taughtKey(game), 'yes');
    const lessons = designOf(game.id).guide(game.rules_version).map(drawLesson);
    const more = button(t('Full rules', 'قانون‌های کامل'), () => openRulebook(game));
    const content = [h('ol', `guide ${game.id}`, lessons), h('div', 'buttons small', more)];
    openDialog(`${label}: ${text(game.name)}`, content).classList.add('wide');
  });
}

/** Offers the guide above the board, until it was read or put away in this browser. @param {Game} game */
export function welcome(game) {
  if (recall(taughtKey(game))) return undefined;
  const putAway = () => {
    remember(taughtKey(game), 'yes');
    offer.remove();
  };
  const question = h('span', '', t('New to this game?', 'بار اولتان است؟'));
  const offer = h('div', 'welcome small', question, rulesButton(game), dismissButton(putAway));
  return offer;
}
