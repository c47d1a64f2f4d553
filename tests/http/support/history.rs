//! Making a server's history quickly, and going back on it.

use std::sync::Arc;

use super::{Client, Database, Match, Server, json, seats};

impl Client {
    /// A rated match of Orchard in which this player is to move.
    pub(crate) fn challenge(&self, other: &Self) -> Match {
        let game = self.create_with(seats("orchard", &["me", "open"]), &json!({"rated": true}));
        Match(other.ask("join", &game).is(200))
    }
}

impl Server {
    /// The database as it is now, for another server to go on from.
    pub(crate) fn back_up(&self) -> Arc<Database> {
        let backup = Database::sqlite();
        self.database.run(&["backup", backup.file().to_str().unwrap()]).ends(0, "backed up");
        backup
    }
}
