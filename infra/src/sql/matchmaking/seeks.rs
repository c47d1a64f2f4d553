//! Seeks. Several are locked only in the order of their ids, or without waiting.

use async_trait::async_trait;
use kharman_domain::app::{
    Arrangement, Demand, NewSeek, Pool, Result, Seek, SeekId, SeekStore, SeekTerms, Touch, Waiting,
};
use kharman_domain::player::PlayerId;
use kharman_domain::registry::GameId;
use kharman_domain::time::Timestamp;

use super::arrangements;
use crate::sql::SqlStore;
use crate::sql::db::{Dialects, Param, Row, Statement, params, sql};

const INSERT: &str = "INSERT INTO seeks
        (id, player, game, pool, terms, mu, created_at, expires_at, status, is_live, due)
    SELECT $1, $2, $3, $4, $5, $6, $7, $8, 'waiting', 1, $7
    WHERE (SELECT count(*) FROM seeks WHERE player = $2 AND is_live = 1) < $9
    RETURNING id";
const NO_SHOWS: &str = "SELECT missed_at FROM seeks WHERE player = $1 AND missed_at IS NOT NULL
    ORDER BY missed_at DESC LIMIT $2";
const DEMAND: &str = "SELECT min(terms) AS terms, count(DISTINCT player) AS waiting FROM seeks
    WHERE status = 'waiting' AND game = COALESCE($1, game) AND expires_at > $2
    GROUP BY pool ORDER BY waiting DESC, pool LIMIT $3 OFFSET $4";
/// One statement, so that a seek which is given back meanwhile is seen either waiting or expected.
const POOL: &str = "SELECT id, player, mu, created_at, expires_at, let_down_at, terms,
        CASE WHEN let_down_at IS NOT NULL THEN (
            SELECT min(join_by) FROM seeks AS other
            CROSS JOIN arrangements CROSS JOIN members
            WHERE other.pool = $1 AND other.status = 'matched' AND other.is_live = 1
                AND other.player <> seeks.player
                AND arrangements.match_id = other.match_id AND join_by > $2
                AND members.match_id = other.match_id AND members.player = other.player
                AND plays <> 0
        ) END AS next_return
    FROM seeks WHERE pool = $1 AND status = 'waiting' ORDER BY due LIMIT $3";
const MATCH: &str = "UPDATE seeks SET status = 'matched', match_id = $2
    WHERE id = $1 AND status = 'waiting' RETURNING id";
const POSTPONE: Dialects = Dialects {
    sqlite: "UPDATE seeks SET due = min(expires_at, $3)
        WHERE id IN (SELECT value FROM json_each($1)) AND due <= $2",
    postgres: "UPDATE seeks SET due = LEAST(expires_at, $3) WHERE id IN (
        SELECT id FROM seeks
        WHERE id = ANY (ARRAY(SELECT json_array_elements_text($1::JSON))) AND due <= $2
        FOR UPDATE SKIP LOCKED)",
};

#[async_trait]
impl SeekStore for SqlStore {
    async fn add_seek(&self, seek: &NewSeek, max_live: u32) -> Result<bool> {
        let NewSeek { waiting: Waiting { id, player, mu, since, expires_at, .. }, pool, .. } =
            *seek;
        let (game, terms) = (seek.terms.game, Param::json(&seek.terms)?);
        let values = params![id, player, game, pool, terms, mu, since, expires_at, max_live];
        let mut transaction = self.begin_for(seek.claim.as_ref(), Some(player)).await?;
        let is_stored = !transaction.fetch(sql(INSERT, values)).await?.is_empty();
        Ok(transaction.commit_if(is_stored).await?)
    }

    async fn seek(&self, player: PlayerId, id: SeekId) -> Result<Option<Seek>> {
        let query = "SELECT status, expires_at, match_id FROM seeks WHERE id = $1 AND player = $2";
        let read = |row: &Row| {
            let (status, expires_at) = (row.parse("status")?, row.time("expires_at")?);
            Ok(Seek { id, status, expires_at, match_id: row.parse("match_id").ok() })
        };
        self.database.one(sql(query, params![id, player]), read).await
    }

