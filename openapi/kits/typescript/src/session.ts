// One caller's requests to one server.

import createClient, { type Client } from "openapi-fetch";
import { Parts } from "./parts.js";
import { Backoff, randomHex, send, type Watchdog } from "./retry.js";
import type { Match, operations, paths } from "./schema.js";
import { type Body, Signer } from "./signing.js";

/** With one `client` id on these, the stream need not repeat what a command has answered. */
const TAKE_CLIENT = /\/(moves|turns|players\/me\/stream)$/;
const TAKES_A_SEAT = /\/v1\/matches(\/\w+\/(join|rematch|forks))?$/;
const IS_SIGNED = /\/v1\/matches\/(\w+)\/(moves|turns|resign)$/;

export interface Settings {
  /** For how many seconds a request that fails for a passing reason is repeated; 300 by default. */
  patience?: number;
  /** With an app's token: the app's own id of the user for whom it acts. */
  user?: string;
  /** An Ed25519 private key in PEM. The seats that the player takes then sign their moves. */
  signingKey?: string;
}

export type Query<Name extends keyof operations> = NonNullable<
  operations[Name]["parameters"]["query"]
>;
export type Answer<T> = Promise<{ data?: T }>;

/** Takes the body from a call of `Kharman.api`, which throws a problem instead of returning it. */
export async function unwrap<T>(answer: Answer<T>): Promise<T> {
  const { data } = await answer;
  if (data === undefined) throw new Error("expected an answer with a body");
  return data;
}

export class Session {
  readonly api: Client<paths>;
  readonly #url: string;
  readonly #token: string | undefined;
  readonly #settings: Settings;
  readonly #headers: Record<string, string> = {};
  #signer: Promise<Signer> | undefined;

  /** `signal` ends all its requests and pauses. */
  constructor(
    url: string,
    token: string | undefined,
    settings: Settings,
    readonly client = randomHex(16),
    readonly signal?: AbortSignal,
  ) {
    [this.#url, this.#token, this.#settings] = [url.replace(/\/$/, ""), token, settings];
    if (token) this.#headers.Authorization = `Bearer ${token}`;
    if (settings.user !== undefined) this.#headers["Kharman-User"] = settings.user;
    const fetch = (request: Request) => this.send(request);
    this.api = createClient<paths>({ baseUrl: this.#url, headers: this.#headers, fetch });
  }

  copy(client?: string, signal?: AbortSignal): Session {
    return new Session(this.#url, this.#token, this.#settings, client, signal);
  }

  signer(): Promise<Signer> | undefined {
    const { signingKey } = this.#settings;
    if (signingKey !== undefined) this.#signer ??= Signer.of(signingKey);
    return this.#signer;
  }

  backoff(signal = this.signal): Backoff {
    return new Backoff(this.#settings.patience ?? 300, signal);
  }

  read(id: string, query: Query<"get_match"> = {}): Promise<Match> {
    return unwrap(this.api.GET("/v1/matches/{id}", { params: { path: { id }, query } }));
  }

  /** An answer whose body is still to be read. */
  async open(path: string, query: Record<string, unknown>): Promise<Parts> {
    const given = Object.entries(query).filter(([, value]) => value !== undefined);
    const search = new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
    const request = new Request(`${this.#url}${path}?${search}`, { headers: this.#headers });
    return this.#send(request, (response, watchdog) => new Parts(response, watchdog));
  }

  /** Given the match on which a move was decided, signing it takes no read. */
  send(request: Request, seen?: Match): Promise<Response> {
    return this.#send(request, whole, seen);
  }

  async #send<T>(
    request: Request,
    receive: (response: Response, watchdog: Watchdog) => T | Promise<T>,
    seen?: Match,
  ): Promise<T> {
    const [url, { method, headers }] = [new URL(request.url), request];
    if (TAKE_CLIENT.test(url.pathname) && !url.searchParams.has("client")) {
      url.searchParams.set("client", this.client);
    }
    let body = request.body ? await request.text() : undefined;
    const signed = method === "POST" && (await this.#signed(url.pathname, body, seen));
    if (signed) {
      body = JSON.stringify(signed);
      headers.set("Content-Type", "application/json");
    }
    const backoff = this.backoff(this.signal ?? request.signal);
    return send(url, { method, headers, body }, backoff, receive);
  }

  async #signed(path: string, text = "{}", seen?: Match): Promise<object | undefined> {
    const [signer, id] = [await this.signer(), IS_SIGNED.exec(path)?.[1]];
    if (!signer || !(id || TAKES_A_SEAT.test(path))) return undefined;
    const body: Body = JSON.parse(text);
    if (!id) return signer.withKey(body);
    return signer.signed(body, seen ?? (await this.read(id, { at: body.expected_seq })));
  }
}

/** Reads a body to its end, so that one which is cut short is asked for again. */
async function whole(response: Response, watchdog: Watchdog): Promise<Response> {
  const body = await watchdog.guard(response.arrayBuffer());
  return new Response(body.byteLength ? body : null, response);
}
