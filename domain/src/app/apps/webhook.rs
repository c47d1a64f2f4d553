//! A webhook: a stored cursor over an app's activity, and where its items go.

use std::fmt;

use async_trait::async_trait;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::app::{ActivityCursor, ActivityType, Claim, Result};
use crate::bytes::{hex_bytes, hmac};
use crate::player::AppId;
use crate::time::Timestamp;

hex_bytes! {
    /// A webhook's id.
    WebhookId, 16
}

/// All that is kept of a webhook.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Webhook {
    pub id: WebhookId,
    pub app: AppId,
    pub url: String,
    pub types: Vec<ActivityType>,
    pub secrets: WebhookSecrets,
    /// Rises with each edit by the app, so that an older delivery cannot overwrite the edit.
    pub revision: i64,
    pub progress: WebhookProgress,
}

/// The part of a webhook that delivering changes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct WebhookProgress {
    pub is_active: bool,
    /// It stands before the oldest item that has not been delivered.
    pub cursor: ActivityCursor,
    /// The time of the first failure since a delivered item last moved the cursor.
    pub failing_since: Option<Timestamp>,
    /// The receiver has asked for nothing more until then.
    pub not_before: Timestamp,
    pub last_failure: Option<WebhookFailure>,
}

/// An attempt that failed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct WebhookFailure {
    pub at: Timestamp,
    /// The answer's status. It is absent if no answer came in time, or the address is not allowed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<u16>,
}

/// The key that signs deliveries. It displays as Standard Webhooks spells it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct WebhookSecret(pub [u8; 32]);

impl fmt::Display for WebhookSecret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "whsec_{}", BASE64_STANDARD.encode(self.0))
    }
}

impl fmt::Debug for WebhookSecret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("WebhookSecret").finish_non_exhaustive()
    }
}

/// The current secret, and the previous one with the time at which it stops signing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct WebhookSecrets {
    pub current: WebhookSecret,
    pub previous: Option<(WebhookSecret, Timestamp)>,
}

impl WebhookSecrets {
    /// The header `webhook-signature` of a message that is sent `now`.
    pub(crate) fn sign(self, id: &str, now: Timestamp, body: &[u8]) -> String {
        let prefix = format!("{id}.{}.", now.millis() / 1000);
        let sign = |WebhookSecret(key)| {
            format!("v1,{}", BASE64_STANDARD.encode(hmac(&key, &[prefix.as_bytes(), body])))
        };
        match self.previous.filter(|&(_, until)| now < until) {
            Some((previous, _)) => format!("{} {}", sign(self.current), sign(previous)),
            None => sign(self.current),
        }
    }
}

/// An app's change to its webhook.
#[derive(Debug, Clone, Copy)]
pub enum WebhookEdit {
    /// Pauses or resumes it. Both restart the three days of retries.
    Active(bool),
    Cursor(ActivityCursor),
    Secrets(WebhookSecrets),
    Remove,
}

/// Keeps webhooks.
#[async_trait]
pub trait WebhookStore: Send + Sync {
    /// Claims the key and adds the webhook. It gives false if its app has `most` already.
    async fn add_webhook(&self, webhook: &Webhook, claim: Option<Claim>, most: u32)
    -> Result<bool>;

    /// An app's webhooks, oldest first.
    async fn webhooks_of(&self, app: AppId) -> Result<Vec<Webhook>>;

    async fn edit_webhook(
        &self,
        id: WebhookId,
        claim: Option<Claim>,
        edits: &[WebhookEdit],
    ) -> Result<()>;

    /// The active webhooks of apps that are not disabled.
    async fn active_webhooks(&self) -> Result<Vec<Webhook>>;

    /// Stores the progress of those webhooks that still have the revision given.
    async fn save_progress(&self, all: &[(WebhookId, i64, WebhookProgress)]) -> Result<()>;

    /// Takes or renews the lease on all deliveries. It returns false if another node holds it
    /// `now`.
    async fn lease_delivery(&self, now: Timestamp, until: Timestamp) -> Result<bool>;
}
