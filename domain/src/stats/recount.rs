//! Statistics and ratings counted by an auditor, with the code that a server counts with.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Cohort, Figures, Rating, RatingTable, Stats};
use crate::game::RulesVersion;
use crate::matches::{Log, Match};
use crate::player::PlayerId;
use crate::proof::Flaw;
use crate::registry::GameId;

/// What one match adds to a [`Recount`]. Making it is the costly part, and needs no order.
#[derive(Debug)]
pub struct Contribution {
    state: Match,
    figures: Figures,
}

impl Contribution {
    /// Replays a match, which must be public and finished.
    pub fn of(log: &Log) -> Result<Self, Flaw> {
        let (state, figures) = Figures::of(log).map_err(|why| Flaw::at(why.0, why))?;
        if !state.is_published() {
            return Err(Flaw::at(state.seq(), "it is not a public match with a result"));
        }
        Ok(Self { state, figures })
    }
}

/// The totals of some matches, added in finishing order.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Recount {
    figures: BTreeMap<GameId, BTreeMap<RulesVersion, Figures>>,
    /// Stored under [`Rating::METHOD`], so that totals by another method are counted again.
    #[serde(with = "as_list", rename = "weng_lin_tau")]
    ratings: RatingTable,
}

impl Recount {
    /// Counts the next match.
    pub fn add(&mut self, Contribution { state, figures }: Contribution) {
        let [Cohort { game, rules_version, .. }, _] = Cohort::of(&state);
        self.figures.entry(game).or_default().entry(rules_version).or_default().add(figures);
        self.ratings.add(&state);
    }

    /// The statistics of all matches under one edition of a game.
    pub fn stats(&self, game: GameId, version: RulesVersion) -> Stats {
        Stats::new(game, version, self.figures.get(&game).cloned().unwrap_or_default())
    }

    /// How many matches those statistics count or leave out.
    pub fn matches(&self, game: GameId, version: RulesVersion) -> u64 {
        self.figures(game, version).map_or(0, Figures::met)
    }

    /// A player's rating, if a match has changed it.
    pub fn rating(&self, game: GameId, player: PlayerId) -> Option<Rating> {
        self.ratings.0.get(&(game, player)).copied()
    }

    /// Everyone who has a rating in a game, the best first.
    pub fn leaders(&self, game: GameId) -> Vec<(PlayerId, Rating)> {
        let rated = self.ratings.0.iter().filter(|((other, _), _)| *other == game);
        let mut leaders: Vec<_> = rated.map(|(&(_, player), &rating)| (player, rating)).collect();
        leaders.sort_by(|(_, a), (_, b)| b.rating.total_cmp(&a.rating));
        leaders
    }

    fn figures(&self, game: GameId, version: RulesVersion) -> Option<&Figures> {
        self.figures.get(&game)?.get(&version)
    }
}

/// JSON has no key that is a pair.
mod as_list {
    use serde::{Deserialize, Deserializer, Serializer};

    use super::RatingTable;

    pub(super) fn serialize<S: Serializer>(table: &RatingTable, to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(&table.0)
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<RatingTable, D::Error> {
        Ok(RatingTable(Vec::deserialize(from)?.into_iter().collect()))
    }
}