    async fn cancel_seeks(&self, player: PlayerId, id: Option<SeekId>) -> Result<()> {
        let own = "player = $1 AND is_live = 1 AND id = COALESCE($2, id)";
        self.end_seeks("cancelled", own, params![player, id]).await
    }

    async fn no_shows(&self, player: PlayerId, limit: u32) -> Result<Vec<Timestamp>> {
        let query = sql(NO_SHOWS, params![player, limit]);
        self.database.all(query, |row| Ok(row.time("missed_at")?)).await
    }

    async fn demand(
        &self,
        game: Option<GameId>,
        now: Timestamp,
        skipped: u32,
        limit: u32,
    ) -> Result<Vec<Demand>> {
        let demand =
            |row: &Row| Ok(Demand { terms: row.json("terms")?, waiting: row.get("waiting")? });
        self.database.all(sql(DEMAND, params![game, now, limit, skipped]), demand).await
    }

    async fn expire_seeks(&self, pool: Pool, now: Timestamp) -> Result<()> {
        let run_out = "pool = $1 AND due <= $2 AND expires_at <= $2";
        self.end_seeks("expired", run_out, params![pool, now]).await
    }

    async fn pool(
        &self,
        pool: Pool,
        horizon: Timestamp,
        limit: u32,
    ) -> Result<Option<(SeekTerms, Vec<Waiting>)>> {
        let rows = self.database.fetch(sql(POOL, params![pool, horizon, limit])).await?;
        let Some(first) = rows.first() else { return Ok(None) };
        let waiting = |row: &Row| {
            Ok(Waiting {
                id: row.parse("id")?,
                player: row.parse("player")?,
                mu: row.get("mu")?,
                since: row.time("created_at")?,
                expires_at: row.time("expires_at")?,
                let_down_at: row.time("let_down_at").ok(),
                next_return: row.time("next_return").ok(),
            })
        };
        Ok(Some((first.json("terms")?, rows.iter().map(waiting).collect::<Result<_>>()?)))
    }

    async fn pair(&self, seeks: &[Waiting], arrangement: &Arrangement) -> Result<bool> {
        let mut ids: Vec<_> = seeks.iter().map(|seek| seek.id).collect();
        ids.sort_unstable();
        let mut statements: Vec<_> =
            ids.into_iter().map(|id| sql(MATCH, params![id, arrangement.id])).collect();
        statements.extend(arrangements::insert(std::slice::from_ref(arrangement))?);
        let mut transaction = self.database.begin().await?;
        let were_all_waiting = transaction.fetch(statements).await?.len() == seeks.len();
        Ok(transaction.commit_if(were_all_waiting).await?)
    }

    async fn postpone(&self, seeks: &[SeekId], now: Timestamp, until: Timestamp) -> Result<()> {
        if seeks.is_empty() {
            return Ok(());
        }
        let text = if self.database.is_postgres() { POSTPONE.postgres } else { POSTPONE.sqlite };
        self.database.change(sql(text, params![Param::json(&seeks)?, now, until])).await
    }
}

impl SqlStore {
    /// Ends the waiting seeks that meet a condition, and tells their players.
    async fn end_seeks(&self, status: &str, condition: &str, values: [Param; 2]) -> Result<()> {
        let lock = if self.database.is_postgres() { "ORDER BY id FOR UPDATE" } else { "" };
        let end = format!(
            "UPDATE seeks SET status = '{status}', is_live = 0
            WHERE id IN (SELECT id FROM seeks WHERE status = 'waiting' AND {condition} {lock})
            RETURNING player"
        );
        let mut transaction = self.database.begin().await?;
        let ended = transaction.fetch(Statement::composed(end, values)).await?;
        if ended.is_empty() {
            return Ok(transaction.roll_back().await?);
        }
        let players = ended.iter().filter_map(|row| row.parse("player").ok());
        Ok(self.commits.commit(transaction, self.commits.entry(players.map(Touch::Seeks))).await?)
    }
}
