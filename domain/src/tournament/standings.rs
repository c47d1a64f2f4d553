//! Ranks, by points and then by a tie-break.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::crosstable::{Crosstable, Encounter};
use super::state::Entrant;
use super::{Format, Points, Tournament, Version, Withdrawal, version_1};
use crate::bot::Level;
use crate::player::{Name, PlayerId};

/// How one entrant stands.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = TournamentStanding)]
pub struct Standing {
    /// From 1. Entrants who are level on points and tie-break share one.
    pub rank: u16,
    /// The number by which tables and byes name them, from 0. It is fixed at the start.
    pub entrant: u16,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub player: Option<PlayerId>,
    /// The player's present name; absent if they were erased, and in events.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<Name>,
    /// Present for a house bot.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub level: Option<Level>,
    pub points: Points,
    /// Sonneborn-Berger in a round robin, and Buchholz in a Swiss.
    pub tie_break: Points,
    /// Present if they are out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub withdrawn: Option<Withdrawal>,
    /// Present, and true, if they gave up more than half of a round robin. They rank last, and their
    /// tables count for nobody.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[schema(required = false)]
    pub annulled: bool,
}

impl Tournament {
    /// The best first, without names.
    pub(crate) fn standings(&self) -> Vec<Standing> {
        let (mut crosstable, legs) = (self.crosstable(), self.terms.legs);
        let annulled = self.annulled(&crosstable);
        crosstable.annul(&annulled);
        let standing = |(number, entrant): (u16, &Entrant)| Standing {
            rank: 0,
            entrant: number,
            player: entrant.player(),
            name: None,
            level: if let Entrant::Bot(level) = entrant { Some(*level) } else { None },
            points: crosstable.points(number),
            tie_break: match (self.terms.format, self.version) {
                (Format::RoundRobin, _) => crosstable.sonneborn_berger(number),
                (Format::Swiss, Version::One) => version_1::buchholz(&crosstable, number, legs),
                (Format::Swiss, Version::Two) => crosstable.buchholz(number, legs),
            },
            withdrawn: entrant.withdrawal(),
            annulled: annulled.contains(&number),
        };
        let mut standings: Vec<_> = (0..=u16::MAX).zip(&self.entrants).map(standing).collect();
        let score = |it: &Standing| (!it.annulled, it.points, it.tie_break);
        standings.sort_by_key(|it| Reverse(score(it)));
        let mut ahead = None;
        for (place, standing) in (1..=u16::MAX).zip(&mut standings) {
            let score = score(standing);
            standing.rank = ahead.filter(|&(other, _)| other == score).map_or(place, |it| it.1);
            ahead = Some((score, standing.rank));
        }
        standings
    }

    /// Those who gave up more than half of their tables in a round robin, by absence or by
    /// withdrawing. If they counted, it would matter who happened to meet them while they played.
    fn annulled(&self, crosstable: &Crosstable) -> Vec<u16> {
        let is_league = self.terms.format == Format::RoundRobin && self.draw.len() > 2;
        if !is_league || self.version == Version::One {
            return Vec::new();
        }
        let (opponents, legs) = (self.draw.len() - 1, usize::from(self.terms.legs));
        let gave_up_most = |&entrant: &u16| {
            let rounds = || crosstable.encounters(entrant);
            let missed = rounds().map(|it| it.missed).sum::<u32>() as usize;
            let unmet = opponents.saturating_sub(rounds().filter_map(|it| it.opponent).count());
            let forgone = if self.is_in(entrant) { 0 } else { unmet * legs };
            2 * (missed + forgone) > opponents * legs
        };
        self.draw.iter().copied().filter(gave_up_most).collect()
    }
}

impl Crosstable {
    /// Takes away all that these entrants scored, and all that was scored against them.
    fn annul(&mut self, annulled: &[u16]) {
        for (entrant, row) in (0..=u16::MAX).zip(&mut self.0) {
            for round in row.iter_mut().flatten() {
                if annulled.iter().any(|&it| it == entrant || round.opponent == Some(it)) {
                    round.points = Points::ZERO;
                }
            }
        }
    }

    /// The sum of each opponent's points times those scored against them, played for or not.
    pub(super) fn sonneborn_berger(&self, entrant: u16) -> Points {
        let rounds = self.encounters(entrant);
        rounds.filter_map(|it| Some(it.points.weighted_by(self.points(it.opponent?)))).sum()
    }

    /// The sum of the opponents' points, by article 16.4 of FIDE's rules C.07 of March 2026. An
    /// unplayed round counts the entrant's own points, up to those of the opponent whom they were to
    /// meet, or without one up to a draw in every round.
    pub(super) fn buchholz(&self, entrant: u16, legs: u8) -> Points {
        let own = self.points(entrant);
        let all_drawn = (0..self.rounds()).map(|_| Points::HALF.times(legs)).sum();
        let worth = |round: &Option<Encounter>| {
            let opponent = round.and_then(|it| it.opponent);
            let theirs = opponent.map_or(all_drawn, |it| self.adjusted_points(it, legs));
            if round.is_some_and(|it| it.is_played()) { theirs } else { theirs.min(own) }
        };
        self.row(entrant).iter().map(worth).sum()
    }

    /// What an entrant is worth to their opponents: each round after withdrawing counts as drawn.
    pub(super) fn adjusted_points(&self, entrant: u16, legs: u8) -> Points {
        let rounds = self.row(entrant).iter();
        rounds.map(|round| round.map_or(Points::HALF.times(legs), |it| it.points)).sum()
    }
}
