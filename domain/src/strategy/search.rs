//! The `hard` bot: Monte Carlo playouts over sampled deals, spent by sequential halving.
//!
//! All candidates are tried on the same deals with the same dice, so that luck cancels out of the
//! comparison. After each round the worse half is dropped, and the budget goes to the rest.

use std::cmp::Reverse;

use super::{Knowledge, Strategy, favourite, favourite_by};
use crate::game::{Dice, Seat, Silent};

struct Candidate<M> {
    play: M,
    reward: i64,
}

pub(super) fn best<G: Strategy>(
    knowledge: &Knowledge<'_, G>,
    moves: &[G::Move],
    dice: &mut Dice,
) -> Option<G::Move> {
    let (seat, guess) = (knowledge.seat(), knowledge.imagine(dice));
    let mut candidates: Vec<_> = moves.iter().map(|&play| Candidate { play, reward: 0 }).collect();
    if moves.iter().any(|&play| !guess.is_redundant(seat, play)) {
        candidates.retain(|it| !guess.is_redundant(seat, it.play));
    }
    candidates.sort_by_cached_key(|it| Reverse(guess.keen_appeal(seat, it.play)));
    candidates.truncate(G::CANDIDATES);

    let rounds = candidates.len().next_power_of_two().ilog2();
    let mut buffer = Vec::new();
    for _ in 0..rounds {
        let mut spent = 0;
        while spent < G::THINKING / rounds {
            let deal = knowledge.imagine(dice);
            let luck = dice.roll();
            for candidate in &mut candidates {
                let mut position = deal;
                position.apply(seat, candidate.play, &mut Silent);
                // Setting a playout up costs about as much as a few moves of it.
                spent += 4 + play_out(&mut position, seat, &mut buffer, &mut Dice::new(luck));
                candidate.reward += reward(&position, knowledge);
            }
        }
        // The sort is stable, so a tie goes to the more appealing move.
        candidates.sort_by_key(|candidate| Reverse(candidate.reward));
        candidates.truncate(candidates.len().div_ceil(2));
    }
    candidates.first().map(|candidate| candidate.play)
}

/// Lets every seat play sensibly up to the horizon, and returns the number of moves.
fn play_out<G: Strategy>(
    position: &mut G,
    thinker: Seat,
    moves: &mut Vec<G::Move>,
    dice: &mut Dice,
) -> u32 {
    let mut played = 0;
    while played < G::HORIZON
        && let Some(seat) = position.to_move().first()
    {
        moves.clear();
        position.legal_moves(seat, moves);
        let play = if seat == thinker {
            favourite_by(moves, dice, |play| position.keen_appeal(seat, play))
        } else {
            favourite(position, seat, moves, dice)
        };
        let Some(play) = play else { break };
        position.apply(seat, play, &mut Silent);
        played += 1;
    }
    played
}

fn reward<G: Strategy>(position: &G, knowledge: &Knowledge<'_, G>) -> i64 {
    let best_rival = knowledge.rivals().map(|seat| position.prospects(seat)).max();
    let lead = i64::from(position.prospects(knowledge.seat()) - best_rival.unwrap_or_default());
    lead + i64::from(G::WINNING) * lead.signum()
}
