// Times the TypeScript kit's calls on the server that the environment describes.
const names = process.env;

function report(call, start, work) {
  console.log(JSON.stringify([call, work, performance.now() - start]));
}

async function timeReading(call, things, items, { weigh = () => 1, most = Infinity } = {}) {
  const start = performance.now();
  let count = 0;
  for await (const item of items) {
    count += weigh(item);
    if (count >= most) break;
  }
  report(call, start, [count, things]);
}

async function main() {
  let start = performance.now();
  const { Bot, Kharman, paged } = await import("kharman");
  report("import", start, null);

  const hero = new Kharman(names.url, names.hero);
  const page = (cursor) =>
    hero.api.GET("/v1/matches", { params: { query: { player: names.hero_id, cursor } } });
  // Node.js loads `fetch` on first use, which no call below should pay for.
  await hero.api.GET("/v1/keys");

  await timeReading("events", "events", hero.events(names.done));
  await timeReading("stream", "events", hero.stream(names.done));
  await timeReading("exports", "events", hero.exports(), { weigh: (it) => it.events.length });
  await timeReading("changes", "matches", hero.changes(), { most: Number(names.rows) });
  await timeReading("paged", "matches", paged(page));

  const bot = new Bot(new Kharman(names.url, names.rival), (match) => match.legal_moves[0]);
  start = performance.now();
  report("Bot.play", start, [(await bot.play(names.hot_seat)).seq, "events"]);
}

main();
