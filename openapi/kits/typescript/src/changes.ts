// A player's matches as they change.

import { Refusal } from "./retry.js";
import type { Match } from "./schema.js";
import { type Session, unwrap } from "./session.js";

const LONG_POLL = 30;
const LARGEST_PAGE = 200;

export const isOver = ({ status }: Pick<Match, "status">) =>
  status === "finished" || status === "aborted";

/** As after the database was restored or moved. */
export const isCursorLost = (error: unknown) =>
  error instanceof Refusal && error.problem.field === "cursor";

export class Feed {
  readonly #backoff;

  constructor(
    private readonly session: Session,
    public cursor?: string,
  ) {
    this.#backoff = session.backoff();
  }

  async *poll(wait: number): AsyncGenerator<Match, void> {
    const page = await this.#page({ cursor: this.cursor, wait });
    yield* page.items;
    this.cursor = page.cursor;
  }

  /** The changes of one connection, and then the pause before the next. */
  async *connection(): AsyncGenerator<Match, void> {
    const parts = await this.session.open("/v1/players/me/stream", { cursor: this.cursor });
    for await (const { event, data, id } of parts.frames()) {
      this.#backoff.reset();
      if (event === "match") yield JSON.parse(data);
      this.cursor = id ?? this.cursor;
    }
    await this.#backoff.wait(parts.failure ?? new Error("the stream closed"));
  }

  /** The matches in play, and then how any other that is `known` as live has ended. */
  async *startAgain(
    known: () => Iterable<string>,
    lose: (id: string, refusal: Refusal) => void,
  ): AsyncGenerator<Match, void> {
    const listed = new Set<string>();
    let cursor: string | undefined;
    for (let isFull = true; isFull; ) {
      const page = await this.#page({ cursor, limit: LARGEST_PAGE });
      for (const { id } of page.items) listed.add(id);
      yield* page.items;
      [cursor, isFull] = [page.cursor, page.items.length === LARGEST_PAGE];
    }
    for (const id of new Set(known())) {
      if (listed.has(id)) continue;
      const match = await this.session.read(id).catch((error) => {
        if (!(error instanceof Refusal && error.problem.status === 404)) throw error;
        lose(id, error);
      });
      if (match) yield match;
    }
    this.cursor = cursor;
  }

  #page(query: { cursor?: string; wait?: number; limit?: number }) {
    return unwrap(this.session.api.GET("/v1/players/me/changes", { params: { query } }));
  }
}

/** A player's matches as they change, without end. Keep `cursor` to resume in another run. */
export class Changes {
  readonly #live = new Set<string>();

  constructor(private readonly feed: Feed) {}

  get cursor(): string | undefined {
    return this.feed.cursor;
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<Match, never> {
    for (;;) yield* this.poll();
  }

  /** The next changes, or none after `wait` seconds. The cursor moves once all are taken. */
  poll(wait = LONG_POLL): AsyncGenerator<Match, void> {
    return this.#recovering(this.feed.poll(wait));
  }

  /**
   * The changes of one connection, without the states that `api` was given as answers to moves and
   * turns. When it ends, call it again.
   */
  stream(): AsyncGenerator<Match, void> {
    return this.#recovering(this.feed.connection());
  }

  async *#recovering(matches: AsyncIterable<Match>): AsyncGenerator<Match, void> {
    try {
      yield* this.#noted(matches);
    } catch (error) {
      if (!isCursorLost(error)) throw error;
      const lose = (id: string) => this.#live.delete(id);
      yield* this.#noted(this.feed.startAgain(() => this.#live, lose));
    }
  }

  async *#noted(matches: AsyncIterable<Match>): AsyncGenerator<Match, void> {
    for await (const match of matches) {
      this.#live[isOver(match) ? "delete" : "add"](match.id);
      yield match;
    }
  }
}
