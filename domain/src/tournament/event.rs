//! What can happen in a tournament.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Points, Standing, Terms, TournamentId};
use crate::bytes::hex_bytes;
use crate::game::Seat;
use crate::matches::{MatchId, Seq};
use crate::player::PlayerId;
use crate::proof::EventHash;
use crate::time::Timestamp;

hex_bytes! {
    /// The random bytes from which a tournament's draw follows.
    pub(crate) struct Lot, 32
}

/// One entry of a tournament's log.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, ToSchema)]
#[schema(as = TournamentEvent)]
pub struct Event {
    pub seq: Seq,
    /// The time as it was hashed. It is plain text, since a client would respell a date-time.
    #[schema(value_type = String, examples("2030-01-31T12:00:00.000Z"))]
    pub(crate) at: Timestamp,
    pub(crate) data: EventData,
    pub(crate) hash: EventHash,
}

/// What happened.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[schema(as = TournamentEventData)]
pub(crate) enum EventData {
    /// It was created. Always the first event.
    Created {
        id: TournamentId,
        creator: PlayerId,
        terms: Box<Terms>,
        /// The version of the rules by which it is paired and ranked. Absent for version 1.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[schema(minimum = 2, examples(2))]
        version: Option<u32>,
    },
    /// A player entered.
    EntrantJoined { player: PlayerId },
    /// A player is out: before the start without a trace, and after it with the points that they have.
    EntrantLeft {
        player: PlayerId,
        reason: Withdrawal,
        /// Present if they were `expelled`.
        #[serde(skip_serializing_if = "Option::is_none")]
        by: Option<Authority>,
    },
    /// Entries closed. The server's random `lot` makes the draw.
    Started { round_count: u16, lot: Lot },
    /// The next round began.
    RoundPaired { tables: Vec<Seating>, byes: Vec<Bye> },
    /// A table's match is over.
    TableEnded {
        #[serde(rename = "match")]
        id: MatchId,
        ending: Ending,
    },
    /// A table counts for what the ruling says, however its match ends.
    TableRuled {
        #[serde(rename = "match")]
        id: MatchId,
        ruling: Ruling,
    },
    /// No round follows, and rulings are still taken for `appeal_within`.
    AppealsOpened { reason: FinishReason },
    /// It is over, with these standings.
    Finished { reason: FinishReason, standings: Vec<Standing> },
    /// It is over, with no result.
    Aborted { reason: AbortReason },
}

/// Who plays a table.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = TournamentSeating)]
pub struct Seating {
    #[serde(rename = "match")]
    pub id: MatchId,
    /// Each seat's entrant, by their number in the standings.
    pub(crate) entrants: [u16; 2],
}

/// An entrant who has no table in a round.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = TournamentBye)]
pub struct Bye {
    pub entrant: u16,
    pub points: Points,
    /// In a round robin, the withdrawn entrant whom they were to meet.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub against: Option<u16>,
}

/// How a table's match ended.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = TableEnding)]
pub struct Ending {
    /// The hash of the match's last event.
    pub(crate) head: EventHash,
    pub outcome: Outcome,
    /// What that gives each seat.
    pub points: [Points; 2],
    /// The seats that declined or did not come.
    pub(crate) absent: Vec<Seat>,
}

/// What sort of ending a table had.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = TableOutcome)]
pub enum Outcome {
    /// The match has a result.
    Played,
    /// It never started, and one seat was not at fault.
    Walkover,
    /// Nobody came, or it was aborted in play.
    Void,
}

/// What a table counts for, by someone's word.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = TableRuling)]
pub struct Ruling {
    /// What each seat gets.
    pub points: [Points; 2],
    pub reason: String,
    pub by: Authority,
}

/// Who runs a tournament.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = TournamentAuthority)]
pub enum Authority {
    Creator,
    Operator,
}

/// Why an entrant is out.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = WithdrawalReason)]
pub enum Withdrawal {
    /// They withdrew.
    Left,
    /// They were erased or suspended.
    Removed,
    /// They missed two rounds in a row.
    Absent,
    /// The tournament's creator or the operator took them out.
    Expelled,
}

/// How a tournament came to its result.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = TournamentFinishReason)]
pub(crate) enum FinishReason {
    /// Every round was played.
    Completed,
    /// Those who were left in a Swiss could not all be given a new opponent.
    NoPairing,
}

/// Why a tournament has no result.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = TournamentAbortReason)]
pub(crate) enum AbortReason {
    /// Its creator called it off.
    Creator,
    /// The operator called it off.
    Operator,
    /// It was not started within 30 days.
    Expired,
}
