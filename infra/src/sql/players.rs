//! Players, and what they may do. A trigger stamps each change, for the [`roster`](super::roster).

use std::collections::HashSet;

use async_trait::async_trait;
use kharman_domain::app::store::{Amendment, Freshness, PlayerStore, Stored};
use kharman_domain::app::{Block, Permissions, TokenHolder, WallClock};
use kharman_domain::player::{Name, Player, PlayerId, TokenHash};
use kharman_domain::time::Timestamp;

use super::SqlStore;
use super::accounts::{RENAME, START_WITHDRAWAL, TOUCH};
use super::error::Result;
use super::roster::Reading;
use super::row::{Row, damaged};
use super::statement::{Dialects, Statement, params, sql};
use crate::SystemClock;

/// Holds off other changes to a player, and other creations that count against their limits. SQLite
/// has one writer anyway.
pub(super) const LOCK_PLAYER: Dialects = Dialects {
    sqlite: "SELECT id FROM players WHERE id = $1",
    postgres: "SELECT id FROM players WHERE id = $1 FOR UPDATE",
};

pub(super) const REVISION: &str = "SELECT value FROM counters WHERE name = 'players'";

const BY_ID: &str = "SELECT id, name,
        (SELECT revision FROM standings WHERE player = players.id) AS stamp,
        (SELECT value FROM counters WHERE name = 'players') AS counter
    FROM players WHERE id IN";
const BY_TOKEN: &str = "SELECT player AS id, scope, is_suspended,
        (SELECT name FROM players WHERE id = bearers.player) AS name,
        (SELECT revision FROM standings WHERE player = bearers.player) AS stamp,
        (SELECT value FROM counters WHERE name = 'players') AS counter
    FROM bearers WHERE hash = $1";

const OWNER: &str =
    "SELECT player FROM bearers WHERE hash = $1 AND scope = 'full' AND is_suspended = 0";
/// A token is in one of two tables.
const ROTATE: [&str; 2] = [
    "UPDATE players SET token_hash = $2 WHERE token_hash = $1",
    "UPDATE tokens SET hash = $2, salt = NULL WHERE hash = $1",
];
/// The trigger deletes their other tokens and their blocks.
const ERASE: &str = "UPDATE players SET name = NULL, token_hash = NULL WHERE id = $1";

fn player(row: &Row) -> Result<Player> {
    let name = row.get::<Option<&str>>("name")?.map(Name::new).transpose();
    Ok(Player { id: row.parse("id")?, name: name.map_err(|_| damaged("name"))? })
}

fn amendments(player: PlayerId, token: TokenHash, amendment: Amendment) -> Vec<Statement> {
    match amendment {
        Amendment::Rename(name) => vec![sql(RENAME, params![player, name.as_str()])],
        Amendment::Rotate(new) => {
            let rotate = ROTATE.map(|it| sql(it, params![token.as_bytes(), new.as_bytes()]));
            [sql(TOUCH, params![player])].into_iter().chain(rotate).collect()
        }
        Amendment::Erase => {
            let now = Timestamp::from(SystemClock.now());
            vec![sql(ERASE, params![player]), sql(START_WITHDRAWAL, params![player, now])]
        }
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
        let Some(player) = self.bearer(token, Freshness::Recent).await? else { return Ok(false) };
        let mut transaction = self.database.begin().await?;
        transaction.fetch(LOCK_PLAYER.with(params![player])).await?;
        let is_owner = !transaction.fetch(sql(OWNER, params![token.as_bytes()])).await?.is_empty();
        if is_owner {
            transaction.fetch_each(amendments(player, token, amendment)).await?;
        }
        self.commit_to_players(transaction).await?;
        Ok(is_owner)
    }

    async fn bearer(&self, token: TokenHash, freshness: Freshness) -> Stored<Option<PlayerId>> {
        Ok(self.holder(token, freshness).await?.map(|holder| holder.player))
    }

    async fn players(&self, ids: &[PlayerId], freshness: Freshness) -> Stored<Vec<Player>> {
        let is_cached = freshness == Freshness::Recent;
        if is_cached {
            self.roster.sweep(&self.database).await?;
        }
        let (mut players, mut unknown) = (Vec::with_capacity(ids.len()), Vec::new());
        for &id in ids {
            match is_cached.then(|| self.roster.player(id)).flatten() {
                Some(player) => players.push(player),
                None => unknown.push(id),
            }
        }
        unknown.sort_unstable();
        unknown.dedup();
        for row in self.database.fetch_each(Statement::for_keys(BY_ID, &unknown, "")).await? {
            let player = player(&row)?;
            self.roster.remember(Reading::of(&row)?, &player, None);
            players.push(player);
        }
        Ok(players)
    }
}

