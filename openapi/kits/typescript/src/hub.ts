// One stream of a player's changes, shared by all that a bot is doing.

import { Feed, isCursorLost, isOver } from "./changes.js";
import type { Match } from "./schema.js";
import type { Session } from "./session.js";

/** The latest state of each match that has changed since it was last taken. */
export class Inbox {
  readonly #states = new Map<string, Match>();
  #failure: { error: unknown } | undefined;
  #wake = () => {};

  /** It is for the match `only`, or for all. */
  constructor(
    readonly hub: Hub,
    readonly only?: string,
  ) {}

  put(match: Match): void {
    if ((this.only ?? match.id) !== match.id) return;
    this.#states.set(match.id, match);
    this.#wake();
  }

  fail(error: unknown): void {
    this.#failure ??= { error };
    this.#wake();
  }

  /** The state that has waited longest, or nothing once `performance.now()` is `until`. */
  async take(until?: number): Promise<Match | undefined> {
    for (;;) {
      if (this.#failure) throw this.#failure.error;
      const left = until === undefined ? undefined : until - performance.now();
      if (left !== undefined && left <= 0) return undefined;
      const [match] = this.#states.values();
      if (match && this.#states.delete(match.id)) return match;
      const timer = left && setTimeout(() => this.#wake(), left);
      await new Promise<void>((wake) => {
        this.#wake = wake;
      });
      clearTimeout(timer);
    }
  }
}

/** It follows the stream from its first inbox until its last is closed. */
export class Hub {
  readonly live = new Map<string, Match>();
  /** Whether `live` has been given every match in play. */
  isWhole = false;
  readonly #heads = new Map<string, Pick<Match, "seq" | "head">>();
  readonly #inboxes = new Set<Inbox>();
  readonly #end = new AbortController();

  constructor(private readonly session: Session) {}

  get hasEnded(): boolean {
    return this.#end.signal.aborted;
  }

  /** An inbox that starts with the matches that are known to be in play. */
  open(only?: string): Inbox {
    const inbox = new Inbox(this, only);
    for (const match of this.live.values()) inbox.put(match);
    if (this.#inboxes.add(inbox).size === 1) {
      this.#follow().catch((error) => {
        this.#end.abort();
        for (const inbox of this.#inboxes) inbox.fail(error);
      });
    }
    return inbox;
  }

  close(inbox: Inbox): void {
    this.#inboxes.delete(inbox);
    if (this.#inboxes.size === 0) this.#end.abort();
  }

  /** Passes each state on once. One that was just read may be earlier, after a restore. */
  put(match: Match, { wasJustRead = false } = {}): void {
    const { id, seq, head } = match;
    const last = this.#heads.get(id);
    if (last && (head === last.head || !(seq > last.seq || wasJustRead))) return;
    this.#heads.set(id, { seq, head });
    if (isOver(match)) this.live.delete(id);
    else this.live.set(id, match);
    for (const inbox of this.#inboxes) inbox.put(match);
  }

  lose(id: string, error: unknown): void {
    this.live.delete(id);
    for (const inbox of this.#inboxes) if (inbox.only === id) inbox.fail(error);
  }

  async #follow(): Promise<never> {
    const feed = new Feed(this.session.copy(this.session.client, this.#end.signal));
    const known = () => [...this.live.keys(), ...[...this.#inboxes].flatMap((it) => it.only ?? [])];
    // A restore may undo a move that the stream never echoed, and leave the cursor good.
    // So each connection starts from how the matches stand.
    for (;;) {
      for await (const match of feed.startAgain(known, (id, error) => this.lose(id, error))) {
        this.put(match, { wasJustRead: true });
      }
      this.isWhole = true;
      try {
        for await (const match of feed.connection()) this.put(match);
      } catch (error) {
        if (!isCursorLost(error)) throw error;
      }
    }
  }
}
