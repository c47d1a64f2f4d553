//! What is projected from a match so that it can be found: by listings, and when it is due.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{
    AbortReason, Clock, Match, MatchId, MatchResult, SeatKind, SeatState, Seq, Status, Visibility,
};
use crate::game::{RulesVersion, Seats};
use crate::player::{Player, PlayerId};
use crate::registry::{GameId, Options};
use crate::time::Timestamp;

/// The node that brings a bot's turn about plays it. After this long, any node may.
const BOT_HEAD_START: Duration = Duration::from_secs(1);

/// The part of a listing that a move does not change.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Outline {
    pub id: MatchId,
    pub game: GameId,
    /// The edition of the rules.
    #[schema(value_type = u16, minimum = 1)]
    pub rules_version: RulesVersion,
    pub options: Options,
    pub status: Status,
    /// Whether the creator chose the deal, and so may know it.
    pub seeded: bool,
    pub creator: PlayerId,
    /// Present in a rematch: the player who offered it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub offered_by: Option<PlayerId>,
    pub visibility: Visibility,
    /// Whether the result changes ratings.
    pub rated: bool,
    pub clock: Clock,
    pub created_at: Timestamp,
    /// Every seat, in order.
    pub seats: Vec<SeatState>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<MatchResult>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub abort_reason: Option<AbortReason>,
}

/// A player who finds a match among their own.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Member {
    pub player: PlayerId,
    /// Whether they hold a seat or an invitation, and are not just the creator.
    pub seated: bool,
    /// The seats for which they can move.
    pub plays: Seats,
}

impl Outline {
    /// The creator and everyone who is seated or invited, once each.
    pub fn members(&self) -> Vec<Member> {
        let mut players: Vec<_> = self.players().chain([self.creator]).collect();
        players.sort_unstable();
        players.dedup();
        let member = |player| {
            let mut seats = self.seats.iter().filter(move |seat| seat.player == Some(player));
            let playing = seats.clone().filter(|it| it.kind == SeatKind::Player && !it.forfeited);
            let plays = playing.map(|it| it.seat).collect();
            Member { player, seated: seats.next().is_some(), plays }
        };
        players.into_iter().map(member).collect()
    }

    /// Whose invitations its guests have.
    pub fn host(&self) -> PlayerId {
        self.offered_by.unwrap_or(self.creator)
    }

    /// Whose share of a node its bots use: its host's, or else that of its first player who has joined.
    pub fn bots_charged_to(&self) -> PlayerId {
        let joined = self.seats.iter().filter(|seat| seat.kind == SeatKind::Player);
        bots_charged_to(self.host(), joined.filter_map(|seat| seat.player))
    }

    /// Whether the match may still ask its bots for work.
    pub fn keeps_bots_busy(&self) -> bool {
        !self.status.is_over() && self.seats.iter().any(|seat| seat.kind == SeatKind::Bot)
    }

    pub(crate) fn players(&self) -> impl Iterator<Item = PlayerId> {
        self.seats.iter().filter_map(|seat| seat.player)
    }
}

fn bots_charged_to(host: PlayerId, players: impl IntoIterator<Item = PlayerId>) -> PlayerId {
    players.into_iter().next().filter(|_| host == PlayerId::SERVER).unwrap_or(host)
}

/// The part of a listing that every event changes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Progress {
    pub seq: Seq,
    pub to_move: Seats,
    pub updated_at: Timestamp,
    /// When the match next needs the server; never, once it is over.
    pub due_at: Option<Timestamp>,
}

/// A match in a listing. Apart from its label, it holds only what all who can see the match may.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, ToSchema)]
#[schema(as = MatchSummary)]
pub struct Summary {
    #[serde(flatten)]
    pub outline: Outline,
    pub seq: Seq,
    pub to_move: Seats,
    /// The time of the last event.
    pub updated_at: Timestamp,
    /// Shown only to whoever set it, and to their app.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>)]
    pub label: Option<Arc<str>>,
}

impl Summary {
    pub(crate) fn name_seats(&mut self, players: &[Player]) {
        for seat in &mut self.outline.seats {
            *seat = seat.clone().named_from(players);
        }
    }
}

impl Match {
    /// The match's entry in listings.
    pub fn outline(&self) -> Outline {
        let terms = self.creation();
        Outline {
            id: terms.id,
            game: terms.game,
            rules_version: terms.rules_version,
            options: terms.options.clone(),
            status: self.status(),
            seeded: terms.seed.is_some(),
            creator: terms.creator,
            offered_by: self.offered_by,
            visibility: terms.visibility,
            rated: terms.rated,
            clock: terms.clock,
            created_at: self.created_at(),
            seats: self.seats().map(|seat| self.seat_state(seat)).collect(),
            result: self.result().map(|result| (**result).clone()),
            abort_reason: self.abort_reason(),
        }
    }

    /// Whose share of a node its bots use, once it has started.
    pub(crate) fn bots_charged_to(&self) -> PlayerId {
        bots_charged_to(self.offered_by.unwrap_or(self.creation().creator), self.players())
    }

    /// How far the match has come, and when it next needs the server.
    pub fn progress(&self) -> Progress {
        Progress {
            seq: self.seq(),
            to_move: self.to_move(),
            updated_at: self.updated_at(),
            due_at: self.bot_due().into_iter().chain(self.next_deadline()).min(),
        }
    }

    /// From when any node may play for the waiting bot.
    pub(crate) fn bot_due(&self) -> Option<Timestamp> {
        self.waiting_bot().map(|_| self.updated_at() + BOT_HEAD_START)
    }

    /// Whether the match takes a place in the finishing order, which exports and figures follow.
    pub fn is_published(&self) -> bool {
        self.status() == Status::Finished && self.creation().visibility == Visibility::Public
    }
}
