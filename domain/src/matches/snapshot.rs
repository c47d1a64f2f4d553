//! A match as one viewer is sent it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::chain::{Commitment, EventHash};
use super::{
    AbortReason, Clock, FinishReason, ForfeitReason, Fork, Match, MatchId, Occupant, Seq, Status,
    Viewpoint, Visibility,
};
use crate::bot::Level;
use crate::game::{DealSeed, RulesVersion, Seat, Seats, SourcePoints, Viewer};
use crate::player::{Name, Player, PlayerId, name_of};
use crate::registry::{GameId, Move, Options, Table, View};
use crate::signature::PublicKey;
use crate::time::Timestamp;
use crate::tournament::TournamentId;

/// A match at one event, from one viewpoint.
#[derive(Debug, Serialize, ToSchema)]
#[schema(as = Match)]
pub struct Snapshot {
    pub id: MatchId,
    pub game: GameId,
    /// The edition of the rules.
    #[schema(value_type = u16, minimum = 1)]
    pub rules_version: RulesVersion,
    pub options: Options,
    pub status: Status,
    pub seq: Seq,
    /// The last event's hash. Keep it: it is your receipt for the log so far.
    pub head: EventHash,
    pub commitment: Commitment,
    /// Whether the creator chose the deal, and so may know it.
    pub seeded: bool,
    /// The chosen deal seed; shown only with `reveal=true`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<DealSeed>,
    pub creator: PlayerId,
    pub visibility: Visibility,
    /// Whether the result changes ratings.
    pub rated: bool,
    pub clock: Clock,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fork: Option<Fork>,
    pub created_at: Timestamp,
    /// The time of the last event.
    pub updated_at: Timestamp,
    /// Every seat, in order.
    pub seats: Vec<SeatState>,
    pub to_move: Seats,
    /// Whose view this is; absent for a spectator.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seat: Option<Seat>,
    /// Absent until the match starts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub view: Option<View>,
    /// What each seat would score if the game ended now; absent until the match starts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scores: Option<Vec<i32>>,
    /// Every move that `seat` may make now, each ready to post as `move`.
    pub legal_moves: Vec<Move>,
    /// With `lang`: a few lines that describe the match as this viewer sees it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<Vec<String>>,
    /// With `lang`: a label for each of `legal_moves`, in their order. Each has at most 80
    /// characters, and no two are the same.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub move_texts: Option<Vec<String>>,
    /// Present once the match is finished.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<MatchResult>,
    /// Present once the match is aborted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub abort_reason: Option<AbortReason>,
    /// While the match is open: when it is aborted unless everyone has joined, if it has such a time.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub join_by: Option<Timestamp>,
    /// Present once the match is over and one of its players has asked for a rematch.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rematch: Option<MatchId>,
    /// Present if the match is a table of that tournament.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tournament: Option<TournamentId>,
    /// Shown only to whoever set it, and to their app.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>)]
    pub label: Option<Arc<str>>,
}

/// How a match came out.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct MatchResult {
    /// Each seat's score.
    pub scores: Vec<i32>,
    /// Each seat's rank from 1. Level seats share one; forfeited seats share the last.
    #[schema(value_type = Vec<u32>)]
    pub ranks: Vec<u8>,
    pub reason: FinishReason,
    /// The scores by source.
    pub breakdown: Vec<SourcePoints>,
}

/// One seat of a match.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct SeatState {
    pub seat: Seat,
    pub kind: SeatKind,
    /// Who holds the seat or is invited to it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub player: Option<PlayerId>,
    /// That player's present name; absent if they were erased.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<Name>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub level: Option<Level>,
    /// When the seat forfeits unless it has moved. Listings leave it out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deadline: Option<Timestamp>,
    /// Whether its player is out, so that an easy bot plays it.
    pub forfeited: bool,
    /// Why it is forfeited. Listings leave it out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub forfeit_reason: Option<ForfeitReason>,
    /// The key with which it signs its moves. Listings leave it out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub signing_key: Option<PublicKey>,
}

/// What sort of occupant a seat has.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum SeatKind {
    /// Anyone may join.
    Open,
    /// Kept for a player who has not joined yet.
    Invited,
    /// A player.
    Player,
    /// A bot.
    Bot,
}

impl SeatState {
    pub(super) fn named_from(self, players: &[Player]) -> Self {
        Self { name: self.player.and_then(|id| name_of(players, id)), ..self }
    }
}

impl Match {
    /// The match from a granted viewpoint, with the names of its `players`.
    pub fn snapshot(&self, viewpoint: Viewpoint, players: &[Player]) -> Snapshot {
        let terms = self.creation();
        let viewer = viewpoint.viewer();
        let mover = viewpoint.seat().filter(|&seat| self.to_move().contains(seat));
        let legal_moves = self.table().zip(mover).map(|(table, seat)| table.legal_moves(seat));
        let seats = self.seats().map(|seat| SeatState {
            deadline: self.deadline(seat),
            forfeit_reason: self.forfeit(seat),
            signing_key: self.signing_key(seat),
            ..self.seat_state(seat).named_from(players)
        });
        Snapshot {
            id: terms.id,
            game: terms.game,
            rules_version: terms.rules_version,
            options: terms.options.clone(),
            status: self.status(),
            seq: self.seq(),
            head: self.head(),
            commitment: terms.commitment,
            seeded: terms.seed.is_some(),
            seed: terms.seed.filter(|_| viewer == Viewer::Omniscient),
            creator: terms.creator,
            visibility: terms.visibility,
            rated: terms.rated,
            clock: terms.clock,
            fork: terms.fork,
            created_at: self.created_at(),
            updated_at: self.updated_at(),
            seats: seats.collect(),
            to_move: self.to_move(),
            seat: viewpoint.seat(),
            view: self.table().map(|table| table.view(viewer)),
            scores: self.table().map(Table::scores),
            legal_moves: legal_moves.unwrap_or_default(),
            text: None,
            move_texts: None,
            result: self.result().map(|result| (**result).clone()),
            abort_reason: self.abort_reason(),
            join_by: None,
            rematch: None,
            tournament: None,
            label: None,
        }
    }

    /// What changes about a seat only with an event other than a move.
    pub(super) fn seat_state(&self, seat: Seat) -> SeatState {
        let occupant = self.occupant(seat);
        let (kind, level) = match occupant {
            Occupant::Open {} => (SeatKind::Open, None),
            Occupant::Invited { .. } => (SeatKind::Invited, None),
            Occupant::Player { .. } => (SeatKind::Player, None),
            Occupant::Bot { level } => (SeatKind::Bot, Some(level)),
        };
        let (player, forfeited) = (occupant.player(), self.forfeit(seat).is_some());
        let (name, deadline, forfeit_reason, signing_key) = Default::default();
        SeatState {
            seat,
            kind,
            player,
            name,
            level,
            deadline,
            forfeited,
            forfeit_reason,
            signing_key,
        }
    }
}
