// Runs one function from a match to a move on a server.

import { Refusal, randomHex, sleep } from "./retry.js";
import type { Match, Move, SeekRequest, Tournament } from "./schema.js";
import { type Changes, type Kharman, LONG_POLL, unwrap } from "./server.js";

/** It is asked only when there is a move to make. */
export type Choose = (match: Match & { legal_moves: [Move, ...Move[]] }) => Move | Promise<Move>;

/** A tournament's end is not among a player's changes, so it is looked for after this many seconds. */
const LULL = 2;

const isOver = ({ status }: Pick<Match, "status">) => status === "finished" || status === "aborted";
const canMove = (match: Match): match is Parameters<Choose>[0] => match.legal_moves.length > 0;

/** Each new state once, from the stream or from `answers`, which the stream may leave out. */
async function* latestStates(changes: Changes, answers: Match[]): AsyncGenerator<Match, never> {
  for (;;) {
    // A restored server may be behind these, so they last only as long as one connection.
    const seen = new Map<string, number>();
    for await (const change of changes.stream()) {
      for (let match: Match | undefined = change; match; match = answers.shift()) {
        if (match.seq <= (seen.get(match.id) ?? 0)) continue;
        seen.set(match.id, match.seq);
        yield match;
      }
    }
  }
}

/** Plays for the server's player. */
export class Bot {
  #player: string | undefined;

  constructor(
    private readonly server: Kharman,
    private readonly choose: Choose,
  ) {}

  /** Plays one match to its end, and first joins it if the player is invited. */
  async play(id: string): Promise<Match> {
    let match = await this.#read(id);
    while (!isOver(match)) {
      const poll = { after: match.seq, wait: LONG_POLL };
      match = (await this.#act(match)) ?? (await this.#read(id, poll));
    }
    return match;
  }

  /** Seeks a game, or fuller terms, until a match starts, and plays that to its end. */
  async seek(terms: string | SeekRequest): Promise<Match> {
    const body = typeof terms === "string" ? { game: terms } : terms;
    for (;;) {
      let seek = await unwrap(this.server.api.POST("/v1/seeks", { body }));
      while (seek.status === "waiting" || seek.status === "matched") {
        if (seek.status === "matched" && seek.match) {
          const match = await this.play(seek.match);
          if (match.view) return match;
          // It never started, which the seek learns a moment later.
          await sleep(0.5);
        }
        const params = { path: { id: seek.id }, query: { wait: LONG_POLL } };
        seek = await unwrap(this.server.api.GET("/v1/seeks/{id}", { params }));
      }
    }
  }

  /** Joins and plays at once all matches that were ever `wanted`. Yields each as it ends. */
  async *accept(wanted: (match: Match) => boolean = () => true): AsyncGenerator<Match, void> {
    const [taken, ended] = [new Set<string>(), new Set<string>()];
    const [changes, me] = [this.server.changes(), await this.#me()];
    const answers: Match[] = [];
    for await (const match of latestStates(changes, answers)) {
      if (ended.has(match.id) || !(taken.has(match.id) || wanted(match))) continue;
      if (isOver(match)) {
        taken.delete(match.id);
        ended.add(match.id);
        yield match;
        continue;
      }
      taken.add(match.id);
      const answer = await this.#act(match).catch((error) => {
        const isBarred = error instanceof Refusal && error.problem.status === 403;
        if (match.status !== "open" || !isBarred) throw error;
        return this.#decline(match);
      });
      if (!answer) continue;
      // A player with several seats might never run out of moves, and miss other matches.
      if (answer.seats.filter(({ player }) => player === me).length > 1) {
        for await (const change of changes.poll(0)) answers.push(change);
      }
      answers.push(answer);
    }
  }

  /** Enters a tournament unless the player is in it, and plays until it is over. */
  async compete(id: string): Promise<Tournament> {
    const [{ api }, params, me] = [this.server, { path: { id } }, await this.#me()];
    const read = () => unwrap(api.GET("/v1/tournaments/{id}", { params })) as Promise<Tournament>;
    const { status, standings } = await read();
    const mine = standings.filter(({ player }) => player === me);
    if (mine.length === 0 || (status === "open" && mine.every(({ withdrawn }) => withdrawn))) {
      await api.POST("/v1/tournaments/{id}/join", { params });
    }
    const [changes, tables] = [this.server.changes(), new Set<string>()];
    for (;;) {
      let hasNews = false;
      for await (const match of changes.poll(LULL)) {
        if (match.tournament !== id) continue;
        hasNews = true;
        if (isOver(match)) {
          tables.delete(match.id);
        } else {
          tables.add(match.id);
          await this.#act(match);
        }
      }
      const tournament = hasNews ? undefined : await read();
      if (tournament && isOver(tournament)) {
        // Tables outlive a ruling or an abort.
        for (const table of tables) await this.play(table);
        return tournament;
      }
    }
  }

  /** For an invitation that cannot be taken, as when its host has since blocked the player. */
  async #decline({ id }: Match): Promise<undefined> {
    try {
      await this.server.api.POST("/v1/matches/{id}/leave", { params: { path: { id } } });
    } catch (error) {
      // This one is about the token, and any other says that the invitation has gone.
      if (!(error instanceof Refusal) || error.problem.code === "forbidden") throw error;
    }
  }

  async #me(): Promise<string> {
    this.#player ??= (await unwrap(this.server.api.GET("/v1/players/me"))).id;
    return this.#player;
  }

  #read(id: string, query: { seat?: number; after?: number; wait?: number } = {}): Promise<Match> {
    return unwrap(this.server.api.GET("/v1/matches/{id}", { params: { path: { id }, query } }));
  }

  /** Takes one step if the match waits for the player, and returns how it then stands. */
  async #act(seen: Match): Promise<Match | undefined> {
    const { api } = this.server;
    const me = await this.#me();
    const params = { path: { id: seen.id } };
    const mine = seen.seats.filter(({ player, forfeited }) => player === me && !forfeited);
    const seat = mine.find(({ seat }) => seen.to_move.includes(seat))?.seat;
    // The view may be of another of the player's seats.
    const match = seat === undefined || canMove(seen) ? seen : await this.#read(seen.id, { seat });
    try {
      if (match.status === "open" && mine.some(({ kind }) => kind === "invited")) {
        const body = { entropy: randomHex(32) };
        return await unwrap(api.POST("/v1/matches/{id}/join", { params, body }));
      }
      if (!canMove(match)) return undefined;
      const body = { move: await this.choose(match), seat: match.seat, expected_seq: match.seq };
      return await unwrap(api.POST("/v1/matches/{id}/moves", { params, body }));
    } catch (error) {
      // A match that has moved on, as by a timeout or an abort, excuses a conflict.
      if (error instanceof Refusal && [403, 409].includes(error.problem.status)) {
        const latest = await this.#read(match.id);
        if (latest.seq !== match.seq) return latest;
      }
      throw error;
    }
  }
}
