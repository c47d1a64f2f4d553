import { draw } from '../../art/draw.js';
import { thing } from '../../art/things.js';
import { some, t } from '../../lib/i18n.js';
import { worker } from './art.js';
import { choiceName } from './names.js';

/** @import { KeyflowerChoice, KeyflowerColor } from 'kharman-api' */
/** @import { Step } from '../../table/picker.js' */
/** @typedef {import('../index.js').DesignOf<'keyflower'>} Design */

/** @type {Design['steps']} */
export function steps(move, label, view, words) {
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
      return [card, { spot: 'take', label, ask }];
    case 'keyflower.build':
      return [card, { spot: 'build', label, ask }];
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
      return [{ spot: 'confirm', label }];
    case 'keyflower.accept':
      return [{ spot: 'accept', label }];
    case 'keyflower.decline':
      return [{ spot: 'decline', label }];
    case 'keyflower.pass':
      return [{ spot: 'pass', label }];
  }
}
