//! Whether a mover had a better move. It sees only their [`Knowledge`], so bad luck is no mistake.

use std::cmp::Reverse;

use super::playout::{Odds, Player};
use super::{Estimate, Step};
use crate::game::{Dice, Silent};
use crate::strategy::{Knowledge, Strategy};

/// A loss counts only if it is this many standard errors, and this great.
const CONFIDENCE: f64 = 1.5;
const LEAST_LOSS: f64 = 0.005;

/// A better move than the one made.
pub(crate) struct Mistake<M> {
    pub(crate) best: M,
    /// The chance of winning that the mover gave away.
    pub(crate) loss: Estimate,
}

/// How hard to look for a better move.
pub(super) struct Search {
    odds: Odds,
    /// How many moves are tried, with the one made.
    candidates: usize,
    /// On how many deals, before the worse half is dropped.
    deals: usize,
    /// On how many fresh deals the last one left is then set against the move made.
    trials: usize,
}

impl Search {
    /// `playouts` is what one position can afford.
    pub(super) fn new(odds: Odds, playouts: usize) -> Self {
        Self {
            odds,
            candidates: (playouts / 2).clamp(4, 8),
            deals: (playouts / 24).clamp(1, 16),
            trials: (playouts / 3).clamp(8, 100),
        }
    }

    pub(super) fn mistake<G: Strategy>(
        &self,
        knowledge: &Knowledge<'_, G>,
        mut moves: Vec<G::Move>,
        Step { seat, play: made, contenders }: Step<G::Move>,
        player: &mut Player<G>,
        dice: &mut Dice,
    ) -> Option<Mistake<G::Move>> {
        if !contenders.contains(seat) {
            return None;
        }
        // Moves are compared on the same deal with the same dice, so that luck cancels out.
        let mut chance = |(mut position, luck): (G, u64), play| {
            position.apply(seat, play, &mut Silent);
            self.odds.chance(&player.play_out(position, &mut Dice::new(luck)), seat, contenders)
        };
        let mut deal = || (knowledge.imagine(dice), dice.roll());

        let (guess, _) = deal();
        moves.retain(|&play| play != made);
        moves.sort_by_cached_key(|&play| Reverse(guess.appeal(seat, play)));
        let moves = [made].into_iter().chain(moves).take(self.candidates);
        let mut candidates: Vec<_> = moves.map(|play| (play, 0.0_f64)).collect();
        while candidates.len() > 1 {
            for deal in (0..self.deals).map(|_| deal()) {
                for (play, total) in &mut candidates {
                    *total += chance(deal, *play);
                }
            }
            // The sort is stable, so a tie goes to the move made.
            candidates.sort_by(|(_, one), (_, other)| other.total_cmp(one));
            candidates.truncate(candidates.len().div_ceil(2));
        }
        let &(best, _) = candidates.first().filter(|(play, _)| *play != made)?;

        // The deals that chose a move flatter it, so its worth is measured on others.
        let trials = (0..self.trials).map(|_| deal());
        let loss: Estimate = trials.map(|deal| chance(deal, best) - chance(deal, made)).collect();
        (loss.mean() >= LEAST_LOSS.max(CONFIDENCE * loss.error())).then_some(Mistake { best, loss })
    }
}
