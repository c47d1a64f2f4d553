//! Playing a position to its end, and what that ending says of each seat's chances.

use super::Estimate;
use crate::game::{Dice, PerSeat, Seat, Seats, Silent, Viewer};
use crate::strategy::{Strategy, favourite};

/// Plays every seat as `medium` would.
pub(super) struct Player<G: Strategy> {
    players: u8,
    /// How many moves have been weighed, which stands for the time taken.
    pub(super) work: usize,
    moves: Vec<G::Move>,
}

/// How a playout ended.
#[derive(Clone, Copy)]
pub(super) struct Ending {
    /// Each seat's score and tie-break.
    standings: PerSeat<(i32, i32)>,
    /// How many moves away the end is.
    pub(super) moves: u16,
}

impl Ending {
    /// A seat's part of the win. Only `contenders` can win.
    pub(super) fn share(&self, seat: Seat, contenders: Seats) -> f64 {
        let best = contenders.iter().map(|it| self.standings[it]).max();
        let wins = |it| f64::from(contenders.contains(it) && Some(self.standings[it]) == best);
        wins(seat) / contenders.iter().map(wins).sum::<f64>().max(1.0)
    }
}

impl<G: Strategy> Player<G> {
    /// Making a move costs about as much as weighing this many.
    const MAKING: usize = 4;

    pub(super) const fn new(players: u8) -> Self {
        Self { players, work: 0, moves: Vec::new() }
    }

    /// Makes the next move, unless the game is over.
    pub(super) fn step(&mut self, position: &mut G, dice: &mut Dice) -> Option<(Seat, G::Move)> {
        let seat = position.to_move().first()?;
        self.moves.clear();
        position.legal_moves(seat, &mut self.moves);
        self.work += Self::MAKING + self.moves.len();
        let play = favourite(position, seat, &self.moves, dice)?;
        position.apply(seat, play, &mut Silent);
        Some((seat, play))
    }

    /// Plays on for as long as it is the turn of `seat`.
    pub(super) fn finish_turn(&mut self, mut position: G, seat: Seat, dice: &mut Dice) -> G {
        // Dealing the position cost something, even if no move follows.
        self.work += 4 * Self::MAKING;
        while position.to_move().first() == Some(seat) && self.step(&mut position, dice).is_some() {
        }
        position
    }

    pub(super) fn play_out(&mut self, mut position: G, dice: &mut Dice) -> Ending {
        let mut ending = Ending { standings: PerSeat::default(), moves: 0 };
        while ending.moves < u16::MAX && self.step(&mut position, dice).is_some() {
            ending.moves += 1;
        }
        for seat in Seat::all(self.players) {
            ending.standings[seat] = (position.score(seat), position.tie_break(seat));
        }
        ending
    }
}

/// Turns an ending into chances.
///
/// Real players stray from a playout, and the further the longer it is. So a narrow win far ahead
/// counts for little more than a half, and only the real end counts in full.
#[derive(Clone, Copy)]
pub(super) struct Odds {
    /// The lead, one move from the end, that gives odds of about e to 1.
    drift: f64,
}

impl Odds {
    /// How far play strays over a whole game, as a part of the usual gap between two seats. It was
    /// fitted once, for all games, to matches between bots of every level.
    const STRAYING: f64 = 0.3;
    const SAMPLES: usize = 48;

    /// Measures the game's usual gap and length, so that no game has to state them.
    pub(super) fn of<G: Strategy>(opening: &G, player: &mut Player<G>) -> Self {
        let (mut gap, mut length) = <(Estimate, Estimate)>::default();
        let (mut dice, second) = (Dice::new(0), Seat::FIRST.next(player.players));
        for _ in 0..Self::SAMPLES {
            let mut sample = *opening;
            sample.redeal(Viewer::Spectator, &mut dice);
            let Ending { standings, moves } = player.play_out(sample, &mut dice);
            gap.add(standings[Seat::FIRST].0.abs_diff(standings[second].0).into());
            length.add(moves.into());
        }
        Self { drift: Self::STRAYING * gap.mean().max(1.0) / length.mean().max(1.0).sqrt() }
    }

    /// The chance that `seat` wins, with a shared win split. Only `contenders` can win.
    pub(super) fn chance(self, ending: &Ending, seat: Seat, contenders: Seats) -> f64 {
        let best = contenders.iter().map(|it| ending.standings[it].0).max();
        let Some(best) = best.filter(|_| ending.moves > 0) else {
            return ending.share(seat, contenders);
        };
        let spread = self.drift * f64::from(ending.moves).sqrt();
        let weight = |seat| decay(f64::from(best - ending.standings[seat].0) / spread);
        let own = if contenders.contains(seat) { weight(seat) } else { 0.0 };
        own / contenders.iter().map(weight).sum::<f64>()
    }
}

/// Close to `exp(-x)`, whose last digits differ between platforms.
fn decay(x: f64) -> f64 {
    (0..4).fold(1.0 / (1.0 + x / 16.0), |power, _| power * power)
}
