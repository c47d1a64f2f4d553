// Any position of a match, from any viewpoint that the server grants, with or without its review.

import { getGame } from '../api/catalogue.js';
import { withQuery } from '../api/client.js';
import { getMatch, getTimeline } from '../api/matches.js';
import { fill, h, refill } from '../lib/dom.js';
import { readdress } from '../lib/history.js';
import { t, text } from '../lib/i18n.js';
import { complain } from '../lib/notice.js';
import { copyButton, field, fullLink, linkButton, select, tag } from '../lib/widgets.js';
import { seatCurves } from '../replay/curves.js';
import { Positions, vantages } from '../replay/position.js';
import { proofPanel } from '../replay/proof.js';
import { Reader } from '../replay/reader.js';
import { Review } from '../replay/review.js';
import { scrubber } from '../replay/scrubber.js';
import { drawBoard } from '../table/board.js';
import { LiveMatch } from '../table/live.js';
import { Log } from '../table/log.js';
import { Picker } from '../table/picker.js';
import { finalScores } from '../table/result.js';
import { rulesButton } from '../table/rules.js';
import { scoreboard } from '../table/scores.js';
import { isOver, mySeats } from '../table/seats.js';
import { termTags } from '../table/terms.js';
import { Words } from '../table/words.js';

/** @import { Route, Screen } from '../main.js' */
/** @import { Position } from '../replay/position.js' */

/** Safari limits how often the address may change, which a held key would exceed. */
const ADDRESS_MILLISECONDS = 200;

/** @type {Screen} */
export const replay = (route) => open('replay', route);

/** @type {Screen} */
export const review = (route) => open('review', route);

/** @type {(screen: 'replay' | 'review', route: Route) => ReturnType<Screen>} */
async function open(screen, { id, query, signal }) {
  const match = await getMatch(id);
  const game = await getGame(match.game, match.rules_version);
  const words = new Words(game, match);
  const choices = vantages(match, words);
  const [usual] = choices;
  if (!match.view || !usual) {
    location.replace(`#/match/${id}`);
    return undefined;
  }

  const vantage = choices.find((it) => it.id === query.get('view')) ?? usual;
  const positions = new Positions(id);
  const events = await positions.events({ at: match.seq, vantage });
  const span = { first: events.findIndex(({ data }) => data.type === 'match_started') + 1, last: match.seq };
  const at = Math.min(Math.max(Math.trunc(Number(query.get('at'))) || 0, span.first), span.last);
  const reader = new Reader(positions, await positions.load({ at, vantage }), update);
  const reel = { words, span, seek: (/** @type {number} */ at) => void reader.go({ at }) };

  const [log, scores, board, curves] = [new Log(), h('div'), h('div', 'position'), h('div')];
  const slider = scrubber(span.first, reel.seek, signal);
  const playOn = linkButton(t('Play on from here', 'ادامهٔ بازی از اینجا'), '#/', 'primary');
  const viewers = vantage.id === String(vantage.sight.seat) ? [Number(vantage.id)] : mySeats(match);
  const toReview = linkButton(t('Review', 'بررسی'), '#/');
  const review = screen === 'review' && match.result ? new Review(reel, viewers) : undefined;
  const viewpoint = select(
    'view',
    choices.map((it) => [it.id, it.label]),
    vantage.id,
    (name) => void reader.go({ vantage: choices.find((it) => it.id === name) ?? usual }),
  );
  const root = h('div', 'table replay');
  const link = () =>
    fullLink(withQuery(`#/${screen}/${id}`, { at: reader.drawn.at, view: reader.drawn.vantage.id }));
  /** @type {Position | undefined} */
  let painted;
  /** @type {((at: number) => void) | undefined} */
  let mark;
  let addressing = 0;

  async function chartScores() {
    const { last } = span;
    const points = (await getTimeline(id)).items.filter(({ seq }) => seq <= last);
    if (!points.length || last !== span.last || signal.aborted) return;
    const title = t('Scores, move by move', 'امتیازها، حرکت به حرکت');
    const chart = seatCurves(
      title,
      points.map(({ seq, scores }) => ({ x: seq, values: scores })),
      reel,
    );
    fill(curves, chart.element);
    mark = chart.mark;
    mark(reader.drawn.at);
  }

  /** @param {Position} position */
  function paint({ match: then, events, at, vantage }) {
    if (then.view) refill(board, drawBoard(then, then.view, { words, picker: new Picker() }).board);
    refill(scores, scoreboard(then, words, { clocks: false }));
    log.show(events, at, words);
    mark?.(at);
    review?.show(at);
    const seat = vantage.id === 'all' ? undefined : vantage.sight.seat;
    playOn.href = withQuery(`#/new/${game.id}`, { from: id, at, seat });
    toReview.href = withQuery(`#/review/${id}`, { at, view: vantage.id });
    playOn.hidden = !match.result || !then.to_move.length;
    root.dataset['seq'] = String(at);
    clearTimeout(addressing);
    if (painted) addressing = setTimeout(() => signal.aborted || readdress(link()), ADDRESS_MILLISECONDS);
  }

  function update() {
    if (signal.aborted) return;
    const { drawn, wanted, isBehind } = reader;
    slider.show({ drawn: drawn.at, wanted: wanted.at, last: span.last });
    viewpoint.value = wanted.vantage.id;
    root.ariaBusy = isBehind ? 'true' : null;
    if (painted !== drawn) paint(drawn);
    painted = drawn;
  }

  /** The slider grows with a match in play, and whoever is at its end stays there. */
  function onPlay(/** @type {LiveMatch} */ { match: now }) {
    if (now.seq === span.last) return;
    const at = reader.wanted.at === span.last ? now.seq : reader.wanted.at;
    span.last = now.seq;
    if (isOver(now)) {
      readdress(withQuery(`#/${screen}/${id}`, { at, view: reader.wanted.vantage.id }));
      dispatchEvent(new Event('redraw'));
      return;
    }
    reel.seek(at);
    chartScores().catch(complain);
  }

  await chartScores().catch(complain);
  if (signal.aborted) return undefined;
  if (!isOver(match)) {
    const live = new LiveMatch(match, () => onPlay(live), signal);
  }
  void review?.load(id, () => new Positions(id).events({ at: span.last, vantage: usual }), signal);
  update();

  const title = `${review ? t('Review', 'بررسی') : t('Replay', 'بازپخش')}: ${text(game.name)}`;
  document.title = title;
  const tools = [
    rulesButton(game),
    linkButton(t('Table', 'میز'), `#/match/${id}`),
    match.result && !review && toReview,
    copyButton(t('Copy link', 'کپی پیوند'), link),
  ];
  const summary = [
    h('h1', '', title, ' ', !isOver(match) && tag(t('Live', 'زنده'), 'turn')),
    termTags(match, game),
    scores,
    field(t('Seen by', 'از دید'), viewpoint),
    h('div', 'buttons small', tools),
  ];
  const afterword = [
    curves,
    match.result && finalScores(match, match.result, words),
    isOver(match) && proofPanel(match),
  ];
  return fill(
    root,
    h('div', 'sidebar', h('div', 'summary', summary), log.element),
    h(
      'div',
      'stage',
      review?.element,
      h('div', 'reel', h('div', 'controls', slider.element, playOn), review?.comment, board),
      h('div', 'shelves', afterword),
    ),
  );
}