#[async_trait]
impl Permissions for SqlStore {
    async fn holder(&self, token: TokenHash, freshness: Freshness) -> Stored<Option<TokenHolder>> {
        if freshness == Freshness::Recent {
            self.roster.sweep(&self.database).await?;
            if let Some(holder) = self.roster.holder(token) {
                return Ok(Some(holder));
            }
        }
        let query = sql(BY_TOKEN, params![token.as_bytes()]);
        let Some(row) = self.database.fetch(query).await?.pop() else {
            self.roster.forget(token);
            return Ok(None);
        };
        let player = player(&row)?;
        let holder =
            TokenHolder::new(player.id, row.parse("scope")?, row.get::<i64>("is_suspended")? == 1);
        self.roster.remember(Reading::of(&row)?, &player, Some((token, holder)));
        Ok(Some(holder))
    }

    async fn revision(&self) -> Stored<i64> {
        let counter = self.database.read().await?.integer(sql(REVISION, [])).await?;
        self.roster.observe(counter);
        Ok(counter)
    }

    async fn suspended(&self, players: &[PlayerId]) -> Stored<Vec<PlayerId>> {
        let head = "SELECT player FROM standings WHERE is_suspended = 1 AND player IN";
        let rows = self.database.fetch_each(Statement::for_keys(head, players, "")).await?;
        Ok(rows.iter().map(|row| row.parse("player")).collect::<Result<_>>()?)
    }

    async fn blocks_among(&self, players: &[PlayerId]) -> Stored<Vec<Block>> {
        // By the blocker, since only the number of a player's own blocks has a limit.
        let head = "SELECT blocker, blocked FROM blocks WHERE blocker IN";
        let (among, mut blocks) = (players.iter().collect::<HashSet<_>>(), Vec::new());
        for row in self.database.fetch_each(Statement::for_keys(head, players, "")).await? {
            let block = Block::new(row.parse("blocker")?, row.parse("blocked")?);
            blocks.extend(among.contains(&block.blocked).then_some(block));
        }
        Ok(blocks)
    }
}

#[cfg(test)]
mod tests {
    use sqlx::{AssertSqlSafe, Connection, Row as _, SqliteConnection};

    use crate::sql::schema;

    /// SQLite looks into a view of two tables by their indexes only under narrow conditions.
    #[tokio::test]
    async fn sqlite_checks_a_token_without_scanning_the_players() {
        let mut sqlite = SqliteConnection::connect("sqlite::memory:").await.unwrap();
        schema::SQLITE.run_direct(None, &mut sqlite, false).await.unwrap();
        let appends = include_str!("matches/queries/append.sqlite.sql").split(";\n");
        let others = [include_str!("matches/queries/conflicts.sqlite.sql"), super::BY_TOKEN, super::OWNER];
        let appends: Vec<_> = appends.filter(|text| text.contains("bearers")).collect();
        assert!(!appends.is_empty(), "no statement of an append checks a token");
        for text in appends.into_iter().chain(others) {
            let explain = sqlx::query(AssertSqlSafe(format!("EXPLAIN QUERY PLAN {text}")));
            let plan = explain.fetch_all(&mut sqlite).await.unwrap();
            let steps: Vec<String> = plan.iter().map(|step| step.get("detail")).collect();
            for wanted in ["(token_hash=?)", "(hash=?)"] {
                let uses = |step: &String| step.contains("USING INDEX") && step.ends_with(wanted);
                assert!(steps.iter().any(uses), "{steps:#?}");
            }
        }
    }
}
