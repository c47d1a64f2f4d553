// Waiting for opponents. The page takes its seat as soon as they are found, and withdraws if the player leaves.

import { getGame } from '../api/catalogue.js';
import { pause, shrug, tolerate } from '../api/client.js';
import { isInDoubt } from '../api/command.js';
import { awaitMatch, getMatch, joinMatch } from '../api/matches.js';
import { awaitSeek, getSeek } from '../api/seeks.js';
import { formPage } from '../forms/page.js';
import { clock } from '../lib/clock.js';
import { fill, h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { complain, notify } from '../lib/notice.js';
import { linkButton } from '../lib/widgets.js';
import { TOO_LATE, forgetSeek, stopSeeking } from '../lobby/search.js';
import { invitedSeat } from '../table/seats.js';

/** @import { Match } from 'kharman-api' */

const RETRY_MILLISECONDS = 1000;

/** Joins, and answers once the match has started or is off. @type {(id: string, signal: AbortSignal) => Promise<Match>} */
async function sitDown(id, signal) {
  let match = await getMatch(id);
  if (invitedSeat(match) !== undefined && !signal.aborted) await joinMatch(id).catch(tolerate(...TOO_LATE));
  while (match.status === 'open') match = await awaitMatch(match, signal);
  return match;
}

/** @param {unknown} error */
function tellNotStopped(error) {
  if (!isInDoubt(error)) return complain(error);
  return notify(
    'plain',
    h(
      'strong',
      'outage',
      t(
        'The search will be stopped as soon as the server can be reached.',
        'همین که سرور در دسترس باشد، جست‌وجو متوقف می‌شود.',
      ),
    ),
  );
}

/** @type {import('../main.js').Screen} */
export async function seeking({ id, query, signal }) {
  const here = location.hash;
  let isSeeking = true;
  // A change of language redraws the screen without leaving it.
  signal.addEventListener(
    'abort',
    () => isSeeking && location.hash !== here && stopSeeking(id).catch(tellNotStopped),
  );
  const game = await getGame(query.get('game') ?? '');
  let seek = await getSeek(id);
  const [state, leave] = [
    h('p', 'searching'),
    linkButton(t('Stop searching', 'توقف جست‌وجو'), `#/seek/${game.id}`),
  ];

  /** @param {string} matchId */
  async function meet(matchId) {
    fill(state, t('Found. Waiting for everyone to sit down…', 'پیدا شد. در انتظار نشستن همه…'));
    isSeeking = (await sitDown(matchId, signal)).status === 'aborted';
    if (!isSeeking) location.replace(`#/match/${matchId}`);
    // Otherwise someone did not come, and the server is about to put the seek back.
    else seek = await pause(RETRY_MILLISECONDS, signal).then(() => getSeek(id));
  }

  async function step() {
    if (seek.status === 'waiting') {
      fill(
        state,
        t('Searching… Keep this page open. ', 'در حال جست‌وجو… این صفحه را باز نگه دارید. '),
        clock(seek.expires_at),
      );
      seek = await awaitSeek(id, signal);
    } else if (seek.status === 'matched' && seek.match) await meet(seek.match);
    else {
      isSeeking = false;
      leave.textContent = t('Search again', 'جست‌وجوی دوباره');
      fill(
        state,
        seek.status === 'expired'
          ? t('The search is over, and nobody was found.', 'جست‌وجو تمام شد و کسی پیدا نشد.')
          : t(
              'The search was stopped: you began another, or missed a match that was found.',
              'جست‌وجو متوقف شد: جست‌وجوی دیگری آغاز کردید، یا به مسابقه‌ای که پیدا شد نرسیدید.',
            ),
      );
    }
  }

  async function wait() {
    while (isSeeking && !signal.aborted)
      await step().catch((error) => {
        shrug(error);
        return pause(RETRY_MILLISECONDS, signal);
      });
    if (!isSeeking) forgetSeek(id);
  }

  void wait();
  const bot = linkButton(t('Play a bot instead', 'به‌جایش بازی با ربات'), `#/new/${game.id}`);
  return formPage(t('Find an opponent', 'یافتن حریف'), game, [state, h('div', 'buttons', leave, bot)]);
}
