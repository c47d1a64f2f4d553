//! The ports in which matches are kept and found.

use std::sync::Arc;

use async_trait::async_trait;
use tokio::sync::OnceCell;

use crate::app::{Arrangement, AuditEntry, Claim, Label, MatchTouch, Result, Touch, Update};
use crate::matches::{
    AbortReason, Change, Event, EventData, ForfeitReason, Log, MatchId, Outline, Progress, Record,
    Seq, Status, Summary,
};
use crate::player::{Caller, PlayerId, TokenHash};
use crate::proof::{EventHash, Secret};
use crate::registry::GameId;

/// Matches' logs, and what is written with them.
#[async_trait]
pub trait MatchStore: Send + Sync {
    /// Writes all of `append` durably, or none of it. It goes on even if the caller stops waiting.
    ///
    /// It fails with `Unauthorized` if the token is revoked or its player suspended, and with
    /// `QueueFull` if as many appends are waiting as may.
    async fn append(&self, append: Append) -> Result<Appended>;

    /// A match's whole log.
    async fn log(&self, id: MatchId) -> Result<Option<Log>>;

    /// A match's events after `seq`, in order.
    async fn records_after(&self, id: MatchId, seq: Seq) -> Result<Vec<Record>>;
}

/// New events of one match, and all that must be written in the same transaction.
#[derive(Debug, Clone)]
pub struct Append {
    pub id: MatchId,
    pub base: Base,
    pub records: Vec<Record>,
    pub occasion: Occasion,
    pub progress: Progress,
    /// Given if it changed.
    pub outline: Option<Box<Outline>>,
    /// The match's game, if it now takes the next place in the finishing order.
    pub publish: Option<GameId>,
    /// The players whose part in the match ends here, with the match or because they leave it.
    pub departed: Vec<PlayerId>,
    /// The deadline to join a player's own new match.
    pub arrangement: Option<Box<Arrangement>>,
    /// A token that must still be valid for its player.
    pub token: Option<(PlayerId, TokenHash)>,
    /// A retry key that must still be free. That of a move need only be free in its match.
    pub claim: Option<Claim>,
    /// The label of a new match.
    pub label: Option<Arc<Label>>,
    /// What the audit log records of it.
    pub audit: Option<Box<AuditEntry>>,
    /// What the commit tells this node's tail.
    pub touch: Touch,
}

impl Append {
    /// A change that builds on `base`, with no token or key.
    pub fn new(base: Base, Change { state, records, events }: Change) -> Self {
        Self::of(base, records, &Update::new(state.into(), events))
    }

    pub(crate) fn of(base: Base, records: Vec<Record>, update: &Arc<Update>) -> Self {
        let Update { state, events, .. } = &**update;
        let only_moves = events.iter().all(|it| matches!(it.data, EventData::MovePlayed { .. }));
        let mut players = state.players();
        players.extend(events.iter().filter_map(|event| match event.data {
            EventData::PlayerLeft { player, .. } => Some(player),
            _ => None,
        }));
        players.sort_unstable();
        players.dedup();
        let has_departed = |it: &PlayerId| {
            !only_moves && (state.status().is_over() || !state.players().contains(it))
        };
        let departed = players.iter().copied().filter(has_departed).collect();
        let digest = Some(state.digest(events, &players).into());
        let update = OnceCell::new_with(Some(Arc::clone(update)));
        Self {
            id: state.id(),
            base,
            records,
            occasion: Occasion::of(events),
            progress: state.progress(),
            outline: (!only_moves).then(|| state.outline().into()),
            publish: state.is_published().then(|| state.creation().game),
            departed,
            arrangement: None,
            token: None,
            claim: None,
            audit: None,
            label: None,
            touch: Touch::Match(
                MatchTouch { id: state.id(), seq: state.seq(), players, digest, update }.into(),
            ),
        }
    }
}

/// What has led to an append, so that a store can keep many of one kind from holding up another.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Occasion {
    /// A move, for which a clock may be running.
    Move,
    /// Time has run out.
    Deadline,
    /// Anything else, such as creating or joining a match.
    Command,
}

impl Occasion {
    fn of(events: &[Event]) -> Self {
        match events.first().map(|event| &event.data) {
            Some(EventData::MovePlayed { .. }) => Self::Move,
            Some(
                EventData::SeatForfeited { reason: ForfeitReason::Timeout, .. }
                | EventData::MatchAborted { reason: AbortReason::Expired },
            ) => Self::Deadline,
            _ => Self::Command,
        }
    }
}

/// What an append builds on. It is stored only if the match's log ends there.
#[derive(Debug, Clone, Copy)]
pub enum Base {
    /// Nothing: it creates the match, with this secret.
    New(Secret),
    /// The event with this hash.
    After(EventHash),
}

impl Base {
    /// The hash with which the log must end, if there must be a log.
    pub const fn head(self) -> Option<EventHash> {
        if let Self::After(head) = self { Some(head) } else { None }
    }
}

/// How an append came out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Appended {
    Stored,
    /// The log does not end at its base, as when another append got there first.
    Conflict,
}

/// The projection by which matches are found.
#[async_trait]
pub trait ListingStore: Send + Sync {
    /// Public matches and the caller's own, newest first, without names.
    async fn list(&self, caller: Caller, filter: &ListFilter) -> Result<Vec<Summary>>;

    /// The matches that are not over in which a player has a seat or an invitation.
    async fn live_matches(&self, player: PlayerId) -> Result<Vec<MatchId>>;

    /// The number of a creator's matches that have bots and are not over.
    async fn bot_matches(&self, creator: PlayerId) -> Result<u64>;

    /// The open matches that `host` created or offered, and `guest` has neither joined nor declined.
    async fn unanswered(&self, host: PlayerId, guest: PlayerId) -> Result<Vec<MatchId>>;
}

/// Which matches to list.
#[derive(Debug, Clone, Copy, Default)]
pub struct ListFilter {
    pub game: Option<GameId>,
    pub status: Option<Status>,
    /// Only those in which this player holds a seat or an invitation.
    pub player: Option<PlayerId>,
    /// Only those in which the caller is to move.
    pub my_turn: bool,
    /// Only those to which the caller has an invitation that they have not answered.
    pub invited: bool,
    /// Only those that this player made.
    pub creator: Option<PlayerId>,
    /// Only those older than this one.
    pub before: Option<MatchId>,
    pub limit: u32,
}
