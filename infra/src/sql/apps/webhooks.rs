//! Webhooks, and how far each has come.

use async_trait::async_trait;
use kharman_domain::app::{
    Claim, Result, Touch, Webhook, WebhookEdit, WebhookId, WebhookProgress, WebhookSecret,
    WebhookSecrets, WebhookStore,
};
use kharman_domain::player::AppId;
use kharman_domain::time::Timestamp;

use crate::sql::SqlStore;
use crate::sql::db::{Param, Row, Statement, params, sql};

/// Locks the app's row, so that two requests cannot both pass the limit on webhooks.
const LOCK_APP: &str = "UPDATE apps SET users = users WHERE id = $1";
const ADD: &str = "INSERT INTO webhooks (id, app, url, types, secret, cursor)
    SELECT $1, $2, $3, $4, $5, $6 WHERE (SELECT count(*) FROM webhooks WHERE app = $2) < $7
    RETURNING id";
const ACTIVE: &str = "SELECT webhooks.* FROM webhooks JOIN apps ON apps.id = app
    WHERE is_active = 1 AND is_disabled = 0";
const ACTIVATE: &str = "UPDATE webhooks SET is_active = $2, failing_since = NULL WHERE id = $1";
const REWIND: &str = "UPDATE webhooks SET cursor = $2, failing_since = NULL WHERE id = $1";
const ROTATE: &str =
    "UPDATE webhooks SET secret = $2, old_secret = $3, old_secret_until = $4 WHERE id = $1";
const REVISE: &str = "UPDATE webhooks SET revision = revision + 1, not_before = 0 WHERE id = $1";
const SAVE: &str = "UPDATE webhooks
    SET is_active = $3, cursor = $4, failing_since = $5, last_failure = $6, not_before = $7
    WHERE id = $1 AND revision = $2";

#[async_trait]
impl WebhookStore for SqlStore {
    async fn add_webhook(&self, new: &Webhook, claim: Option<Claim>, most: u32) -> Result<bool> {
        let (types, cursor) = (Param::json(&new.types)?, new.progress.cursor.to_string());
        let row = params![new.id, new.app, &*new.url, types, &new.secrets.current.0, cursor, most];
        let mut transaction = self.begin_for(claim.as_ref(), None).await?;
        if transaction.fetch([sql(LOCK_APP, params![new.app]), sql(ADD, row)]).await?.is_empty() {
            return Ok(transaction.commit_if(false).await?);
        }
        self.commits.commit(transaction, self.commits.entry([Touch::Webhooks])).await?;
        Ok(true)
    }

    async fn webhooks_of(&self, app: AppId) -> Result<Vec<Webhook>> {
        let query = sql("SELECT * FROM webhooks WHERE app = $1 ORDER BY id", params![app]);
        self.database.all(query, webhook).await
    }

    async fn edit_webhook(
        &self,
        id: WebhookId,
        claim: Option<Claim>,
        edits: &[WebhookEdit],
    ) -> Result<()> {
        let writes =
            edits.iter().map(|&edit| statement(id, edit)).chain([sql(REVISE, params![id])]);
        let mut transaction = self.begin_for(claim.as_ref(), None).await?;
        transaction.fetch(writes.collect::<Vec<_>>()).await?;
        Ok(self.commits.commit(transaction, self.commits.entry([Touch::Webhooks])).await?)
    }

    async fn active_webhooks(&self) -> Result<Vec<Webhook>> {
        // One damaged row must not stop every other app's deliveries.
        let all = self.database.all(sql(ACTIVE, []), |row| Ok(webhook(row).ok())).await?;
        Ok(all.into_iter().flatten().collect())
    }

    async fn save_progress(&self, all: &[(WebhookId, i64, WebhookProgress)]) -> Result<()> {
        let save = |&(id, revision, progress): &(WebhookId, i64, WebhookProgress)| {
            let WebhookProgress { is_active, cursor, failing_since, not_before, last_failure } =
                progress;
            let (cursor, failure) = (cursor.to_string(), Param::json(&last_failure)?);
            Ok(sql(
                SAVE,
                params![id, revision, is_active, cursor, failing_since, failure, not_before],
            ))
        };
        self.database.change_together(all.iter().map(save).collect::<Result<_>>()?).await
    }

    async fn lease_delivery(&self, now: Timestamp, until: Timestamp) -> Result<bool> {
        self.lease_named("Webhooks".to_owned(), now, until).await
    }
}

fn statement(id: WebhookId, edit: WebhookEdit) -> Statement {
    match edit {
        WebhookEdit::Active(is_active) => sql(ACTIVATE, params![id, is_active]),
        WebhookEdit::Cursor(cursor) => sql(REWIND, params![id, cursor.to_string()]),
        WebhookEdit::Secrets(WebhookSecrets { current, previous }) => {
            let (old, until) = previous.map(|(secret, until)| (secret.0.to_vec(), until)).unzip();
            sql(ROTATE, params![id, &current.0, old, until])
        }
        WebhookEdit::Remove => sql("DELETE FROM webhooks WHERE id = $1", params![id]),
    }
}

fn webhook(row: &Row) -> Result<Webhook> {
    let previous =
        row.get("old_secret").map(WebhookSecret).ok().zip(row.time("old_secret_until").ok());
    Ok(Webhook {
        id: row.parse("id")?,
        app: row.parse("app")?,
        url: row.get("url")?,
        types: row.json("types")?,
        secrets: WebhookSecrets { current: WebhookSecret(row.get("secret")?), previous },
        revision: row.get("revision")?,
        progress: WebhookProgress {
            is_active: row.get("is_active")?,
            cursor: row.parse("cursor")?,
            failing_since: row.time("failing_since").ok(),
            not_before: row.time("not_before")?,
            last_failure: row.json("last_failure").ok(),
        },
    })
}
