// Who is playing in this browser.

import { recall, remember } from '../lib/storage.js';

/** @import { Credentials, TokenScope } from 'kharman-api' */
/** @typedef {Credentials & { tokenId?: string, scope?: TokenScope }} Session The id of a pasted token is not known. */

/** @returns {Session | undefined} */
export function me() {
  try {
    const { id, name, token, tokenId, scope } = JSON.parse(recall('player') ?? '{}');
    const isWhole = [id, name, token].every((it) => typeof it === 'string');
    return isWhole ? { id, name, token, tokenId, scope } : undefined;
  } catch {
    return undefined;
  }
}

/** A guest will get a token that may do everything. */
export const scope = () => me()?.scope ?? 'full';

/** The name of the player whose token stopped working here, until someone says how to go on. */
export const signedOut = () => recall('signed-out');

/** @type {(player: Session | undefined, lostName?: string) => void} */
export function become(player, lostName) {
  remember('signed-out', lostName ?? null);
  remember('player', player ? JSON.stringify(player) : null);
  dispatchEvent(new Event('player'));
}
