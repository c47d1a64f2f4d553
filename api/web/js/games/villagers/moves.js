import { t } from '../../lib/i18n.js';

/** @typedef {import('../index.js').DesignOf<'villagers'>} Design */

/** @type {Design['hint']} */
export function hint({ phase, acted, turn, seats }) {
  if (phase === 'plan')
    return t(
      'Pick a card from your hand as your secret plan.',
      'یک کارت از دستتان را برای برنامهٔ پنهانی این دور برگزینید.',
    );
  const { labor = 0, claims = [], any_claims = 0 } = seats[turn ?? 0] ?? {};
  const action = acted
    ? t('Your action is done.', 'کار این نوبت انجام شد.')
    : t(
        `You have ${labor} labor: hire, build or take a good.`,
        `${labor} نیروی کار دارید: استخدام کنید، بسازید یا کالا بردارید.`,
      );
  const owed = claims.length + any_claims;
  return owed
    ? `${action} ${t(`Claims to collect from the stockpile: ${owed}.`, `${owed} سهمیه هم در انبار دارید.`)}`
    : action;
}

/** @type {Design['steps']} */
export function steps(move, _, words) {
  const ask = t('How do you get this good?', 'این کالا را چطور می‌گیرید؟');
  switch (move.type) {
    case 'villagers.plan':
      return [{ spot: `hand:${move.card}` }];
    case 'villagers.hire':
      return [{ spot: `market:${move.person}` }];
    case 'villagers.build':
      return [{ spot: `stock:${move.building}` }];
    case 'villagers.take':
      return [
        { spot: `stock:${move.good}` },
        { spot: 'take', label: t('Take it as my action', 'برداشتن به‌جای کار نوبت'), ask },
      ];
    case 'villagers.collect':
      return [
        { spot: `stock:${move.good}` },
        { spot: 'collect', label: t('Collect it with a claim', 'گرفتن با سهمیه'), ask },
      ];
    case 'villagers.flip':
      return [
        { spot: `village:${move.person}` },
        {
          spot: 'flip',
          label: t('Flip', 'برگرداندن'),
          ask: t(
            'Use this ability now? It works once.',
            'این توانایی اکنون به کار رود؟ فقط یک بار کار می‌کند.',
          ),
        },
      ];
    case 'villagers.discard': {
      const name = words.name(move.card);
      return [
        { spot: `hand:${move.card}` },
        {
          spot: 'discard',
          label: t(`Discard ${name}`, `دور انداختن ${name}`),
          ask: t('Make room in your hand?', 'در دستتان جا باز شود؟'),
        },
      ];
    }
    case 'villagers.end_turn':
      return [{ spot: 'end', label: t('End turn', 'پایان نوبت') }];
  }
}
