//! The true state of a game, whichever game it is.

use std::fmt;

use super::{Effect, Move, Registered, View};
use crate::game::{Dice, Refusal, Seat, Seats, Silent, SourcePoints, Viewer};
use crate::strategy::{Knowledge, Level};

/// A position, hidden cards and all. It can be neither serialised nor printed.
pub struct Table {
    state: Box<dyn AnyGame>,
    players: u8,
}

impl Table {
    pub(super) fn new(state: impl Registered, players: u8) -> Self {
        Self { state: Box::new(state), players }
    }

    /// The seats that have a legal move; none once the game is over.
    pub fn to_move(&self) -> Seats {
        self.state.to_move()
    }

    /// Every legal move of `seat`.
    pub fn legal_moves(&self, seat: Seat) -> Vec<Move> {
        self.state.legal_moves(seat)
    }

    /// Judges a move by a seat that is to move; `None` if it is another game's move.
    pub fn check(&self, seat: Seat, play: Move) -> Option<Result<(), Refusal>> {
        self.state.check(seat, play)
    }

    /// Plays a move without judging it, adding its effects to `effects` if they are wanted.
    pub fn apply(&mut self, seat: Seat, play: Move, effects: Option<&mut Vec<Effect>>) {
        self.state.apply(seat, play, effects);
    }

    /// The position as `viewer` may see it.
    pub fn view(&self, viewer: Viewer) -> View {
        self.state.view(viewer)
    }

    /// What each seat would score if the game ended now.
    pub fn scores(&self) -> Vec<i32> {
        Seat::all(self.players).map(|seat| self.standing(seat).0).collect()
    }

    /// A seat's score and then its tie-break: the greater standing wins.
    pub fn standing(&self, seat: Seat) -> (i32, i32) {
        self.state.standing(seat)
    }

    /// The scores by source.
    pub fn breakdown(&self) -> Vec<SourcePoints> {
        self.state.breakdown(self.players)
    }

    /// What a bot in `seat` plays, if that seat is to move.
    pub fn bot_move(&self, seat: Seat, level: Level, dice: &mut Dice) -> Option<Move> {
        self.state.bot_move(seat, self.players, level, dice)
    }
}

impl Clone for Table {
    fn clone(&self) -> Self {
        Self { state: self.state.boxed(), players: self.players }
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Table").finish_non_exhaustive()
    }
}

/// [`Registered`] in a form that can be a trait object.
trait AnyGame: Send + Sync {
    fn boxed(&self) -> Box<dyn AnyGame>;
    fn to_move(&self) -> Seats;
    fn legal_moves(&self, seat: Seat) -> Vec<Move>;
    fn check(&self, seat: Seat, play: Move) -> Option<Result<(), Refusal>>;
    fn apply(&mut self, seat: Seat, play: Move, effects: Option<&mut Vec<Effect>>);
    fn view(&self, viewer: Viewer) -> View;
    fn standing(&self, seat: Seat) -> (i32, i32);
    fn breakdown(&self, players: u8) -> Vec<SourcePoints>;
    fn bot_move(&self, seat: Seat, players: u8, level: Level, dice: &mut Dice) -> Option<Move>;
}

impl<G: Registered> AnyGame for G {
    fn boxed(&self) -> Box<dyn AnyGame> {
        Box::new(*self)
    }

    fn to_move(&self) -> Seats {
        G::to_move(self)
    }

    fn legal_moves(&self, seat: Seat) -> Vec<Move> {
        let mut moves = Vec::new();
        G::legal_moves(self, seat, &mut moves);
        moves.into_iter().map(G::any_move).collect()
    }

    fn check(&self, seat: Seat, play: Move) -> Option<Result<(), Refusal>> {
        G::own_move(play).map(|play| G::check(self, seat, play))
    }

    fn apply(&mut self, seat: Seat, play: Move, effects: Option<&mut Vec<Effect>>) {
        let Some(play) = G::own_move(play) else { return };
        let Some(effects) = effects else { return G::apply(self, seat, play, &mut Silent) };
        let mut told = Vec::new();
        G::apply(self, seat, play, &mut told);
        effects.extend(told.into_iter().map(G::any_effect));
    }

    fn view(&self, viewer: Viewer) -> View {
        G::any_view(G::view(self, viewer))
    }

    fn standing(&self, seat: Seat) -> (i32, i32) {
        (self.score(seat), self.tie_break(seat))
    }

    fn breakdown(&self, players: u8) -> Vec<SourcePoints> {
        let seats: Vec<_> = Seat::all(players).map(|seat| G::breakdown(self, seat)).collect();
        let sources = G::ABOUT.sources.iter().enumerate().map(|(index, source)| SourcePoints {
            source: source.id.to_owned(),
            points: seats.iter().filter_map(|points| points.get(index).copied()).collect(),
        });
        sources.collect()
    }

    fn bot_move(&self, seat: Seat, players: u8, level: Level, dice: &mut Dice) -> Option<Move> {
        let mut moves = Vec::new();
        G::legal_moves(self, seat, &mut moves);
        level.choose(&Knowledge::new(self, seat, players), &moves, dice).map(G::any_move)
    }
}
