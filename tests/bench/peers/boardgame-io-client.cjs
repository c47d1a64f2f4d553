// Plays whole matches against boardgame-io-server.cjs.
const { io } = require("socket.io-client");
const { chooseMove } = require("./orchard.cjs");
const { origin, race } = require("./race.cjs");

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

function move(matchID, seats) {
  const playerID = seats[0].state.ctx.currentPlayer;
  const { socket, credentials, state } = seats[playerID];
  const [type, ...args] = chooseMove(state.G, playerID);
  const action = { type: "MAKE_MOVE", payload: { type, args, playerID, credentials } };
  const updates = seats.map(async (seat) => {
    seat.state = await next(seat.socket, "update");
    if (seat.state._stateID !== state._stateID + 1) throw new Error(`${type} was refused`);
  });
  socket.emit("update", action, state._stateID, matchID, playerID);
  return Promise.all(updates);
}

race(async () => {
  const { matchID } = await post("create", { numPlayers: 2 });
  const seats = [await join(matchID, "0"), await join(matchID, "1")];
  return {
    isOver: () => seats[0].state.ctx.gameover,
    move: () => move(matchID, seats),
    leave: () => seats.forEach(({ socket }) => socket.close()),
  };
});
