// node client.cjs PORT IN_FLIGHT WARM_UP_MS MEASURE_MS: plays whole matches against server.cjs.
//
// It prints a line when measuring starts, one when it ends, and then, as JSON, the seconds between
// them and each move's milliseconds. A move is done when both seats have the new state.
const { setTimeout: sleep } = require("node:timers/promises");
const { io } = require("socket.io-client");
const { chooseMove } = require("./orchard.cjs");

const OVERTIME_MS = 120_000;
const [port, inFlight, warmUpMs, measureMs] = process.argv.slice(2).map(Number);
const origin = `http://127.0.0.1:${port}`;
const laps = [];
let phase = "warming";

async function post(path, body) {
  const answer = await fetch(`${origin}/games/orchard/${path}`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(body),
  });
  if (!answer.ok) throw new Error(`${path} was answered ${answer.status}`);
  return answer.json();
}

const next = (socket, event) =>
  new Promise((resolve) => socket.once(event, (_, payload) => resolve(payload)));

async function join(matchID, playerID) {
  const joined = await post(`${matchID}/join`, { playerID, playerName: "Player" });
  const credentials = joined.playerCredentials;
  const socket = io(`${origin}/orchard`, { transports: ["websocket"], forceNew: true });
  socket.emit("sync", matchID, playerID, credentials, 2);
  return { socket, credentials, state: (await next(socket, "sync")).state };
}

async function openMatch() {
  const { matchID } = await post("create", { numPlayers: 2 });
  return { matchID, seats: [await join(matchID, "0"), await join(matchID, "1")] };
}

async function playMatch({ matchID, seats }) {
  while (!seats[0].state.ctx.gameover && phase !== "over") {
    const playerID = seats[0].state.ctx.currentPlayer;
    const { socket, credentials, state } = seats[playerID];
    const [type, ...args] = chooseMove(state.G, playerID);
    const action = { type: "MAKE_MOVE", payload: { type, args, playerID, credentials } };
    const updates = seats.map(async (seat) => {
      seat.state = await next(seat.socket, "update");
      if (seat.state._stateID !== state._stateID + 1) throw new Error(`${type} was refused`);
    });
    const start = performance.now();
    socket.emit("update", action, state._stateID, matchID, playerID);
    await Promise.all(updates);
    if (phase === "measuring") laps.push(performance.now() - start);
  }
  for (const { socket } of seats) socket.close();
}

async function playOn(first) {
  await playMatch(first);
  while (phase !== "over") await playMatch(await openMatch());
}

async function enter(name, afterMs) {
  await sleep(afterMs);
  phase = name;
  console.log(name);
  return performance.now();
}

async function main() {
  // A cold server is slow to seat everyone, which must not eat up its time to get warm.
  const firsts = await Promise.all(Array.from({ length: inFlight }, openMatch));
  const tables = firsts.map(playOn);
  const start = await enter("measuring", warmUpMs);
  const end = await enter("over", measureMs);
  // A refused move gets no answer at all, so it shows as a table that never ends.
  const stuck = sleep(OVERTIME_MS).then(() => Promise.reject(new Error("a match is stuck")));
  await Promise.race([Promise.all(tables), stuck]);
  process.stdout.write(`${JSON.stringify([(end - start) / 1000, laps])}\n`, () => process.exit());
}

main();
