//! Tokens, blocks, suspensions, and the withdrawals that are due.
//!
//! Locks are taken in one order: the player's row, a retry key, the `players` counter, the rest.

use async_trait::async_trait;
use kharman_domain::app::AccountStore;
use kharman_domain::app::store::{Appended, Claim, RetryKey, Stored};
use kharman_domain::player::{Account, Credential, Edit, Grant, Name, PlayerId};
use kharman_domain::time::Timestamp;

use super::SqlStore;
use super::connection::Connection;
use super::error::Result;
use super::players::{LOCK_PLAYER, REVISION};
use super::retry_keys::claiming;
use super::row::{Row, damaged};
use super::statement::{Param, Statement, params, sql};

const ACCOUNT: &str = "SELECT name, token_hash, COALESCE(revision, 0) AS revision,
        COALESCE(is_suspended, 0) AS is_suspended
    FROM players LEFT JOIN standings ON player = id WHERE id = $1";
const TOKENS: &str =
    "SELECT id, name, scope, hash, salt FROM tokens WHERE player = $1 ORDER BY issued_after";
const BLOCKED: &str = "SELECT blocked FROM blocks WHERE blocker = $1 ORDER BY blocked";
const STAMP: &str = "SELECT COALESCE(MAX(revision), 0) AS value FROM standings WHERE player = $1";

/// Has the trigger stamp the player, who then has a row in `standings`.
pub(super) const TOUCH: &str = "UPDATE players SET name = name WHERE id = $1";
pub(super) const RENAME: &str = "UPDATE players SET name = $2 WHERE id = $1";
const ISSUE: &str = "INSERT INTO tokens (player, id, name, scope, hash, salt, issued_after)
    VALUES ($1, $2, $3, $4, $5, $6, $7)";
const REVOKE_FIRST: &str = "UPDATE players SET token_hash = NULL WHERE id = $1";
const REVOKE: &str = "DELETE FROM tokens WHERE player = $1 AND id = $2";
const BLOCK: &str = "INSERT INTO blocks (blocker, blocked) VALUES ($1, $2)";
const UNBLOCK: &str = "DELETE FROM blocks WHERE blocker = $1 AND blocked = $2";
const SUSPEND: &str = "UPDATE standings SET is_suspended = 1, withdraw_at = $2 WHERE player = $1";
const REINSTATE: &str =
    "UPDATE standings SET is_suspended = 0, withdraw_at = NULL WHERE player = $1";

pub(super) const START_WITHDRAWAL: &str = "UPDATE standings SET withdraw_at = $2 WHERE player = $1";
const WITHDRAWALS: &str = "SELECT withdraw_at, player FROM standings
    WHERE withdraw_at <= $1 AND (withdraw_at, player) > ($2, $3)
    ORDER BY withdraw_at, player LIMIT 256";
const WITHDRAWAL: &str =
    "SELECT withdraw_at FROM standings WHERE player = $1 AND withdraw_at IS NOT NULL";
const CLOSE_WITHDRAWAL: &str =
    "UPDATE standings SET withdraw_at = NULL WHERE player = $1 AND withdraw_at = $2";

fn statement(account: &Account, edit: &Edit) -> Result<Statement> {
    let player = account.id;
    Ok(match *edit {
        Edit::Issue(Credential { ref grant, hash, salt }) => {
            let (id, name, scope) =
                (grant.id.to_string(), grant.name.as_str(), grant.scope.as_str());
            let salt = Param::Bytes(salt.map(|salt| salt.as_bytes().into()));
            sql(ISSUE, params![player, id, name, scope, hash.as_bytes(), salt, account.revision])
        }
        Edit::Revoke(id) if id == Grant::first(player).id => sql(REVOKE_FIRST, params![player]),
        Edit::Revoke(id) => sql(REVOKE, params![player, id.to_string()]),
        Edit::Block(other) => sql(BLOCK, params![player, other]),
        Edit::Unblock(other) => sql(UNBLOCK, params![player, other]),
        Edit::Rename(ref name) => sql(RENAME, params![player, name.as_str()]),
        Edit::Suspend(at) => sql(SUSPEND, params![player, at]),
        Edit::Reinstate => sql(REINSTATE, params![player]),
    })
}

