// This browser's one search for opponents. A seek that nobody watches would be paired and missed, and cancel the next.

import { tolerate } from '../api/client.js';
import { giveUp } from '../api/matches.js';
import { cancelSeek, createSeek } from '../api/seeks.js';
import { me } from '../api/session.js';
import { recall, remember } from '../lib/storage.js';

export const TOO_LATE = ['match_not_open', 'match_full', 'match_not_playing'];

/** Notes that a seek needs no withdrawing. @param {string} id */
export function forgetSeek(id) {
  for (const key of ['seek', 'unwanted-seek']) if (recall(key) === id) remember(key, null);
}

/** @param {string | null} id */
async function withdraw(id) {
  if (!id || !me()) return;
  const seek = await cancelSeek(id).catch(tolerate('not_found', 'forbidden'));
  // Whoever follows the invitation to the match that was found means to play it.
  if (seek?.match && location.hash === `#/match/${seek.match}`) return remember('unwanted-seek', null);
  if (seek?.match)
    await giveUp(seek.match, 'leave').catch(tolerate(...TOO_LATE, 'not_your_seat', 'forbidden'));
  forgetSeek(id);
}

/** Withdraws a seek that was stopped while the server was out of reach. */
export const finishWithdrawal = () => withdraw(recall('unwanted-seek'));

/** @param {string} id */
export function stopSeeking(id) {
  remember('unwanted-seek', id);
  return finishWithdrawal();
}

/** @param {import('kharman-api').SeekRequest} terms */
export async function startSeeking(terms) {
  await withdraw(recall('seek'));
  const { id } = await createSeek(terms);
  remember('seek', id);
  location.hash = `#/seeking/${id}?game=${terms.game}`;
}
