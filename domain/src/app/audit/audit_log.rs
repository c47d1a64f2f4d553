//! The audit log: what the operator, the server and accounts' owners did outside any match's log.

use std::cmp::Reverse;
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use serde::Serialize;
use strum::{EnumString, IntoStaticStr};
use utoipa::ToSchema;

use crate::app::{Environment, Matches, Result, Session};
use crate::bytes::serde_as_text;
use crate::json::Invalid;
use crate::matches::{MatchId, Rejection};
use crate::player::{Caller, Edit, PlayerId, TokenId, check_line};
use crate::time::Timestamp;

/// A match has at most one `hands_read` in this long.
const READS_APART: Duration = Duration::from_mins(1);
const MAX_REASON_CHARS: u64 = 200;

/// One act. It names players by id alone.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, ToSchema)]
pub struct AuditEntry {
    pub at: Timestamp,
    pub action: AuditAction,
    /// `operator`, `server`, or the id of a player or an app.
    #[schema(value_type = String, pattern = "^(operator|server|[0-9a-f]{32})$")]
    pub actor: Actor,
    /// The match that it concerns.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub r#match: Option<MatchId>,
    /// The player whom it concerns.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub player: Option<PlayerId>,
    /// The token that was issued or revoked, as events name it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub token: Option<TokenId>,
    /// What the operator gave as the reason.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

/// What was done.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema, EnumString, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum AuditAction {
    /// The operator was shown cards that a stranger would not be.
    HandsRead,
    /// The operator aborted a match.
    MatchAborted,
    PlayerSuspended,
    PlayerReinstated,
    PlayerRenamed,
    PlayerErased,
    TokenIssued,
    TokenRevoked,
    /// At this time a node could not take moves, so clocks got a grace.
    Outage,
    /// The server went on from a backup.
    Restored,
}

/// Who acted.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Actor {
    Operator,
    Server,
    /// A player or an app. Their ids are random, so none is both.
    Id([u8; 16]),
}

impl fmt::Display for Actor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Operator => f.write_str("operator"),
            Self::Server => f.write_str("server"),
            Self::Id(id) => crate::bytes::write(id, f),
        }
    }
}

impl FromStr for Actor {
    type Err = crate::NotHex;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "operator" => Ok(Self::Operator),
            "server" => Ok(Self::Server),
            id => crate::bytes::parse(id).map(Self::Id),
        }
    }
}

serde_as_text!(Actor);

impl AuditEntry {
    /// An act that concerns no one match or player.
    pub const fn new(at: Timestamp, action: AuditAction, actor: Actor) -> Self {
        Self { at, action, actor, r#match: None, player: None, token: None, reason: None }
    }

    /// An entry for each edit of a player's account that the log records.
    pub(crate) fn of_edits(
        edits: &[Edit],
        player: PlayerId,
        (at, actor, reason): (Timestamp, Actor, Option<&Reason>),
    ) -> Vec<Self> {
        let entry = |edit: &Edit| {
            let (action, token) = match *edit {
                Edit::Issue(ref token) => (AuditAction::TokenIssued, Some(token.grant.id)),
                Edit::Revoke(id) => (AuditAction::TokenRevoked, Some(id)),
                Edit::Rename(_) => (AuditAction::PlayerRenamed, None),
                Edit::Suspend(_) => (AuditAction::PlayerSuspended, None),
                Edit::Reinstate => (AuditAction::PlayerReinstated, None),
                Edit::Erase(_) => (AuditAction::PlayerErased, None),
                Edit::Expire(_) | Edit::Block(_) | Edit::Unblock(_) => return None,
            };
            let reason = reason.map(|it| it.0.clone());
            Some(Self { player: Some(player), token, reason, ..Self::new(at, action, actor) })
        };
        edits.iter().filter_map(entry).collect()
    }

    /// The operator's abort of a match.
    pub(crate) fn of_abort(at: Timestamp, id: MatchId, reason: Option<&Reason>) -> Self {
        let entry = Self::new(at, AuditAction::MatchAborted, Actor::Operator);
        Self { r#match: Some(id), reason: reason.map(|it| it.0.clone()), ..entry }
    }
}

/// One line in which the operator says why.
#[derive(Debug, Clone)]
pub struct Reason(String);

impl Reason {
    pub fn new(text: String) -> Result<Self, Invalid> {
        check_line("reason", &text, MAX_REASON_CHARS).map(|()| Self(text))
    }

    pub(crate) fn fixed(text: &'static str) -> Self {
        Self(text.to_owned())
    }
}

/// An entry's place in the log. The number orders those of one millisecond.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct AuditCursor {
    pub at: Timestamp,
    pub number: i64,
}

impl fmt::Display for AuditCursor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.at.millis(), self.number)
    }
}

