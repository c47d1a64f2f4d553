// Runs one function from a match to a move on a server.

import { isOver } from "./changes.js";
import { Hub, type Inbox } from "./hub.js";
import { Refusal, randomHex, sleep } from "./retry.js";
import type { Match, Move, SeekRequest, Tournament } from "./schema.js";
import { type Kharman, SESSION } from "./server.js";
import { type Session, unwrap } from "./session.js";

/** It is asked only when there is a move to make. */
export type Choose = (match: Match & { legal_moves: [Move, ...Move[]] }) => Move | Promise<Move>;

/**
 * The ends of a tournament and of a seek are not among a player's changes, so they are looked for
 * after this many milliseconds.
 */
const [TOURNAMENT_LULL, SEEK_LULL] = [2000, 10_000];

const canMove = (match: Match): match is Parameters<Choose>[0] => match.legal_moves.length > 0;
const isRefusal = (error: unknown, ...statuses: number[]) =>
  error instanceof Refusal && statuses.includes(error.problem.status);

/** Plays for the server's player. Any number of its calls may run at once, over one stream. */
export class Bot {
  readonly #session: Session;
  #hub: Hub | undefined;
  #player: string | undefined;

  constructor(
    private readonly server: Kharman,
    private readonly choose: Choose,
  ) {
    // With an id of its own, its stream leaves out only what it was answered itself.
    this.#session = server[SESSION].copy();
  }

  /** Plays one match to its end, and first joins it if the player is invited. */
  async play(id: string): Promise<Match> {
    const me = await this.#me();
    const inbox = this.#open(id);
    try {
      let match = await this.#session.read(id);
      inbox.hub.put(match);
      if (!isOver(match)) match = (await inbox.take()) ?? match;
      while (!isOver(match)) {
        if (match.seats.some(({ player }) => player === me)) await this.#act(match, inbox.hub);
        else inbox.hub.put(await this.#watch(match));
        match = (await inbox.take()) ?? match;
      }
      return match;
    } finally {
      inbox.hub.close(inbox);
    }
  }

  /** Seeks a game, or fuller terms, until a match starts, and plays that to its end. */
  async seek(terms: string | SeekRequest): Promise<Match> {
    const [{ api }, inbox] = [this.#session, this.#open()];
    const body = typeof terms === "string" ? { game: terms } : terms;
    try {
      for (;;) {
        let seek = await unwrap(api.POST("/v1/seeks", { body }));
        while (seek.status === "waiting" || seek.status === "matched") {
          if (seek.status === "matched" && seek.match) {
            const match = await this.play(seek.match);
            if (match.view) return match;
            // It never started, which the seek learns a moment later.
            await sleep(0.5);
          } else {
            const until = performance.now() + SEEK_LULL;
            let news = await inbox.take(until);
            while (news && news.status !== "open") news = await inbox.take(until);
          }
          seek = await unwrap(api.GET("/v1/seeks/{id}", { params: { path: { id: seek.id } } }));
        }
      }
    } finally {
      inbox.hub.close(inbox);
    }
  }

  /** Joins and plays at once all matches that were ever `wanted`. Yields each as it ends. */
  async *accept(wanted: (match: Match) => boolean = () => true): AsyncGenerator<Match, void> {
    const inbox = this.#open();
    try {
      for await (const match of this.#playAll(inbox, wanted)) if (match) yield match;
    } finally {
      inbox.hub.close(inbox);
    }
  }

  /** Enters a tournament unless the player is in it, and plays until it is over. */
  async compete(id: string): Promise<Tournament> {
    const [{ api }, params, me] = [this.#session, { path: { id } }, await this.#me()];
    const read = () => unwrap(api.GET("/v1/tournaments/{id}", { params })) as Promise<Tournament>;
    const { status, standings } = await read();
    const mine = standings.filter(({ player }) => player === me);
    if (mine.length === 0 || (status === "open" && mine.every(({ withdrawn }) => withdrawn))) {
      await api.POST("/v1/tournaments/{id}/join", { params });
    }
    const [inbox, isTable] = [this.#open(), (match: Match) => match.tournament === id];
    try {
      for (const pauses = this.#playAll(inbox, isTable, TOURNAMENT_LULL); ; ) {
        await pauses.next();
        // Tables outlive a ruling or an abort.
        if (!inbox.hub.isWhole || [...inbox.hub.live.values()].some(isTable)) continue;
        const tournament = await read();
        if (isOver(tournament)) return tournament;
      }
    } finally {
      inbox.hub.close(inbox);
    }
  }

  #open(only?: string): Inbox {
    if (!this.#hub || this.#hub.hasEnded) this.#hub = new Hub(this.#session);
    return this.#hub.open(only);
  }

  /** Yields each match that was ever `wanted` as it ends, and nothing after each `lull`. */
  async *#playAll(
    inbox: Inbox,
    wanted: (match: Match) => boolean,
    lull?: number,
  ): AsyncGenerator<Match | undefined, never> {
    // The head at which each has ended, if it has. A restore may bring it back to life.
    const taken = new Map<string, string | undefined>();
    for (let until = lull && performance.now() + lull; ; ) {
      const match = await inbox.take(until);
      if (!match) {
        yield undefined;
        until = lull && performance.now() + lull;
        continue;
      }
      if (!taken.has(match.id) && !wanted(match)) continue;
      if (!isOver(match)) {
        taken.set(match.id, taken.get(match.id));
        await this.#act(match, inbox.hub).catch((error) => {
          if (isRefusal(error, 404)) return inbox.hub.lose(match.id, error);
          if (match.status === "open" && isRefusal(error, 403)) return this.#decline(match);
          throw error;
        });
      } else if (taken.get(match.id) !== match.head) {
        taken.set(match.id, match.head);
        yield match;
      }
    }
  }

  /** The next state of a match that is not among the player's changes. */
  async #watch({ id, seq }: Match): Promise<Match> {
    for await (const { match } of this.server.stream(id, { after: seq })) {
      if (match && match.seq > seq) return match;
    }
    return this.#session.read(id);
  }

  /** For an invitation that cannot be taken, as when its host has since blocked the player. */
  async #decline({ id }: Match): Promise<void> {
    try {
      await this.#session.api.POST("/v1/matches/{id}/leave", { params: { path: { id } } });
    } catch (error) {
      // This one is about the token, and any other says that the invitation has gone.
      if (!(error instanceof Refusal) || error.problem.code === "forbidden") throw error;
    }
  }

