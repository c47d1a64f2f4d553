// Plays one match against a bot: npx tsx examples/play.ts [URL] [GAME]

import { setTimeout as sleep } from "node:timers/promises";
import createClient from "openapi-fetch";
import type { Match, Move, paths } from "../clients/typescript/kharman.js";

const [baseUrl = "http://127.0.0.1:8080", game = "orchard"] = process.argv.slice(2);
const ATTEMPTS = 8;

/** Sends the same request, key and all, until an answer comes that waiting would not change. */
async function retrying(request: Request): Promise<Response> {
  for (let attempt = 1; attempt < ATTEMPTS; attempt++) {
    let seconds = 0.1 * 2 ** attempt;
    try {
      const response = await fetch(request.clone(), { signal: AbortSignal.timeout(40_000) });
      if (response.status !== 429 && response.status < 500) return response;
      seconds = Number(response.headers.get("Retry-After") ?? seconds);
    } catch (error) {
      console.error(`retrying after ${error}`);
    }
    await sleep(1000 * seconds);
  }
  return fetch(request);
}

function unwrap<T>({ data, error }: { data?: T; error?: { code: string; detail: string } }): T {
  if (data === undefined) throw new Error(`${error?.code}: ${error?.detail}`);
  return data;
}

/** Moves are a union that narrows on `type`. This one sells when it can, and else is random. */
function choose({ legal_moves: moves }: Match): Move | undefined {
  const sale = moves.find((move) => move.type === "orchard.sell");
  return sale ?? moves[Math.floor(Math.random() * moves.length)];
}

const newKey = () => ({ "Idempotency-Key": crypto.randomUUID() });

const stranger = createClient<paths>({ baseUrl, fetch: retrying });
const { token } = unwrap(await stranger.POST("/v1/players", { body: { name: "Shirin" } }));
const headers = { Authorization: `Bearer ${token}` };
const api = createClient<paths>({ baseUrl, headers, fetch: retrying });

let match = unwrap(
  await api.POST("/v1/matches", {
    params: { header: newKey() },
    body: { game, seats: [{ kind: "me" }, { kind: "bot", level: "easy" }] },
  }),
);
const path = { id: match.id };

while (match.status === "playing") {
  const move = choose(match);
  const answer = move
    ? api.POST("/v1/matches/{id}/moves", {
        params: { path, header: newKey() },
        body: { move, expected_seq: match.seq },
      })
    : api.GET("/v1/matches/{id}", { params: { path, query: { after: match.seq, wait: 30 } } });
  match = unwrap(await answer);
}
console.log(`Match ${match.id} is ${match.status}: ${JSON.stringify(match.result?.scores)}`);

const query = { at: Math.floor(match.seq / 2), reveal: true };
const past = unwrap(await api.GET("/v1/matches/{id}", { params: { path, query } }));
console.log(`At event ${past.seq} it stood at ${JSON.stringify(past.scores)}`);
