//! What an app does to its webhooks.

use std::sync::Arc;
use std::time::Duration;

use crate::app::{
    Activity, ActivityCursor, ActivityType, Answer, Author, Courier, Coverage, Environment, Error,
    Result, RetryKeys, Session, Webhook, WebhookEdit, WebhookId, WebhookProgress, WebhookSecret,
    WebhookSecrets, WebhookStore,
};
use crate::json::Invalid;
use crate::time::Timestamp;

const MAX_WEBHOOKS: u32 = 5;

/// Makes, shows and changes the calling app's webhooks.
pub struct Webhooks {
    pub(crate) store: Arc<dyn WebhookStore>,
    pub(crate) activity: Arc<Activity>,
    pub(crate) courier: Arc<dyn Courier>,
    pub(crate) retry_keys: Arc<RetryKeys>,
    pub(crate) environment: Environment,
}

impl Webhooks {
    /// Creates a webhook that posts each later item of these `types` to `url`.
    pub async fn create(
        &self,
        author: Author<'_>,
        url: String,
        types: Vec<ActivityType>,
    ) -> Result<Webhook> {
        let app = author.session.own_app()?;
        self.courier.check(&url).map_err(|reason| Invalid::new("url", reason))?;
        let (id, cursor): (WebhookId, _) = (self.environment.new_id()?, self.activity.now());
        let secrets = WebhookSecrets { current: self.new_secret()?, previous: None };
        let progress = WebhookProgress {
            is_active: true,
            cursor,
            failing_since: None,
            not_before: Timestamp::default(),
            last_failure: None,
        };
        let new = Webhook { id, app, url, types, secrets, revision: 0, progress };
        let claim = author.claim(Answer::about(id.as_bytes()));
        match self.store.add_webhook(&new, claim, MAX_WEBHOOKS).await {
            Ok(true) => Ok(new),
            Ok(false) => Err(Error::AppIsFull(MAX_WEBHOOKS, "webhooks")),
            Err(failure) => {
                let first = self.retry_keys.recall(author, None, failure).await?;
                self.get(author.session, first.subject.into()).await
            }
        }
    }

    pub async fn list(&self, session: Session) -> Result<Vec<Webhook>> {
        self.store.webhooks_of(session.own_app()?).await
    }

    pub async fn get(&self, session: Session, id: WebhookId) -> Result<Webhook> {
        self.list(session)
            .await?
            .into_iter()
            .find(|it| it.id == id)
            .ok_or(Error::Missing("webhook"))
    }

    /// The age of the oldest item that has not been delivered.
    pub async fn lag(&self, webhook: &Webhook) -> Result<Duration> {
        let (coverage, cursor) = (Coverage::App(webhook.app), webhook.progress.cursor);
        let page = match self.activity.page(coverage, cursor, &webhook.types, 1).await {
            // The cursor is lost. The app must still be able to read the webhook and reset it.
            Err(Error::Rejected(_)) => return Ok(Duration::ZERO),
            page => page?,
        };
        let oldest = page.items.first().map(|item| item.timestamp);
        let oldest = oldest.or(page.reached.filter(|_| page.has_more));
        Ok(oldest.map(|at| self.environment.now().since(at)).unwrap_or_default())
    }

    /// Pauses, resumes or rewinds a webhook. Whatever is absent stays as it is.
    pub async fn amend(
        &self,
        author: Author<'_>,
        id: WebhookId,
        is_active: Option<bool>,
        cursor: Option<ActivityCursor>,
    ) -> Result<Webhook> {
        let app = self.get(author.session, id).await?.app;
        if let Some(cursor) = cursor {
            self.activity.page(Coverage::App(app), cursor, &[], 1).await?;
        }
        let edits =
            is_active.map(WebhookEdit::Active).into_iter().chain(cursor.map(WebhookEdit::Cursor));
        self.edit(author, id, &edits.collect::<Vec<_>>()).await
    }

    /// Gives a webhook a new secret. The old one also signs during the `overlap`.
    pub async fn rotate(
        &self,
        author: Author<'_>,
        id: WebhookId,
        overlap: Duration,
    ) -> Result<Webhook> {
        let old = self.get(author.session, id).await?.secrets.current;
        let previous = Some((old, self.environment.now() + overlap));
        let secrets = WebhookSecrets { current: self.new_secret()?, previous };
        self.edit(author, id, &[WebhookEdit::Secrets(secrets)]).await
    }

    pub async fn remove(&self, author: Author<'_>, id: WebhookId) -> Result<()> {
        let removed = async {
            self.get(author.session, id).await?;
            self.write(author, id, &[WebhookEdit::Remove]).await
        };
        self.or_repeat(author, removed.await).await
    }

    async fn edit(
        &self,
        author: Author<'_>,
        id: WebhookId,
        edits: &[WebhookEdit],
    ) -> Result<Webhook> {
        self.or_repeat(author, self.write(author, id, edits).await).await?;
        self.get(author.session, id).await
    }

    async fn write(&self, author: Author<'_>, id: WebhookId, edits: &[WebhookEdit]) -> Result<()> {
        self.store.edit_webhook(id, author.claim(Answer::about(id.as_bytes())), edits).await
    }

    /// Turns a failure into success if the request repeats one that succeeded.
    async fn or_repeat(&self, author: Author<'_>, outcome: Result<()>) -> Result<()> {
        let Err(failure) = outcome else { return Ok(()) };
        self.retry_keys.recall(author, None, failure).await.map(drop)
    }

    fn new_secret(&self) -> Result<WebhookSecret> {
        self.environment.random().map(WebhookSecret)
    }
}
