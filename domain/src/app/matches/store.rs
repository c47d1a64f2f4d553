//! The storage port. Every adapter must pass the contract suite in `kharman-infra`.

use std::fmt::Debug;

use async_trait::async_trait;
use sha2::{Digest, Sha256};

use crate::bytes::hex_bytes;
use crate::game::{RulesVersion, Seat};
use crate::matches::{
    AbortReason, Event, EventData, ForfeitReason, Log, Match, MatchId, Outline, Progress, Record,
    Seq, Status, Summary,
};
use crate::player::{Caller, Name, Player, PlayerId, TokenHash};
use crate::proof::{EventHash, PublicKey, Secret};
use crate::registry::GameId;
use crate::stats::{Cohort, Figures, Rating};
use crate::time::Timestamp;

/// The store cannot be reached or cannot take more. The cause is for the operator's eyes.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Unavailable(pub String);

impl Unavailable {
    /// What [`EventStore::append`] gives when as many appends are waiting as may.
    pub fn queue_full() -> Self {
        Self("too many writes are waiting".to_owned())
    }
}

/// What every call to a store gives.
pub type Stored<T> = Result<T, Unavailable>;

/// Everything that Kharman keeps.
pub trait Store: EventStore + PlayerStore + ListingStore + FigureStore + Debug {}

impl<S: EventStore + PlayerStore + ListingStore + FigureStore + Debug> Store for S {}

/// The logs, and what is written with them.
#[async_trait]
pub trait EventStore: Send + Sync {
    /// Writes all of `append` durably, or none of it. It goes on even if the caller stops waiting.
    async fn append(&self, append: Append) -> Stored<Appended>;

    /// A match's whole log.
    async fn log(&self, id: MatchId) -> Stored<Option<Log>>;

    /// A match's events after `seq`, in order.
    async fn records_after(&self, id: MatchId, seq: Seq) -> Stored<Vec<Record>>;

    /// The request that claimed a retry key.
    async fn claim(&self, key: &RetryKey) -> Stored<Option<Claim>>;

    /// Whether the store would be given the claims of moves [abridged](Claim::abridged), which a
    /// node of the first release that shared it could not read.
    fn prefers_abridged_claims(&self) -> bool {
        false
    }

    /// Public finished matches in finishing order. No match ever appears before one already read.
    async fn published(
        &self,
        game: Option<GameId>,
        after: Place,
        limit: u32,
    ) -> Stored<Vec<(Place, Log)>>;

    /// The next few matches by id, with every trace of them, however damaged.
    async fn dossiers(&self, after: Option<MatchId>) -> Stored<Vec<Dossier>>;

    /// The number of matches.
    async fn count(&self) -> Stored<u64>;

    /// How many places in the finishing order were given out and are now gone.
    async fn lost_places(&self) -> Stored<i64>;

    /// Every key that has signed exports, oldest first.
    async fn public_keys(&self) -> Stored<Vec<PublicKey>>;

    /// Succeeds if the store answers, and takes writes as far as is known.
    async fn ping(&self) -> Stored<()>;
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
    pub outline: Option<Outline>,
    /// The match's game, if it now takes the next place in the finishing order.
    pub publish: Option<GameId>,
    /// Every player for whom this is a change.
    pub concerns: Vec<PlayerId>,
    /// Those of them whose part in the match ends here, with the match or because they leave it.
    pub departed: Vec<PlayerId>,
    /// A token that must still be valid.
    pub token: Option<TokenHash>,
    /// A retry key that must still be free.
    pub claim: Option<(RetryKey, Claim)>,
}

impl Append {
    /// The `records` of the `events` that lead from `base` to `state`, with no token or key.
    pub fn new(base: Base, records: Vec<Record>, events: &[Event], state: &Match) -> Self {
        let only_moves = events.iter().all(|it| matches!(it.data, EventData::MovePlayed { .. }));
        let leavers = events.iter().filter_map(|event| match event.data {
            EventData::PlayerLeft { player, .. } => Some(player),
            _ => None,
        });
        let mut concerns = state.players();
        concerns.extend(leavers);
        concerns.sort_unstable();
        concerns.dedup();
        let has_departed = |it: &PlayerId| {
            !only_moves && (state.status().is_over() || !state.players().contains(it))
        };
        Self {
            departed: concerns.iter().copied().filter(has_departed).collect(),
            concerns,
            id: state.id(),
            base,
            records,
            occasion: Occasion::of(events),
            progress: state.progress(),
            outline: (!only_moves).then(|| state.outline()),
            publish: state.is_published().then(|| state.creation().game),
            token: None,
            claim: None,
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

/// How an append came out. Only `Stored` changed anything.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Appended {
    Stored,
    /// The log does not end at its base, as when another append got there first.
    Conflict,
    /// The retry key is claimed.
    KeyTaken,
    /// The token is no longer valid, or may not act.
    TokenRevoked,
}

/// An `Idempotency-Key`, within the scope of the caller who sent it.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct RetryKey {
    /// A player, or none for the operator.
    pub owner: Option<PlayerId>,
    pub key: String,
}

hex_bytes! {
    /// A hash of what a request asked for.
    Fingerprint, 32
}

/// What a retry key was used for, and where in the log its answer is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Claim {
    pub fingerprint: Fingerprint,
    pub id: MatchId,
    pub seq: Seq,
    pub seat: Option<Seat>,
}

