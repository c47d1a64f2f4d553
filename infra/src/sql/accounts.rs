//! Players, with their tokens and blocks.

use std::collections::HashSet;

use async_trait::async_trait;
use kharman_domain::app::{
    AccountStore, Block, Claim, Editor, Error, Identity, Pass, Result, Touch,
};
use kharman_domain::player::{
    Account, AppId, Credential, Edit, Grant, Name, Player, PlayerId, Salt, TokenHash, UserId,
};
use kharman_domain::time::Timestamp;

use crate::sql::SqlStore;
use crate::sql::db::{Connection, Row, Statement, damaged, params, sql};

const IDENTITIES: &str = "SELECT players.id, players.name, is_suspended, hash, scope,
        tokens.id AS token, expires_at, app, app_user
    FROM players LEFT JOIN tokens ON tokens.player = players.id WHERE players.id";
const ACCOUNT: &str = "SELECT name, is_suspended,
        (SELECT hash FROM apps WHERE id = app AND is_disabled = 0) AS app_token
    FROM players WHERE id = $1";
/// Locks the player's app. Disabling it at the same moment would otherwise miss a new token.
const POSTGRES_HOLD_APP: &str =
    "SELECT FROM apps WHERE id = (SELECT app FROM players WHERE id = $1) FOR SHARE";
const TOKENS: &str = "SELECT * FROM tokens WHERE player = $1 ORDER BY ordinal";
const BLOCKED: &str = "SELECT blocked FROM blocks WHERE blocker = $1 ORDER BY blocked";
const ISSUE: &str =
    "INSERT INTO tokens (player, id, name, scope, hash, salt, made_by, expires_at, ordinal)
    SELECT $1, $2, $3, $4, $5, $6, $7, $8, COALESCE(max(ordinal), 0) + 1
    FROM tokens WHERE player = $1";
/// A revoked token's children pass to its parent, so that a later cascade still finds them.
const REVOKE: [&str; 2] = [
    "UPDATE tokens SET made_by = (SELECT made_by FROM tokens WHERE player = $1 AND id = $2)
    WHERE player = $1 AND made_by = $2",
    "DELETE FROM tokens WHERE player = $1 AND id = $2",
];
const BLOCK: &str = "INSERT INTO blocks (blocker, blocked) VALUES ($1, $2)";
const UNBLOCK: &str = "DELETE FROM blocks WHERE blocker = $1 AND blocked = $2";
const RENAME: &str = "UPDATE players SET name = $2 WHERE id = $1";
const SUSPEND: &str = "UPDATE players SET is_suspended = $2, withdraw_at = $3 WHERE id = $1";
const ERASE: [&str; 5] = [
    "UPDATE players SET name = NULL, app_user = NULL, withdraw_at = $2 WHERE id = $1",
    // A user's labels are their app's, which still needs them for its other users.
    "DELETE FROM labels WHERE player = $1 AND app IS NULL",
    "DELETE FROM tokens WHERE player = $1",
    "DELETE FROM retry_keys WHERE owner = $1",
    "DELETE FROM blocks WHERE blocker = $1 OR blocked = $1",
];

#[async_trait]
impl AccountStore for SqlStore {
    async fn add_player(&self, id: PlayerId, name: &Name, token: &Credential) -> Result<()> {
        let add = sql("INSERT INTO players (id, name) VALUES ($1, $2)", params![id, name.as_str()]);
        self.database.change_together(vec![add, issue(id, token)]).await
    }

    async fn identities(&self, ids: &[PlayerId]) -> Result<Vec<Identity>> {
        let queries = Statement::for_keys(&format!("{IDENTITIES} IN"), ids, "ORDER BY players.id");
        identities(&self.database.fetch(queries).await?)
    }

    async fn holder(&self, token: TokenHash) -> Result<Option<Identity>> {
        let query = format!("{IDENTITIES} = (SELECT player FROM tokens WHERE hash = $1)");
        let query = Statement::composed(query, params![token.as_bytes()]);
        Ok(identities(&self.database.fetch(query).await?)?.pop())
    }

    async fn user(&self, app: AppId, user: &UserId) -> Result<Option<Identity>> {
        let query =
            format!("{IDENTITIES} = (SELECT id FROM players WHERE app = $1 AND app_user = $2)");
        let query = Statement::composed(query, params![app, user.as_str()]);
        Ok(identities(&self.database.fetch(query).await?)?.pop())
    }

    async fn account(&self, player: PlayerId) -> Result<Account> {
        account(&mut self.database.read().await?, player).await
    }

    async fn edit(&self, player: PlayerId, claim: Option<Claim>, decide: Editor<'_>) -> Result<()> {
        let mut transaction = self.begin_for(claim.as_ref(), Some(player)).await?;
        if transaction.is_postgres() {
            transaction.fetch(sql(POSTGRES_HOLD_APP, params![player])).await?;
        }
        match account(&mut transaction, player).await.and_then(|account| decide(&account)) {
            Ok((edits, _)) if edits.is_empty() => Ok(transaction.commit().await?),
            Ok((edits, entries)) => {
                let writes = edits.iter().flat_map(|it| statements(player, it));
                let entries = entries.iter().map(|entry| self.record(entry));
                transaction.fetch(writes.chain(entries).collect::<Vec<_>>()).await?;
                let entry = self.commits.entry([Touch::Account(player)]);
                Ok(self.commits.commit(transaction, entry).await?)
            }
            Err(refusal) => {
                transaction.roll_back().await?;
                Err(refusal)
            }
        }
    }

