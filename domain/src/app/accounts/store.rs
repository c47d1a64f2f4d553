//! The port in which players, their tokens and their blocks are kept.

use std::hash::Hash;

use async_trait::async_trait;

use crate::app::{AuditEntry, Claim, Result};
use crate::player::{
    Account, AppId, Credential, Edit, Name, Player, PlayerId, Scope, TokenHash, TokenId, UserId,
};
use crate::time::Timestamp;

/// What a node needs to know of a player to let them in and to name them.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Identity {
    pub player: Player,
    pub is_suspended: bool,
    pub tokens: Vec<Pass>,
    /// The app whose user they are, with its id for them until they are erased.
    pub app: Option<(AppId, Option<UserId>)>,
}

/// What a node needs to know of a token.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Pass {
    pub hash: TokenHash,
    pub id: TokenId,
    pub scope: Scope,
    pub expires_at: Option<Timestamp>,
}

/// One player's refusal to meet another.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Block {
    pub blocker: PlayerId,
    pub blocked: PlayerId,
}

/// Decides how an account is to change, and what the audit log records of that.
pub type Editor<'a> = &'a (dyn Fn(&Account) -> Result<(Vec<Edit>, Vec<AuditEntry>)> + Sync);

/// Accounts, and the withdrawals that are due because one was suspended or erased.
#[async_trait]
pub trait AccountStore: Send + Sync {
    async fn add_player(&self, id: PlayerId, name: &Name, token: &Credential) -> Result<()>;

    /// Those of `ids` that exist, in any order.
    async fn identities(&self, ids: &[PlayerId]) -> Result<Vec<Identity>>;

    /// The player who holds `token`.
    async fn holder(&self, token: TokenHash) -> Result<Option<Identity>>;

    /// The player whom `app` calls `user`.
    async fn user(&self, app: AppId, user: &UserId) -> Result<Option<Identity>>;

    async fn account(&self, player: PlayerId) -> Result<Account>;

    /// Claims the key and makes the edits that `decide` finds, while the account is locked.
    async fn edit(&self, player: PlayerId, claim: Option<Claim>, decide: Editor<'_>) -> Result<()>;

    /// Every block that one of `players` has on another of them.
    async fn blocks_among(&self, players: &[PlayerId]) -> Result<Vec<Block>>;

    /// When a player's withdrawal fell due, unless there is none.
    async fn withdrawal(&self, player: PlayerId) -> Result<Option<Timestamp>>;

    /// Drops the withdrawal that fell due `at` that time.
    async fn close_withdrawal(&self, player: PlayerId, at: Timestamp) -> Result<()>;
}
