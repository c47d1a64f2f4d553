//! The readings of the rules that a match may choose.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::game::{GameOption, Text};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    /// Seasons of Rice: hands are refilled with rice as summer and autumn start (R17); off by
    /// default.
    pub(super) season_refill: bool,
}

pub(super) const CATALOGUE: &[GameOption] = &[GameOption {
    id: "season_refill",
    name: Text::new("Refill each season", "پر کردن دست در هر فصل"),
    text: Text::new(
        "As summer and autumn start, each player draws rice until they hold 5 cards.",
        "در آغاز تابستان و پاییز، هر بازیکن آن‌قدر برنج می‌کشد که دستش ۵ کارت شود.",
    ),
    values: &[],
    min: None,
    max: None,
}];
