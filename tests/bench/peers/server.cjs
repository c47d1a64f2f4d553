// node server.cjs [FOLDER]: boardgame.io on a free port of loopback, in memory or on flat files.
const { FlatFile, Server } = require("boardgame.io/server");
const { orchard } = require("./orchard.cjs");

const [dir] = process.argv.slice(2);
const db = dir ? new FlatFile({ dir, logging: false }) : undefined;
const server = Server({ games: [orchard], origins: false, db });

// It has no setting for the address, and would listen on all of them.
const listen = server.app.listen.bind(server.app);
server.app.listen = (port, done) => listen(port, "127.0.0.1", done);

server.run(0).then(({ appServer }) => {
  const { address, port } = appServer.address();
  console.log(`boardgame.io is serving on http://${address}:${port}`);
});
process.stdin.on("end", () => process.exit()).resume();
