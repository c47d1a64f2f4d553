// One tournament as it goes on: its standings, and the tables of any round.

import { getGame } from '../api/catalogue.js';
import { shrug } from '../api/client.js';
import { getPlayer } from '../api/players.js';
import { getTournament } from '../api/tournaments.js';
import { repeat, watch } from '../api/watch.js';
import { alertsField } from '../frame/alerts.js';
import { betweenClicks, h, refill } from '../lib/dom.js';
import { isolate, t } from '../lib/i18n.js';
import { field, select, tag } from '../lib/widgets.js';
import { statusName } from '../lobby/rows.js';
import { actions } from '../tournament/actions.js';
import { organizerLine, outcomeLine } from '../tournament/outcome.js';
import { myEntry, roundTables } from '../tournament/rounds.js';
import { Seating } from '../tournament/seating.js';
import { standingsPanel } from '../tournament/standings.js';
import { tournamentLabels } from '../tournament/terms.js';

/** @import { Tournament } from 'kharman-api' */

/** @type {import('../main.js').Screen} */
export async function tournament({ id, signal }) {
  let shown = await getTournament(id);
  const [game, organizer] = await Promise.all([
    getGame(shown.game, shown.rules_version),
    getPlayer(shown.creator),
  ]);
  const [root, seating] = [h('div', 'page'), new Seating()];
  const redraw = betweenClicks(root, draw, signal);
  /** Until the reader picks a round, it is the latest. @type {number | undefined} */
  let picked;

  function roundsPanel() {
    const { rounds, round_count = rounds.length } = shown;
    const round = rounds.find(({ number }) => number === picked) ?? rounds.at(-1);
    if (!round) return undefined;
    const options = rounds.map(
      ({ number }) =>
        /** @type {const} */ ([
          number,
          t(`Round ${number} of ${round_count}`, `دور ${number} از ${round_count}`),
        ]),
    );
    const pick = (/** @type {number} */ number) => {
      picked = number;
      draw();
    };
    return h(
      'section',
      'panel',
      h('h2', '', t('Tables', 'میزها')),
      field(t('Round', 'دور'), select('round', options, round.number, pick)),
      roundTables(shown, round, seating.missing),
    );
  }

  function draw() {
    const labels = tournamentLabels(shown, game).map((label) => tag(label));
    const isWaiting = myEntry(shown) && (shown.status === 'open' || shown.status === 'playing');
    refill(
      root,
      h('h1', '', isolate(shown.name)),
      h('div', 'tags', tag(statusName(shown.status), 'turn'), labels),
      h(
        'div',
        'panel',
        outcomeLine(shown),
        organizerLine(organizer),
        actions(shown, accept),
        isWaiting && alertsField(),
      ),
      h('div', 'columns', standingsPanel(shown, accept), roundsPanel()),
    );
  }

  async function checkSeating() {
    if (shown.status === 'playing' && (await seating.ask(shown.rounds.at(-1)?.tables ?? []))) redraw();
  }

  /** @param {Tournament} latest */
  function accept(latest) {
    if (latest.seq <= shown.seq) return;
    shown = latest;
    if (shown.status === 'finished' || shown.status === 'aborted') over.abort();
    redraw();
    checkSeating().catch(shrug);
  }

  const over = new AbortController();
  if (shown.status === 'open' || shown.status === 'playing')
    void watch(
      async (wait, signal) => accept(await getTournament(id, { after: shown.seq, wait }, signal)),
      AbortSignal.any([signal, over.signal]),
    );
  await checkSeating().catch(shrug);
  void repeat(checkSeating, signal);
  draw();
  return root;
}
