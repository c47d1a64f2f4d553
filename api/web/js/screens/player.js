// Anyone's public page, from which they are invited or blocked.

import { getPlayer, listBlocks } from '../api/players.js';
import { me, scope } from '../api/session.js';
import { playableGames } from '../games/index.js';
import { h } from '../lib/dom.js';
import { t, text } from '../lib/i18n.js';
import { nameOf } from '../lib/names.js';
import { linkButton, panel, tag } from '../lib/widgets.js';
import { blockButton } from '../profile/blocks.js';
import { ratingPanels } from '../profile/ratings.js';

/** @type {import('../main.js').Screen} */
export async function player({ id }) {
  const [someone, games] = await Promise.all([getPlayer(id), playableGames()]);
  const { name, suspended } = someone;
  const isOther = name !== undefined && id !== me()?.id;
  const [ratings, blocks] = await Promise.all([
    ratingPanels(someone),
    isOther && me() && scope() === 'full' ? listBlocks() : undefined,
  ]);
  const invitations = games.map((game) => linkButton(text(game.name), `#/new/${game.id}?invite=${id}`));
  return h(
    'div',
    'page narrow',
    h(
      'div',
      'toolbar',
      h('h1', '', nameOf({ player: id, name }), ' ', suspended && tag(t('suspended', 'معلق'), 'warn')),
      blocks &&
        blockButton(
          id,
          blocks.items.some((it) => it.id === id),
        ),
    ),
    isOther &&
      !suspended &&
      h('div', 'plays', panel(t('Invite to a match', 'دعوت به مسابقه'), h('div', 'buttons', invitations))),
    ratings,
  );
}
