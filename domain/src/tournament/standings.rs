//! Ranks, by points and then by a tie-break.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::crosstable::{Crosstable, Encounter};
use super::state::Entrant;
use super::{Format, Points, Tournament, Withdrawal};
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
}

impl Tournament {
    /// The best first, without names.
    pub(crate) fn standings(&self) -> Vec<Standing> {
        let crosstable = self.crosstable();
        let standing = |(number, entrant): (u16, &Entrant)| Standing {
            rank: 0,
            entrant: number,
            player: entrant.player(),
            name: None,
            level: if let Entrant::Bot(level) = entrant { Some(*level) } else { None },
            points: crosstable.points(number),
            tie_break: match self.terms.format {
                Format::RoundRobin => crosstable.sonneborn_berger(number),
                Format::Swiss => crosstable.buchholz(number, self.terms.legs),
            },
            withdrawn: entrant.withdrawal(),
        };
        let mut standings: Vec<_> = (0..=u16::MAX).zip(&self.entrants).map(standing).collect();
        standings.sort_by_key(|it| Reverse((it.points, it.tie_break)));
        let mut ahead = None;
        for (place, standing) in (1..=u16::MAX).zip(&mut standings) {
            let score = (standing.points, standing.tie_break);
            standing.rank = ahead.filter(|&(other, _)| other == score).map_or(place, |it| it.1);
            ahead = Some((score, standing.rank));
        }
        standings
    }
}

impl Crosstable {
    /// The sum of each opponent's points times those scored against them, played for or not.
    pub(super) fn sonneborn_berger(&self, entrant: u16) -> Points {
        let rounds = self.row(entrant).iter().flatten();
        rounds.filter_map(|it| Some(it.points.weighted_by(self.points(it.opponent?)))).sum()
    }

    /// The sum of the opponents' points, with unplayed rounds as in FIDE's rules C.07 of 2023: such
    /// a round counts the entrant's own points, and an opponent draws every round after withdrawing.
    pub(super) fn buchholz(&self, entrant: u16, legs: u8) -> Points {
        let adjusted = |opponent| {
            let rounds = self.row(opponent).iter();
            rounds.map(|round| round.map_or(Points::HALF.times(legs), |it| it.points)).sum()
        };
        let own = self.points(entrant);
        let opponent = |it: Encounter| it.opponent.filter(|_| it.unplayed < it.tables);
        self.row(entrant).iter().map(|round| round.and_then(opponent).map_or(own, adjusted)).sum()
    }
}
