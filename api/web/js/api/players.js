// The routes of players: names, ratings, tokens and blocks.

import { t } from '../lib/i18n.js';
import { Refused, call, tolerate } from './client.js';
import { command, write } from './command.js';
import { become, me, signedOut } from './session.js';

/** @import * as Api from 'kharman-api' */
/** @import { Query } from './client.js' */

const ME = 'v1/players/me';
const NO_ID = '0'.repeat(32);

/** @type {(token?: string) => Promise<Api.Player>} */
export const getMe = (token) => call('GET', ME, { token });

/** @type {(id: string) => Promise<Api.Player>} */
export const getPlayer = (id) => call('GET', `v1/players/${encodeURIComponent(id)}`);

/** @type {(id: string, game: string, query?: Query) => Promise<Api.RatingHistory>} */
export const getRatings = (id, game, query) => call('GET', `v1/players/${id}/ratings/${game}`, { query });

/** @type {(id: string, game: string) => Promise<Api.PlayerRecord>} */
export const getRecord = (id, game) => call('GET', `v1/players/${id}/records/${game}`);

/** @type {(query: Query) => Promise<Api.AuditPage>} */
export const getAuditLog = (query) => call('GET', 'v1/audit-log', { query });

/** @type {() => Promise<void>} */
export const erasePlayer = () => write('DELETE', ME, {});

/** @param {Api.Player} player */
function takeName({ id, name }) {
  const known = me();
  if (name && known?.id === id && known.name !== name) become({ ...known, name });
}

/** No route tells a token's scope, so it tries two writes that change nothing. @type {(token: string) => Promise<Api.TokenScope>} */
async function scopeOf(token) {
  const may = (/** @type {string} */ list) =>
    call('DELETE', `${list}/${NO_ID}`, { token })
      .catch(tolerate('not_found'))
      .then(() => true, tolerate('forbidden'));
  if (await may(`${ME}/blocks`)) return 'full';
  return (await may('v1/seeks')) ? 'play' : 'read';
}

/** The token may be the player's only one, so the browser is asked not to clear it. @param {import('./session.js').Session} player */
function keep(player) {
  become(player);
  // Plain HTTP has no `navigator.storage`.
  void navigator.storage?.persist();
}

/** @param {string} token */
export async function adoptToken(token) {
  const { id, name = '', suspended } = await getMe(token);
  keep({ id, name, token, scope: suspended ? undefined : await scopeOf(token) });
}

/** For a token that an earlier release stored, or whose player was suspended, and so refused everything. */
async function learnScope() {
  const { token, tokenId, scope } = me() ?? {};
  if (!token || tokenId || scope) return;
  const [found, player] = [await scopeOf(token), me()];
  if (player?.token !== token) return;
  become({ ...player, scope: found });
  if (found !== 'full') dispatchEvent(new Event('redraw'));
}

/** The player as the server has them. The page learns so of a rename that was made elsewhere. */
export async function refreshName() {
  const player = me() && (await getMe());
  if (player) takeName(player);
  if (player && !player.suspended) await learnScope();
  return player;
}

/** A registration cannot be retried, so all who need one wait for the same. @type {Promise<void> | undefined} */
let registering;

/** @param {string} [name] */
async function register(name) {
  const number = 100 + Math.floor(Math.random() * 900);
  const body = { name: name || t(`Guest ${number}`, `مهمان ${number}`) };
  /** @type {Api.Credentials} */
  const player = await write('POST', 'v1/players', { body });
  keep({ ...player, tokenId: player.id });
}

/**
 * Makes sure that there is a player, so that nobody has to sign up before a first game.
 * @param {string} [name] What to call them from now on.
 */
export async function signIn(name) {
  // Whoever was signed out must not turn into a new guest unawares.
  if (signedOut() !== null) throw new Refused({ code: 'signed_out' });
  if (!me()) await (registering ??= register(name).finally(() => (registering = undefined)));
  else if (name) takeName(await write('PATCH', ME, { body: { name } }));
}

/** @type {() => Promise<Api.TokenList>} */
export const listTokens = () => call('GET', `${ME}/tokens`);

/** @type {(request: Api.TokenRequest) => Promise<Api.IssuedToken>} */
export const issueToken = (request) => command('POST', `${ME}/tokens`, request);

/** @type {(id: string) => Promise<void>} */
export const revokeToken = (id) => command('DELETE', `${ME}/tokens/${id}`);

/** The old token works until the new one is kept, so no lost answer can lock the player out. */
export async function replaceToken() {
  const { id, token } = await issueToken({ name: t('Browser', 'مرورگر'), scope: 'full' });
  const player = me();
  if (!player) return;
  become({ ...player, token, tokenId: id });
  // A pasted token does not say which it is, so all that could be it go.
  for (const old of (await listTokens()).items)
    if (old.scope === 'full' && old.id !== id) await revokeToken(old.id);
}

/** @type {() => Promise<Api.BlockList>} */
export const listBlocks = () => call('GET', `${ME}/blocks`);

/** @type {(id: string, blocked: boolean) => Promise<void>} */
export const setBlocked = (id, blocked) => command(blocked ? 'PUT' : 'DELETE', `${ME}/blocks/${id}`);
