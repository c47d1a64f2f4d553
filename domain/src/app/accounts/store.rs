//! The ports for tokens, blocks and suspension.

use async_trait::async_trait;

use super::store::{Appended, Claim, Freshness, RetryKey, Stored};
use crate::player::{Account, Edit, PlayerId, Scope, TokenHash};
use crate::time::Timestamp;

/// Who may do what, and with whom.
#[async_trait]
pub trait Permissions: Send + Sync {
    /// Who holds `token`, and what it allows.
    async fn holder(&self, token: TokenHash, freshness: Freshness) -> Stored<Option<TokenHolder>>;

    /// A number that differs after any change to any player. `Recent` answers are then as new.
    async fn revision(&self) -> Stored<i64>;

    /// Those of `players` who are suspended.
    async fn suspended(&self, players: &[PlayerId]) -> Stored<Vec<PlayerId>>;

    /// Every block that one of `players` has on another of them.
    async fn blocks_among(&self, players: &[PlayerId]) -> Stored<Vec<Block>>;
}

/// The player behind a token.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TokenHolder {
    pub player: PlayerId,
    pub(crate) scope: Scope,
    pub(crate) is_suspended: bool,
}

impl TokenHolder {
    pub const fn new(player: PlayerId, scope: Scope, is_suspended: bool) -> Self {
        Self { player, scope, is_suspended }
    }
}

/// One player's refusal to meet another.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Block {
    pub(crate) blocker: PlayerId,
    pub blocked: PlayerId,
}

impl Block {
    pub const fn new(by: PlayerId, blocked: PlayerId) -> Self {
        Self { blocker: by, blocked }
    }
}

/// Accounts, and the withdrawals that are due because one was suspended or erased.
#[async_trait]
pub trait AccountStore: Permissions {
    /// A player's account. No part of it is older than its `revision`.
    async fn account(&self, player: PlayerId) -> Stored<Option<Account>>;

    /// Makes all of `edits` and claims the retry key, unless the account has changed since it was read.
    async fn edit(
        &self,
        account: &Account,
        edits: &[Edit],
        claim: Option<(RetryKey, Claim)>,
    ) -> Stored<Appended>;

    /// A page of the withdrawals that are due by `now`, the longest waiting first.
    async fn withdrawals(
        &self,
        now: Timestamp,
        after: Option<(Timestamp, PlayerId)>,
    ) -> Stored<Vec<(Timestamp, PlayerId)>>;

    /// When a player's withdrawal fell due, unless there is none.
    async fn withdrawal(&self, player: PlayerId) -> Stored<Option<Timestamp>>;

    /// Drops the withdrawal that fell due `at` that time.
    async fn close_withdrawal(&self, player: PlayerId, at: Timestamp) -> Stored<()>;
}
