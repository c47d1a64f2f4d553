//! Invitations that wait for an answer.

use async_trait::async_trait;
use kharman_domain::app::Invitations;
use kharman_domain::app::store::Stored;
use kharman_domain::player::PlayerId;

use super::SqlStore;
use super::statement::{params, sql};

#[async_trait]
impl Invitations for SqlStore {
    async fn unanswered(&self, creator: PlayerId, guest: PlayerId) -> Stored<u64> {
        let query = sql(
            "SELECT count(*) AS value FROM members WHERE player = $1 AND invited_by = $2",
            params![guest, creator],
        );
        Ok(self.database.read().await?.integer(query).await?.unsigned_abs())
    }
}
