// The live table of one match.

import { getGame, getMatch, giveUp } from '../api/routes.js';
import { designOf } from '../games/index.js';
import { fill, h } from '../lib/dom.js';
import { t, text } from '../lib/i18n.js';

import { carefulButton, copyButton, linkButton } from '../lib/widgets.js';
import { drawBoard } from '../table/board.js';
import { LiveMatch } from '../table/live.js';
import { Log } from '../table/log.js';
import { Picker } from '../table/picker.js';
import { rulesButton } from '../table/rules.js';
import { finalScores, scoreboard, tickClocks } from '../table/scores.js';
import { Stage } from '../table/stage.js';
import { termTags } from '../table/terms.js';
import { calledOff, handover, waitingRoom } from '../table/waiting.js';
import { Words, mySeats } from '../table/words.js';

/** @import { Match } from 'kharman-api' */
/** @import { Screen } from '../main.js' */

/** Another seat at this device that must move while the one shown need not. @param {Match} match */
function nextAtThisDevice(match) {
  if (match.legal_moves.length) return undefined;
  return mySeats(match).find(
    (seat) => seat !== match.seat && match.to_move.includes(seat) && !match.seats[seat]?.forfeited,
  );
}

/** @param {LiveMatch} live */
function resignButton(live) {
  const { id, seat, seats, status } = live.match;
  if (status !== 'playing' || seat === undefined || seats[seat]?.forfeited) return undefined;
  const warning = t(
    'You will rank last, and cannot come back to this match.',
    'آخر می‌شوید و نمی‌توانید به این مسابقه برگردید.',
  );
  return carefulButton(t('Resign', 'تسلیم'), warning, async () =>
    live.accept(await giveUp(id, 'resign', seat)),
  );
}

/** @type {Screen} */
export async function table({ id, signal }) {
  const first = await getMatch(id);
  const game = await getGame(first.game, first.rules_version);
  const [stage, log, scores, resign] = [new Stage(), new Log(), h('div', 'standing'), h('span')];
  const replay = linkButton(t('Replay', 'بازپخش'), `#/replay/${id}`);
  const offline = h('p', { class: 'offline', role: 'status' });
  const tools = h(
    'div',
    'buttons small',
    rulesButton(game),
    replay,
    copyButton(t('Copy link', 'کپی پیوند'), () => location.href),
    resign,
  );
  const summary = h(
    'div',
    'summary',
    h('h1', '', text(game.name)),
    termTags(first, game),
    scores,
    tools,
    offline,
  );
  const root = h('div', 'table live', stage.element, h('div', 'sidebar', summary, log.element));
  let shown = '';

  /** @type {(match: Match, words: Words, next: number | undefined) => void} */
  function drawStage(match, words, next) {
    const { view, result, abort_reason } = match;
    if (abort_reason) stage.cover(calledOff(game.id, abort_reason));
    else if (!view) stage.cover(waitingRoom(live));
    else if (result) {
      const onward = [
        linkButton(t('Watch the replay', 'دیدن بازپخش'), replay.hash, 'primary'),
        linkButton(t('Play again', 'بازی دوباره'), `#/new/${game.id}`),
      ];
      stage.cover(
        finalScores(result, words, h('div', 'buttons', onward)),
        drawBoard(match, view, { words, picker: new Picker() }).board,
      );
      scrollTo(0, 0);
    } else if (next === undefined) stage.play(live, view, words);
    else {
      const ask = () => stage.cover(handover(live, next, words.who(next)));
      if (designOf(game.id).hasSecretHands) ask();
      else live.sitAt(next).catch(ask);
    }
  }

  function update() {
    const { match, events, online } = live;
    const words = new Words(game, match.seats);
    const next = nextAtThisDevice(match);
    offline.textContent = online
      ? ''
      : t('Connection lost. Reconnecting…', 'ارتباط قطع شد. در حال اتصال دوباره…');
    // The log holds the last player's secrets too.
    log.element.classList.toggle('veiled', next !== undefined && designOf(game.id).hasSecretHands);
    log.show(events, events.length, words);
    stage.recap.show(match, events, words);
    if (shown === `${match.seq}/${match.seat}`) return;
    shown = `${match.seq}/${match.seat}`;
    root.dataset['seq'] = String(match.seq);
    document.title = `${match.legal_moves.length ? t('Your turn · ', 'نوبت شما · ') : ''}${text(game.name)}`;
    replay.hidden = !match.view;
    fill(scores, scoreboard(match, words, { clocks: true }));
    fill(resign, resignButton(live));
    drawStage(match, words, next);
  }

  if (signal.aborted) return undefined;
  const live = new LiveMatch(first, update, signal);
  const ticking = setInterval(() => tickClocks(root), 1000);
  signal.addEventListener('abort', () => clearInterval(ticking));
  update();
  return root;
}
