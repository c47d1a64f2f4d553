//! Apps, and the making of their users.

use async_trait::async_trait;
use kharman_domain::app::{AppEdit, AppStore, AuditEntry, Claim, Result, Touch};
use kharman_domain::player::{AppAccount, AppId, AppToken, Name, Player, TokenHash, UserId};

use crate::sql::SqlStore;
use crate::sql::accounts::name;
use crate::sql::db::{Row, Statement, params, sql};

const CREATE: &str =
    "INSERT INTO apps (id, token_id, hash, salt, name) VALUES ($1, $2, $3, $4, $5)";
const REPLACE_TOKEN: &str = "UPDATE apps SET token_id = $2, hash = $3, salt = $4 WHERE id = $1";
const DISABLE: &str = "UPDATE apps SET is_disabled = $2 WHERE id = $1";
const END_LENT_TOKENS: &str = "DELETE FROM tokens
    WHERE expires_at IS NOT NULL AND player IN (SELECT id FROM players WHERE app = $1)";
const COUNT_USER: &str =
    "UPDATE apps SET users = users + 1 WHERE id = $1 AND users < $2 RETURNING id";
const ADD_USER: &str = "INSERT INTO players (id, name, app, app_user) VALUES ($1, $2, $3, $4)
    ON CONFLICT DO NOTHING RETURNING id";

#[async_trait]
impl AppStore for SqlStore {
    async fn app(&self, id: AppId) -> Result<Option<AppAccount>> {
        self.database.one(sql("SELECT * FROM apps WHERE id = $1", params![id]), app).await
    }

    async fn app_holding(&self, token: TokenHash) -> Result<Option<AppAccount>> {
        let query = sql("SELECT * FROM apps WHERE hash = $1", params![token.as_bytes()]);
        self.database.one(query, app).await
    }

    async fn apps(&self, after: Option<AppId>, limit: u32) -> Result<Vec<AppAccount>> {
        let after = after.map(|id| id.to_string()).unwrap_or_default();
        let query =
            sql("SELECT * FROM apps WHERE id > $1 ORDER BY id LIMIT $2", params![after, limit]);
        self.database.all(query, app).await
    }

    async fn edit_app(
        &self,
        id: AppId,
        claim: Option<Claim>,
        edits: &[AppEdit],
        entries: &[AuditEntry],
    ) -> Result<()> {
        let mut transaction = self.begin_for(claim.as_ref(), None).await?;
        let writes = edits.iter().flat_map(|edit| statements(id, edit));
        let entries = entries.iter().map(|entry| self.record(entry));
        transaction.fetch(writes.chain(entries).collect::<Vec<_>>()).await?;
        let is_known = !matches!(edits, [AppEdit::Create(..)]);
        let entry = self.commits.entry(is_known.then_some(Touch::App(id)));
        Ok(self.commits.commit(transaction, entry).await?)
    }

    async fn add_user(&self, app: AppId, user: &UserId, player: &Player, most: u32) -> Result<()> {
        let row = params![player.id, player.name.as_ref().map(Name::as_str), app, user.as_str()];
        let mut transaction = self.database.begin().await?;
        let done =
            transaction.fetch([sql(COUNT_USER, params![app, most]), sql(ADD_USER, row)]).await?;
        Ok(transaction.commit_if(done.len() == 2).await.map(drop)?)
    }
}

fn statements(app: AppId, edit: &AppEdit) -> Vec<Statement> {
    let end_lent_tokens = sql(END_LENT_TOKENS, params![app]);
    match edit {
        AppEdit::Create(name, AppToken { id, hash, salt }) => {
            vec![sql(CREATE, params![app, *id, hash.as_bytes(), salt.as_bytes(), name.as_str()])]
        }
        AppEdit::Token(AppToken { id, hash, salt }) => {
            let token = params![app, *id, hash.as_bytes(), salt.as_bytes()];
            vec![sql(REPLACE_TOKEN, token), end_lent_tokens]
        }
        AppEdit::Disabled(true) => vec![sql(DISABLE, params![app, true]), end_lent_tokens],
        AppEdit::Disabled(false) => vec![sql(DISABLE, params![app, false])],
    }
}

fn app(row: &Row) -> Result<AppAccount> {
    let (id, hash, salt) = (row.parse("token_id")?, row.bytes("hash")?, row.bytes("salt")?);
    Ok(AppAccount {
        id: row.parse("id")?,
        name: name(row.text("name")?)?,
        is_disabled: row.get("is_disabled")?,
        token: AppToken { id, hash, salt },
    })
}
