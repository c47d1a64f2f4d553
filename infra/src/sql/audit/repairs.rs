//! Replacing projections while appends go on.

use async_trait::async_trait;
use kharman_domain::app::RepairStore;
use kharman_domain::app::store::{Count, Stored};
use kharman_domain::matches::{MatchId, Outline, Progress};
use kharman_domain::time::Timestamp;

use super::listings::{Existing, relist};
use super::statement::{Param, params, sql};
use super::{SqlStore, figures};

/// Holds the row that every append rewrites, so that none of this match can commit meanwhile.
const LOCK: &str = "INSERT INTO progress (match_id, seq, to_move, updated_at) VALUES ($1, 0, 0, 0)
    ON CONFLICT (match_id) DO UPDATE SET seq = progress.seq";
const REPLACE_PROGRESS: &str =
    "UPDATE progress SET seq = $2, to_move = $3, updated_at = $4, due_at = $5
    WHERE match_id = $1 AND NOT EXISTS (SELECT 1 FROM events WHERE match_id = $1 AND seq > $2)
    RETURNING match_id";

#[async_trait]
impl RepairStore for SqlStore {
    async fn replace_listings(&self, listings: Vec<(Outline, Progress)>) -> Stored<Vec<MatchId>> {
        let mut transaction = self.database.begin().await?;
        let (mut current, mut grown) = (Vec::new(), Vec::new());
        for listing @ (outline, it) in &listings {
            transaction.fetch(sql(LOCK, params![outline.id])).await?;
            let due_at = Param::Int(it.due_at.map(Timestamp::millis));
            let row = params![outline.id, it.seq, it.to_move, it.updated_at, due_at];
            if transaction.fetch(sql(REPLACE_PROGRESS, row)).await?.is_empty() {
                grown.push(outline.id);
            } else {
                current.push(listing);
            }
        }
        transaction.fetch(relist(&current, Existing::Replace)?).await?;
        transaction.commit().await?;
        Ok(grown)
    }

    async fn unlist(&self, id: MatchId) -> Stored<()> {
        let mut transaction = self.database.begin().await?;
        for delete in [
            "DELETE FROM progress WHERE match_id = $1",
            "DELETE FROM listings WHERE match_id = $1",
            "DELETE FROM members WHERE match_id = $1",
        ] {
            transaction.fetch(sql(delete, params![id])).await?;
        }
        Ok(transaction.commit().await?)
    }

    async fn replace_figures(&self, count: Count) -> Stored<()> {
        let mut transaction = self.database.begin().await?;
        figures::clear(&mut transaction).await?;
        transaction.fetch_each(figures::saves(&count)?).await?;
        Ok(transaction.commit().await?)
    }
}
