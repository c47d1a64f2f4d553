//! Reading all that is stored about every match, and replacing listings while appends go on.

use std::collections::BTreeMap;

use async_trait::async_trait;
use kharman_domain::app::{
    RepairStore, Result, StoredMatch, StoredTournament, Touch, TournamentListing,
};
use kharman_domain::matches::{Log, MatchId, Outline, Progress};
use kharman_domain::time::Timestamp;
use kharman_domain::tournament::TournamentId;

use super::tournament_repairs;
use crate::sql::SqlStore;
use crate::sql::db::{Connection, Param, Statement, params, sql};
use crate::sql::matches::Rows;
use crate::sql::matches::logs::record;

/// How many matches are read at once.
const PAGE: u32 = 64;

/// Holds the row that every append rewrites, so that none of this match can commit meanwhile.
const LOCK: &str = "INSERT INTO progress (match_id, seq, to_move, updated_at) VALUES ($1, 0, 0, 0)
    ON CONFLICT (match_id) DO UPDATE SET seq = progress.seq RETURNING seq";
const REPLACE_PROGRESS: &str = "UPDATE progress
    SET seq = $2, to_move = $3, updated_at = $4, due = $5, tag = COALESCE($6, tag)
    WHERE match_id = $1 AND NOT EXISTS (SELECT 1 FROM events WHERE match_id = $1 AND seq > $2)
    RETURNING match_id";

#[async_trait]
impl RepairStore for SqlStore {
    async fn stored_matches(&self, after: Option<MatchId>) -> Result<Vec<StoredMatch>> {
        let mut snapshot = self.database.bulk().await?.snapshot().await?;
        let page = stored_matches(&mut snapshot, after).await?;
        snapshot.commit().await?;
        Ok(page)
    }

    async fn count(&self) -> Result<u64> {
        self.scan_for("SELECT count(*) AS value FROM secrets").await.map(i64::unsigned_abs)
    }

    async fn lost_places(&self) -> Result<i64> {
        // An audit leaves a database of an earlier release as it is.
        let query = if self.schema_version < 3 {
            "SELECT value - (SELECT count(*) FROM finishes WHERE place BETWEEN 1 AND value) AS value
            FROM counters WHERE name = 'finishes'"
        } else {
            "SELECT last_place - (SELECT count(*) FROM finishes
                WHERE place BETWEEN 1 AND last_place) AS value FROM head"
        };
        self.scan_for(query).await
    }

    async fn replace_listings(
        &self,
        listings: Vec<(Outline, Progress)>,
        now: Timestamp,
    ) -> Result<Vec<MatchId>> {
        let (mut transaction, mut entry) = (self.database.begin().await?, self.commits.entry([]));
        let (mut rows, mut grown) = (Rows::default(), Vec::new());
        for (outline, Progress { seq, to_move, updated_at, due_at }) in listings {
            let (id, is_over) = (outline.id, outline.status.is_over());
            let listed = transaction.fetch(sql(LOCK, params![id])).await?;
            let was_missing = listed.first().and_then(|row| row.number("seq").ok()) != Some(seq);
            // A feed may have passed over a live match while it could not be read.
            let is_change = was_missing || !is_over;
            let progress =
                params![id, seq, to_move, updated_at, due_at, is_change.then_some(entry.tag)];
            if transaction.fetch(sql(REPLACE_PROGRESS, progress)).await?.is_empty() {
                grown.push(id);
                continue;
            }
            rows.add_listing(&outline)?;
            if is_change {
                let seated = outline.members().into_iter().filter(|it| it.seated);
                let players: Vec<_> = seated.map(|it| it.player).collect();
                entry.departures.extend(players.iter().filter(|_| is_over).map(|&it| (it, id)));
                entry.touches.push(Touch::of_match(id, seq, players));
                entry.outage = entry.outage.or((was_missing && !is_over).then_some(now));
            }
        }
        transaction.fetch(rows.statements(self.database.is_postgres())?).await?;
        if entry.touches.is_empty() {
            transaction.commit().await?;
        } else {
            self.commits.commit(transaction, entry).await?;
        }
        Ok(grown)
    }

    async fn unlist(&self, id: MatchId) -> Result<()> {
        let delete = |table| {
            Statement::composed(format!("DELETE FROM {table} WHERE match_id = $1"), params![id])
        };
        self.database.change_together(["progress", "listings", "members"].map(delete).into()).await
    }

    async fn tournament_ids(&self) -> Result<Vec<TournamentId>> {
        tournament_repairs::ids(self).await
    }

    async fn stored_tournament(&self, id: TournamentId) -> Result<StoredTournament> {
        tournament_repairs::read(self, id).await
    }

    async fn replace_tournament(&self, listing: &TournamentListing) -> Result<bool> {
        tournament_repairs::replace(self, listing).await
    }
}

impl SqlStore {
    /// Runs a query for one integer, whose time grows with the database.
    async fn scan_for(&self, query: &'static str) -> Result<i64> {
        let rows = self.database.bulk().await?.fetch_patiently(vec![sql(query, [])]).await?;
        Ok(rows.first().map_or(Ok(0), |row| row.get("value"))?)
    }
}

/// Reads every table over one range of ids, so that a row missing from any of them shows.
async fn stored_matches(
    snapshot: &mut Connection,
    after: Option<MatchId>,
) -> Result<Vec<StoredMatch>> {
    let from = after.map_or_else(|| Param::from(""), Param::from);
    let ids = "SELECT DISTINCT match_id FROM events WHERE match_id > $1 ORDER BY match_id LIMIT $2";
    let ids = snapshot.fetch(sql(ids, params![from.clone(), PAGE])).await?;
    let to = ids.get(PAGE as usize - 1).map_or(Ok("~"), |last| last.text("match_id"))?;
    let queries = [
        "SELECT match_id, seq, at, data, hash FROM events
        WHERE match_id > $1 AND match_id <= $2 ORDER BY match_id, seq",
        "SELECT match_id, secret FROM secrets WHERE match_id > $1 AND match_id <= $2",
        "SELECT match_id, game FROM finishes WHERE match_id > $1 AND match_id <= $2",
        "SELECT match_id, seq FROM progress JOIN listings USING (match_id)
        WHERE match_id > $1 AND match_id <= $2",
    ];
    let mut found = BTreeMap::new();
    for row in snapshot.fetch(queries.map(|it| sql(it, params![from.clone(), to]))).await? {
        let id = row.parse("match_id")?;
        let log = Log { id, secret: [0; 32].into(), records: Vec::new() };
        let stored =
            found.entry(id).or_insert(StoredMatch { log, listed_seq: None, published_as: None });
        if row.has("data") {
            stored.log.records.push(record(&row));
        } else if row.has("secret") {
            stored.log.secret = row.bytes("secret").unwrap_or(stored.log.secret);
        } else if row.has("game") {
            stored.published_as = Some(row.get("game")?);
        } else {
            stored.listed_seq = row.number("seq").ok();
        }
    }
    Ok(found.into_values().collect())
}
