import { list, n, some, t } from '../../lib/i18n.js';

/** @param {import('kharman-api').VillagersEnding} reason */
const ending = (reason) =>
  ({
    deck: t('The game ends: the deck ran out.', 'بازی تمام شد: دسته ته کشید.'),
    buildings: t(
      'The game ends: a village has enough buildings.',
      'بازی تمام شد: ساختمان‌های یک روستا به حد نصاب رسید.',
    ),
    persons: t(
      'The game ends: a village has enough persons.',
      'بازی تمام شد: افراد یک روستا به حد نصاب رسید.',
    ),
    rounds: t('The game ends: every round is played.', 'بازی تمام شد: همهٔ دورها بازی شد.'),
  })[reason];

/** @type {import('../index.js').DesignOf<'villagers'>['tell']} */
export function tell(effect, words) {
  const who = 'seat' in effect ? words.who(effect.seat) : '';
  const card = 'card' in effect && effect.card ? words.name(effect.card) : '';
  const person = 'person' in effect ? words.name(effect.person) : '';
  const good = 'good' in effect && effect.good ? words.noun(effect.good) : t('of any good', 'کالای دلخواه');
  const source = 'source' in effect ? words.name(effect.source) : '';
  const labor = 'labor' in effect ? t(`${effect.labor} labor`, `${effect.labor} نیروی کار`) : '';
  switch (effect.type) {
    case 'villagers.round_started':
      return t(
        `Round ${effect.round} begins, with ${labor} each.`,
        `دور ${effect.round} آغاز شد و هر کس ${labor} دارد.`,
      );
    case 'villagers.planned':
      return card
        ? t(`${who} planned ${card}.`, `${who} ${card} را برای برنامه برگزید.`)
        : t(`${who} made a plan.`, `${who} برنامه ریخت.`);
    case 'villagers.plan_revealed':
      return t(`${who} revealed ${card} and paid ${labor}.`, `${who} ${card} را رو کرد و ${labor} پرداخت.`);
    case 'villagers.turn_started':
      return t(`${who} starts a turn with ${labor}.`, `نوبت ${who} با ${labor} آغاز شد.`);
    case 'villagers.hired':
      return t(`${who} hired ${person} for ${labor}.`, `${who} ${person} را با ${labor} استخدام کرد.`);
    case 'villagers.market_refilled':
      return t(`${person} came to the market.`, `${person} به بازار آمد.`);
    case 'villagers.built': {
      const goods = effect.goods.map((it) => `${n(it.count)} ${words.noun(it.good)}`);
      const [building, price] = [
        words.name(effect.building),
        list(effect.labor || !goods.length ? [...goods, labor] : goods),
      ];
      return t(`${who} built ${building} for ${price}.`, `${who} ${building} را با ${price} ساخت.`);
    }
    case 'villagers.took':
      return t(`${who} took 1 ${good}.`, `${who} 1 ${good} برداشت.`);
    case 'villagers.collected':
      return t(`${who} collected 1 ${good}.`, `${who} با سهمیه‌اش 1 ${good} گرفت.`);
    case 'villagers.flipped':
      return t(`${who} flipped ${person}.`, `${who} ${person} را برگرداند.`);
    case 'villagers.discarded':
      return t(`${who} discarded ${card || 'a person'}.`, `${who} ${card || 'یک کارت فرد'} را دور انداخت.`);
    case 'villagers.claimed':
      return t(
        `${source} lets ${who} claim ${effect.count} ${good}.`,
        `${source} به ${who} سهمیهٔ ${effect.count} ${good} داد.`,
      );
    case 'villagers.labor_gained': {
      const lost = effect.lost
        ? t(` (${effect.lost} more was over the limit)`, ` (${effect.lost} تا بیش از سقف بود)`)
        : '';
      return t(`${source} gave ${who} ${labor}${lost}.`, `${source} به ${who} ${labor} داد${lost}.`);
    }
    case 'villagers.points_earned':
      return t(
        `${source} earned ${who} ${some(effect.points, 'point')}.`,
        `${source} برای ${who} ${effect.points} امتیاز آورد.`,
      );
    case 'villagers.turn_ended':
      return effect.claims_lost
        ? t(
            `${who} ended the turn and lost ${some(effect.claims_lost, 'claim')}.`,
            `${who} نوبتش را تمام کرد و ${effect.claims_lost} سهمیه‌اش سوخت.`,
          )
        : t(`${who} ended the turn.`, `${who} نوبتش را تمام کرد.`);
    case 'villagers.drew': {
      const cards = effect.persons ? `: ${list(effect.persons.map(words.name))}` : '';
      return t(
        `${who} drew ${some(effect.count, 'card')}${cards}.`,
        `${who} ${effect.count} کارت کشید${cards}.`,
      );
    }
    case 'villagers.deck_ran_out':
      return t('The deck ran out, so this round is the last.', 'دسته ته کشید، پس این دور آخر است.');
    case 'villagers.game_ended':
      return ending(effect.reason);
  }
}
