//! Running totals. They are whole numbers, so a recount gives the very same figures.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::bot::Share;
use crate::game::{RulesVersion, Seat};
use crate::matches::{EventData, FinishReason, Log, Match, Unreadable};
use crate::registry::{Effect, GameId};
use crate::time::Day;

/// The matches that are counted together. Filters choose among cohorts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cohort {
    pub game: GameId,
    /// The day on which they finished. Without one it is all days, so that the usual question
    /// costs no more as days go by.
    pub day: Option<Day>,
    pub rules_version: RulesVersion,
    pub players: u8,
    /// Whether any seat was given to a bot.
    pub bots: bool,
}

impl Cohort {
    /// The cohorts of a published match: of all days, and of its own.
    pub(crate) fn of(state: &Match) -> [Self; 2] {
        let terms = state.creation();
        [None, Some(state.updated_at().day())].map(|day| Self {
            game: terms.game,
            day,
            rules_version: terms.rules_version,
            players: state.rules().players(),
            bots: terms.has_bots(),
        })
    }
}

/// The totals of some matches.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Figures {
    pub(super) left_out: LeftOut,
    pub(super) seats: BTreeMap<u8, Seatings>,
    pub(super) scores: BTreeMap<i32, u64>,
    pub(super) lengths: BTreeMap<i32, u64>,
    pub(super) sources: BTreeMap<String, i64>,
    pub(super) acquired: BTreeMap<String, Seatings>,
    pub(super) played: BTreeMap<String, Seatings>,
}

/// The public, finished matches that pass the filters and are not counted, each under the first
/// reason that fits.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct LeftOut {
    /// The deal was chosen, as in a fork, so it may have been known.
    pub seeded: u64,
    /// A seat was taken from a player who was suspended.
    pub suspended: u64,
    /// Forfeits ended the match before its end.
    pub forfeit: u64,
}

impl LeftOut {
    fn of(state: &Match, reason: FinishReason) -> Option<Self> {
        let none = Self::default();
        if state.creation().seed.is_some() {
            Some(Self { seeded: 1, ..none })
        } else if state.has_suspension() {
            Some(Self { suspended: 1, ..none })
        } else {
            (reason != FinishReason::Completed).then_some(Self { forfeit: 1, ..none })
        }
    }
}

/// Totals over a set of seats in matches.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Seatings {
    pub(super) count: u64,
    /// In parts of a win.
    pub(super) wins: u64,
    /// The parts that they would have if every seat at a table won equally often.
    pub(super) by_chance: u64,
    /// Points for a seat, and copies for a card.
    pub(super) total: i64,
}

impl std::ops::AddAssign for Seatings {
    fn add_assign(&mut self, other: Self) {
        self.count += other.count;
        self.wins += other.wins;
        self.by_chance += other.by_chance;
        self.total += other.total;
    }
}

impl Figures {
    /// Replays a finished match, and returns it with the figures of it alone.
    pub(crate) fn of(log: &Log) -> Result<(Match, Self), Unreadable> {
        let mut moves = 0;
        let [mut acquired, mut played] = <[BTreeMap<(Seat, &str), i64>; 2]>::default();
        let state = log.replay(None, |_, event| {
            moves += i32::from(matches!(event.data, EventData::MovePlayed { .. }));
            for acquisition in event.effects.iter().filter_map(Effect::acquisition) {
                *acquired.entry(acquisition).or_default() += 1;
            }
            for (seat, card, copies) in event.effects.iter().filter_map(Effect::playing) {
                *played.entry((seat, card)).or_default() += i64::from(copies);
            }
        })?;
        let mut figures = Self::default();
        let Some(result) = state.result() else { return Ok((state, figures)) };
        if let Some(left_out) = LeftOut::of(&state, result.reason) {
            return Ok((state, Self { left_out, ..figures }));
        }
        let seating = |seat, total| Seatings {
            count: 1,
            wins: win_parts(&result.ranks, seat),
            by_chance: Share::part(result.ranks.len()),
            total,
        };
        figures.lengths.insert(moves, 1);
        for (seat, &score) in state.seats().zip(&result.scores) {
            figures.seats.insert(seat.into(), seating(seat, score.into()));
            *figures.scores.entry(score).or_default() += 1;
        }
        for source in &result.breakdown {
            let points = source.points.iter().copied().map(i64::from).sum();
            figures.sources.insert(source.source.clone(), points);
        }
        for (cards, copies) in [(&mut figures.acquired, acquired), (&mut figures.played, played)] {
            for ((seat, card), total) in copies {
                *cards.entry(card.to_owned()).or_default() += seating(seat, total);
            }
        }
        Ok((state, figures))
    }

    /// How many matches are counted.
    pub(super) fn matches(&self) -> u64 {
        self.lengths.values().sum()
    }

    /// How many are counted or left out.
    pub(super) fn met(&self) -> u64 {
        let LeftOut { seeded, suspended, forfeit } = self.left_out;
        self.matches() + seeded + suspended + forfeit
    }

    /// Adds the totals of other matches.
    pub(crate) fn add(&mut self, other: Self) {
        fn merge<K: Ord, V: Default + std::ops::AddAssign>(
            into: &mut BTreeMap<K, V>,
            from: BTreeMap<K, V>,
        ) {
            for (key, value) in from {
                *into.entry(key).or_default() += value;
            }
        }
        merge(&mut self.seats, other.seats);
        merge(&mut self.scores, other.scores);
        merge(&mut self.lengths, other.lengths);
        merge(&mut self.sources, other.sources);
        merge(&mut self.acquired, other.acquired);
        merge(&mut self.played, other.played);
        self.left_out.seeded += other.left_out.seeded;
        self.left_out.suspended += other.left_out.suspended;
        self.left_out.forfeit += other.left_out.forfeit;
    }
}

/// A seat's part of the win.
fn win_parts(ranks: &[u8], seat: Seat) -> u64 {
    let winners = ranks.iter().filter(|rank| **rank == 1);
    if ranks.get(seat.index()) == Some(&1) { Share::part(winners.count()) } else { 0 }
}
