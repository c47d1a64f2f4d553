//! The log of commits, as the activity feed reads it.

use async_trait::async_trait;
use kharman_domain::app::{ActivityStore, Bulletin, Commit, Position, Result};

use crate::sql::SqlStore;
use crate::sql::core::Commits;
use crate::sql::db::{Row, params, sql};

#[async_trait]
impl ActivityStore for SqlStore {
    async fn bulletins(&self, from: i64, limit: u32) -> Result<Vec<Bulletin>> {
        let query = "SELECT * FROM commits WHERE position >= $1 ORDER BY position LIMIT $2";
        let read = |row: &Row| {
            let position = Position { number: row.get("position")?, tag: row.get("tag")? };
            // Failing on a damaged row would stop every reader there for good.
            let touches = Commits::decode(&row.get::<Vec<u8>>("touched")?).unwrap_or_else(|| {
                tracing::warn!(position = position.number, "a commit is left out of the activity");
                Vec::new()
            });
            Ok(Bulletin::from(&Commit { position, touches }))
        };
        let rows = self.database.bulk().await?.fetch(sql(query, params![from, limit])).await?;
        rows.iter().map(read).collect()
    }
}
