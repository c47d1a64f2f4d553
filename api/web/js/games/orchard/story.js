import { list, some, t } from '../../lib/i18n.js';

/** @type {import('../index.js').DesignOf<'orchard'>['tell']} */
export function tell(effect, words) {
  const who = 'seat' in effect ? words.who(effect.seat) : '';
  const color = 'color' in effect ? words.noun(effect.color) : '';
  switch (effect.type) {
    case 'orchard.took':
      return t(`${who} took ${color} from the market.`, `${who} یک میوهٔ ${color} از بازار برداشت.`);
    case 'orchard.market_refilled':
      return t(`The market got a new ${color}.`, `یک میوهٔ ${color} به بازار آمد.`);
    case 'orchard.stacked':
      return t(
        `${who} stacked ${effect.count} ${color}.`,
        `${who} ${effect.count} میوهٔ ${color} زیر درخت چید.`,
      );
    case 'orchard.sold':
      return t(
        `${who} sold 3 ${color} for ${some(effect.points, 'point')}.`,
        `${who} 3 میوهٔ ${color} فروخت و ${effect.points} امتیاز گرفت.`,
      );
    case 'orchard.drew': {
      const cards = effect.cards ? `: ${list(effect.cards.map(words.noun))}` : '';
      return t(
        `${who} drew ${some(effect.count, 'card')}${cards}.`,
        `${who} ${effect.count} کارت کشید${cards}.`,
      );
    }
    case 'orchard.turn_ended':
      return t(`${who} ended the turn.`, `${who} نوبتش را تمام کرد.`);
  }
}
