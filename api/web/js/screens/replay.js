// Any position of a match, from any viewpoint that the server grants.

import { withQuery } from '../api/client.js';
import { getEvents, getGame, getMatch, getTimeline } from '../api/routes.js';
import { curveSample, scoreChart } from '../lib/charts.js';
import { fill, h } from '../lib/dom.js';
import { t, text } from '../lib/i18n.js';
import { complain } from '../lib/notice.js';
import { copyButton, field, linkButton, panel, select } from '../lib/widgets.js';
import { drawBoard } from '../table/board.js';
import { Log } from '../table/log.js';
import { Picker } from '../table/picker.js';
import { proofPanel } from '../table/proof.js';
import { rulesButton } from '../table/rules.js';
import { finalScores, scoreboard } from '../table/scores.js';
import { scrubber } from '../table/scrubber.js';
import { termTags } from '../table/terms.js';
import { Words, mySeats, seatBadge } from '../table/words.js';

/** @import { Match } from 'kharman-api' */
/** @import { Viewpoint } from '../api/routes.js' */
/** @import { Screen } from '../main.js' */
/** @typedef {{ id: string, label: string, sight: Viewpoint }} Vantage */

/** @param {Match} match */
const isOver = ({ status }) => status === 'finished' || status === 'aborted';

/** The viewpoints open to this player, the default first. @type {(match: Match, words: Words) => Vantage[]} */
function vantages(match, words) {
  const isOpen = isOver(match) && !(match.status === 'aborted' && match.seeded);
  const seats = isOpen ? match.seats.map(({ seat }) => seat) : mySeats(match);
  const all = { id: 'all', label: t('Everything revealed', 'همه‌چیز رو'), sight: { reveal: true, seat: 0 } };
  const spectator = {
    id: 'spectator',
    label: t('A spectator', 'تماشاگر'),
    sight: { stranger: match.visibility !== 'private' },
  };
  return [
    ...(isOpen ? [all] : []),
    ...seats.map((seat) => ({ id: String(seat), label: words.who(seat), sight: { seat } })),
    // Only its players can see a private match, and they always look from a seat.
    ...(match.visibility === 'private' && match.seat !== undefined ? [] : [spectator]),
  ];
}

/** @type {Screen} */
export async function replay({ id, query, signal }) {
  const match = await getMatch(id);
  const game = await getGame(match.game, match.rules_version);
  const words = new Words(game, match.seats);
  const choices = vantages(match, words);
  const chosen = choices.find((it) => it.id === query.get('view')) ?? choices[0];
  if (!match.view || !chosen) {
    location.replace(`#/match/${id}`);
    return undefined;
  }

  let vantage = chosen;
  let events = await getEvents(id, vantage.sight);
  const span = { first: events.findIndex(({ data }) => data.type === 'match_started') + 1, last: match.seq };
  let at = Math.min(Math.max(Math.trunc(Number(query.get('at'))) || 0, span.first), span.last);
  const points = (await getTimeline(id)).items.filter(({ seq }) => seq <= span.last);
  const chartTitle = t('Scores, move by move', 'امتیازها، حرکت به حرکت');
  const chart = points.length ? scoreChart(chartTitle, points, span) : undefined;

  const [log, scores, position] = [new Log(), h('div'), h('div', 'position')];
  const playOn = linkButton(t('Play on from here', 'ادامهٔ بازی از اینجا'), '#/', 'primary');
  const root = h('div', 'table replay');
  const link = () => new URL(withQuery(`#/replay/${id}`, { at, view: vantage.id }), location.href).href;
  let loading = false;
  let addressing = 0;

  /** One request at a time: a dragged slider skips the positions that it has already left. */
  async function show() {
    if (loading) return;
    loading = true;
    const asked = { at, vantage, events };
    const then = await getMatch(id, vantage.sight, at).finally(() => (loading = false));
    if (signal.aborted || !then.view) return;
    fill(position, drawBoard(then, then.view, { words, picker: new Picker() }).board);
    fill(scores, scoreboard(then, words, { clocks: false }));
    log.show(asked.events, then.seq, words);
    chart?.mark(then.seq);
    playOn.href = withQuery(`#/new/${game.id}`, { from: id, at: then.seq });
    playOn.hidden = !match.result || !then.to_move.length;
    root.dataset['seq'] = String(then.seq);
    if (asked.at !== at || asked.vantage !== vantage) await show();
    else {
      // Safari limits how often the address may change, which a held key would exceed.
      clearTimeout(addressing);
      const drawn = link();
      addressing = setTimeout(() => signal.aborted || history.replaceState(null, '', drawn), 200);
    }
  }

  const seek = (/** @type {number} */ seq) => {
    at = seq;
    show().catch(complain);
  };
  const lookFrom = async (/** @type {string} */ name) => {
    const next = choices.find((it) => it.id === name) ?? vantage;
    [events, vantage] = [await getEvents(id, next.sight), next];
    await show();
  };
  const viewpoint = select(
    choices.map((it) => [it.id, it.label]),
    vantage.id,
    (name) => void lookFrom(name).catch(complain),
  );
  const tools = [
    rulesButton(game),
    linkButton(t('Table', 'میز'), `#/match/${id}`),
    copyButton(t('Copy link', 'کپی پیوند'), link),
  ];
  const legend = match.seats.map(({ seat }) =>
    h('li', '', curveSample(seat), seatBadge(seat), words.who(seat)),
  );
  const title = t(`Replay: ${text(game.name)}`, `بازپخش: ${text(game.name)}`);
  await show();
  if (!signal.aborted) document.title = title;
  return fill(
    root,
    h(
      'div',
      'sidebar',
      h(
        'div',
        'summary',
        h('h1', '', title),
        termTags(match, game),
        scores,
        field(t('Seen by', 'از دید'), viewpoint),
        h('div', 'buttons small', tools),
      ),
      log.element,
    ),
    h(
      'div',
      'stage',
      h('div', 'controls', scrubber({ ...span, at }, seek, signal), playOn),
      position,
      h(
        'div',
        'shelves',
        chart && panel(chartTitle, chart.element, h('ul', 'legend', legend)),
        match.result && finalScores(match.result, words),
        isOver(match) && proofPanel(match),
      ),
    ),
  );
}
