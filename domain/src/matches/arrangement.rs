//! Matches with a deadline to join.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::signing::check_key;
use super::{
    AbortReason, Blueprint, Clock, Command, Creation, EventData, Joining, LogVersion, Match,
    Occupant, Rejection, SeatRequest, Status, Visibility,
};
use crate::game::{RulesVersion, Seats};
use crate::json::Invalid;
use crate::player::{Caller, PlayerId};
use crate::registry::{GameId, Options};
use crate::time::Timestamp;

const DAY: u32 = 24 * 60 * 60;

/// The seconds that players have to join a match.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(try_from = "u32")]
#[schema(value_type = u32, minimum = 1, maximum = 604_800, examples(30))]
pub struct JoinWithin(u32);

impl JoinWithin {
    /// One period of `clock`, from 30 seconds to a day: those who play slowly also look in seldom.
    pub fn suiting(clock: Clock) -> Self {
        Self(clock.seconds_per_move.clamp(30, DAY))
    }

    pub(crate) fn duration(self) -> Duration {
        Duration::from_secs(self.0.into())
    }
}

impl Default for JoinWithin {
    fn default() -> Self {
        Self(30)
    }
}

impl TryFrom<u32> for JoinWithin {
    type Error = Invalid;

    fn try_from(seconds: u32) -> Result<Self, Invalid> {
        let fits = (1..=7 * DAY).contains(&seconds);
        let refusal = || Invalid::new("", "the time to join is from 1 second to 7 days (604800)");
        fits.then_some(Self(seconds)).ok_or_else(refusal)
    }
}

/// A match that the server is to make, in a form that can be kept until it has.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Plan {
    pub(crate) game: GameId,
    pub(crate) rules_version: RulesVersion,
    pub(crate) options: Options,
    pub(crate) seats: Vec<SeatRequest>,
    pub(crate) visibility: Visibility,
    pub(crate) rated: bool,
    pub(crate) clock: Clock,
}

impl Plan {
    pub(crate) fn players(&self) -> impl Iterator<Item = PlayerId> {
        self.seats.iter().filter_map(|seat| seat.by(PlayerId::SERVER).player())
    }
}

impl From<Plan> for Blueprint {
    fn from(Plan { game, rules_version, options, seats, visibility, rated, clock }: Plan) -> Self {
        Self { rules_version, options, visibility, rated, clock, ..Self::new(game, seats) }
    }
}

impl Match {
    /// What the server planned, if it made this match with a fresh deal.
    pub(crate) fn plan(&self) -> Option<Plan> {
        let terms = self.creation();
        if terms.creator != PlayerId::SERVER || terms.seed.is_some() {
            return None;
        }
        let seat = |occupant: &Occupant| match *occupant {
            Occupant::Invited { player } => Some(SeatRequest::Invited { player }),
            Occupant::Bot { level } => Some(SeatRequest::Bot { level }),
            Occupant::Open {} | Occupant::Player { .. } => None,
        };
        Some(self.plan_with(terms.seats.iter().map(seat).collect::<Option<_>>()?))
    }

    fn plan_with(&self, seats: Vec<SeatRequest>) -> Plan {
        let Creation { game, rules_version, visibility, rated, clock, .. } = *self.creation();
        let options = self.creation().options.clone();
        Plan { game, rules_version, options, seats, visibility, rated, clock }
    }

    /// The same terms with a fresh deal and each seat moved on by one, and the time to join it.
    pub(crate) fn rematch(
        &self,
        caller: PlayerId,
        with: Joining,
    ) -> Result<(Plan, JoinWithin), Rejection> {
        self.admit(Caller::Player(caller))?;
        check_key(with.signing_key)?;
        let terms = self.creation();
        // A guest who declined is asked again, and may ask.
        let occupants =
            self.seats().zip(&terms.seats).map(|(seat, &first)| match self.occupant(seat) {
                Occupant::Open {} => first,
                last => last,
            });
        if occupants.clone().all(|occupant| occupant.player() != Some(caller)) {
            return Err(Rejection::NotYourSeat(None));
        }
        if !self.status().is_over() {
            return Err(Rejection::NotOver);
        }
        let again = occupants.map(|occupant| match occupant {
            Occupant::Player { player } | Occupant::Invited { player } => {
                Ok(SeatRequest::Invited { player })
            }
            Occupant::Bot { level } => Ok(SeatRequest::Bot { level }),
            Occupant::Open {} => Err(Rejection::Forbidden("a seat of this match stayed empty")),
        });
        let mut seats = again.collect::<Result<Vec<_>, _>>()?;
        seats.rotate_right(1);
        Ok((self.plan_with(seats), JoinWithin::suiting(terms.clock)))
    }

    /// The seats to which `player` is invited, and has not answered.
    pub(crate) fn invitations(&self, player: PlayerId) -> Seats {
        self.seats_where(|chair| chair.occupant == Occupant::Invited { player })
    }

    /// Takes every seat that is kept for `player`, which is none if they have joined already.
    pub(crate) fn accept(
        &self,
        player: PlayerId,
        with: Joining,
    ) -> Result<Vec<EventData>, Rejection> {
        if !self.players().contains(&player) {
            return Err(Rejection::NotPlaying(self.status()));
        }
        let kept = self.invitations(player);
        let join =
            |seat| self.decide(Caller::Player(player), Command::Join { seat: Some(seat), with });
        Ok(kept.iter().map(join).collect::<Result<Vec<_>, _>>()?.concat())
    }

    /// The server's own abort for `reason`, if the log allows one at `now`. A log that began as
    /// version 1 does not say how it was arranged.
    pub(crate) fn call_off(&self, reason: AbortReason, now: Timestamp) -> Option<EventData> {
        let terms = self.creation();
        let is_silent = terms.version == LogVersion::First;
        let is_allowed = match reason {
            AbortReason::NoShow => {
                self.status() == Status::Open && terms.join_by.map_or(is_silent, |it| it <= now)
            }
            AbortReason::Tournament => {
                terms.tournament.is_some() || (is_silent && terms.creator == PlayerId::SERVER)
            }
            _ => false,
        };
        (is_allowed && !self.status().is_over()).then_some(EventData::MatchAborted { reason })
    }

    /// The players of a match that was aborted before its start, each with how they answered it.
    pub(crate) fn attendance(&self, join_by: Timestamp) -> Option<Vec<(PlayerId, Attendance)>> {
        let never_started = self.status() == Status::Aborted && self.table().is_none();
        let named = self.seats().zip(&self.creation().seats).filter_map(|(seat, first)| {
            let attendance = match self.occupant(seat) {
                Occupant::Player { .. } => Attendance::Joined,
                Occupant::Invited { .. } if self.updated_at() < join_by => Attendance::Excused,
                Occupant::Invited { .. } => Attendance::Absent,
                _ => Attendance::Declined,
            };
            Some((first.player()?, attendance))
        });
        never_started.then(|| named.collect())
    }
}

/// How a player answered a match that never started.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Attendance {
    /// They were seated at the abort.
    Joined,
    /// They still had time to join.
    Excused,
    Declined,
    /// They let the time run out.
    Absent,
}
