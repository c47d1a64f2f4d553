//! The finishing order, and how far each projection has come in it.

use async_trait::async_trait;
use kharman_domain::app::{
    Advance, Checkpoint, Finish, FinishingOrder, Place, ProjectionId, Result,
};

use crate::sql::SqlStore;
use crate::sql::db::{Row, Statement, damaged, params, sql};

const FINISHES: &str = "SELECT place, match_id,
        (SELECT hash FROM events WHERE match_id = finishes.match_id ORDER BY seq DESC LIMIT 1)
    AS head FROM finishes WHERE place > $1 ORDER BY place LIMIT $2";
const ADVANCE: &str = "UPDATE checkpoints SET place = $1, revision = revision + 1
    WHERE name = $2 AND revision = $3 RETURNING generation";

#[async_trait]
impl FinishingOrder for SqlStore {
    async fn finishes(&self, after: Place, limit: u32) -> Result<Vec<Finish>> {
        let finish = |row: &Row| {
            Ok(Finish {
                place: Place(row.get("place")?),
                id: row.parse("match_id")?,
                head: row.bytes("head").ok(),
            })
        };
        self.database.all(sql(FINISHES, params![after, limit]), finish).await
    }

    async fn last_place(&self) -> Result<Place> {
        self.database.integer(sql("SELECT last_place AS value FROM head", [])).await.map(Place)
    }

    async fn checkpoint(&self, projection: ProjectionId) -> Result<Checkpoint> {
        let query =
            sql("SELECT place, revision FROM checkpoints WHERE name = $1", params![projection]);
        let read = |row: &Row| {
            Ok(Checkpoint { place: Place(row.get("place")?), revision: row.get("revision")? })
        };
        Ok(self.database.one(query, read).await?.ok_or_else(|| damaged("checkpoints.place"))?)
    }
}

impl SqlStore {
    /// Moves a checkpoint together with what `writes` gives for its generation. It does neither if
    /// the checkpoint has moved already, and says which.
    pub(crate) async fn advance(
        &self,
        Advance { projection, from, to }: Advance,
        writes: impl FnOnce(i64) -> Vec<Statement> + Send,
    ) -> Result<bool> {
        let mut transaction = self.database.begin().await?;
        let moved = transaction.fetch(sql(ADVANCE, params![to, projection, from.revision])).await?;
        if let Some(row) = moved.first() {
            transaction.fetch(writes(row.get("generation")?)).await?;
        }
        transaction.commit().await?;
        Ok(!moved.is_empty())
    }
}
