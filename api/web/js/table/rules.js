// The rulebook, and the one rule that a refused move broke.

import { Refused } from '../api/client.js';
import { getRules } from '../api/routes.js';
import { h } from '../lib/dom.js';
import { language, t, text } from '../lib/i18n.js';
import { inline, ruleText, rulebook } from '../lib/markdown.js';
import { explain, notify } from '../lib/notice.js';
import { button, openDialog } from '../lib/widgets.js';

/** @import { Game } from 'kharman-api' */

/**
 * @param {Game} game
 * @param {string} [look]
 */
export function rulesButton(game, look) {
  const open = async () => {
    const rules = await getRules(game, language);
    const note = h(
      'p',
      'muted',
      t(
        'These rules count seats and rows from 0; the table counts them from 1.',
        'این متن صندلی‌ها و ردیف‌ها را از 0 می‌شمارد و میز از 1.',
      ),
    );
    openDialog(text(game.name), h('div', 'rules', rulebook(rules.text), note)).classList.add('wide');
  };
  return button(t('Rules', 'قانون‌ها'), open, look);
}

/**
 * @param {unknown} error
 * @param {Game} game
 */
export async function showRefusal(error, game) {
  const id = error instanceof Refused && error.rule;
  const rule =
    id &&
    (await getRules(game, language).then(
      (rules) => ruleText(rules.text, id),
      () => undefined,
    ));
  notify('bad', explain(error), rule && h('p', 'rule', inline(rule)));
}
