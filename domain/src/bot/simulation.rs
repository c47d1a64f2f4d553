//! Matches between bots, with no server and no log.

use std::ops::Range;

use serde::Serialize;
use utoipa::ToSchema;

use super::{Knowledge, Level};
use crate::bytes::hmac;
use crate::game::{DealSeed, Dealer, Dice, MAX_SEATS, PerSeat, Seat, Seats, Setup, Silent};
use crate::json::Invalid;
use crate::registry::{GameId, Options, Registered, Ruleset, Visitor};

/// A series of matches. Each follows from the seed and its number alone, so the series can be
/// split over any number of threads.
#[derive(Debug, Clone)]
pub struct Simulation {
    rules: Ruleset,
    bots: Vec<Level>,
    seed: DealSeed,
}

impl Simulation {
    /// Seats `bots` at a game under its first rules.
    pub fn new(
        game: GameId,
        options: &Options,
        bots: Vec<Level>,
        seed: DealSeed,
    ) -> Result<Self, Invalid> {
        Ok(Self { rules: Ruleset::new(game, 1, bots.len(), options)?, bots, seed })
    }

    /// Plays the matches with these numbers. From one to the next, every bot moves up a seat.
    pub fn play(&self, matches: Range<u64>) -> Tally {
        self.rules.game().visit(Play { simulation: self, matches })
    }
}

struct Play<'a> {
    simulation: &'a Simulation,
    matches: Range<u64>,
}

impl Visitor for Play<'_> {
    type Output = Tally;

    fn visit<G: Registered>(self) -> Tally {
        let Simulation { rules, bots, seed } = self.simulation;
        let players = rules.players();
        let options = rules.options().read::<G>().unwrap_or_default();
        let setup = Setup { players, rules_version: rules.version(), options };
        let mut tally = Tally::default();
        let mut moves = Vec::new();
        for number in self.matches {
            let seed = hmac(seed.as_bytes(), &[b"simulate", &number.to_be_bytes()]);
            let mut position = G::deal(setup, &mut Dealer::new(seed.into()));
            let mut dice = Dice::from_hash(seed);
            let first = (0..number % u64::from(players)).fold(Seat::FIRST, |s, _| s.next(players));
            let mut bot_in = PerSeat::<usize>::default();
            first.clockwise(players).enumerate().for_each(|(bot, seat)| bot_in[seat] = bot);

            while let Some(seat) = position.to_move().first() {
                let bot = bot_in[seat];
                moves.clear();
                position.legal_moves(seat, &mut moves);
                let knowledge = Knowledge::new(&position, seat, players);
                let Some(play) = bots[bot].choose(&knowledge, &moves, &mut dice) else { break };
                position.apply(seat, play, &mut Silent);
                tally.moves[bot] += 1;
            }

            let standing = |seat| (position.score(seat), position.tie_break(seat));
            let best = Seat::all(players).map(standing).max();
            let winners: Seats =
                Seat::all(players).filter(|&s| Some(standing(s)) == best).collect();
            for seat in winners.iter() {
                tally.bot_wins[bot_in[seat]] += Share::part(winners.len());
                tally.seat_wins[seat.index()] += Share::part(winners.len());
            }
            tally.matches += 1;
        }
        tally
    }
}

/// What came of some simulated matches. Whole numbers only, so the order of adding cannot matter.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Tally {
    matches: u64,
    moves: [u64; MAX_SEATS as usize],
    bot_wins: [u64; MAX_SEATS as usize],
    seat_wins: [u64; MAX_SEATS as usize],
}

impl Tally {
    /// Both tallies together.
    pub fn merge(self, other: Self) -> Self {
        let add = |a: [u64; _], b: [u64; MAX_SEATS as usize]| std::array::from_fn(|i| a[i] + b[i]);
        Self {
            matches: self.matches + other.matches,
            moves: add(self.moves, other.moves),
            bot_wins: add(self.bot_wins, other.bot_wins),
            seat_wins: add(self.seat_wins, other.seat_wins),
        }
    }

    /// The number of matches.
    pub const fn matches(&self) -> u64 {
        self.matches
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
#[non_exhaustive]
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
