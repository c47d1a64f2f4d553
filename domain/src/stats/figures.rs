//! Running totals. They are whole numbers, so a recount gives the very same figures.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::bot::Share;
use crate::game::{RulesVersion, Seat};
use crate::matches::{EventData, FinishReason, Log, Match, Unreadable};
use crate::registry::{Effect, GameId};

/// The matches that are counted together. Filters choose among cohorts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cohort {
    pub game: GameId,
    pub rules_version: RulesVersion,
    pub players: u8,
    /// Whether any seat was given to a bot.
    pub bots: bool,
}

impl Cohort {
    /// The cohort of a published match, if it counts: it must be unseeded, and played to its end with
    /// nobody suspended.
    pub(crate) fn of(state: &Match) -> Option<Self> {
        let terms = state.creation();
        let is_completed = state.result()?.reason == FinishReason::Completed;
        let counts = terms.seed.is_none() && is_completed && !state.has_suspension();
        counts.then(|| Self {
            game: terms.game,
            rules_version: terms.rules_version,
            players: state.rules().players(),
            bots: terms.has_bots(),
        })
    }
}

/// The totals of some matches.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Figures {
    pub(super) seats: BTreeMap<u8, Seatings>,
    pub(super) scores: BTreeMap<i32, u64>,
    pub(super) lengths: BTreeMap<i32, u64>,
    pub(super) sources: BTreeMap<String, i64>,
    pub(super) cards: BTreeMap<String, Seatings>,
}

/// Totals over a set of seats in matches.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Seatings {
    pub(super) count: u64,
    /// In parts of a win.
    pub(super) wins: u64,
    /// Points for a seat, and copies acquired for a card.
    pub(super) total: i64,
}

impl std::ops::AddAssign for Seatings {
    fn add_assign(&mut self, other: Self) {
        self.count += other.count;
        self.wins += other.wins;
        self.total += other.total;
    }
}

impl Figures {
    /// Replays a finished match, and returns it with the figures of it alone.
    pub(crate) fn of(log: &Log) -> Result<(Match, Self), Unreadable> {
        let mut moves = 0;
        let mut acquired = BTreeMap::<(Seat, &str), i64>::new();
        let state = log.replay(None, |_, event| {
            moves += i32::from(matches!(event.data, EventData::MovePlayed { .. }));
            for acquisition in event.effects.iter().filter_map(Effect::acquisition) {
                *acquired.entry(acquisition).or_default() += 1;
            }
        })?;
        let mut figures = Self::default();
        if let Some(result) = state.result() {
            let wins = |seat| win_parts(&result.ranks, seat);
            figures.lengths.insert(moves, 1);
            for (seat, &score) in state.seats().zip(&result.scores) {
                let seating = Seatings { count: 1, wins: wins(seat), total: score.into() };
                figures.seats.insert(seat.into(), seating);
                *figures.scores.entry(score).or_default() += 1;
            }
            for source in &result.breakdown {
                let points = source.points.iter().copied().map(i64::from).sum();
                figures.sources.insert(source.source.clone(), points);
            }
            for ((seat, card), total) in acquired {
                let seating = Seatings { count: 1, wins: wins(seat), total };
                *figures.cards.entry(card.to_owned()).or_default() += seating;
            }
        }
        Ok((state, figures))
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
        merge(&mut self.cards, other.cards);
    }
}

/// A seat's part of the win.
fn win_parts(ranks: &[u8], seat: Seat) -> u64 {
    let winners = ranks.iter().filter(|rank| **rank == 1);
    if ranks.get(seat.index()) == Some(&1) { Share::part(winners.count()) } else { 0 }
}
