import { t } from '../../lib/i18n.js';

/** @typedef {import('../index.js').DesignOf<'orchard'>} Design */

/** @type {Design['steps']} */
export function steps(move, label) {
  switch (move.type) {
    case 'orchard.take':
      return [{ spot: `market:${move.color}` }];
    case 'orchard.stack':
      return [
        { spot: `hand:${move.color}` },
        {
          spot: `count:${move.count}`,
          label: t(`Stack ${move.count}`, `چیدن ${move.count} تا`),
          ask: t('How many go under your tree?', 'چند تا زیر درخت برود؟'),
        },
      ];
    case 'orchard.sell':
      return [{ spot: `tree:${move.color}` }];
    case 'orchard.end_turn':
      return [{ spot: 'end', label }];
  }
}
