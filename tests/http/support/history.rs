//! Making a server's history quickly, and going back on it.

use std::sync::Arc;

use super::{Client, Database, Match, Run, Server, json, kharman, seats};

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
        self.database.backup().restored()
    }
}

impl Database {
    pub(crate) fn backup(&self) -> Arc<Self> {
        let backup = Self::sqlite();
        self.run(&["backup", backup.file().to_str().unwrap()]).ends(0, "backed up");
        backup
    }

    /// Restores this backup.
    pub(crate) fn restore(&self, to: &Self, flags: &[&str]) -> Run {
        Run::of(kharman(&["restore", "--to", &to.url]).arg(self.file()).args(flags))
    }

    /// A SQLite database that is restored from this backup.
    pub(crate) fn restored(&self) -> Arc<Self> {
        let restored = Self::sqlite();
        self.restore(&restored, &[]).ends(0, "restored");
        restored
    }
}
