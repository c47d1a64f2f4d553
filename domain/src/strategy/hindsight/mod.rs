//! Looking back over a match by playouts: each seat's chances, and what each move gave away.
//!
//! The work is bounded by counting moves, the dice are fixed, and the arithmetic is only what
//! IEEE 754 rounds exactly (no `exp` or `powi`), so every machine gives the same answer.

mod estimate;
mod forecast;
mod inquiry;
mod playout;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

pub(crate) use estimate::Estimate;
use forecast::Forecast;
use inquiry::Inquiry;
pub(crate) use inquiry::Mistake;
use playout::{Odds, Player};

use super::{Knowledge, Strategy};
use crate::game::{Dice, Seat, Seats, Silent, Viewer};

/// About how many moves are played out for the chances, for each seat of a match.
const MOVES_A_SEAT: usize = 250_000;
/// A doubt about a move that is not worth another playout.
const SETTLED: f64 = 0.06;

/// A move that was made.
#[derive(Clone, Copy)]
pub(crate) struct Step<M> {
    pub(crate) seat: Seat,
    pub(crate) play: M,
    /// The seats that had not forfeited.
    pub(crate) contenders: Seats,
}

/// What hindsight makes of one [`Step`].
pub(crate) struct Appraisal<M> {
    /// Each seat's chance of winning after the move.
    pub(crate) chances: Vec<Estimate>,
    pub(crate) mistake: Option<Mistake<M>>,
}

/// Appraises each of the `steps` that were made from an `opening` position. Of the `effort`, in
/// moves weighed, all that the chances leave goes to the search for mistakes.
pub(crate) fn appraise<G: Strategy>(
    opening: G,
    players: u8,
    steps: &[Step<G::Move>],
    effort: usize,
) -> Vec<Appraisal<G::Move>> {
    let mut player = Player::new(players);
    let odds = Odds::of(&opening, &mut player);
    let playouts = MOVES_A_SEAT * usize::from(players) / cost(opening, steps, &mut player).max(1);
    let mut forecast = Forecast::new(&opening, playouts, &mut player);
    let (mut position, mut positions, mut chances) = (opening, Vec::new(), Vec::new());
    for &step in steps {
        positions.push(position);
        position.apply(step.seat, step.play, &mut Silent);
        forecast.follow(step, &position, &mut player);
        let of_seat = |seat| forecast.chance(odds, seat, step.contenders);
        chances.push(Seat::all(players).map(of_seat).collect());
    }
    let open = |(number, (position, &step)): (u64, (_, &Step<G::Move>))| {
        Inquiry::new(Knowledge::new(position, step.seat, players), step, number)
    };
    let mut inquiries: Vec<_> = (0..).zip(positions.iter().zip(steps)).map(open).collect();
    pursue(&mut inquiries, effort / G::SLOWNESS, &mut player);
    let appraisals = chances.into_iter().zip(inquiries);
    appraisals.map(|(chances, it)| Appraisal { chances, mistake: it.mistake() }).collect()
}

/// Gives each next playout to the move whose loss is in the greatest doubt, until `player` has
/// done `effort` in all.
fn pursue<G: Strategy>(inquiries: &mut [Inquiry<'_, G>], effort: usize, player: &mut Player<G>) {
    // Floats above zero are ordered as their bits are.
    let entry = |index: usize, inquiry: &Inquiry<'_, G>| {
        let doubt = inquiry.doubt();
        (doubt > SETTLED).then_some((doubt.to_bits(), Reverse(index)))
    };
    let mut queue: BinaryHeap<_> =
        inquiries.iter().enumerate().filter_map(|(index, it)| entry(index, it)).collect();
    while player.work < effort
        && let Some((_, Reverse(index))) = queue.pop()
    {
        inquiries[index].pursue(player);
        queue.extend(entry(index, &inquiries[index]));
    }
}

/// How many moves it takes to play every position of the match out once.
fn cost<G: Strategy>(mut position: G, steps: &[Step<G::Move>], player: &mut Player<G>) -> usize {
    /// Setting a playout up and scoring it costs about as much as this many moves.
    const OVERHEAD: usize = 8;
    let mut dice = Dice::new(0);
    let play_out = |step: &Step<G::Move>| {
        let mut sample = position;
        sample.redeal(Viewer::Spectator, &mut dice);
        position.apply(step.seat, step.play, &mut Silent);
        OVERHEAD + usize::from(player.play_out(sample, &mut dice).moves)
    };
    steps.iter().map(play_out).sum()
}
