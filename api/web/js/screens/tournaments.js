// The tournaments there are, and the way to a new one.

import { listTournaments } from '../api/tournaments.js';
import { playableGames } from '../games/index.js';
import { h } from '../lib/dom.js';
import { facts, isolate, some, t, text } from '../lib/i18n.js';
import { pagedList } from '../lib/paged.js';
import { linkButton, muted, panel, tag } from '../lib/widgets.js';
import { row, statusName } from '../lobby/rows.js';
import { tournamentLabels } from '../tournament/terms.js';

/** @import { Game, MatchStatus, TournamentSummary } from 'kharman-api' */

const A_PAGE = 12;

/** @type {(tournament: TournamentSummary, games: Game[]) => HTMLElement | undefined} */
function tournamentRow(tournament, games) {
  const { id, name, status, entrants } = tournament;
  const game = games.find((it) => it.id === tournament.game);
  return (
    game &&
    row(`#/tournament/${id}`, {
      title: isolate(name),
      state: tag(statusName(status)),
      who: t(some(entrants, 'entrant'), `${entrants} شرکت‌کننده`),
      terms: facts(tournamentLabels(tournament, game)),
    })
  );
}

/** @type {(title: string, status: MatchStatus, games: Game[]) => Promise<HTMLElement>} */
async function shelf(title, status, games) {
  const load = (/** @type {string | undefined} */ cursor) =>
    listTournaments({ status, cursor, limit: A_PAGE });
  return panel(
    title,
    (await pagedList('matches', load, (it) => tournamentRow(it, games))) ?? muted(t('None.', 'هیچ.')),
  );
}

/** @type {import('../main.js').Screen} */
export async function tournaments() {
  const games = await playableGames();
  const shelves = await Promise.all([
    shelf(t('Open for entries', 'آمادهٔ نام‌نویسی'), 'open', games),
    shelf(t('Under way', 'در جریان'), 'playing', games),
    shelf(t('Finished', 'تمام‌شده'), 'finished', games),
    shelf(t('Called off', 'لغوشده'), 'aborted', games),
  ]);
  const starts = games.map(({ id, name }) => linkButton(text(name), `#/organize/${id}`));
  return h(
    'div',
    'page',
    h('h1', '', t('Tournaments', 'تورنمنت‌ها')),
    h('div', 'plays', panel(t('Organize one', 'برگزار کنید'), h('div', 'buttons', starts))),
    h('div', 'shelves', shelves),
  );
}
