// The load on a peer, for a client whose arguments are PORT IN_FLIGHT WARM_UP_MS MEASURE_MS.
//
// It prints a line when measuring starts, one when it ends, and then, as JSON, the seconds between
// them and each move's milliseconds. A move is done when both seats have the new state.
const { setTimeout: sleep } = require("node:timers/promises");

const OVERTIME_MS = 120_000;
const [port, inFlight, warmUpMs, measureMs] = process.argv.slice(2).map(Number);
const origin = `http://127.0.0.1:${port}`;
const laps = [];
let phase = "warming";

async function playOn(first, openMatch) {
  for (let match = first; ; match = await openMatch()) {
    while (!match.isOver()) {
      if (phase === "over") return;
      const start = performance.now();
      await match.move();
      if (phase === "measuring") laps.push(performance.now() - start);
    }
    match.leave();
  }
}

async function enter(name, afterMs) {
  await sleep(afterMs);
  phase = name;
  console.log(name);
  return performance.now();
}

/** `openMatch` seats two players, and gives `{isOver, move, leave}`. */
async function race(openMatch) {
  // A cold server is slow to seat everyone, which must not eat up its time to get warm.
  const firsts = await Promise.all(Array.from({ length: inFlight }, openMatch));
  const tables = firsts.map((first) => playOn(first, openMatch));
  const start = await enter("measuring", warmUpMs);
  const end = await enter("over", measureMs);
  // A refused move gets no answer at all, so it shows as a table that never ends.
  const stuck = sleep(OVERTIME_MS).then(() => Promise.reject(new Error("a match is stuck")));
  await Promise.race([Promise.all(tables), stuck]);
  process.stdout.write(`${JSON.stringify([(end - start) / 1000, laps])}\n`, () => process.exit());
}

module.exports = { origin, race };
