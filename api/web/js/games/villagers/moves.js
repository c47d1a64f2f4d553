import { t } from '../../lib/i18n.js';

/** @typedef {import('../index.js').DesignOf<'villagers'>} Design */

/** @type {Design['steps']} */
export function steps(move, label) {
  const ask = t('How do you get this good?', 'این کالا را چطور می‌گیرید؟');
  switch (move.type) {
    case 'villagers.plan':
      return [{ spot: `hand:${move.card}` }];
    case 'villagers.hire':
      return [{ spot: `market:${move.person}` }];
    case 'villagers.build':
      return [{ spot: `stock:${move.building}` }];
    case 'villagers.take':
      return [{ spot: `stock:${move.good}` }, { spot: 'take', label, ask }];
    case 'villagers.collect':
      return [{ spot: `stock:${move.good}` }, { spot: 'collect', label, ask }];
    case 'villagers.flip':
      return [
        { spot: `village:${move.person}` },
        {
          spot: 'flip',
          label,
          ask: t(
            'Use this ability now? It works once.',
            'این توانایی اکنون به کار رود؟ فقط یک بار کار می‌کند.',
          ),
        },
      ];
    case 'villagers.discard':
      return [
        { spot: `hand:${move.card}` },
        { spot: 'discard', label, ask: t('Make room in your hand?', 'در دستتان جا باز شود؟') },
      ];
    case 'villagers.end_turn':
      return [{ spot: 'end', label }];
  }
}
