// Requests to the public API, retried where that is safe. Paths are relative, so a proxy may add a prefix.

import { language } from '../lib/i18n.js';
import { report } from './connection.js';
import { become, me } from './session.js';

/** @import { Problem } from 'kharman-api' */
/** @typedef {Record<string, string | number | boolean | undefined>} Query */
/**
 * @typedef {object} Request
 * @property {Query} [query]
 * @property {unknown} [body]
 * @property {string | null} [token] Instead of the player's own; `null` asks as a stranger.
 * @property {string} [key] An idempotency key, which makes a write safe to retry.
 * @property {AbortSignal} [signal] Gives the request up, with its retries.
 * @property {boolean} [endless] It is a stream, whose body has no time limit.
 */

/** Milliseconds between tries. A command waits long enough for a server to restart. */
const READ_WAITS = [250, 500, 1000, 2000];
const COMMAND_WAITS = [...READ_WAITS, ...Array(10).fill(3000)];
const PATIENCE_MILLISECONDS = 10_000;

/** The `wait` of a long poll, in seconds. */
export const LONG_POLL = 25;

/** A problem from the server, or one of the page's own codes: `no_answer`, `cancelled`, `broken` and `signed_out`. */
export class Refused extends Error {
  /** @param {Partial<Problem>} problem */
  constructor({ code = 'unavailable', detail = '', rule, field, cause }) {
    super(detail);
    // Such a 503 is about one thing that the server holds, and is no outage.
    this.code = cause === 'internal' || cause === 'damaged_match' ? 'broken' : code;
    this.rule = rule;
    this.field = field;
  }

  get mayPass() {
    return this.code === 'unavailable' || this.code === 'rate_limited';
  }
}

/**
 * A handler that turns the refusals with these codes into `undefined`.
 * @param {string[]} codes
 */
export const tolerate =
  (...codes) =>
  (/** @type {unknown} */ error) => {
    if (error instanceof Refused && codes.includes(error.code)) return undefined;
    throw error;
  };

/** For work that is simply tried again later. Any error but a refusal is a bug. @param {unknown} error */
export function shrug(error) {
  if (!(error instanceof Refused)) throw error;
}

/** Waits, though no longer than `signal` lasts. @type {(milliseconds: number, signal?: AbortSignal) => Promise<void>} */
export const pause = (milliseconds, signal) =>
  new Promise((resolve) => {
    const wake = () => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', wake);
      resolve();
    };
    const timer = setTimeout(wake, signal?.aborted ? 0 : milliseconds);
    signal?.addEventListener('abort', wake);
  });

/** @param {number} bytes */
export const randomHex = (bytes) =>
  Array.from(crypto.getRandomValues(new Uint8Array(bytes)), (it) => it.toString(16).padStart(2, '0')).join(
    '',
  );

/**
 * @param {string} path
 * @param {Query} [query]
 */
export function withQuery(path, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== '');
  return given.length
    ? `${path}?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}`
    : path;
}

/**
 * One try. It answers with a success or throws `Refused`.
 * @param {string} method
 * @param {string} path
 * @param {Request} request
 */
export async function send(method, path, { query, body, token = me()?.token, key, signal, endless }) {
  const headers = new Headers({ 'Accept-Language': language });
  if (token) headers.set('Authorization', `Bearer ${token}`);
  if (key) headers.set('Idempotency-Key', key);
  if (body) headers.set('Content-Type', 'application/json');
  const late = new AbortController();
  const patience = setTimeout(
    () => late.abort(),
    PATIENCE_MILLISECONDS + Number(query?.['wait'] ?? 0) * 1000,
  );
  const response = await fetch(withQuery(path, query), {
    method,
    headers,
    body: body ? JSON.stringify(body) : null,
    // A stored answer would tell an old time, and leave a hand on the disk.
    cache: 'no-store',
    signal: AbortSignal.any(signal ? [signal, late.signal] : [late.signal]),
  }).catch(() => undefined);
  if (endless) clearTimeout(patience);
  if (signal?.aborted) throw new Refused({ code: 'cancelled' });
  if (!response) {
    report(undefined);
    throw new Refused(late.signal.aborted ? { code: 'no_answer' } : {});
  }
  const refusal = response.ok ? undefined : new Refused(await response.json().catch(() => ({})));
  report(refusal?.code === 'unavailable' ? undefined : response);
  if (!refusal) return response;
  const player = me();
  if (refusal.code !== 'unauthorized' || !player || token !== player.token) throw refusal;
  become(undefined, player.name);
  dispatchEvent(new Event('redraw'));
  throw new Refused({ code: 'signed_out' });
}

/**
 * @template Answer It is `undefined` for a 202 or a 204.
 * @param {string} method
 * @param {string} path
 * @param {Request} [request]
 * @returns {Promise<Answer>}
 */
export async function call(method, path, request = {}) {
  const waits = request.key ? [...COMMAND_WAITS] : method === 'GET' ? [...READ_WAITS] : [];
  for (;;) {
    try {
      const response = await send(method, path, request);
      return await ([202, 204].includes(response.status) ? undefined : response.json());
    } catch (error) {
      if (request.signal?.aborted) throw new Refused({ code: 'cancelled' });
      const refusal = error instanceof Refused ? error : new Refused({});
      const wait = waits.shift();
      // A command's 429 mostly means too many of something, which no wait mends.
      const isFinal = !refusal.mayPass || (request.key && refusal.code === 'rate_limited');
      if (isFinal || wait === undefined) throw refusal;
      await pause(wait, request.signal);
    }
  }
}
