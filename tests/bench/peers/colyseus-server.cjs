// node colyseus-server.cjs [FOLDER]: Orchard on Colyseus, on a free port of loopback.
//
// Each seat is sent its view as a message at once, since patches of state would wait for a timer.
// With a folder, a move is first committed to SQLite there, together with all that are waiting.
const { join } = require("node:path");
const { DatabaseSync } = require("node:sqlite");
const { deal, moves, view } = require("./orchard.cjs");

function shuffle(cards) {
  const drawn = cards.map((card) => [Math.random(), card]);
  return drawn.sort(([one], [other]) => one - other).map(([, card]) => card);
}

/** Gives a function that stores a row, and then calls back. */
function journal(folder) {
  const database = new DatabaseSync(join(folder, "moves.db"));
  database.exec(`
    PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA wal_autocheckpoint = 8192;
    CREATE TABLE moves (room TEXT, seq INTEGER, move TEXT, PRIMARY KEY (room, seq)) WITHOUT ROWID`);
  const insert = database.prepare("INSERT INTO moves VALUES (?, ?, ?)");
  const waiting = [];

  function commit() {
    database.exec("BEGIN");
    for (const [[room, seq, move]] of waiting) insert.run(room, seq, JSON.stringify(move));
    database.exec("COMMIT");
    for (const [, stored] of waiting.splice(0)) stored();
  }

  return (row, stored) => {
    if (waiting.push([row, stored]) === 1) setImmediate(commit);
  };
}

async function serve(folder) {
  // The transport is an ES module, and must share one copy of the core with this file.
  const { Room, Server } = await import("@colyseus/core");
  const { WebSocketTransport } = await import("@colyseus/ws-transport");
  const store = folder ? journal(folder) : (_, stored) => stored();

  class Orchard extends Room {
    maxClients = 2;
    game = { ...deal(shuffle), seat: 0, seq: 0 };

    onCreate() {
      this.onMessage("ready", () => this.show());
      this.onMessage("move", (client, move) => this.play(this.clients.indexOf(client), move));
    }

    play(seat, move) {
      const { game } = this;
      const [type, color, count] = move;
      if (seat !== game.seat || !moves[type](game, seat, color, count)) return;
      if (type === "end") game.seat = 1 - seat;
      store([this.roomId, ++game.seq, move], () => this.show());
    }

    show() {
      this.clients.forEach((client, seat) => client.send("view", view(this.game, seat)));
    }
  }

  const transport = new WebSocketTransport();
  const server = new Server({ transport, greet: false });
  server.define("orchard", Orchard);
  await server.listen(0, "127.0.0.1");
  const { address, port } = transport.server.address();
  console.log(`Colyseus is serving on http://${address}:${port}`);
}

serve(process.argv[2]);
process.stdin.on("end", () => process.exit()).resume();
