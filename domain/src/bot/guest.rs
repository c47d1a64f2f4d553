//! Bots from outside, which are shown a simulated match as a server would show a real one.

use super::Level;
use crate::game::{DealSeed, Seat};
use crate::json::Invalid;
use crate::matches::chain::{EventHash, Secret};
use crate::matches::{Blueprint, EventData, Match, Record, SeatRequest, Seq, Snapshot};
use crate::player::Caller;
use crate::registry::{Move, Ruleset};
use crate::time::Timestamp;

/// A bot that is not Kharman's own.
pub trait Guest {
    /// The move for the seat that is shown `seen`, or why there is none.
    fn choose(&mut self, seen: &Snapshot) -> Result<Move, String>;

    /// Tells of a fault in the last decision, with whatever helps the guest's author to find it.
    fn blame(&self, cause: String) -> String {
        cause
    }
}

/// A match that is kept only to be shown to guests. Its hashes and times are zero, since a real
/// hash over a known secret would give hidden moves away, and its id is its number in the series.
pub(super) struct MockMatch(Match);

impl MockMatch {
    /// A match that has just started. A seat without a level is a guest's.
    pub(super) fn new(
        rules: &Ruleset,
        number: u64,
        seed: DealSeed,
        levels: impl Iterator<Item = Option<Level>>,
    ) -> Result<Self, Invalid> {
        let seats =
            levels.map(|it| it.map_or(SeatRequest::Me {}, |level| SeatRequest::Bot { level }));
        let blueprint = Blueprint {
            rules_version: rules.version(),
            options: rules.options().clone(),
            seed: Some(seed),
            ..Blueprint::new(rules.game(), seats.collect())
        };
        let (id, secret) = ((u128::from(number) + 1).to_be_bytes(), Secret::from([0; 32]));
        let creation = blueprint.settle(id.into(), [1; 16].into(), &secret)?;
        let mut mock = Self(Match::new(creation, secret, &blank(Seq::FIRST))?);
        mock.follow(&EventData::MatchStarted {});
        Ok(mock)
    }

    pub(super) fn play(&mut self, seat: Seat, play: Move) {
        self.follow(&EventData::moved(seat, play));
    }

    /// A legal move of the guest's for `seat`.
    pub(super) fn ask(&self, guest: &mut dyn Guest, seat: Seat) -> Result<Move, String> {
        let Self(state) = self;
        let player = Caller::Player(state.creation().creator);
        let seen = state.snapshot(state.viewpoint_after_command(player, Some(seat)), &[]);
        let judge =
            |play| state.check_move(seat, play, None).map(|()| play).map_err(|it| it.to_string());
        guest.choose(&seen).and_then(judge).map_err(|cause| guest.blame(cause))
    }

    fn follow(&mut self, data: &EventData) {
        self.0.evolve(&blank(self.0.seq().next()), data, None);
    }
}

fn blank(seq: Seq) -> Record {
    Record {
        seq,
        at: Timestamp::default(),
        data: String::new(),
        hash: EventHash::ORIGIN,
        token: None,
    }
}
