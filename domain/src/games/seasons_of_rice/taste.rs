//! The weights in the bots' rules of thumb, in points.

use super::Season;
use crate::game::Kind;

#[derive(Debug)]
pub(super) struct Taste {
    pub(super) seasons: [SeasonTaste; Season::ALL.len()],
    /// The worth of a card's ability to improve.
    pub(super) improving: i32,
    /// Added to the worth of a card whose season is still to come.
    pub(super) waiting: i32,
    /// What each card counts against a play when the hand has no room to draw it.
    pub(super) lost_draw: i32,
}

/// The weights that change with the season.
#[derive(Debug)]
pub(super) struct SeasonTaste {
    /// The worth of a rice card in the hand, and what each point of its value adds.
    pub(super) rice: i32,
    pub(super) rice_value: i32,
    /// The worth of any card of this season, and what each of its draws adds.
    pub(super) card: i32,
    pub(super) draw: i32,
    /// What a buy must gain.
    pub(super) least_profit: i32,
    /// Added to the appeal of planting the last rice in the hand, without which nothing can be bought.
    pub(super) planting_the_last: i32,
    /// Added for planting a low card.
    pub(super) planting_low: i32,
    /// Added for each card that is already in the row.
    pub(super) planting_beside: i32,
    /// Added for mixing a row that was not mixed.
    pub(super) mixing: i32,
}

impl Taste {
    /// `medium`'s.
    pub(super) const PLAIN: Self = Self {
        seasons: [SeasonTaste::plain(6, 5), SeasonTaste::plain(3, 3), SeasonTaste::plain(0, 1)],
        improving: 8,
        waiting: 0,
        lost_draw: 50,
    };

    /// `hard`'s, fitted by the cross-entropy method in matches against `medium`. Above all, it
    /// keeps one rice through spring to buy with in summer, and wastes no draw.
    pub(super) const KEEN: Self = Self {
        seasons: [
            SeasonTaste {
                draw: 31,
                least_profit: -19,
                planting_the_last: -206,
                planting_low: -9,
                planting_beside: 11,
                mixing: -12,
                ..SeasonTaste::plain(23, 5)
            },
            SeasonTaste { card: 39, draw: 4, ..SeasonTaste::plain(3, 3) },
            SeasonTaste::plain(0, 1),
        ],
        improving: -9,
        waiting: -31,
        lost_draw: 108,
    };
}

impl SeasonTaste {
    /// Rice is worth what it brings from this season to the end, and a draw as much as a 3.
    const fn plain(rice: i32, rice_value: i32) -> Self {
        Self {
            rice,
            rice_value,
            card: 0,
            draw: rice + 3 * rice_value,
            least_profit: 0,
            planting_the_last: 0,
            planting_low: 0,
            planting_beside: 0,
            mixing: 0,
        }
    }
}
