import { draw } from '../../art/draw.js';
import { thing } from '../../art/things.js';
import { some, t } from '../../lib/i18n.js';
import { worker } from './art.js';
import { choiceName } from './names.js';

/** @import { KeyflowerChoice, KeyflowerColor } from 'kharman-api' */
/** @import { Step } from '../../table/picker.js' */
/** @typedef {import('../index.js').DesignOf<'keyflower'>} Design */

/** @type {Design['hint']} */
export function hint({ phase, open_bid, open_offer, open_placing, turn }, words) {
  if (open_offer) {
    const [buyer, resource, { price }] = [words.who(turn), words.noun(open_offer.resource), open_offer];
    return t(
      `${buyer} offers ${some(price, 'coin')} for 1 ${resource}.`,
      `${buyer} برای 1 ${resource} ${price} سکه می‌دهد.`,
    );
  }
  if (open_bid) {
    const [card, { value, target }] = [words.name(open_bid.card), open_bid];
    return value < target
      ? t(
          `Your bid on ${card} is ${value} and must reach ${target}. Add a worker.`,
          `پیشنهادتان برای ${card} ${value} است و باید به ${target} برسد. کارگر بیفزایید.`,
        )
      : t(
          `Your bid on ${card} is ${value}, enough to lead. Confirm it, or add more.`,
          `پیشنهادتان برای ${card} ${value} است و برای پیشتازی بس است. تأیید کنید یا بیفزایید.`,
        );
  }
  if (open_placing) {
    const card = words.name(open_placing);
    return t(`Place another worker on ${card}, or confirm.`, `کارگر دیگری در ${card} بگمارید یا تأیید کنید.`);
  }
  return {
    pick: t('Pick a face-down card to hold.', 'یکی از کارت‌های به پشت را برگزینید.'),
    auction: t('Click a lot to bid on it, or pass.', 'کارتی را برای پیشنهاد دادن بزنید، یا پاس بدهید.'),
    turns: t(
      'Click a lot to bid or take it, or one of your cards to build or work it.',
      'کارتی حراجی را برای پیشنهاد یا برداشتن بزنید، یا کارت خودتان را برای ساختن یا کار.',
    ),
    last_call: t('Last call: use a skill, or pass.', 'فرصت آخر: مهارتی به کار ببرید یا پاس بدهید.'),
    over: '',
  }[phase];
}

/** @type {Design['steps']} */
export function steps(move, view, words) {
  const id = 'card' in move ? move.card : '';
  const card = { spot: `card:${id}` };
  const ask = t(`What do you do with ${words.name(id)}?`, `با ${words.name(id)} چه می‌کنید؟`);
  /** An open bid or placing has its card already. @type {(color: KeyflowerColor, verb: string) => Step[]} */
  const send = (color, verb) => [
    ...(view.open_bid || view.open_placing ? [] : [card]),
    { spot: `worker:${color}`, label: [verb, ' ', worker(color, words)], ask },
  ];
  /** @type {(choice: KeyflowerChoice) => Step} */
  const gain = (choice) => ({
    spot: `choice:${choice}`,
    label: [thing(choice) && draw(thing(choice)), choiceName(id, choice, words)],
    ask,
  });
  /** @type {(side: string, resource: string, ask: string) => Step} */
  const trade = (side, resource, ask) => ({
    spot: `${side}:${resource}`,
    label: [draw(thing(resource)), words.name(resource)],
    ask,
  });

  switch (move.type) {
    case 'keyflower.pick':
      return [{ spot: `slot:${move.slot}` }];
    case 'keyflower.bid':
      return send(move.color, t('Bid', 'پیشنهاد'));
    case 'keyflower.place':
      return send(move.color, t('Place', 'گماشتن'));
    case 'keyflower.take':
      return [card, { spot: 'take', label: t('Take it', 'برداشتن'), ask }];
    case 'keyflower.build':
      return [card, { spot: 'build', label: t('Build it', 'ساختن'), ask }];
    case 'keyflower.activate':
    case 'keyflower.use':
      return [card, gain(move.choice)];
    case 'keyflower.exchange':
      return [
        card,
        gain('exchange'),
        trade('give', move.give, t('What do you give?', 'چه می‌دهید؟')),
        trade('get', move.get, t('What do you get?', 'چه می‌گیرید؟')),
      ];
    case 'keyflower.offer': {
      const [seller, resource] = [words.who(move.seller), words.noun(move.resource)];
      return [
        { spot: `resource:${move.seller}:${move.resource}` },
        {
          spot: `price:${move.price}`,
          label: t(some(move.price, 'coin'), `${move.price} سکه`),
          ask: t(
            `What do you offer ${seller} for 1 ${resource}?`,
            `برای 1 ${resource} به ${seller} چند سکه می‌دهید؟`,
          ),
        },
      ];
    }
    case 'keyflower.confirm':
      return [{ spot: 'confirm', label: t('Confirm', 'تأیید') }];
    case 'keyflower.accept':
      return [{ spot: 'accept', label: t('Accept', 'می‌پذیرم') }];
    case 'keyflower.decline':
      return [{ spot: 'decline', label: t('Decline', 'نمی‌پذیرم') }];
    case 'keyflower.pass':
      return [{ spot: 'pass', label: t('Pass', 'پاس') }];
  }
}
