//! Players, and a cache of them that spares each move a read.
//!
//! Every change to a player raises the `players` counter. A cached row carries the counter as it
//! was when the row was read, and counts only while this node has seen no higher one.

use std::sync::atomic::{AtomicI64, Ordering};

use async_trait::async_trait;
use kharman_domain::app::WallClock;
use kharman_domain::app::store::{Amendment, Freshness, PlayerStore, Stored};
use kharman_domain::player::{Name, Player, PlayerId, TokenHash};
use kharman_domain::time::Timestamp;
use quick_cache::sync::Cache;

use super::SqlStore;
use super::error::Result;
use super::row::{Row, damaged};
use super::statement::{Statement, params, sql};
use crate::SystemClock;

/// The most players that a node remembers.
const CAPACITY: usize = 32_768;

/// Rising to the time keeps a value from being used again after a failover that lost writes.
const RAISE_REVISION: &str =
    "UPDATE counters SET value = CASE WHEN value < $1 THEN $1 ELSE value + 1
    END WHERE name = 'players' RETURNING value";
const BY_ID: &str = "SELECT id, name, token_hash, value FROM players, (SELECT value FROM counters
    WHERE name = 'players') AS revision WHERE id IN";
const BY_TOKEN: &str =
    "SELECT id, name, token_hash, value FROM players, (SELECT value FROM counters
    WHERE name = 'players') AS revision WHERE token_hash IN";

#[derive(Debug)]
pub(super) struct Roster {
    revision: AtomicI64,
    bearers: Cache<TokenHash, (i64, PlayerId)>,
    players: Cache<PlayerId, (i64, Player)>,
}

impl Default for Roster {
    fn default() -> Self {
        Self { revision: 0.into(), bearers: Cache::new(CAPACITY), players: Cache::new(CAPACITY) }
    }
}

impl Roster {
    pub(super) fn observe(&self, revision: i64) {
        self.revision.fetch_max(revision, Ordering::SeqCst);
    }

    fn if_current<T>(&self, entry: Option<(i64, T)>) -> Option<T> {
        let (revision, value) = entry?;
        (revision >= self.revision.load(Ordering::SeqCst)).then_some(value)
    }

    /// Remembers a row of [`BY_ID`] or [`BY_TOKEN`].
    fn learn(&self, row: &Row) -> Result<Player> {
        let name = row.get::<Option<&str>>("name")?.map(Name::new).transpose();
        let player = Player { id: row.parse("id")?, name: name.map_err(|_| damaged("name"))? };
        let (token, revision) = (row.bytes("token_hash").ok(), row.get("value")?);
        self.observe(revision);
        self.players.insert(player.id, (revision, player.clone()));
        if let Some(token) = token {
            self.bearers.insert(token, (revision, player.id));
        }
        Ok(player)
    }
}

#[async_trait]
impl PlayerStore for SqlStore {
    async fn add_player(&self, id: PlayerId, name: &Name, token: TokenHash) -> Stored<()> {
        let insert = "INSERT INTO players (id, name, token_hash) VALUES ($1, $2, $3)";
        let mut transaction = self.database.begin().await?;
        transaction.fetch(sql(insert, params![id, name.as_str(), token.as_bytes()])).await?;
        Ok(transaction.commit().await?)
    }

    async fn amend_player(&self, token: TokenHash, amendment: Amendment) -> Stored<bool> {
        let token = token.as_bytes();
        let update = match &amendment {
            Amendment::Rename(name) => sql(
                "UPDATE players SET name = $2 WHERE token_hash = $1 RETURNING id",
                params![token, name.as_str()],
            ),
            Amendment::Rotate(new) => sql(
                "UPDATE players SET token_hash = $2 WHERE token_hash = $1 RETURNING id",
                params![token, new.as_bytes()],
            ),
            Amendment::Erase => sql(
                "UPDATE players SET name = NULL, token_hash = NULL WHERE token_hash = $1 RETURNING id",
                params![token],
            ),
        };
        let now = Timestamp::from(SystemClock.now());
        let mut transaction = self.database.begin().await?;
        let amended = !transaction.fetch(update).await?.is_empty();
        let revision = transaction.integer(sql(RAISE_REVISION, params![now])).await?;
        transaction.commit().await?;
        self.roster.observe(revision);
        Ok(amended)
    }

    async fn bearer(&self, token: TokenHash, freshness: Freshness) -> Stored<Option<PlayerId>> {
        if freshness == Freshness::Recent
            && let Some(player) = self.roster.if_current(self.roster.bearers.get(&token))
        {
            return Ok(Some(player));
        }
        let query = Statement::for_keys(BY_TOKEN, &[token.as_bytes()], "");
        let Some(row) = self.database.fetch_each(query).await?.pop() else {
            self.roster.bearers.remove(&token);
            return Ok(None);
        };
        Ok(Some(self.roster.learn(&row)?.id))
    }

    async fn players(&self, ids: &[PlayerId], freshness: Freshness) -> Stored<Vec<Player>> {
        let (mut players, mut unknown) = (Vec::with_capacity(ids.len()), Vec::new());
        for &id in ids {
            let cached = (freshness == Freshness::Recent).then(|| self.roster.players.get(&id));
            match self.roster.if_current(cached.flatten()) {
                Some(player) => players.push(player),
                None => unknown.push(id),
            }
        }
        unknown.sort_unstable();
        unknown.dedup();
        for row in self.database.fetch_each(Statement::for_keys(BY_ID, &unknown, "")).await? {
            players.push(self.roster.learn(&row)?);
        }
        Ok(players)
    }
}
