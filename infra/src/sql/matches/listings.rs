//! The projection by which matches are found.

use async_trait::async_trait;
use kharman_domain::app::{ListFilter, ListingStore, Result};
use kharman_domain::matches::{MatchId, Summary};
use kharman_domain::player::{Caller, PlayerId};

use super::search::search;
use crate::sql::SqlStore;
use crate::sql::db::{params, sql};

#[async_trait]
impl ListingStore for SqlStore {
    async fn list(&self, caller: Caller, filter: &ListFilter) -> Result<Vec<Summary>> {
        search(&self.database, caller.player(), filter).await
    }

    async fn live_matches(&self, player: PlayerId) -> Result<Vec<MatchId>> {
        let query = "SELECT match_id FROM members
            WHERE player = $1 AND is_seated = 1 AND status IN ('open', 'playing')";
        self.database.column(sql(query, params![player]), "match_id").await
    }

    async fn bot_matches(&self, creator: PlayerId) -> Result<u64> {
        let query = "SELECT count(*) AS value FROM listings WHERE bots_for = $1";
        self.database.integer(sql(query, params![creator])).await.map(i64::unsigned_abs)
    }

    async fn unanswered(&self, creator: PlayerId, guest: PlayerId) -> Result<u64> {
        let query = "SELECT count(*) AS value FROM members WHERE player = $1 AND invited_by = $2";
        self.database.integer(sql(query, params![guest, creator])).await.map(i64::unsigned_abs)
    }
}
