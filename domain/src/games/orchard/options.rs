//! The readings of the rules that a match may choose.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::game::{GameOption, Label, Text};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    pub(super) score_order: ScoreOrder,
    /// Orchard: the game also ends once a player's score cards add up to this (O9).
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<u8>, minimum = 1, maximum = 50)]
    pub(super) target_score: Option<TargetScore>,
}

/// Orchard: the order of each score pile from the top (O2); `ascending` by default.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = OrchardScoreOrder)]
pub(super) enum ScoreOrder {
    #[default]
    Ascending,
    Descending,
    Shuffled,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "u8")]
pub(super) struct TargetScore(u8);

impl TargetScore {
    /// All the score cards together.
    const MAX: u8 = 50;

    pub(super) const fn is_reached_by(self, points: u8) -> bool {
        points >= self.0
    }
}

impl TryFrom<u8> for TargetScore {
    type Error = String;

    fn try_from(points: u8) -> Result<Self, String> {
        let target = (1..=Self::MAX).contains(&points).then_some(Self(points));
        target.ok_or_else(|| format!("a target is from 1 to {}", Self::MAX))
    }
}

pub(super) const CATALOGUE: &[GameOption] = &[
    GameOption {
        id: "score_order",
        name: Text::new("Score piles", "ترتیب کارت‌های امتیاز"),
        text: Text::new(
            "The order of each score pile from the top.",
            "ترتیب کارت‌های هر دستهٔ امتیاز، از رو به زیر.",
        ),
        values: &[
            Label::new("ascending", "Lowest first", "از کم به زیاد"),
            Label::new("descending", "Highest first", "از زیاد به کم"),
            Label::new("shuffled", "Shuffled, face down", "بُرخورده و به پشت"),
        ],
        min: None,
        max: None,
    },
    GameOption {
        id: "target_score",
        name: Text::new("Target score", "امتیاز هدف"),
        text: Text::new(
            "The game also ends once a player's score cards add up to this.",
            "اگر جمع کارت‌های امتیاز بازیکنی به این عدد برسد، بازی زودتر تمام می‌شود.",
        ),
        values: &[],
        min: Some(1),
        max: Some(TargetScore::MAX),
    },
];
