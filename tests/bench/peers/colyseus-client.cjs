// Plays whole matches against colyseus-server.cjs, through Colyseus's own SDK.
const { Client } = require("@colyseus/sdk");
const { chooseMove, isOver } = require("./orchard.cjs");
const { origin, race } = require("./race.cjs");

const client = new Client(origin);

race(async () => {
  const first = await client.create("orchard");
  const rooms = [first, await client.joinById(first.roomId)];
  const waiting = [];
  let views;
  rooms.forEach((room, seat) => room.onMessage("view", (view) => waiting[seat](view)));

  async function ask(sender, type, message) {
    const seen = rooms.map((_, seat) => new Promise((resolve) => (waiting[seat] = resolve)));
    rooms[sender].send(type, message);
    views = await Promise.all(seen);
  }

  await ask(1, "ready");
  return {
    isOver: () => isOver(views[0]),
    move() {
      const { seat } = views[0];
      return ask(seat, "move", chooseMove(views[seat], seat));
    },
    leave: () => rooms.forEach((room) => room.leave()),
  };
});
