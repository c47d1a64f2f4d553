// A server, and what it sends in several parts as iterators that resume.

import createClient, { type Client } from "openapi-fetch";
import { Backoff, Refusal, randomHex, send, type Watchdog } from "./retry.js";
import type { Event, Export, Match, operations, paths } from "./schema.js";

export const LONG_POLL = 30;

/** With one `client` id on these, the stream need not repeat what a command has answered. */
const TAKE_CLIENT = /\/(moves|turns|players\/me\/stream)$/;

export interface Settings {
  /** For how many seconds a request that fails for a passing reason is repeated; 300 by default. */
  patience?: number;
}

type Query<Name extends keyof operations> = NonNullable<operations[Name]["parameters"]["query"]>;
type Answer<T> = Promise<{ data?: T }>;

/** Takes the body from a call of `Kharman.api`, which throws a problem instead of returning it. */
export async function unwrap<T>(answer: Answer<T>): Promise<T> {
  const { data } = await answer;
  if (data === undefined) throw new Error("expected an answer with a body");
  return data;
}

/** Every item of a list, given a function from a cursor to its page. */
export async function* paged<T>(
  read: (cursor: string | undefined) => Answer<{ items: T[]; next_cursor?: string }>,
): AsyncGenerator<T, void> {
  let cursor: string | undefined;
  do {
    const page = await unwrap(read(cursor));
    yield* page.items;
    cursor = page.next_cursor;
  } while (cursor);
}

/** A server as one player, or a spectator, sees it. `api` is the generated client. */
export class Kharman {
  readonly api: Client<paths>;
  readonly #url: string;
  readonly #headers: Record<string, string>;
  readonly #patience: number;
  readonly #client = randomHex(16);

