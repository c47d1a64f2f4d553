//! What one player owns, and what it scores.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Season;
use super::cards::{AnyCard, SeasonCard};
use super::farm::Farm;
use super::hand::Hand;
use crate::game::{Kind, Pile};

/// The season cards that a player may play in one season (R8).
pub(super) const PLAYS: u8 = 3;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Farmer {
    pub(super) hand: Hand,
    pub(super) farm: Farm,
    /// This season's cards, in the order played.
    pub(super) played: Pile<SeasonCard, { PLAYS as usize }>,
    pub(super) pass_tokens: u8,
    pub(super) blocked: bool,
    /// The seasons scored so far.
    pub(super) scored: Pile<SeasonScore, { Season::ALL.len() }>,
}

/// What a seat scores for one season (R15).
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[schema(as = SeasonsOfRiceSeasonScore)]
pub struct SeasonScore {
    pub(super) season: Season,
    /// The points of the three rows.
    pub(super) rows: i32,
    /// The bonuses of the cards played in the season.
    pub(super) bonuses: i32,
    /// The pass tokens taken, which cost a point each.
    pub(super) pass_tokens: u8,
    /// The rows and bonuses, less the tokens.
    pub(super) total: i32,
}

impl Farmer {
    /// R8.
    pub(super) const fn plays_left(&self) -> u8 {
        PLAYS - self.played.size()
    }

    /// R15.
    pub(super) fn season_score(&self, season: Season) -> SeasonScore {
        let rows = self.farm.score(season);
        let bonuses = self.played.iter().map(|&card| self.farm.bonus(card)).sum();
        let total = rows + bonuses - i32::from(self.pass_tokens);
        SeasonScore { season, rows, bonuses, pass_tokens: self.pass_tokens, total }
    }

    /// Every card in the hand, on the farm or played.
    pub(super) fn cards(&self) -> impl Iterator<Item = AnyCard> {
        let played = self.played.iter().map(|&card| card.into());
        self.hand.cards().chain(self.farm.cards().map(AnyCard::from)).chain(played)
    }
}
