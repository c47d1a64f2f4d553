//! Seeks. Several are locked only in the order of their ids, or without waiting.

use async_trait::async_trait;
use kharman_domain::app::store::Stored;
use kharman_domain::app::{
    Arrangement, Demand, NewSeek, Pool, Seek, SeekAdded, SeekId, SeekStore, SeekTerms, Waiting,
};
use kharman_domain::player::PlayerId;
use kharman_domain::registry::GameId;
use kharman_domain::time::Timestamp;

use super::error::{Result, StoreError};
use super::players::LOCK_PLAYER;
use super::row::Row;
use super::statement::{Dialects, Param, params, sql};
use super::{SqlStore, arrangements, retry_keys};

const INSERT: &str = "INSERT INTO seeks
        (id, player, game, pool, terms, mu, created_at, expires_at, status, is_live, due_at)
    SELECT $1, $2, $3, $4, $5, $6, $7, $8, 'waiting', 1, $7
    WHERE (SELECT count(*) FROM seeks WHERE player = $2 AND is_live = 1) < $9
    RETURNING id";
const CANCEL: Dialects = Dialects {
    sqlite: "UPDATE seeks SET status = 'cancelled', is_live = 0
        WHERE player = $1 AND is_live = 1 AND status = 'waiting' AND id = COALESCE($2, id)",
    postgres: "UPDATE seeks SET status = 'cancelled', is_live = 0 WHERE id IN (
        SELECT id FROM seeks
        WHERE player = $1 AND is_live = 1 AND status = 'waiting' AND id = COALESCE($2, id)
        ORDER BY id FOR UPDATE)",
};
const NO_SHOWS: &str = "SELECT missed_at FROM seeks WHERE player = $1 AND missed_at IS NOT NULL
    ORDER BY missed_at DESC LIMIT $2";
const DEMAND: &str = "SELECT min(terms) AS terms, count(DISTINCT player) AS waiting FROM seeks
    WHERE status = 'waiting' AND game = COALESCE($1, game) AND expires_at > $2
    GROUP BY pool ORDER BY waiting DESC, pool LIMIT $3";
const EXPIRE: Dialects = Dialects {
    sqlite: "UPDATE seeks SET status = 'expired', is_live = 0
        WHERE pool = $1 AND status = 'waiting' AND due_at <= $2 AND expires_at <= $2
        RETURNING player",
    postgres: "UPDATE seeks SET status = 'expired', is_live = 0 WHERE id IN (
            SELECT id FROM seeks
            WHERE pool = $1 AND status = 'waiting' AND due_at <= $2 AND expires_at <= $2
            ORDER BY id FOR UPDATE)
        RETURNING player",
};
const POOL: &str = "SELECT id, player, mu, created_at, terms FROM seeks
    WHERE pool = $1 AND status = 'waiting' ORDER BY due_at LIMIT $2";
const MATCH: &str = "UPDATE seeks SET status = 'matched', match_id = $2
    WHERE id = $1 AND status = 'waiting' RETURNING id";
const POSTPONE: Dialects = Dialects {
    sqlite: "UPDATE seeks SET due_at = min(expires_at, $3)
        WHERE id IN (SELECT value FROM json_each($1)) AND due_at <= $2",
    postgres: "UPDATE seeks SET due_at = LEAST(expires_at, $3) WHERE id IN (
        SELECT id FROM seeks
        WHERE id = ANY (ARRAY(SELECT json_array_elements_text($1::JSON))) AND due_at <= $2
        FOR UPDATE SKIP LOCKED)",
};

#[async_trait]
impl SeekStore for SqlStore {
    async fn add_seek(&self, seek: &NewSeek) -> Stored<SeekAdded> {
        let NewSeek { waiting: Waiting { id, player, mu, since, .. }, terms, pool, .. } = seek;
        let (id, pool, text) = (
            id.to_string(),
            pool.to_string(),
            serde_json::to_string(terms)
                .map_err(|it| StoreError::from(std::io::Error::from(it)))?,
        );
        let values = params![
            id,
            *player,
            terms.game,
            pool,
            text,
            *mu,
            *since,
            seek.expires_at,
            seek.most_live
        ];
        let mut transaction = self.database.begin().await?;
        let outcome = if let Some(claim) = seek.claim.clone()
            && transaction.fetch(retry_keys::claiming(claim)).await?.is_empty()
        {
            SeekAdded::KeyTaken
        } else {
            transaction.fetch(LOCK_PLAYER.with(params![*player])).await?;
            let stored = transaction.fetch(sql(INSERT, values)).await?;
            if stored.is_empty() { SeekAdded::TooMany } else { SeekAdded::Stored }
        };
        transaction.commit_if(outcome == SeekAdded::Stored).await?;
        Ok(outcome)
    }