  constructor(
    url: string,
    readonly token?: string,
    { patience = 300 }: Settings = {},
  ) {
    this.#url = url.replace(/\/$/, "");
    this.#headers = token ? { Authorization: `Bearer ${token}` } : {};
    this.#patience = patience;
    const fetch = async (request: Request) =>
      send(await this.#identified(request), patience, whole);
    this.api = createClient<paths>({ baseUrl: this.#url, headers: this.#headers, fetch });
  }

  /** Makes a new player. Keep its `token` to be that player again. */
  static async register(url: string, name: string, settings?: Settings): Promise<Kharman> {
    const { api } = new Kharman(url, undefined, settings);
    const { token } = await unwrap(api.POST("/v1/players", { body: { name } }));
    return new Kharman(url, token, settings);
  }

  changes(cursor?: string): Changes {
    const open = (cursor?: string) => this.#open("/v1/players/me/stream", { cursor });
    return new Changes(this, open, this.#patience, cursor);
  }

  /** A match's events so far. */
  async *events(id: string, query: Query<"list_events"> = {}): AsyncGenerator<Event, void> {
    for (let { after } = query; ; ) {
      const params = { path: { id }, query: { ...query, after } };
      const { items } = await unwrap(this.api.GET("/v1/matches/{id}/events", { params }));
      if (items.length === 0) return;
      yield* items;
      after = items.at(-1)?.seq;
    }
  }

  /** Each event once, as it happens, and the match after each batch and at the end. */
  async *stream(
    id: string,
    query: Query<"stream_events"> = {},
  ): AsyncGenerator<{ event: Event; match?: never } | { event?: never; match: Match }, void> {
    let backoff = new Backoff(this.#patience);
    let isOwed = Boolean(query.after);
    for (let { after } = query; ; ) {
      if (isOwed) {
        // A stream that has no event to send sends no match either.
        const params = { path: { id }, query: { seat: query.seat } };
        const match = await unwrap(this.api.GET("/v1/matches/{id}", { params }));
        isOwed = match.seq !== after;
        if (!isOwed) yield { match };
      }
      const lines = await this.#open(`/v1/matches/${id}/stream`, { ...query, after });
      if (lines.isEmpty) return;
      let name = "";
      for await (const line of lines) {
        if (line && !line.startsWith("retry: ")) backoff = new Backoff(this.#patience);
        if (line.startsWith("event: ")) name = line.slice("event: ".length);
        if (name === "end") return;
        if (!line.startsWith("data: ")) continue;
        const data = JSON.parse(line.slice("data: ".length));
        isOwed = name === "event";
        if (name === "match") yield { match: data };
        if (name === "event") {
          after = data.seq;
          yield { event: data };
        }
      }
      await backoff.wait(lines.failure ?? new Error("the stream closed before the match was over"));
    }
  }

  /** Each public finished match once. `limit` is only how many one request asks for. */
  async *exports(query: Query<"export_matches"> = {}): AsyncGenerator<Export, void> {
    let backoff = new Backoff(this.#patience);
    for (let { cursor } = query; ; ) {
      const start = cursor;
      const lines = await this.#open("/v1/exports", { ...query, cursor });
      for await (const line of lines) {
        const next: Export = JSON.parse(line);
        [cursor, backoff] = [next.cursor, new Backoff(this.#patience)];
        yield next;
      }
      if (lines.failure) await backoff.wait(lines.failure);
      else if (cursor === start) return;
    }
  }

  async #open(path: string, query: Record<string, unknown>): Promise<Lines> {
    const given = Object.entries(query).filter(([, value]) => value !== undefined);
    const search = new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
    const request = new Request(`${this.#url}${path}?${search}`, { headers: this.#headers });
    const receive = (response: Response, watchdog: Watchdog) => new Lines(response, watchdog);
    return send(await this.#identified(request), this.#patience, receive);
  }

  async #identified(request: Request): Promise<Request> {
    const url = new URL(request.url);
    if (!TAKE_CLIENT.test(url.pathname) || url.searchParams.has("client")) return request;
    url.searchParams.set("client", this.#client);
    const { method, headers, signal } = request;
    const body = method === "GET" ? null : await request.arrayBuffer();
    return new Request(url, { method, headers, signal, body });
  }
}

/** Reads a body to its end, so that one which is cut short is asked for again. */
async function whole(response: Response, watchdog: Watchdog): Promise<Response> {
  const body = await watchdog.guard(response.arrayBuffer());
  return new Response(body.byteLength ? body : null, response);
}

/** The whole lines of a body. If it is cut short they just end, and `failure` says why. */
class Lines {
  failure: unknown;
  readonly isEmpty: boolean;

  constructor(
    readonly response: Response,
    readonly watchdog: Watchdog,
  ) {
    this.isEmpty = response.status === 204;
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<string, void> {
    const reader = this.response.body?.pipeThrough(new TextDecoderStream()).getReader();
    try {
      let rest = "";
      while (reader) {
        const { done, value } = await this.watchdog.guard(reader.read());
        if (done) break;
        const lines = (rest + value).split("\n");
        rest = lines.pop() ?? "";
        yield* lines;
      }
      if (rest) this.failure = new Error("the answer ended within a line");
    } catch (failure) {
      this.failure = failure;
    } finally {
      await reader?.cancel().catch(() => {});
    }
  }
}

/** A player's matches as they change, without end. Keep `cursor` to resume in another run. */
export class Changes {
  #backoff: Backoff;

  constructor(
    private readonly server: Kharman,
    private readonly open: (cursor?: string) => Promise<Lines>,
    patience: number,
    public cursor?: string,
  ) {
    this.#backoff = new Backoff(patience);
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<Match, never> {
    for (;;) yield* this.poll();
  }

  /** The next changes, or none after `wait` seconds. The cursor moves once all are taken. */
  async *poll(wait = LONG_POLL): AsyncGenerator<Match, void> {
    const params = { query: { cursor: this.cursor, wait } };
    const asked = unwrap(this.server.api.GET("/v1/players/me/changes", { params }));
    const page = await asked.catch((error) => this.#startAgain(error));
    if (!page) return;
    yield* page.items;
    this.cursor = page.cursor;
  }

  /**
   * The changes of one connection, without the states that `api` was given as answers to moves and
   * turns. When it ends, call it again.
   */
  async *stream(): AsyncGenerator<Match, void> {
    let { cursor } = this;
    const lines = await this.open(cursor).catch((error) => this.#startAgain(error));
    if (!lines) return;
    for await (const line of lines) {
      if (line.startsWith("id: ")) cursor = line.slice("id: ".length);
      if (line.startsWith("data: ")) yield JSON.parse(line.slice("data: ".length));
      if (!line) this.cursor = cursor;
      else if (!line.startsWith("retry: ")) this.#backoff = new Backoff(this.#backoff.patience);
    }
    await this.#backoff.wait(lines.failure ?? new Error("the stream closed"));
  }

  /** After the database was restored or moved, goes on from the matches in play. */
  #startAgain(error: unknown): undefined {
    if (!(error instanceof Refusal && error.problem.field === "cursor")) throw error;
    this.cursor = undefined;
  }
}
