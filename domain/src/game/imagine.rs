//! From what one viewer sees to a whole position that could lie behind it.

use serde::de::DeserializeOwned;

use super::{Dealer, Dice, Game, Seat, Setup, Viewer};

/// What a game adds to its rules so that a player can look ahead.
///
/// Nothing here is given a true position, so nothing that follows from it can leak one.
pub(crate) trait Imagine: Game<View: DeserializeOwned> {
    /// Lays out all that `view` shows, and fills the hidden places with the other cards in any
    /// order. A forged view may give nonsense, but must not cause a panic, then or in later play.
    fn lay_out(setup: Setup<Self::Options>, view: &Self::View) -> Self;

    /// Whether `effect` shows `seat` something that was hidden in its view `before` the move.
    /// A move without such an effect must look the same to the seat whatever is hidden.
    fn is_news(before: &Self::View, effect: &Self::Effect, seat: Seat) -> bool;
}

/// A position that looks like `view` to its viewer, if the box and the rules allow one.
///
/// The hidden cards are placed by [`Game::redeal`], so this is the very position that the house
/// bots would sample with the same dice.
pub(crate) fn imagine<G: Imagine>(
    setup: Setup<G::Options>,
    view: &G::View,
    dice: &mut Dice,
) -> Option<G> {
    let mut position = G::lay_out(setup, view);
    let opening = G::deal(setup, &mut Dealer::new([0; 32].into()));
    if components(&position) != components(&opening) {
        return None;
    }
    let seats = Seat::all(setup.players).map(Viewer::Seat);
    let mut viewers = [Viewer::Spectator].into_iter().chain(seats).chain([Viewer::Omniscient]);
    let viewer = viewers.find(|&viewer| position.view(viewer) == *view)?;
    position.redeal(viewer, dice);
    let can_move = |seat: Seat| {
        let mut moves = Vec::new();
        position.legal_moves(seat, &mut moves);
        u8::from(seat) < setup.players && !moves.is_empty()
    };
    position.to_move().iter().all(can_move).then_some(position)
}

fn components(position: &impl Game) -> Vec<&'static str> {
    let mut census = position.census();
    census.sort_unstable();
    census
}
