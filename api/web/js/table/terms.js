// The terms of a match that a player should know before sitting down.

import { h } from '../lib/dom.js';
import { n, t, text } from '../lib/i18n.js';
import { tag } from './pieces.js';

/** @import { Game, Match } from 'kharman-api' */

/**
 * @param {Match} match
 * @param {Game} game
 */
export function termTags({ options, rated, seeded }, game) {
  const defaults = new Map(Object.entries(game.default_options));
  const chosen = Object.entries(options).map(([id, value]) => {
    const option = game.options.find((it) => it.id === id);
    if (!option || value === defaults.get(id)) return undefined;
    const label = option.values.find((it) => it.id === value)?.name;
    const detail = typeof value === 'number' ? n(value) : label && text(label);
    return tag([text(option.name), detail && `: ${detail}`]);
  });
  return h(
    'div',
    'tags',
    chosen,
    rated && tag(t('Rated', 'رده‌بندی‌شده')),
    seeded && tag(t('The deal may be known', 'ترتیب کارت‌ها شاید معلوم باشد')),
  );
}
