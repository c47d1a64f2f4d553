//! The finishing order, as followers read it.

use async_trait::async_trait;
use kharman_domain::app::store::{Place, Stored};
use kharman_domain::app::{Finish, FinishingOrder};

use super::SqlStore;
use super::error::Result;
use super::row::Row;
use super::statement::{params, sql};

const AFTER: &str = "
    SELECT place, match_id,
        (SELECT hash FROM events WHERE match_id = finishes.match_id ORDER BY seq DESC LIMIT 1) AS head
    FROM finishes WHERE place > $1 ORDER BY place LIMIT $2";

#[async_trait]
impl FinishingOrder for SqlStore {
    async fn finishes(&self, after: Place, limit: u32) -> Stored<Vec<Finish>> {
        let finish = |row: &Row| {
            Ok(Finish::new(
                Place(row.get("place")?),
                row.parse("match_id")?,
                row.bytes("head").ok(),
            ))
        };
        let rows = self.database.fetch(sql(AFTER, params![after, limit])).await?;
        Ok(rows.iter().map(finish).collect::<Result<_>>()?)
    }

    async fn last_place(&self) -> Stored<Option<Place>> {
        let query = sql("SELECT value FROM counters WHERE name = 'finishes'", []);
        Ok(Some(Place(self.database.read().await?.integer(query).await?)))
    }
}
