// Who is playing in this browser.

import { recall, remember } from '../lib/storage.js';

/** @import { Credentials } from 'kharman-api' */

/** @returns {Credentials | undefined} */
export function me() {
  try {
    const { id, name, token } = JSON.parse(recall('player') ?? '{}');
    return [id, name, token].every((it) => typeof it === 'string') ? { id, name, token } : undefined;
  } catch {
    return undefined;
  }
}

/** @param {Credentials | undefined} player */
export function become(player) {
  remember('player', player ? JSON.stringify(player) : null);
  dispatchEvent(new Event('player'));
}
