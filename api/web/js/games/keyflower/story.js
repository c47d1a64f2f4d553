import { tally } from '../../lib/dom.js';
import { list, n, seasonName, some, t, text } from '../../lib/i18n.js';

/** @import { KeyflowerChoice, KeyflowerPhase } from 'kharman-api' */
/** @import { Words } from '../../table/words.js' */

/** @param {KeyflowerPhase} phase */
export const phaseName = (phase) =>
  ({
    pick: t('Picking cards', 'برگزیدن کارت‌ها'),
    auction: t('Opening auction', 'حراج آغازین'),
    turns: t('Turns', 'نوبت‌ها'),
    last_call: t('Last call', 'فرصت آخر'),
    over: t('Game over', 'پایان بازی'),
  })[phase];

/** @type {(card: string, choice: KeyflowerChoice, words: Words) => string} */
export function choiceName(card, choice, words) {
  const label = words.card(card)?.choices.find(({ id }) => id === choice);
  return label ? text(label.name) : choice;
}

/** @type {(what: KeyflowerChoice, count: number, words: Words) => string} */
function amount(what, count, words) {
  if (what === 'coins') return t(some(count, 'coin'), `${count} سکه`);
  if (what === 'points') return t(some(count, 'point'), `${count} امتیاز`);
  const plain = `${n(count)} ${words.noun(what)}`;
  return words.card(what)?.group === 'workers' ? t(some(count, words.noun(what)), plain) : plain;
}

/** @type {(pieces: KeyflowerChoice[], words: Words) => string[]} */
const amounts = (pieces, words) => tally(pieces).map(([what, count]) => amount(what, count, words));

/** @type {import('../index.js').DesignOf<'keyflower'>['tell']} */
export function tell(effect, words) {
  const who = 'seat' in effect ? words.who(effect.seat) : '';
  const card = 'card' in effect ? words.name(effect.card) : '';
  const worker = 'color' in effect ? words.noun(effect.color) : '';
  const workers = 'workers' in effect ? list(amounts(effect.workers, words)) : '';
  const [goods, price] =
    'price' in effect ? [amount(effect.resource, 1, words), amount('coins', effect.price, words)] : [];
  switch (effect.type) {
    case 'keyflower.phase_began': {
      const phase = `${seasonName(effect.season)}: ${phaseName(effect.phase).toLowerCase()}`;
      return t(`${phase}. ${who} starts.`, `${phase}. ${who} آغاز می‌کند.`);
    }
    case 'keyflower.picked':
      return t(`${who} turned up ${card} and holds it.`, `${who} ${card} را رو کرد و دارندهٔ آن شد.`);
    case 'keyflower.turned_up':
      return `${t('New lots', 'کارت‌های تازهٔ حراج')}: ${list(effect.cards.map(words.name))}.`;
    case 'keyflower.bid_made':
      return t(
        `${who} bid a ${worker} on ${card}, making ${effect.value}.`,
        `${who} یک ${worker} روی ${card} گذاشت و پیشنهادش ${effect.value} شد.`,
      );
    case 'keyflower.confirmed':
      return t(`${who} confirmed.`, `${who} تأیید کرد.`);
    case 'keyflower.led': {
      if (effect.outbid === undefined)
        return t(
          `${who} leads ${card} with ${effect.value}.`,
          `${who} با ${effect.value} پیشتاز ${card} است.`,
        );
      const loser = words.who(effect.outbid);
      return t(
        `${who} outbid ${loser} on ${card} with ${effect.value}.`,
        `${who} با ${effect.value} سرِ ${card} از ${loser} پیش افتاد.`,
      );
    }
    case 'keyflower.won':
      return t(`${who} won ${card}.`, `${who} ${card} را برد.`);
    case 'keyflower.took':
      return t(`${who} took ${card}.`, `${who} ${card} را برداشت.`);
    case 'keyflower.spent':
      return t(`${who} spent ${workers} on ${card}.`, `${who} ${workers} خرج ${card} کرد.`);
    case 'keyflower.returned':
      return t(`${who} got ${workers} back from ${card}.`, `${workers} از ${card} نزد ${who} برگشت.`);
    case 'keyflower.built':
      return t(`${who} built ${card}.`, `${who} ${card} را ساخت.`);
    case 'keyflower.paid': {
      const paid = list([
        ...amounts(effect.resources, words),
        ...(effect.coins ? [amount('coins', effect.coins, words)] : []),
      ]);
      return paid ? t(`${who} paid ${paid}.`, `${who} ${paid} پرداخت.`) : undefined;
    }
    case 'keyflower.placed':
      return t(`${who} placed a ${worker} on ${card}.`, `${who} یک ${worker} در ${card} گماشت.`);
    case 'keyflower.activated':
      return t(`${who} activated ${card}.`, `${who} ${card} را فعال کرد.`);
    case 'keyflower.exchanged': {
      const [give, get] = [words.noun(effect.give), words.noun(effect.get)];
      return t(
        `${who} exchanged ${give} for ${get} at ${card}.`,
        `${who} در ${card} ${give} را با ${get} معاوضه کرد.`,
      );
    }
    case 'keyflower.used': {
      const choice = choiceName(effect.card, effect.choice, words);
      return t(`${who} used ${card} (${choice}).`, `${who} ${card} را به کار برد (${choice}).`);
    }
    case 'keyflower.gained': {
      const gain = amount(effect.what, effect.amount, words);
      return t(`${who} gained ${gain}.`, `${who} ${gain} گرفت.`);
    }
    case 'keyflower.offered': {
      const seller = words.who(effect.seller);
      return t(
        `${who} offered ${seller} ${price} for ${goods}.`,
        `${who} برای ${goods} به ${seller} ${price} پیشنهاد داد.`,
      );
    }
    case 'keyflower.accepted': {
      const buyer = words.who(effect.buyer);
      return t(
        `${who} sold ${goods} to ${buyer} for ${price}.`,
        `${who} ${goods} را ${price} به ${buyer} فروخت.`,
      );
    }
    case 'keyflower.declined':
      return t(`${who} declined the offer.`, `${who} درخواست خرید را رد کرد.`);
    case 'keyflower.passed':
      return t(`${who} passed.`, `${who} پاس داد.`);
    case 'keyflower.ended':
      return t('The last call is over.', 'فرصت آخر تمام شد.');
  }
}
