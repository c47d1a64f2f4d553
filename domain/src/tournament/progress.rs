//! The events that follow by themselves once no table holds up the round.

use super::contestant::Contestant;
use super::crosstable::Crosstable;
use super::state::Stage;
use super::{
    Bye, EventData, FinishReason, Format, Points, Seating, Tournament, Version, Withdrawal,
    round_robin, swiss, version_1,
};
use crate::bytes::hmac;
use crate::matches::MatchId;

/// Who meets whom in a round, each pair with the first seat of its first leg first.
#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Pairing {
    pub(super) pairs: Vec<[u16; 2]>,
    /// Who is left over.
    pub(super) odd: Option<u16>,
}

impl Tournament {
    /// The events that must come next: the withdrawal of absentees, a round, or the end of play.
    pub(crate) fn consequences(&self) -> Vec<EventData> {
        let Stage::Playing { round_count } = self.stage else { return Vec::new() };
        if self.rounds.last().is_some_and(|it| it.tables.iter().any(|it| self.awaits(it))) {
            return Vec::new();
        }
        let crosstable = self.crosstable();
        let absentees = self.absentees(&crosstable);
        if !absentees.is_empty() {
            return absentees;
        }
        let finish = |reason| {
            if self.terms.time_to_appeal().is_zero() {
                EventData::Finished { reason, standings: self.standings() }
            } else {
                EventData::AppealsOpened { reason }
            }
        };
        vec![if self.rounds.len() >= round_count.into() {
            finish(FinishReason::Completed)
        } else {
            self.next_round(&crosstable).unwrap_or_else(|| finish(FinishReason::NoPairing))
        }]
    }

    fn absentees(&self, crosstable: &Crosstable) -> Vec<EventData> {
        let entrants = (0..).zip(&self.entrants);
        let absent = entrants.filter(|&(it, _)| self.is_in(it) && crosstable.missed_last(it, 2));
        let players = absent.filter_map(|(_, entrant)| entrant.player());
        players
            .map(|player| EventData::EntrantLeft { player, reason: Withdrawal::Absent, by: None })
            .collect()
    }

    fn next_round(&self, crosstable: &Crosstable) -> Option<EventData> {
        let every_leg = Points::WIN.times(self.terms.legs);
        let (Pairing { pairs, odd }, for_the_odd) = match self.terms.format {
            Format::RoundRobin => (round_robin::pair(&self.draw, self.rounds.len()), Points::ZERO),
            Format::Swiss => {
                let contestant = |&entrant| match self.version {
                    Version::One => version_1::contestant(entrant, crosstable),
                    Version::Two => Contestant::of(entrant, crosstable),
                };
                let field = self.draw.iter().filter(|&&it| self.is_in(it)).map(contestant);
                (swiss::pair(field.collect(), self.rounds.len())?, every_leg)
            }
        };
        let odd = odd.filter(|&entrant| self.is_in(entrant));
        let odd = odd.map(|entrant| Bye { entrant, points: for_the_odd, against: None });
        let (mut tables, mut byes) = (Vec::new(), Vec::from_iter(odd));
        for [first, second] in pairs {
            let unopposed = |entrant, gone| Bye { entrant, points: every_leg, against: Some(gone) };
            match (self.is_in(first), self.is_in(second)) {
                (true, true) => {
                    let legs = [[first, second], [second, first]].into_iter().cycle();
                    tables.extend(legs.take(self.terms.legs.into()));
                }
                (true, false) => byes.push(unopposed(first, second)),
                (false, true) => byes.push(unopposed(second, first)),
                (false, false) => {}
            }
        }
        let seating = |(number, entrants)| Seating { id: self.table_id(number), entrants };
        Some(EventData::RoundPaired { tables: (0..).zip(tables).map(seating).collect(), byes })
    }

    /// The id of a table of the next round. Like any match's, it starts with the time.
    fn table_id(&self, number: u32) -> MatchId {
        let hash = hmac(self.head.as_bytes(), &[b"table", &number.to_be_bytes()]);
        let micros = self.updated_at.millis().saturating_mul(1000);
        MatchId::at(micros, u128::from_be_bytes(hash.as_chunks().0[0]))
    }
}
