// The terms on which others seek an opponent, each one press away.

import { signIn } from '../api/players.js';
import { listDemands } from '../api/seeks.js';
import { h, refill } from '../lib/dom.js';
import { facts, t, text } from '../lib/i18n.js';
import { button } from '../lib/widgets.js';
import { termLabels } from '../table/terms.js';
import { startSeeking } from './search.js';

/** @import { Demand, Game } from 'kharman-api' */

/** @type {(demand: Demand, game: Game) => HTMLElement} */
function demandRow({ waiting, ...terms }, game) {
  const take = button(t('Play', 'بازی'), () => signIn().then(() => startSeeking(terms)), 'primary plays');
  take.dataset['key'] = JSON.stringify(terms);
  const count = t(
    `${waiting} of ${terms.players} players waiting`,
    `${waiting} نفر از ${terms.players} منتظرند`,
  );
  const labels = facts([count, ...termLabels(terms, game)]);
  return h('li', '', h('span', '', h('b', '', text(game.name)), h('small', '', labels)), take);
}

export class Demands {
  element = h('section', 'panel');
  #games;
  #shown = '';

  /** @param {Game[]} games */
  constructor(games) {
    this.#games = games;
  }

  async refresh() {
    const { items } = await listDemands();
    if (JSON.stringify(items) === this.#shown) return;
    this.#shown = JSON.stringify(items);
    const rows = this.#games.flatMap((game) =>
      items.filter((it) => it.game === game.id).map((it) => demandRow(it, game)),
    );
    const title = h('h2', '', t('Looking for an opponent', 'در پی حریف'));
    refill(this.element, title, h('ul', 'entries small', rows)).hidden = !rows.length;
  }
}
