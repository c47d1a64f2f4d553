// Does one thing with the installed TypeScript kit, and prints lines of JSON: see `test_kits.py`.

import { once } from "node:events";
import {
  Bot,
  type Choose,
  Kharman,
  paged,
  Refusal,
  readWebhook,
  unwrap,
  WebhookVerificationError,
} from "kharman";
import { playOffline } from "kharman/offline";

const [command = "", url = "", token = "", settings = "{}", argument = ""] = process.argv.slice(2);
const { signing_key: signingKey, ...others } = JSON.parse(settings);
const server = new Kharman(url, token, { signingKey, ...others });
const choose: Choose = (match) => match.legal_moves[0];
const bot = new Bot(server, choose);
const say = (...values: unknown[]) => console.log(JSON.stringify(values));

async function sayAll<T>(items: AsyncIterable<T>, part: (item: T) => unknown): Promise<void> {
  const parts = [];
  for await (const item of items) parts.push(part(item));
  say(...parts);
}

const commands: Record<string, () => Promise<void>> = {
  offline: () =>
    playOffline((match) => {
      console.log("thinking");
      return choose(match);
    }),
  play: async () => say((await bot.play(argument)).status),
  async dither() {
    const whenTold: Choose = async (match) => {
      say("thinking");
      await once(process.stdin.resume(), "end");
      return choose(match);
    };
    say((await new Bot(server, whenTold).play(argument)).status);
  },
  seek: async () => say((await bot.seek(argument)).id),
  compete: async () => say((await bot.compete(argument)).status),
  async accept() {
    let count = 0;
    for await (const { id, status } of bot.accept(
      (it) => it.status === "open" && it.game !== argument,
    )) {
      say(id, status);
      if (++count === 2) return;
    }
  },
  async changes() {
    for await (const { id, status } of server.changes(argument)) say(id, status);
  },
  async stream() {
    const [id = "", after = 0] = argument.split("@");
    for await (const { event, match } of server.stream(id, { after: Number(after) }))
      say(event?.seq ?? match?.status);
  },
  events: () => sayAll(server.events(argument), ({ seq }) => seq),
  matches() {
    const pages = paged((cursor) =>
      server.api.GET("/v1/matches", { params: { query: { limit: 2, cursor } } }),
    );
    return sayAll(pages, ({ id }) => id);
  },
  exports: () => sayAll(server.exports({ limit: 2 }), ({ id }) => id),
  copy: () => sayAll(server.exports(), (it) => it),
  async duel() {
    const { api } = server;
    const [terms, body] = JSON.parse(argument);
    const first = await unwrap(api.POST("/v1/matches", { body: terms }));
    const params = { path: { id: first.id } };
    const { played } = await unwrap(api.POST("/v1/matches/{id}/turns", { params, body }));
    await api.POST("/v1/matches/{id}/resign", { params });
    const second = await unwrap(api.POST("/v1/matches/{id}/rematch", { params }));
    say(await server.publicKey(), played, first.id, (await bot.play(second.id)).id);
  },
  async webhook() {
    const [headers, body] = JSON.parse(argument);
    try {
      const item = readWebhook(token, new Headers(headers), body);
      say(item.type, readWebhook(token, headers, body).data.match);
    } catch (error) {
      if (!(error instanceof WebhookVerificationError)) throw error;
      say("forged");
    }
  },
};

try {
  await commands[command]?.();
} catch (error) {
  if (!(error instanceof Refusal)) throw error;
  say(error.problem.status, error.problem.code);
  console.error(error.message);
}
