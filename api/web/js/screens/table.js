// The live table of one match.

import { getGame } from '../api/catalogue.js';
import { shrug } from '../api/client.js';
import { getMatch, giveUp } from '../api/matches.js';
import { repeat } from '../api/watch.js';
import { betweenClicks, h, refill } from '../lib/dom.js';
import { t, text } from '../lib/i18n.js';
import { button, carefulButton, copyButton, linkButton } from '../lib/widgets.js';
import { matchLog } from '../profile/audit.js';
import { saveTokenOffer } from '../profile/keepsake.js';
import { drawBoard } from '../table/board.js';
import { hold, holder, needsCover, nextAtDevice } from '../table/device.js';
import { LiveMatch } from '../table/live.js';
import { Log } from '../table/log.js';
import { Picker } from '../table/picker.js';
import { rematchOffer } from '../table/rematch.js';
import { finalScores } from '../table/result.js';
import { rulesButton, welcome } from '../table/rules.js';
import { scoreboard } from '../table/scores.js';
import { activeSeats, deadlines, dueSeats, isOver, mySeats, summons } from '../table/seats.js';
import { Stage } from '../table/stage.js';
import { termTags } from '../table/terms.js';
import { calledOff, handover, handsDown, waitingRoom } from '../table/waiting.js';
import { Words } from '../table/words.js';
import { TableVerdict } from '../tournament/verdict.js';

/** @import { Event, Match } from 'kharman-api' */
/** @import { Screen } from '../main.js' */

/** @type {Event[]} */
const NO_EVENTS = [];
const AUDIT_MILLISECONDS = 30_000;

/** @type {(live: LiveMatch, seat: number | undefined, words: Words) => HTMLElement | undefined} */
function resignButton(live, seat, words) {
  if (seat === undefined || !activeSeats(live.match).includes(seat)) return undefined;
  const warning = t(
    `${words.who(seat)} will rank last, and cannot come back to this match.`,
    `${words.who(seat)} آخر می‌شود و نمی‌تواند به این مسابقه برگردد.`,
  );
  const resign = async () => live.accept(await giveUp(live.match.id, 'resign', seat));
  return carefulButton(t('Resign', 'تسلیم'), warning, resign, 'plays');
}

/** @type {Screen} */
export async function table({ id, signal }) {
  const first = await getMatch(id, { seat: holder(id) });
  const game = await getGame(first.game, first.rules_version);
  const [stage, log, scores, resign] = [new Stage(), new Log(), h('div', 'standing'), h('span')];
  const replay = linkButton(t('Replay', 'بازپخش'), `#/replay/${id}`);
  const copy = copyButton(t('Copy link', 'کپی پیوند'), () => location.href);
  const tools = h('div', 'buttons small', rulesButton(game), replay, copy, resign);
  const summary = h('div', 'summary', h('h1', '', text(game.name)), termTags(first, game), scores, tools);
  const [audit, verdict] = [h('div', { class: 'audit', tabindex: 0 }), new TableVerdict(first, signal)];
  const root = h('div', 'table live', stage.element, h('div', 'sidebar', summary, audit, log.element));
  const guide = welcome(game);
  refill(stage.above, verdict.element, guide);
  let shown = '';
  /** The seat that was on show while it had to move. @type {number | undefined} */
  let moving;

  async function readAudit() {
    const entries = mySeats(live.match).length > 0 && (await matchLog(id));
    // A list that is drawn anew folds up again.
    const newest = (/** @type {Element | false | undefined} */ it) =>
      it && it.querySelector('li')?.textContent;
    if (newest(entries) !== newest(audit)) refill(audit, entries);
  }

  /** @type {(match: Match, words: Words) => void} */
  function drawStage(match, words) {
    const { view, result, abort_reason, tournament } = match;
    const again = () =>
      tournament
        ? linkButton(
            t('Back to the tournament', 'بازگشت به تورنمنت'),
            `#/tournament/${tournament}`,
            'primary',
          )
        : rematchOffer(match, signal);
    if (abort_reason) stage.cover(calledOff(match, abort_reason, again()));
    else if (!view) stage.cover(waitingRoom(live, game));
    else if (!result) stage.play(live, view, words);
    else {
      const onward = [
        again(),
        linkButton(t('Review', 'بررسی'), `#/review/${id}`),
        linkButton(t('New match', 'مسابقهٔ تازه'), `#/new/${game.id}`),
      ];
      stage.cover(
        finalScores(match, result, words, h('div', 'buttons', onward)),
        mySeats(match).length > 0 && saveTokenOffer(),
        drawBoard(match, view, { words, picker: new Picker() }).board,
      );
      scrollTo(0, 0);
    }
  }

  /** Turns the table to another seat at this device. @param {number} seat */
  async function take(seat) {
    const seen = await getMatch(id, { seat });
    if (signal.aborted) return;
    hold(id, seat);
    live.show(seen);
  }

  /** @type {(match: Match, seat: number, words: Words) => void} */
  function passDevice(match, seat, words) {
    const ask = () => stage.cover(handover(game.id, words.who(seat), () => take(seat)));
    hold(id, undefined);
    if (needsCover(match)) ask();
    else take(seat).catch(ask);
  }

  async function hideHand() {
    hold(id, undefined);
    update();
  }

  function update() {
    const { match } = live;
    const words = new Words(game, match);
    // A hand is put down with its player's last move, whoever moves next.
    if (moving !== undefined && !dueSeats(match).includes(moving) && holder(id) === moving)
      hold(id, undefined);
    const seated = needsCover(match) ? holder(id) : match.seat;
    const next = nextAtDevice(match, seated);
    const isPassing = next !== undefined && next !== seated;
    const isCovered = needsCover(match) && (isPassing || seated === undefined);
    moving = dueSeats(match).find((seat) => seat === seated);
    // The log holds a seat's secrets too.
    const events = isCovered ? NO_EVENTS : live.events;
    log.show(events, events.length, words);
    stage.recap.show(match, events, words);
    stage.milestone.show(match, events, words);
    stage.settleDoubt(live.events);
    const state = [match.seq, match.seat, isPassing, isCovered, deadlines(match)].join();
    if (shown === state) return;
    shown = state;
    root.dataset['seq'] = String(match.seq);
    document.title = [summons(match), text(game.name)].filter(Boolean).join(' · ');
    // A private match has no spectator's view, so a replay would have nothing safe to show.
    replay.hidden = !match.view || (isCovered && match.visibility === 'private');
    refill(scores, scoreboard(match, words, { clocks: true }));
    refill(resign, resignButton(live, next, words));
    refill(stage.aside, needsCover(match) && button(t('Hide my hand', 'دستم را بپوشان'), hideHand));
    if (guide) guide.hidden = isOver(match) || !mySeats(match).length;
    if (isPassing) passDevice(match, next, words);
    else if (isCovered) stage.cover(handsDown(match, words, take));
    else drawStage(match, words);
    if (!isOver(match)) return;
    verdict.follow();
    readAudit().catch(shrug);
  }

  if (signal.aborted) return undefined;
  const live = new LiveMatch(first, betweenClicks(root, update, signal), signal);
  update();
  if (!isOver(first)) readAudit().catch(shrug);
  void repeat(readAudit, signal, AUDIT_MILLISECONDS);
  return root;
}
