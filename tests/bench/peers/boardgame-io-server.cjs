// Orchard on boardgame.io, in memory, on a free port of loopback.
const { INVALID_MOVE } = require("boardgame.io/core");
const { Server } = require("boardgame.io/server");
const { deal, isOver, moves, view } = require("./orchard.cjs");

const onServer = (type) => ({
  client: false,
  undoable: false,
  move({ G, playerID, events }, ...words) {
    if (!moves[type](G, playerID, ...words)) return INVALID_MOVE;
    if (type !== "end") return;
    if (isOver(G)) events.endGame({ done: true });
    else events.endTurn();
  },
});

const orchard = {
  name: "orchard",
  disableUndo: true,
  setup: ({ random }) => deal((cards) => random.Shuffle(cards)),
  playerView: ({ G, playerID }) => view(G, Number.parseInt(playerID, 10)),
  moves: Object.fromEntries(Object.keys(moves).map((type) => [type, onServer(type)])),
};
const server = Server({ games: [orchard], origins: false });

// It has no setting for the address, and would listen on all of them.
const listen = server.app.listen.bind(server.app);
server.app.listen = (port, done) => listen(port, "127.0.0.1", done);

server.run(0).then(({ appServer }) => {
  const { address, port } = appServer.address();
  console.log(`boardgame.io is serving on http://${address}:${port}`);
});
process.stdin.on("end", () => process.exit()).resume();