fn credential(row: &Row) -> Result<Credential> {
    let name = Name::new(row.get("name")?).map_err(|_| damaged("name"))?;
    let grant = Grant { id: row.parse("id")?, name, scope: row.parse("scope")? };
    Ok(Credential { grant, hash: row.bytes("hash")?, salt: row.bytes("salt").ok() })
}

#[async_trait]
impl AccountStore for SqlStore {
    async fn account(&self, player: PlayerId) -> Stored<Option<Account>> {
        let mut connection = self.database.read().await?;
        let Some(row) = connection.fetch(sql(ACCOUNT, params![player])).await?.pop() else {
            return Ok(None);
        };
        let mut account = Account::new(player, row.get("revision")?);
        account.is_erased = row.get::<Option<&str>>("name")?.is_none();
        account.is_suspended = row.get::<i64>("is_suspended")? == 1;
        let first = |hash| Credential { grant: Grant::first(player), hash, salt: None };
        account.tokens.extend(row.bytes("token_hash").map(first));
        for row in connection.fetch(sql(TOKENS, params![player])).await? {
            account.tokens.push(credential(&row)?);
        }
        for row in connection.fetch(sql(BLOCKED, params![player])).await? {
            account.blocked.push(row.parse("blocked")?);
        }
        Ok(Some(account))
    }

    async fn edit(
        &self,
        account: &Account,
        edits: &[Edit],
        claim: Option<(RetryKey, Claim)>,
    ) -> Stored<Appended> {
        let statements = edits.iter().map(|it| statement(account, it)).collect::<Result<_>>()?;
        let mut transaction = self.database.begin().await?;
        transaction.fetch(LOCK_PLAYER.with(params![account.id])).await?;
        let revision = transaction.integer(sql(STAMP, params![account.id])).await?;
        let outcome = if revision != account.revision {
            Appended::Conflict
        } else if let Some(claim) = claim
            && transaction.fetch(claiming(claim)).await?.is_empty()
        {
            Appended::KeyTaken
        } else {
            transaction.fetch(sql(TOUCH, params![account.id])).await?;
            transaction.fetch_each(statements).await?;
            Appended::Stored
        };
        self.commit_to_players(transaction).await?;
        Ok(outcome)
    }

    async fn withdrawals(
        &self,
        now: Timestamp,
        after: Option<(Timestamp, PlayerId)>,
    ) -> Stored<Vec<(Timestamp, PlayerId)>> {
        let (time, player) = after.unwrap_or((Timestamp::default(), [0; 16].into()));
        let rows = self.database.fetch(sql(WITHDRAWALS, params![now, time, player])).await?;
        let due = |row: &Row| Ok((row.time("withdraw_at")?, row.parse("player")?));
        Ok(rows.iter().map(due).collect::<Result<_>>()?)
    }

    async fn withdrawal(&self, player: PlayerId) -> Stored<Option<Timestamp>> {
        let row = self.database.fetch(sql(WITHDRAWAL, params![player])).await?.pop();
        Ok(row.map(|row| row.time("withdraw_at")).transpose()?)
    }

    async fn close_withdrawal(&self, player: PlayerId, at: Timestamp) -> Stored<()> {
        let mut transaction = self.database.begin().await?;
        transaction.fetch(sql(CLOSE_WITHDRAWAL, params![player, at])).await?;
        Ok(transaction.commit().await?)
    }
}

impl SqlStore {
    /// Commits a change to a player, which this node then knows of at once.
    pub(super) async fn commit_to_players(&self, mut transaction: Connection) -> Result<()> {
        let counter = transaction.integer(sql(REVISION, [])).await?;
        transaction.commit().await?;
        self.roster.observe(counter);
        Ok(())
    }
}
