// Writes that the player asked for, which are never kept up out of their sight.

import { Refused, call, randomHex } from './client.js';
import { online } from './connection.js';

const STALL_MILLISECONDS = 3000;
/** Asked for later than this, the same thing is meant anew. */
const DOUBT_MILLISECONDS = 60_000;
const IN_DOUBT = ['cancelled', 'no_answer', 'unavailable', 'broken'];

/** Whether a command that failed so may have arrived all the same. @param {unknown} error */
export const isInDoubt = (error) => error instanceof Refused && IN_DOUBT.includes(error.code);

/** The keys of commands that may have arrived. Asked for again, they still happen once. @type {Map<string, { key: string, until: number }>} */
const doubtful = new Map();

/** Sends a `stalled` event once the server is slow or lost. @param {AbortController} sending */
function announceStall(sending) {
  const stalled = new AbortController();
  const signal = AbortSignal.any([sending.signal, stalled.signal]);
  const stall = () => {
    if (signal.aborted) return;
    stalled.abort();
    dispatchEvent(new CustomEvent('stalled', { detail: sending }));
  };
  setTimeout(stall, STALL_MILLISECONDS);
  addEventListener('connection', stall, { signal });
  if (!online) stall();
}

/**
 * The controller in its `stalled` event gives it up, and is also aborted when it ends. So does leaving the screen.
 * Without a `key` it is tried only once.
 * @template Answer
 * @param {string} method
 * @param {string} path
 * @param {{ body?: object, key?: string }} request
 * @returns {Promise<Answer>}
 */
export async function write(method, path, request) {
  const sending = new AbortController();
  announceStall(sending);
  addEventListener('hashchange', () => sending.abort(), { signal: sending.signal });
  try {
    return await call(method, path, { ...request, signal: sending.signal });
  } finally {
    sending.abort();
  }
}

/**
 * A write that is retried under an idempotency key.
 * @template Answer
 * @param {string} method
 * @param {string} path
 * @param {object} [body]
 * @returns {Promise<Answer>}
 */
export async function command(method, path, body) {
  const request = JSON.stringify([method, path, body]);
  const earlier = doubtful.get(request);
  const key = earlier && Date.now() < earlier.until ? earlier.key : randomHex(16);
  doubtful.delete(request);
  try {
    return await write(method, path, { body, key });
  } catch (error) {
    if (isInDoubt(error)) doubtful.set(request, { key, until: Date.now() + DOUBT_MILLISECONDS });
    throw error;
  }
}
