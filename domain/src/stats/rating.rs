//! Skill ratings by the method of Weng and Lin (2011), which handles ties and many players.

use std::collections::BTreeMap;

use serde::Serialize;
use skillratings::MultiTeamOutcome;
use skillratings::weng_lin::{WengLinConfig, WengLinRating, weng_lin_multi_team};
use utoipa::ToSchema;

use crate::matches::Match;
use crate::player::PlayerId;
use crate::registry::GameId;

/// A player's skill at one game, judged from rated matches.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, ToSchema)]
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
    fn new(skill: WengLinRating, matches: u32, wins: u32) -> Self {
        let (mu, sigma) = (skill.rating, skill.uncertainty);
        Self { rating: mu - 3.0 * sigma, mu, sigma, matches, wins }
    }

    /// The ratings of a match's seats after they finished with `ranks`.
    pub(crate) fn after(before: &[Self], ranks: &[u8]) -> Vec<Self> {
        let skill = |it: &Self| [WengLinRating { rating: it.mu, uncertainty: it.sigma }];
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
    /// Rates the players of a finished match, if it is a rated one.
    pub(crate) fn add(&mut self, state: &Match) {
        let Some(result) = state.result().filter(|_| state.creation().rated) else { return };
        let keys: Vec<_> = state.players().iter().map(|&id| (state.creation().game, id)).collect();
        let rating = |key| self.0.get(key).copied().unwrap_or_default();
        let before: Vec<_> = keys.iter().map(rating).collect();
        self.0.extend(keys.into_iter().zip(Rating::after(&before, &result.ranks)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// By hand from the Bradley-Terry update: c = √(2σ² + 2β²), and μ moves by σ²/2c.
    #[test]
    fn a_first_win_moves_two_newcomers_apart_by_the_published_amount() {
        let after = Rating::after(&[Rating::default(); 2], &[2, 1]);
        assert_eq!(format!("{:.3} {:.3}", after[0].mu, after[1].mu), "22.365 27.635");
        assert_eq!((after[0].wins, after[1].wins, after[1].matches), (0, 1, 1));
    }
}