impl FromStr for AuditCursor {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parts = text.split_once('.').and_then(|(at, it)| at.parse().ok().zip(it.parse().ok()));
        let (at, number) = parts.ok_or("expected the `next_cursor` of a page")?;
        Ok(Self { at: Timestamp::from_millis(at), number })
    }
}

serde_as_text!(AuditCursor);

/// Some of the entries.
#[derive(Debug, Clone, Copy)]
pub enum AuditScope {
    All,
    Player(PlayerId),
    Match(MatchId),
    /// Those of the matches in which the player has a seat.
    MatchesOf(PlayerId),
    /// The outages and restores between two times.
    Server(Timestamp, Timestamp),
}

/// Keeps the audit log. An entry that goes with a write is stored by that write.
#[async_trait]
pub trait AuditStore: Send + Sync {
    /// Adds `entry`, unless the same action was recorded for its match within the last `apart`.
    async fn record_once(&self, entry: &AuditEntry, apart: Duration) -> Result<()>;

    /// The newest `limit` entries of a scope that are older than `before`.
    async fn entries(
        &self,
        scope: AuditScope,
        before: Option<AuditCursor>,
        limit: u32,
    ) -> Result<Vec<(AuditCursor, AuditEntry)>>;
}

/// Reads the audit log, and records what the operator is shown.
pub struct AuditLog {
    pub(crate) store: Arc<dyn AuditStore>,
    pub(crate) matches: Arc<Matches>,
    pub(crate) environment: Environment,
}

impl AuditLog {
    /// Records that the operator reads a match's hidden cards. Call it before showing them.
    pub(crate) async fn note_hands_read(&self, id: MatchId) -> Result<()> {
        let entry =
            AuditEntry::new(self.environment.now(), AuditAction::HandsRead, Actor::Operator);
        self.store.record_once(&AuditEntry { r#match: Some(id), ..entry }, READS_APART).await
    }

    /// The entries that the caller may read, newest first. Those of a match include the outages and
    /// restores during it.
    pub async fn read(
        &self,
        session: Session,
        (id, player): (Option<MatchId>, Option<PlayerId>),
        before: Option<AuditCursor>,
        limit: u32,
    ) -> Result<Vec<(AuditCursor, AuditEntry)>> {
        let caller = session.caller();
        if player.is_some_and(|it| caller != Caller::Operator && caller != Caller::Player(it)) {
            return Err(Rejection::Forbidden("you can read only what concerns you").into());
        }
        let scopes = match (id, player) {
            (Some(_), Some(_)) => {
                return Err(Invalid::new("player", "ask for a match or a player, not both").into());
            }
            (Some(id), None) => self.scopes_of(caller, id).await?.into(),
            (None, Some(player)) => vec![AuditScope::Player(player)],
            (None, None) if caller == Caller::Operator => vec![AuditScope::All],
            (None, None) => {
                let me = session.player()?;
                vec![AuditScope::Player(me), AuditScope::MatchesOf(me)]
            }
        };
        let mut entries = Vec::new();
        for scope in scopes {
            entries.extend(self.store.entries(scope, before, limit).await?);
        }
        entries.sort_by_key(|&(cursor, _)| Reverse(cursor));
        entries.truncate(limit as usize);
        Ok(entries)
    }

    async fn scopes_of(&self, caller: Caller, id: MatchId) -> Result<[AuditScope; 2]> {
        let state = self.matches.current(id).await?;
        state.admit(caller)?;
        if !state.involves(caller) {
            return Err(Rejection::Forbidden("only its players can read a match's entries").into());
        }
        let end =
            if state.status().is_over() { state.updated_at() } else { self.environment.now() };
        Ok([AuditScope::Match(id), AuditScope::Server(state.created_at(), end)])
    }
}