  async #me(): Promise<string> {
    this.#player ??= (await unwrap(this.#session.api.GET("/v1/players/me"))).id;
    return this.#player;
  }

  /** Takes one step if the match waits for the player, and passes on how it then stands. */
  async #act(seen: Match, hub: Hub): Promise<void> {
    const [session, me, { id }] = [this.#session, await this.#me(), seen];
    const params = { path: { id } };
    const mine = seen.seats.filter(({ player, forfeited }) => player === me && !forfeited);
    const seat = mine.find(({ seat }) => seen.to_move.includes(seat))?.seat;
    // The view may be of another of the player's seats.
    const match = seat === undefined || canMove(seen) ? seen : await session.read(id, { seat });
    try {
      if (match.status === "open" && mine.some(({ kind }) => kind === "invited")) {
        const body = { entropy: randomHex(32) };
        hub.put(await unwrap(session.api.POST("/v1/matches/{id}/join", { params, body })));
      } else if (canMove(match)) {
        const body = { move: await this.choose(match), seat: match.seat, expected_seq: match.seq };
        const fetch = (request: Request) => session.send(request, match);
        hub.put(await unwrap(session.api.POST("/v1/matches/{id}/moves", { params, body, fetch })));
      }
    } catch (error) {
      // A match that has moved on, as by a timeout, an abort or a restore, is an excuse.
      const latest = isRefusal(error, 403, 409, 422) ? await session.read(id) : match;
      if (latest.head === match.head) throw error;
      hub.put(latest, { wasJustRead: true });
    }
  }
}
