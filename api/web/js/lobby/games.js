// A game's card in the lobby.

import { createMatch } from '../api/matches.js';
import { signIn } from '../api/players.js';
import { designOf } from '../games/index.js';
import { h } from '../lib/dom.js';
import { t, text } from '../lib/i18n.js';
import { button, linkButton, tag } from '../lib/widgets.js';
import { rulesButton } from '../table/rules.js';

/** @import { Game } from 'kharman-api' */

/** One for all the cards, so that an impatient press on another makes no second match. */
let isStarting = false;

/** @param {Game} game */
async function playBot({ id, rules_version, min_players }) {
  if (isStarting) return;
  isStarting = true;
  try {
    await signIn();
    const bots = Array(min_players - 1).fill({ kind: 'bot', level: 'medium' });
    const match = await createMatch({ game: id, rules_version, seats: [{ kind: 'me' }, ...bots] });
    location.hash = `#/match/${match.id}`;
  } finally {
    isStarting = false;
  }
}

/** @param {Game} game */
export function gameCard(game) {
  const { id, min_players: least, max_players: most } = game;
  return h(
    'section',
    { class: 'panel game', 'aria-label': text(game.name) },
    h('div', `cover ${id}`, designOf(id).cover()),
    h('h2', '', text(game.name), tag(t(`${least}–${most} players`, `${least} تا ${most} بازیکن`))),
    h('p', '', text(game.summary)),
    button(t('Play a bot', 'بازی با ربات'), () => playBot(game), 'primary plays'),
    linkButton(t('Find an opponent', 'یافتن حریف'), `#/seek/${id}`),
    h(
      'div',
      'ways small',
      linkButton(t('With friends', 'با دوستان'), `#/new/${id}?with=open`),
      linkButton(t('At one device', 'با یک دستگاه'), `#/new/${id}?with=me`),
      linkButton(t('Set up…', 'تنظیم…'), `#/new/${id}`),
      rulesButton(game),
    ),
  );
}