    async fn blocks_among(&self, players: &[PlayerId]) -> Result<Vec<Block>> {
        // By the blocker, since only the number of a player's own blocks has a limit.
        let head = "SELECT blocker, blocked FROM blocks WHERE blocker IN";
        let (among, mut blocks) = (players.iter().collect::<HashSet<_>>(), Vec::new());
        for row in self.database.fetch(Statement::for_keys(head, players, "")).await? {
            let block = Block { blocker: row.parse("blocker")?, blocked: row.parse("blocked")? };
            blocks.extend(among.contains(&block.blocked).then_some(block));
        }
        Ok(blocks)
    }

    async fn withdrawal(&self, player: PlayerId) -> Result<Option<Timestamp>> {
        let query = "SELECT withdraw_at FROM players WHERE id = $1 AND withdraw_at IS NOT NULL";
        self.database.one(sql(query, params![player]), |row| Ok(row.time("withdraw_at")?)).await
    }

    async fn close_withdrawal(&self, player: PlayerId, at: Timestamp) -> Result<()> {
        let close = "UPDATE players SET withdraw_at = NULL WHERE id = $1 AND withdraw_at = $2";
        self.database.change(sql(close, params![player, at])).await
    }
}

fn statements(player: PlayerId, edit: &Edit) -> Vec<Statement> {
    match *edit {
        Edit::Issue(ref token) => vec![issue(player, token)],
        Edit::Revoke(id) | Edit::Expire(id) => REVOKE.map(|it| sql(it, params![player, id])).into(),
        Edit::Block(other) => vec![sql(BLOCK, params![player, other])],
        Edit::Unblock(other) => vec![sql(UNBLOCK, params![player, other])],
        Edit::Rename(ref name) => vec![sql(RENAME, params![player, name.as_str()])],
        Edit::Suspend(at) => vec![sql(SUSPEND, params![player, true, at])],
        Edit::Reinstate => vec![sql(SUSPEND, params![player, false, None::<Timestamp>])],
        Edit::Erase(at) => ERASE.map(|it| sql(it, params![player, at])).into(),
    }
}

fn issue(player: PlayerId, Credential { grant, hash, salt }: &Credential) -> Statement {
    let (name, scope, salt) =
        (grant.name.as_str(), grant.scope.as_str(), salt.as_ref().map(Salt::as_bytes));
    sql(
        ISSUE,
        params![
            player,
            grant.id,
            name,
            scope,
            hash.as_bytes(),
            salt,
            grant.made_by,
            grant.expires_at
        ],
    )
}

/// Reads rows of which each has a player and at most one of their tokens.
fn identities(rows: &[Row]) -> Result<Vec<Identity>> {
    let identity = |rows: &[Row]| {
        let name = rows[0].get::<Option<String>>("name")?.as_deref().map(name).transpose()?;
        let user = rows[0].text("app_user").ok().and_then(|it| UserId::new(it).ok());
        let token = |row: &Row| {
            let (hash, expires_at) = (row.bytes("hash").ok()?, row.time("expires_at").ok());
            Some(Pass {
                hash,
                id: row.parse("token").ok()?,
                scope: row.parse("scope").ok()?,
                expires_at,
            })
        };
        Ok(Identity {
            player: Player { id: rows[0].parse("id")?, name },
            is_suspended: rows[0].get("is_suspended")?,
            tokens: rows.iter().filter_map(token).collect(),
            app: rows[0].parse("app").ok().map(|app| (app, user)),
        })
    };
    rows.chunk_by(|one, next| one.text("id").ok() == next.text("id").ok()).map(identity).collect()
}

async fn account(connection: &mut Connection, id: PlayerId) -> Result<Account> {
    let row =
        connection.fetch(sql(ACCOUNT, params![id])).await?.pop().ok_or(Error::NoSuchPlayer)?;
    let (is_erased, is_suspended) = (row.text("name").is_err(), row.get("is_suspended")?);
    let (mut tokens, mut blocked) = (Vec::new(), Vec::new());
    for row in connection.fetch(sql(TOKENS, params![id])).await? {
        let (id, scope, made_by) =
            (row.parse("id")?, row.parse("scope")?, row.parse("made_by").ok());
        let grant = Grant {
            id,
            name: name(row.text("name")?)?,
            scope,
            made_by,
            expires_at: row.time("expires_at").ok(),
        };
        tokens.push(Credential { grant, hash: row.bytes("hash")?, salt: row.bytes("salt").ok() });
    }
    for row in connection.fetch(sql(BLOCKED, params![id])).await? {
        blocked.push(row.parse("blocked")?);
    }
    Ok(Account {
        id,
        app_token: row.bytes("app_token").ok(),
        is_erased,
        is_suspended,
        tokens,
        blocked,
    })
}

pub(crate) fn name(text: &str) -> Result<Name> {
    Ok(Name::new(text).map_err(|_| damaged("name"))?)
}
