// Requests to the public API, retried where that is safe.

import { language } from '../lib/i18n.js';
import { become, me } from './session.js';

/** @import { Problem } from 'kharman-api' */
/** @typedef {Record<string, string | number | boolean | undefined>} Query */
/**
 * @typedef {object} Request
 * @property {Query} [query]
 * @property {unknown} [body]
 * @property {string | null} [token] Instead of the player's own; `null` asks as a stranger.
 * @property {string} [key] An idempotency key, which makes a write safe to retry.
 * @property {AbortSignal} [signal] Ends a stream, whose body has no time limit.
 */

/** Milliseconds between tries. A command waits long enough for a server to restart. */
const READ_WAITS = [250, 500, 1000, 2000];
const COMMAND_WAITS = [...READ_WAITS, ...Array(10).fill(3000)];
const PATIENCE_MILLISECONDS = 10_000;

export class Refused extends Error {
  /** @param {Partial<Pick<Problem, 'detail' | 'rule'>> & { code?: Problem['code'] | 'no_answer' }} problem */
  constructor({ code = 'unavailable', detail = '', rule }) {
    super(detail);
    this.code = code;
    this.rule = rule;
  }

  get mayPass() {
    return this.code === 'unavailable' || this.code === 'rate_limited';
  }
}

let skew = 0;

/** The server's time, so that a wrong clock here does not mislead about a deadline. */
export const serverNow = () => Date.now() + skew;

/** @param {number} milliseconds */
export const pause = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));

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
export async function send(method, path, { query, body, token = me()?.token, key, signal }) {
  const headers = new Headers({ 'Accept-Language': language });
  if (token) headers.set('Authorization', `Bearer ${token}`);
  if (key) headers.set('Idempotency-Key', key);
  if (body) headers.set('Content-Type', 'application/json');
  const request = new AbortController();
  const patience = setTimeout(() => request.abort(), PATIENCE_MILLISECONDS);
  signal?.addEventListener('abort', () => request.abort());
  const init = { method, headers, body: body ? JSON.stringify(body) : null, signal: request.signal };
  const response = await fetch(withQuery(path, query), init).catch(() => {
    throw new Refused(request.signal.aborted ? { code: 'no_answer' } : {});
  });
  if (signal) clearTimeout(patience);
  if (response.ok) {
    // The header counts whole seconds, so a small difference says nothing.
    const difference = Date.parse(response.headers.get('Date') ?? '') - Date.now();
    if (method === 'POST') skew = Math.abs(difference) > 2000 ? difference : 0;
    return response;
  }
  const refusal = new Refused(await response.json().catch(() => ({})));
  if (refusal.code === 'unauthorized' && token === me()?.token) {
    become(undefined);
    dispatchEvent(new CustomEvent('forgotten', { detail: refusal }));
  }
  throw refusal;
}

/**
 * @template Answer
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
      return await (response.status === 204 ? undefined : response.json());
    } catch (error) {
      const refusal = error instanceof Refused ? error : new Refused({});
      const wait = waits.shift();
      if (!refusal.mayPass || wait === undefined) throw refusal;
      await pause(wait);
    }
  }
}
