//! The true state of a game, whichever game it is.

use std::fmt;

use super::{Effect, Move, Registered, View};
use crate::game::{Dice, Refusal, Seat, Seats, Silent, SourcePoints, Viewer, ranks};
use crate::strategy::{Knowledge, Level};

/// Far more moves than a match has. A position imagined from a forged view might never end.
const LONGEST_PLAYOUT: u32 = 10_000;

/// A position, hidden cards and all. It can be neither serialised nor printed.
pub struct Table {
    state: Box<dyn AnyGame>,
    players: u8,
}

impl Table {
    pub(super) fn new(state: impl Registered, players: u8) -> Self {
        Self { state: Box::new(state), players }
    }

    /// The number of seats.
    pub const fn players(&self) -> u8 {
        self.players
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

    /// Each seat's rank from 1, if the game ended now.
    pub fn ranks(&self) -> Vec<u8> {
        ranks(&Seat::all(self.players).map(|seat| self.standing(seat)).collect::<Vec<_>>())
    }

    /// The scores by source.
    pub fn breakdown(&self) -> Vec<SourcePoints> {
        self.state.breakdown(self.players)
    }

    /// What a bot in `seat` plays, if that seat is to move.
    pub fn bot_move(&self, seat: Seat, level: Level, dice: &mut Dice) -> Option<Move> {
        self.state.bot_move(seat, self.players, level, dice)
    }

    /// Deals anew all that `viewer` cannot see.
    pub fn redeal(&mut self, viewer: Viewer, dice: &mut Dice) {
        self.state.redeal(viewer, dice);
    }

    /// Lets bots of one level play every seat to the end, and returns the number of moves.
    pub fn play_out(&mut self, level: Level, dice: &mut Dice) -> u32 {
        self.state.play_out(self.players, level, dice)
    }

    /// The id of every limited component, once for each copy, in no set order.
    pub fn census(&self) -> Vec<&'static str> {
        self.state.census()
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
    fn redeal(&mut self, viewer: Viewer, dice: &mut Dice);
    fn play_out(&mut self, players: u8, level: Level, dice: &mut Dice) -> u32;
    fn census(&self) -> Vec<&'static str>;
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
        sources.filter(|source| !source.points.is_empty()).collect()
    }

    fn bot_move(&self, seat: Seat, players: u8, level: Level, dice: &mut Dice) -> Option<Move> {
        let mut moves = Vec::new();
        G::legal_moves(self, seat, &mut moves);
        level.choose(&Knowledge::new(self, seat, players), &moves, dice).map(G::any_move)
    }

    fn redeal(&mut self, viewer: Viewer, dice: &mut Dice) {
        G::redeal(self, viewer, dice);
    }

    fn play_out(&mut self, players: u8, level: Level, dice: &mut Dice) -> u32 {
        let (mut moves, mut played) = (Vec::with_capacity(256), 0);
        while played < LONGEST_PLAYOUT
            && let Some(seat) = G::to_move(self).first()
        {
            moves.clear();
            G::legal_moves(self, seat, &mut moves);
            let knowledge = Knowledge::new(self, seat, players);
            let Some(play) = level.choose(&knowledge, &moves, dice) else { break };
            G::apply(self, seat, play, &mut Silent);
            played += 1;
        }
        played
    }

    fn census(&self) -> Vec<&'static str> {
        G::census(self)
    }
}