impl Claim {
    /// How many bytes of its fingerprint an abridged claim keeps. The rest are zeros.
    pub const ABRIDGED_BYTES: usize = 6;

    /// A short form, for a request that names its match and so needs no id to find its answer.
    /// The id is hashed into the fingerprint instead. That is enough to catch a key used twice by
    /// mistake, and no proof that the caller may see the match.
    pub fn abridged(self) -> Self {
        let hash = Sha256::new().chain_update(self.fingerprint.0).chain_update(self.id.as_bytes());
        let mut fingerprint = <[u8; 32]>::from(hash.finalize());
        fingerprint[Self::ABRIDGED_BYTES..].fill(0);
        Self { fingerprint: fingerprint.into(), id: [0; 16].into(), ..self }
    }

    /// Whether this has the form that [`Claim::abridged`] gives.
    pub fn is_abridged(&self) -> bool {
        let rest = self.fingerprint.as_bytes().iter().skip(Self::ABRIDGED_BYTES);
        rest.chain(self.id.as_bytes()).all(|&byte| byte == 0)
    }
}

/// A place in the finishing order, from 1.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place(pub i64);

/// All that the store holds about one match id, read at one moment.
#[derive(Debug, Clone)]
pub struct Dossier {
    /// A missing or malformed secret or hash reads as zeros, and so fails an audit.
    pub log: Log,
    /// The `seq` that its listing has reached.
    pub listed_seq: Option<Seq>,
    /// The game under which it has a place in the finishing order, as stored.
    pub published_as: Option<String>,
}

/// How new an answer about players must be.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Freshness {
    /// As of now.
    Current,
    /// As of this node's last append or `Current` read, which may spare a query.
    Recent,
}

/// Players, with their names and tokens.
#[async_trait]
pub trait PlayerStore: Send + Sync {
    async fn add_player(&self, id: PlayerId, name: &Name, token: TokenHash) -> Stored<()>;

    /// Changes the player who holds `token`, and says whether anyone did.
    async fn amend_player(&self, token: TokenHash, amendment: Amendment) -> Stored<bool>;

    /// The player who holds `token`.
    async fn bearer(&self, token: TokenHash, freshness: Freshness) -> Stored<Option<PlayerId>>;

    /// Those of `ids` that exist, in any order.
    async fn players(&self, ids: &[PlayerId], freshness: Freshness) -> Stored<Vec<Player>>;
}

/// A change to a player.
#[derive(Debug, Clone)]
pub enum Amendment {
    Rename(Name),
    Rotate(TokenHash),
    /// The name and the token go, and the id stays.
    Erase,
}

/// The projection by which matches are found.
#[async_trait]
pub trait ListingStore: Send + Sync {
    /// Public matches and the caller's own, newest first, without names.
    async fn list(&self, caller: Caller, filter: &ListFilter) -> Stored<Vec<Summary>>;

    /// The last `seq` of each of these matches.
    async fn latest(&self, ids: &[MatchId]) -> Stored<Vec<(MatchId, Seq)>>;

    /// A page of the matches that need the server by `now`, the longest waiting first.
    async fn due(&self, now: Timestamp, after: Option<Due>) -> Stored<Vec<Due>>;

    /// The number of a creator's matches that have bots and are not over.
    async fn bot_matches(&self, creator: PlayerId) -> Stored<u64>;

    /// Forgets every listing.
    async fn clear_listings(&self) -> Stored<()>;

    /// Lists matches again, but for what an append has written since the listings were cleared.
    async fn relist(&self, listings: Vec<(Outline, Progress)>) -> Stored<()>;
}

/// When a match needs the server, and which.
pub type Due = (Timestamp, MatchId);

/// Which matches to list.
#[derive(Debug, Clone, Copy)]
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

impl ListFilter {
    /// The newest matches, of any kind.
    pub const fn newest(limit: u32) -> Self {
        Self {
            game: None,
            status: None,
            player: None,
            my_turn: false,
            invited: false,
            creator: None,
            before: None,
            limit,
        }
    }
}

/// The projection of statistics and ratings, which follows the finishing order.
#[async_trait]
pub trait FigureStore: Send + Sync {
    /// How far the finishing order has been counted.
    async fn bookmark(&self) -> Stored<Bookmark>;

    /// The figures of each cohort of one edition of a game.
    async fn figures(&self, game: GameId, version: RulesVersion) -> Stored<Vec<(Cohort, Figures)>>;

    /// The ratings that these players have, in every game.
    async fn ratings(&self, players: &[PlayerId]) -> Stored<Vec<Rated>>;

    /// The best-rated players of a game, the best first.
    async fn leaders(&self, game: GameId, limit: u32) -> Stored<Vec<Rated>>;

    /// Saves new totals, unless the bookmark has moved from `count.from`.
    async fn save_count(&self, count: Count) -> Stored<()>;

    /// Forgets all figures and ratings, and moves the bookmark to the start.
    async fn clear_figures(&self) -> Stored<()>;
}

/// A position in the finishing order.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Bookmark {
    pub place: Place,
    /// Rises with every save and clear, so that a bookmark never comes back.
    pub revision: i64,
}

/// A player's rating in a game.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Rated {
    pub game: GameId,
    pub player: PlayerId,
    pub rating: Rating,
}

/// The totals that changed by counting on from a bookmark.
#[derive(Debug, Clone)]
pub struct Count {
    pub from: Bookmark,
    pub to: Place,
    pub figures: Vec<(Cohort, Figures)>,
    pub ratings: Vec<Rated>,
}
