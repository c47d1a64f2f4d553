//! What comes of simulated matches.

use serde::Serialize;
use utoipa::ToSchema;

use crate::game::{MAX_SEATS, PerSeat, Seat, Seats};

/// What came of some simulated matches. Whole numbers only, so the order of adding cannot matter.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Tally {
    matches: u64,
    moves: [u64; MAX_SEATS as usize],
    bot_wins: [u64; MAX_SEATS as usize],
    seat_wins: [u64; MAX_SEATS as usize],
    best_scores: i64,
    worst_scores: i64,
}

impl Tally {
    pub(super) const fn count_move(&mut self, bot: usize) {
        self.moves[bot] += 1;
    }

    /// Counts a match from each seat's score and tie-break.
    pub(super) fn count_match(
        &mut self,
        players: u8,
        bot_in: PerSeat<usize>,
        standing: impl Fn(Seat) -> (i32, i32),
    ) {
        let standings = Seat::all(players).map(&standing);
        let best = standings.clone().max().unwrap_or_default();
        let winners: Seats = Seat::all(players).filter(|&seat| standing(seat) == best).collect();
        for seat in winners.iter() {
            self.bot_wins[bot_in[seat]] += Share::part(winners.len());
            self.seat_wins[seat.index()] += Share::part(winners.len());
        }
        self.best_scores += i64::from(best.0);
        self.worst_scores += i64::from(standings.min().unwrap_or_default().0);
        self.matches += 1;
    }

    /// Both tallies together.
    pub fn merge(self, other: Self) -> Self {
        let add = |a: [u64; _], b: [u64; MAX_SEATS as usize]| std::array::from_fn(|i| a[i] + b[i]);
        Self {
            matches: self.matches + other.matches,
            moves: add(self.moves, other.moves),
            bot_wins: add(self.bot_wins, other.bot_wins),
            seat_wins: add(self.seat_wins, other.seat_wins),
            best_scores: self.best_scores + other.best_scores,
            worst_scores: self.worst_scores + other.worst_scores,
        }
    }

    /// The number of matches.
    pub const fn matches(&self) -> u64 {
        self.matches
    }

    /// The mean of the matches' top scores.
    pub fn mean_best(&self) -> f64 {
        self.mean(self.best_scores)
    }

    /// The mean of the matches' bottom scores.
    pub fn mean_worst(&self) -> f64 {
        self.mean(self.worst_scores)
    }

    #[expect(clippy::cast_precision_loss, reason = "sums stay far below 2^52")]
    fn mean(&self, sum: i64) -> f64 {
        sum as f64 / self.matches.max(1) as f64
    }

    /// The moves made by each bot, in the order given.
    pub fn moves(&self) -> impl Iterator<Item = u64> {
        self.moves.into_iter()
    }

    /// The win share of each bot, in the order given.
    pub fn by_bot(&self) -> impl Iterator<Item = Share> {
        self.bot_wins.iter().map(|&parts| Share::new(parts, self.matches))
    }

    /// The win share of each seat.
    pub fn by_seat(&self) -> impl Iterator<Item = Share> {
        self.seat_wins.iter().map(|&parts| Share::new(parts, self.matches))
    }
}

/// A share of wins, with its 95% Wilson interval. A shared win is split.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, ToSchema)]
pub struct Share {
    /// The share of matches won, from 0 to 1. A shared win is split.
    pub win_share: f64,
    /// The lower end of the share's 95% Wilson interval.
    pub low: f64,
    /// The upper end of that interval.
    pub high: f64,
}

impl Share {
    /// A win has 60 parts, which any number of winners can split evenly.
    const PARTS: u64 = 60;

    /// The parts of a win that each of its `winners` gets.
    pub(crate) fn part(winners: usize) -> u64 {
        Self::PARTS.checked_div(winners as u64).unwrap_or_default()
    }

    #[expect(clippy::cast_precision_loss, reason = "counts stay far below 2^52")]
    pub(crate) fn new(parts: u64, samples: u64) -> Self {
        const Z: f64 = 1.959_964;
        if samples == 0 {
            return Self { win_share: 0.0, low: 0.0, high: 1.0 };
        }
        let n = samples as f64;
        let win_share = parts as f64 / (Self::PARTS * samples) as f64;
        let centre = win_share + Z * Z / (2.0 * n);
        let spread = Z * (win_share * (1.0 - win_share) / n + Z * Z / (4.0 * n * n)).sqrt();
        let end = |side: f64| ((centre + side * spread) / (1.0 + Z * Z / n)).clamp(0.0, 1.0);
        Self { win_share, low: end(-1.0).min(win_share), high: end(1.0).max(win_share) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_means_are_of_each_matchs_top_and_bottom_score() {
        let tally = |scores: [i32; 3]| {
            let mut tally = Tally::default();
            tally.count_match(3, PerSeat::default(), |seat| (scores[seat.index()], 0));
            tally
        };
        let both = tally([4, 9, -2]).merge(tally([6, 1, 3]));
        assert_eq!(format!("{} {}", both.mean_best(), both.mean_worst()), "7.5 -0.5");
    }

    #[test]
    fn the_interval_is_wilsons() {
        let share = Share::new(81 * Share::PARTS, 263);
        assert_eq!(format!("{:.4} {:.4}", share.low, share.high), "0.2553 0.3662");
    }

    #[test]
    fn the_interval_holds_its_share_despite_rounding() {
        for samples in 1..2000 {
            for share in [0, samples].map(|wins| Share::new(wins * Share::PARTS, samples)) {
                assert!((share.low..=share.high).contains(&share.win_share), "{share:?}");
            }
        }
    }
}
