// Requests that are repeated, with one key, until an answer comes that waiting would not change.

import type { Problem } from "./schema.js";

const FIRST_PAUSE = 0.1;
const LONGEST_PAUSE = 5;
/** The seconds of silence after which a connection is lost: more than any long poll or heartbeat. */
const SILENCE = 40;
const REDIRECTS = [301, 302, 303, 307, 308];
/** Node.js's codes for a certificate that it refuses. A browser does not say why a request failed. */
const BAD_CERTIFICATE = /CERT|CRL|LEAF_SIGNATURE|INVALID_CA|INVALID_PURPOSE|PATH_LENGTH_EXCEEDED/;

/** An error answer. Act on `problem.code`, which is `unknown` or `redirected` from a proxy. */
export class Refusal extends Error {
  override name = "Refusal";

  constructor(readonly problem: Problem) {
    super(`${problem.status} ${problem.code}: ${problem.detail}`);
  }

  static async of(response: Response): Promise<Refusal> {
    const { status, statusText: title } = response;
    const body = (await response.json().catch(() => null)) as Problem | null;
    const unknown = { type: "about:blank", title, status, code: "unknown", detail: title };
    if (isRedirect(response)) {
      // A browser hides where a redirect leads.
      const location = response.headers.get("Location");
      const address = location ? `: ${new URL(location, response.url)}` : "";
      const detail = `the server is at another address${address}`;
      return new Refusal({ ...unknown, code: "redirected", detail });
    }
    return new Refusal(body?.code && body.status === status ? body : unknown);
  }

  get isPassing(): boolean {
    const { status, cause } = this.problem;
    return (status === 408 || status === 429 || status >= 500) && cause !== "damaged_match";
  }
}

const isRedirect = ({ status, type }: Response) =>
  type === "opaqueredirect" || REDIRECTS.includes(status);

/** It ends early at `signal`. */
export function sleep(seconds: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const wake = () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", wake);
      resolve();
    };
    const timer = setTimeout(wake, 1000 * seconds);
    signal?.addEventListener("abort", wake);
  });
}

/** The pauses between the attempts of one run of failures. */
export class Backoff {
  #deadline: number | undefined;
  #pause = FIRST_PAUSE;

  constructor(
    private readonly patience: number,
    readonly signal?: AbortSignal,
  ) {}

  reset(): void {
    [this.#deadline, this.#pause] = [undefined, FIRST_PAUSE];
  }

  /** Sleeps, or throws `failure` if the next attempt would come too late, or in vain. */
  async wait(failure: unknown, atLeast = 0): Promise<void> {
    this.signal?.throwIfAborted();
    const cause = failure instanceof Error ? failure.cause : undefined;
    if (cause instanceof Error && "code" in cause && BAD_CERTIFICATE.test(String(cause.code))) {
      throw cause;
    }
    const now = performance.now() / 1000;
    this.#deadline ??= now + this.patience;
    const seconds = Math.max(atLeast, (this.#pause * (1 + Math.random())) / 2);
    if (now + seconds > this.#deadline) throw failure;
    await sleep(seconds, this.signal);
    this.#pause = Math.min(2 * this.#pause, LONGEST_PAUSE);
  }
}

/** Ends a connection that stays silent while it is waited for. */
export class Watchdog extends AbortController {
  async guard<T>(waiting: Promise<T>): Promise<T> {
    const timer = setTimeout(() => this.abort(new Error("the server is silent")), 1000 * SILENCE);
    return waiting.finally(() => clearTimeout(timer));
  }
}

/**
 * Gives a command a key, retries, and throws a `Refusal` for an error that stands. What fails in
 * `receive` is retried too.
 */
export async function send<T>(
  url: URL,
  request: { method: string; headers: Headers; body?: string },
  backoff: Backoff,
  receive: (response: Response, watchdog: Watchdog) => T | Promise<T>,
): Promise<T> {
  if (request.method !== "GET" && !request.headers.has("Idempotency-Key")) {
    request.headers.set("Idempotency-Key", randomHex(16));
  }
  for (;;) {
    const watchdog = new Watchdog();
    const signal = AbortSignal.any([backoff.signal ?? [], watchdog.signal].flat());
    let response: Response;
    try {
      // Following a redirect would drop the token, and turn a command into a read.
      response = await watchdog.guard(fetch(url, { ...request, signal, redirect: "manual" }));
      if (response.status < 400 && !isRedirect(response)) return await receive(response, watchdog);
    } catch (failure) {
      await backoff.wait(failure);
      continue;
    }
    const refusal = await watchdog.guard(Refusal.of(response));
    if (!refusal.isPassing) throw refusal;
    await backoff.wait(refusal, Number(response.headers.get("Retry-After")) || 0);
  }
}

/** Unlike `randomUUID`, this works on a page that is served over plain HTTP. */
export function randomHex(bytes: number): string {
  return hex(crypto.getRandomValues(new Uint8Array(bytes)));
}

export function hex(bytes: Uint8Array): string {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
