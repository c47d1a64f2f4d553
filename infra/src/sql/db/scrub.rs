//! Removing the last traces of erased players from a SQLite file.
//!
//! SQLite overwrites what is deleted. But when it moves a row to another page, it may leave a copy
//! in the unused part of the old one, as happens to about one name in a thousand. Writing a table
//! anew frees all of its old pages, and so overwrites those too.

use super::{Result, Statement, sql};
use crate::sql::SqlStore;

/// The tables that hold text of which an erasure leaves nothing.
const PERSONAL: [&str; 4] = ["labels", "players", "tokens", "retry_keys"];

/// The file's `user_version` counts the erasures that have been scrubbed, and so survives a crash.
const UNSCRUBBED: &str = "SELECT erased FROM pragma_user_version,
    (SELECT count(*) AS erased FROM players WHERE name IS NULL) WHERE erased <> user_version";

impl SqlStore {
    /// Writes those tables anew, if a player has been erased since the last time. That holds up
    /// every other write, so it is for a node that has stopped serving.
    pub async fn scrub(&self) -> Result<()> {
        if self.database.is_postgres() {
            return Ok(());
        }
        let Some(row) = self.database.fetch(sql(UNSCRUBBED, [])).await?.pop() else {
            return Ok(());
        };
        let rewrite = |table| {
            format!(
                "CREATE TABLE kept AS SELECT * FROM {table}; DELETE FROM {table};
                INSERT INTO {table} SELECT * FROM kept; DROP TABLE kept;"
            )
        };
        let erased: i64 = row.get("erased")?;
        let script = format!("{} PRAGMA user_version = {erased}", PERSONAL.map(rewrite).concat());
        let mut transaction = self.database.begin().await?;
        transaction.fetch_patiently(vec![Statement::script(script)]).await?;
        transaction.commit().await
    }
}
