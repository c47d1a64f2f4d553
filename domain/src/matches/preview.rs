//! What a seat's moves would do, as far as the seat can know.

use serde::Serialize;
use utoipa::ToSchema;

use super::{Match, Rejection, Status};
use crate::game::{Dice, Seat, Seats, Viewer};
use crate::json::Invalid;
use crate::player::Caller;
use crate::registry::{Effect, Move, Ruleset, Table, View};

/// A seat's position after moves that were not made.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct Preview {
    pub view: View,
    /// What each seat would score if the game ended there.
    pub scores: Vec<i32>,
    pub to_move: Seats,
    /// Every move that the seat could make next.
    pub legal_moves: Vec<Move>,
    /// What the moves did, in order.
    pub effects: Vec<Effect>,
    /// Whether the real moves would give exactly this. If not, it shows a card that was imagined.
    pub certain: bool,
}

/// Why there is no preview.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PreviewError {
    /// The move at fault, if one is, counted from 0.
    pub index: Option<usize>,
    pub rejection: Rejection,
}

impl<R: Into<Rejection>> From<R> for PreviewError {
    fn from(rejection: R) -> Self {
        Self { index: None, rejection: rejection.into() }
    }
}

impl Preview {
    /// Plays `moves` on a position that looks like `truth` from `seat`; `sample` picks which.
    /// Nothing is read of `truth` but that view.
    pub fn of(
        rules: &Ruleset,
        truth: &Table,
        seat: Seat,
        moves: &[Move],
        sample: u64,
    ) -> Result<Self, PreviewError> {
        let viewer = Viewer::Seat(seat);
        let mut view = truth.view(viewer);
        let mut table = view.imagine(rules, &mut Dice::new(sample))?;
        let (mut effects, mut certain) = (Vec::new(), true);
        for (index, &play) in moves.iter().enumerate() {
            let refused = |rejection| PreviewError { index: Some(index), rejection };
            table.judge(seat, play).map_err(refused)?;
            let mut caused = Vec::new();
            table.apply(seat, play, Some(&mut caused));
            certain &= !caused.iter().any(|effect| view.is_news(effect, seat));
            effects.extend(caused.iter().map(|effect| effect.seen_by(viewer)));
            view = table.view(viewer);
        }
        let (to_move, legal_moves) = (table.to_move(), table.legal_moves(seat));
        Ok(Self { view, scores: table.scores(), to_move, legal_moves, effects, certain })
    }
}

impl Table {
    /// Judges any move by any seat, as a match in this position would.
    pub fn judge(&self, seat: Seat, play: Move) -> Result<(), Rejection> {
        if self.to_move().is_empty() {
            return Err(Rejection::NotPlaying(Status::Finished));
        }
        if !self.to_move().contains(seat) {
            return Err(Rejection::NotYourTurn(seat));
        }
        let foreign = || Invalid::new("move.type", format!("this is no match of {}", play.game()));
        Ok(self.check(seat, play).ok_or_else(foreign)??)
    }
}

impl Match {
    /// A preview for a seat of the caller's. It is refused wherever its first move would be.
    pub(crate) fn preview(
        &self,
        caller: Caller,
        seat: Option<Seat>,
        moves: &[Move],
        sample: u64,
    ) -> Result<Preview, PreviewError> {
        self.admit(caller)?;
        self.check_list(moves)?;
        let seat = self.acting_seat(self.player_for(caller, seat)?, seat)?;
        let table = self.table().ok_or(Rejection::NotPlaying(self.status()))?;
        Preview::of(self.rules(), table, seat, moves, sample)
    }
}
