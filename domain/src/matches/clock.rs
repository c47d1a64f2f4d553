//! Deadlines: for each move, and for a match to start.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{AbortReason, EventData, ForfeitReason, Match, Snapshot, Status};
use crate::game::Seat;
use crate::player::PlayerId;
use crate::time::Timestamp;

/// How long a match may wait for its players.
const OPEN_FOR: Duration = Duration::from_hours(7 * 24);

/// How long a seat has for each decision before it forfeits.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Clock {
    /// From 1 second to a year.
    #[schema(minimum = 1, maximum = 31_536_000, examples(60))]
    pub seconds_per_move: u32,
}

impl Clock {
    /// The most time that a seat gets after an outage.
    pub const LONGEST_GRACE: Duration = Duration::from_mins(1);
    const DAY: u32 = 24 * 60 * 60;
    pub(super) const LONGEST: u32 = 365 * Self::DAY;

    pub(crate) fn period(self) -> Duration {
        Duration::from_secs(self.seconds_per_move.into())
    }

    /// When the clock may be enforced again after an `outage`, in which players could not move.
    fn grace_ends(self, outage: Timestamp) -> Timestamp {
        outage + self.period().min(Self::LONGEST_GRACE)
    }
}

impl Default for Clock {
    /// Seven days: long enough for play by post, yet every match ends and can be audited.
    fn default() -> Self {
        Self { seconds_per_move: 7 * Self::DAY }
    }
}

impl Match {
    /// When `seat` came to be to move, or last moved if it has been to move since.
    pub(crate) fn deciding_since(&self, seat: Seat) -> Timestamp {
        self.chairs[seat].decision.1
    }

    /// When `seat` forfeits unless it has moved.
    pub(super) fn deadline(&self, seat: Seat) -> Option<Timestamp> {
        let chair = &self.chairs[seat];
        let on_the_clock = self.to_move().contains(seat) && chair.bot().is_none();
        // Nobody need wait at an arranged table for a rival who may come at any time until then.
        let terms = self.creation();
        let earliest =
            terms.join_by.filter(|_| terms.creator == PlayerId::SERVER && chair.moves == 0);
        let due = chair.decision.1 + terms.clock.period();
        on_the_clock.then(|| due.max(earliest.unwrap_or_default()))
    }

    /// When the match expires if it is open, or else when its next seat forfeits.
    pub(crate) fn next_deadline(&self) -> Option<Timestamp> {
        match self.status() {
            Status::Open => Some(self.created_at() + OPEN_FOR),
            _ => self.seats().filter_map(|seat| self.deadline(seat)).min(),
        }
    }

    /// What the passing of time has brought about by `now`: an expiry, or forfeits.
    pub(crate) fn overdue(&self, now: Timestamp) -> Vec<EventData> {
        let passed = |deadline: Option<Timestamp>| deadline.is_some_and(|at| at <= now);
        if self.status() == Status::Open && passed(self.next_deadline()) {
            return vec![EventData::MatchAborted { reason: AbortReason::Expired }];
        }
        let late = self.seats().filter(|&seat| passed(self.deadline(seat)));
        late.map(|seat| EventData::forfeited(seat, ForfeitReason::Timeout)).collect()
    }

    /// When what is overdue may be enforced, after an `outage`.
    pub(crate) fn grace_ends(&self, outage: Timestamp) -> Timestamp {
        match self.status() {
            Status::Playing => self.creation().clock.grace_ends(outage),
            _ => outage,
        }
    }
}

impl Snapshot {
    /// Moves each deadline that falls within the grace after an `outage` to the end of it.
    pub(crate) fn with_grace(mut self, outage: Timestamp) -> Self {
        for deadline in self.seats.iter_mut().filter_map(|seat| seat.deadline.as_mut()) {
            *deadline = self.clock.grace_ends(outage).max(*deadline);
        }
        self
    }
}
