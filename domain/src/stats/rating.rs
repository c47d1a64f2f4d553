//! Skill ratings by the method of Weng and Lin (2011), which handles ties and many players.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use skillratings::MultiTeamOutcome;
use skillratings::weng_lin::{WengLinConfig, WengLinRating, weng_lin_multi_team};
use utoipa::ToSchema;

use crate::matches::{Match, MatchId};
use crate::player::PlayerId;
use crate::registry::GameId;
use crate::time::Timestamp;

/// What `sigma` grows by before each match, as in openskill, so that a rating never stops moving.
const TAU: f64 = 25.0 / 300.0;

/// A player's skill at one game, judged from rated matches.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Rating {
    /// `mu` less three `sigma`: a skill that the player almost surely has. Leaderboards sort by it.
    pub rating: f64,
    /// The estimated skill, 25 at first.
    pub mu: f64,
    /// The uncertainty of `mu`, 25/3 at first.
    pub sigma: f64,
    /// The rated matches finished.
    pub matches: u32,
    /// Those ranked first in, alone or not.
    pub wins: u32,
}

impl Rating {
    /// Names how ratings are counted. Any change to their figures needs a new name.
    pub const METHOD: &str = "weng_lin_tau";

    fn new(skill: WengLinRating, matches: u32, wins: u32) -> Self {
        let (mu, sigma) = (skill.rating, skill.uncertainty);
        Self { rating: mu - 3.0 * sigma, mu, sigma, matches, wins }
    }

    /// The ratings of a match's seats after they finished with `ranks`.
    pub(crate) fn after(before: &[Self], ranks: &[u8]) -> Vec<Self> {
        let skill = |it: &Self| [WengLinRating { rating: it.mu, uncertainty: it.sigma.hypot(TAU) }];
        let skills: Vec<_> = before.iter().map(skill).collect();
        let outcomes = ranks.iter().map(|&rank| MultiTeamOutcome::new(rank.into()));
        let teams: Vec<_> = skills.iter().map(<[_; 1]>::as_slice).zip(outcomes).collect();
        let updated = weng_lin_multi_team(&teams, &WengLinConfig::new()).into_iter().flatten();
        let rating = |((skill, before), &rank): ((_, &Self), &u8)| {
            Self::new(skill, before.matches + 1, before.wins + u32::from(rank == 1))
        };
        updated.zip(before).zip(ranks).map(rating).collect()
    }
}

impl Default for Rating {
    fn default() -> Self {
        Self::new(WengLinRating::new(), 0, 0)
    }
}

/// The ratings of some players, to which finished matches are added in order.
#[derive(Debug, Default)]
pub(crate) struct RatingTable(pub(crate) BTreeMap<(GameId, PlayerId), Rating>);

impl RatingTable {
    /// Rates the players of a finished match, if it changes ratings, and returns their new ones.
    pub(crate) fn add(&mut self, state: &Match) -> Vec<(PlayerId, Rating)> {
        let Some(result) = state.result().filter(|_| state.changes_ratings()) else {
            return Vec::new();
        };
        let (game, players) = (state.creation().game, state.players());
        let rating = |&player| self.0.get(&(game, player)).copied().unwrap_or_default();
        let before: Vec<_> = players.iter().map(rating).collect();
        let after: Vec<_> =
            players.into_iter().zip(Rating::after(&before, &result.ranks)).collect();
        self.0.extend(after.iter().map(|&(player, rating)| ((game, player), rating)));
        after
    }
}

/// The rank of each of some ratings, which come best first. Equal ones share a rank: 1, 1, 3.
pub(crate) fn ranks(ratings: impl IntoIterator<Item = f64>) -> impl Iterator<Item = u32> {
    (1..).zip(ratings).scan((1, f64::INFINITY), |(rank, above), (place, rating)| {
        if rating < *above {
            (*rank, *above) = (place, rating);
        }
        Some(*rank)
    })
}

/// A player's rating just after one match.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, ToSchema)]
pub struct RatingPoint {
    #[serde(rename = "match")]
    pub id: MatchId,
    /// When the match finished.
    pub at: Timestamp,
    /// `mu` less three `sigma`.
    pub rating: f64,
    /// The estimated skill.
    pub mu: f64,
    /// The uncertainty of `mu`.
    pub sigma: f64,
}

#[cfg(test)]
mod tests {
    use super::*;

    /// By hand from the Bradley-Terry update: σ² gains τ², c = √(2σ² + 2β²), and μ moves by σ²/2c.
    #[test]
    fn a_first_win_moves_two_newcomers_apart_by_the_published_amount() {
        let after = Rating::after(&[Rating::default(); 2], &[2, 1]);
        assert_eq!(format!("{:.4} {:.4}", after[0].mu, after[1].mu), "22.3646 27.6354");
        assert_eq!((after[0].wins, after[1].wins, after[1].matches), (0, 1, 1));
    }

    #[test]
    fn a_veteran_who_improves_is_soon_rated_so() {
        let mut pair = vec![Rating::default(); 2];
        for ranks in [[1, 2], [2, 1]].iter().cycle().take(1200) {
            pair = Rating::after(&pair, ranks);
        }
        assert_eq!(format!("{:.2}", pair[0].sigma), "1.46");
        for ranks in [[1, 2], [1, 2], [1, 2], [2, 1]].iter().cycle().take(40) {
            pair = Rating::after(&pair, ranks);
        }
        assert_eq!(format!("{:.1}", pair[0].mu - pair[1].mu), "4.0");
    }
}
