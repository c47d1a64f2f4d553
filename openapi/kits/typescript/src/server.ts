// A server, and what it sends in several parts as iterators that resume.

import type { Client } from "openapi-fetch";
import { Changes, Feed } from "./changes.js";
import type { Event, Export, Match, paths } from "./schema.js";
import { type Answer, type Query, Session, type Settings, unwrap } from "./session.js";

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

/** The key of what a `Bot` needs of its server, and a user of the package does not. */
export const SESSION = Symbol("session");

/** A server as one player, or a spectator, sees it. `api` is the generated client. */
export class Kharman {
  readonly api: Client<paths>;
  readonly [SESSION]: Session;

  constructor(
    url: string,
    readonly token?: string,
    settings: Settings = {},
  ) {
    this[SESSION] = new Session(url, token, settings);
    this.api = this[SESSION].api;
  }

  /** Makes a new player. Keep its `token` to be that player again. */
  static async register(url: string, name: string, settings?: Settings): Promise<Kharman> {
    const { api } = new Kharman(url, undefined, settings);
    const { token } = await unwrap(api.POST("/v1/players", { body: { name } }));
    return new Kharman(url, token, settings);
  }

  /** The public half of `signingKey`, in hex. */
  async publicKey(): Promise<string | undefined> {
    return (await this[SESSION].signer())?.publicKey;
  }

  changes(cursor?: string): Changes {
    return new Changes(new Feed(this[SESSION], cursor));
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
    const [session, backoff] = [this[SESSION], this[SESSION].backoff()];
    let isOwed = Boolean(query.after);
    for (let { after } = query; ; ) {
      if (isOwed) {
        // A stream that has no event to send sends no match either.
        const match = await session.read(id, { seat: query.seat });
        isOwed = match.seq !== after;
        if (!isOwed) yield { match };
      }
      const parts = await session.open(`/v1/matches/${id}/stream`, { ...query, after });
      if (parts.isEmpty) return;
      for await (const { event: name, data } of parts.frames()) {
        backoff.reset();
        if (name === "end") return;
        if (name === "match") {
          isOwed = false;
          yield { match: JSON.parse(data) };
        } else if (name === "event") {
          const event: Event = JSON.parse(data);
          [after, isOwed] = [event.seq, true];
          yield { event };
        }
      }
      await backoff.wait(parts.failure ?? new Error("the stream closed before the match was over"));
    }
  }

  /** Each public finished match once. `limit` is only how many one request asks for. */
  async *exports(query: Query<"export_matches"> = {}): AsyncGenerator<Export, void> {
    const backoff = this[SESSION].backoff();
    for (let { cursor } = query; ; ) {
      const start = cursor;
      const parts = await this[SESSION].open("/v1/exports", { ...query, cursor });
      for await (const line of parts.lines()) {
        const next: Export = JSON.parse(line);
        cursor = next.cursor;
        backoff.reset();
        yield next;
      }
      if (parts.failure) await backoff.wait(parts.failure);
      else if (cursor === start) return;
    }
  }
}
