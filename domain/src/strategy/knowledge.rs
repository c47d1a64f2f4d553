//! The wall between a bot and the hidden cards.

use std::fmt;

use crate::game::{Dice, Game, Seat, Viewer};

/// What one seat knows of a position.
///
/// The true position is private to this file, and the only way out of it is through a redeal.
pub struct Knowledge<'a, G> {
    truth: &'a G,
    seat: Seat,
    players: u8,
}

impl<'a, G: Game> Knowledge<'a, G> {
    /// Shuts away all of `truth` that `seat` cannot see.
    pub const fn new(truth: &'a G, seat: Seat, players: u8) -> Self {
        Self { truth, seat, players }
    }

    pub(super) const fn seat(&self) -> Seat {
        self.seat
    }

    pub(super) fn rivals(&self) -> impl Iterator<Item = Seat> + use<G> {
        self.seat.clockwise(self.players).skip(1)
    }

    /// A position that looks the same from this seat, with all else dealt at random.
    pub(super) fn imagine(&self, dice: &mut Dice) -> G {
        let mut position = *self.truth;
        position.redeal(Viewer::Seat(self.seat), dice);
        position
    }
}

impl<G> fmt::Debug for Knowledge<'_, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Knowledge").field("seat", &self.seat).finish_non_exhaustive()
    }
}
