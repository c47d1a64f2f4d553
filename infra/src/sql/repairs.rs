//! Replacing projections while appends go on.

use async_trait::async_trait;
use kharman_domain::app::RepairStore;
use kharman_domain::app::store::{Count, Stored};
use kharman_domain::matches::{MatchId, Outline, Progress};

use super::connection::Connection;
use super::error::Result;
use super::statement::{Statement, params, sql};
use super::{SqlStore, figures};

/// Holds the row that every append rewrites, so that none of this match can commit meanwhile.
const LOCK: &str = "INSERT INTO progress (match_id, seq, to_move, updated_at) VALUES ($1, 0, 0, 0)
    ON CONFLICT (match_id) DO UPDATE SET seq = progress.seq";
const REPLACE_PROGRESS: &str =
    "UPDATE progress SET seq = $2, to_move = $3, updated_at = $4, due_at = $5
    WHERE match_id = $1 AND NOT EXISTS (SELECT 1 FROM events WHERE match_id = $1 AND seq > $2)
    RETURNING match_id";
const UNLIST: [&str; 2] =
    ["DELETE FROM listings WHERE match_id IN", "DELETE FROM members WHERE match_id IN"];

#[async_trait]
impl RepairStore for SqlStore {
    async fn replace_listings(&self, listings: Vec<(Outline, Progress)>) -> Stored<Vec<MatchId>> {
        let mut transaction = self.database.begin().await?;
        let (mut outlines, mut grown) = (Vec::new(), Vec::new());
        for (outline, progress) in &listings {
            transaction.fetch(sql(LOCK, params![outline.id])).await?;
            let replace =
                sql(REPLACE_PROGRESS, super::listings::progress_row(outline.id, *progress));
            if transaction.fetch(replace).await?.is_empty() {
                grown.push(outline.id);
            } else {
                outlines.push(outline);
            }
        }
        unlist(&mut transaction, &outlines.iter().map(|it| it.id).collect::<Vec<_>>()).await?;
        transaction.fetch_each(super::listings::inserts(&outlines)?).await?;
        transaction.commit().await?;
        Ok(grown)
    }

    async fn unlist(&self, id: MatchId) -> Stored<()> {
        let mut transaction = self.database.begin().await?;
        transaction.fetch(sql("DELETE FROM progress WHERE match_id = $1", params![id])).await?;
        unlist(&mut transaction, &[id]).await?;
        Ok(transaction.commit().await?)
    }

    async fn replace_figures(&self, count: Count) -> Stored<()> {
        let mut transaction = self.database.begin().await?;
        figures::clear(&mut transaction).await?;
        transaction.fetch_each(figures::saves(&count)?).await?;
        Ok(transaction.commit().await?)
    }
}

async fn unlist(transaction: &mut Connection, ids: &[MatchId]) -> Result<()> {
    for delete in UNLIST {
        transaction.fetch_each(Statement::for_keys(delete, ids, "")).await?;
    }
    Ok(())
}
