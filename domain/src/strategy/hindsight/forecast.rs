//! Each seat's chances, from many possible futures of the true position.

use super::playout::{Ending, Odds, Player};
use super::{Estimate, Step};
use crate::game::{Dice, Seat, Seats, Viewer};
use crate::strategy::Strategy;

/// A particle filter. A future that foretold the real move and its draws is kept, which saves
/// playing it again and holds the chances still while nothing surprising happens.
pub(super) struct Forecast<G> {
    futures: Vec<Future<G>>,
    dice: Dice,
}

/// One way in which the match may go on: the true hands, with the decks in another order.
struct Future<G> {
    position: G,
    /// Breaks ties between moves from here on.
    dice: Dice,
    ending: Ending,
}

impl<G: Strategy> Forecast<G> {
    /// `playouts` is what one position can afford.
    pub(super) fn new(opening: &G, playouts: usize, player: &mut Player<G>) -> Self {
        let mut dice = Dice::new(0);
        let futures = (0..playouts.clamp(12, 200)).map(|_| Future::of(opening, player, &mut dice));
        Self { futures: futures.collect(), dice }
    }

    /// Moves on to the position `after` a real step.
    pub(super) fn follow(&mut self, step: Step<G::Move>, after: &G, player: &mut Player<G>) {
        let seen = after.view(Viewer::Omniscient);
        for future in &mut self.futures {
            let foretold = player.step(&mut future.position, &mut future.dice);
            if foretold == Some((step.seat, step.play))
                && future.position.view(Viewer::Omniscient) == seen
            {
                future.ending.moves = future.ending.moves.saturating_sub(1);
            } else {
                *future = Future::of(after, player, &mut self.dice);
            }
        }
    }

    pub(super) fn chance(&self, odds: Odds, seat: Seat, contenders: Seats) -> Estimate {
        self.futures.iter().map(|future| odds.chance(&future.ending, seat, contenders)).collect()
    }
}

impl<G: Strategy> Future<G> {
    fn of(truth: &G, player: &mut Player<G>, dice: &mut Dice) -> Self {
        let mut position = *truth;
        position.redeal(Viewer::Omniscient, dice);
        let dice = Dice::new(dice.roll());
        Self { position, ending: player.play_out(position, &mut dice.clone()), dice }
    }
}