    async fn seek(&self, player: PlayerId, id: SeekId) -> Stored<Option<Seek>> {
        let query = "SELECT status, expires_at, match_id FROM seeks WHERE id = $1 AND player = $2";
        let rows = self.database.fetch(sql(query, params![id.to_string(), player])).await?;
        let Some(row) = rows.first() else { return Ok(None) };
        let mut seek = Seek::new(id, row.parse("status")?, row.time("expires_at")?);
        seek.match_id = row.parse("match_id").ok();
        Ok(Some(seek))
    }

    async fn cancel_seeks(&self, player: PlayerId, id: Option<SeekId>) -> Stored<()> {
        let id = Param::Text(id.map(|id| id.to_string()));
        self.database.write().await?.fetch(CANCEL.with(params![player, id])).await?;
        self.announce([player]);
        Ok(())
    }

    async fn no_shows(&self, player: PlayerId, limit: u32) -> Stored<Vec<Timestamp>> {
        let rows = self.database.fetch(sql(NO_SHOWS, params![player, limit])).await?;
        Ok(rows.iter().map(|row| row.time("missed_at")).collect::<Result<_>>()?)
    }

    async fn demand(
        &self,
        game: Option<GameId>,
        now: Timestamp,
        limit: u32,
    ) -> Stored<Vec<Demand>> {
        let game = Param::Text(game.map(|game| game.to_string()));
        let rows = self.database.fetch(sql(DEMAND, params![game, now, limit])).await?;
        // A newer node may know terms that this one does not.
        let demand =
            |row: &Row| Some(Demand::new(row.json("terms").ok()?, row.number("waiting").ok()?));
        Ok(rows.iter().filter_map(demand).collect())
    }

    async fn due_pools(&self, now: Timestamp) -> Stored<Vec<Pool>> {
        let query = "SELECT DISTINCT pool FROM seeks WHERE status = 'waiting' AND due_at <= $1";
        let rows = self.database.fetch(sql(query, params![now])).await?;
        Ok(rows.iter().map(|row| row.parse("pool")).collect::<Result<_>>()?)
    }

    async fn expire_seeks(&self, pool: Pool, now: Timestamp) -> Stored<Vec<PlayerId>> {
        let rows =
            self.database.write().await?.fetch(EXPIRE.with(params![pool.to_string(), now])).await?;
        let players = rows.iter().map(|row| row.parse("player")).collect::<Result<Vec<_>>>()?;
        self.announce(players.iter().copied());
        Ok(players)
    }

    async fn pool(&self, pool: Pool, limit: u32) -> Stored<Option<(SeekTerms, Vec<Waiting>)>> {
        let rows = self.database.fetch(sql(POOL, params![pool.to_string(), limit])).await?;
        let Some(first) = rows.first() else { return Ok(None) };
        let waiting = |row: &Row| {
            let (id, player) = (row.parse("id")?, row.parse("player")?);
            Ok(Waiting::new(id, player, row.get("mu")?, row.time("created_at")?))
        };
        Ok(Some((first.json("terms")?, rows.iter().map(waiting).collect::<Result<_>>()?)))
    }

    async fn pair(&self, seeks: &[Waiting], arrangement: &Arrangement) -> Stored<bool> {
        let mut ids: Vec<_> = seeks.iter().map(|seek| seek.id.to_string()).collect();
        ids.sort_unstable();
        let mut statements: Vec<_> =
            ids.into_iter().map(|id| sql(MATCH, params![id, arrangement.id])).collect();
        statements.extend(arrangements::insert(std::slice::from_ref(arrangement), None)?);
        let mut transaction = self.database.begin().await?;
        let were_all_waiting = transaction.fetch_each(statements).await?.len() == seeks.len();
        transaction.commit_if(were_all_waiting).await?;
        Ok(were_all_waiting)
    }

    async fn postpone(&self, seeks: &[SeekId], now: Timestamp, until: Timestamp) -> Stored<()> {
        if !seeks.is_empty() {
            self.database
                .write()
                .await?
                .fetch(POSTPONE.with(params![Param::json(seeks)?, now, until]))
                .await?;
        }
        Ok(())
    }
}
