//! Three rows of planted rice, and what they score.

use std::borrow::Cow;
use std::fmt;
use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};
use utoipa::openapi::{ObjectBuilder, RefOr, Schema, Type};
use utoipa::{PartialSchema, ToSchema};

use super::Season;
use super::cards::{Ability, Rice, SeasonCard};
use crate::game::Pile;

const ROWS: u8 = 3;
/// The cards that a row has room for (R7).
pub(super) const PLACES: u8 = 3;

/// Which row of a farm: always 0, 1 or 2.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "u8")]
pub struct RowNumber(u8);

impl RowNumber {
    pub(super) const ALL: [Self; ROWS as usize] = [Self(0), Self(1), Self(2)];
}

impl TryFrom<u8> for RowNumber {
    type Error = String;

    fn try_from(number: u8) -> Result<Self, String> {
        let row = (number < ROWS).then_some(Self(number));
        row.ok_or_else(|| format!("a row is a number from 0 to {}", ROWS - 1))
    }
}

impl fmt::Display for RowNumber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl PartialSchema for RowNumber {
    fn schema() -> RefOr<Schema> {
        ObjectBuilder::new()
            .schema_type(Type::Integer)
            .description(Some("A row of a farm, counted from 0."))
            .minimum(Some(0))
            .maximum(Some(ROWS - 1))
            .into()
    }
}

impl ToSchema for RowNumber {
    fn name() -> Cow<'static, str> {
        "SeasonsOfRiceRowNumber".into()
    }
}

/// Up to three cards, with running totals so that bots can weigh a row without walking it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Row {
    cards: Pile<Rice, { PLACES as usize }>,
    value: u8,
    low_cards: u8,
    high_cards: u8,
    /// One bit for each variety present.
    varieties: u8,
}

impl Row {
    pub(super) fn cards(&self) -> &[Rice] {
        &self.cards
    }

    pub(super) fn plant(&mut self, rice: Rice) {
        if !self.is_full() {
            self.cards.push(rice);
            self.value += rice.value();
            self.low_cards += u8::from(rice.is_low());
            self.high_cards += u8::from(rice.is_high());
            self.varieties |= 1 << rice.variety() as u8;
        }
    }

    /// Puts `rice` in the place of the first `old`.
    pub(super) fn replace(&mut self, old: Rice, rice: Rice) {
        let mut cards = std::mem::take(self).cards;
        if let Some(place) = cards.iter_mut().find(|planted| **planted == old) {
            *place = rice;
        }
        cards.iter().for_each(|&rice| self.plant(rice));
    }

    pub(super) const fn is_full(&self) -> bool {
        self.cards.size() == PLACES
    }

    pub(super) const fn is_mixed(&self) -> bool {
        self.varieties.count_ones() > 1
    }

    fn count(&self, feature: Feature) -> u8 {
        match feature {
            Feature::RiceCard => self.cards.size(),
            Feature::LowCard => self.low_cards,
            Feature::HighCard => self.high_cards,
            Feature::FullRow => self.is_full().into(),
            Feature::PureRow => (self.cards.size() >= 2 && !self.is_mixed()).into(),
        }
    }

    /// R15.
    pub(super) fn score(&self, season: Season) -> i32 {
        let (value, cards) = (i32::from(self.value), i32::from(self.cards.size()));
        match season {
            Season::Spring | Season::Summer => {
                let empty_places = if cards == 0 { 0 } else { i32::from(PLACES) - cards };
                value * cards - empty_places + i32::from(self.is_full())
            }
            Season::Autumn => value,
        }
    }
}

/// Something on a farm that a bonus counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Feature {
    RiceCard,
    LowCard,
    HighCard,
    FullRow,
    PureRow,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Farm([Row; ROWS as usize]);

impl Farm {
    pub(super) fn rows(&self) -> impl Iterator<Item = &Row> {
        self.0.iter()
    }

    /// The rows that have room for a card (R7).
    pub(super) fn open_rows(&self) -> &'static [RowNumber] {
        // A slice, not a filter, so that the moves of each rice card are appended in one go.
        match self.0.each_ref().map(Row::is_full) {
            [false, false, false] => &RowNumber::ALL,
            [false, false, true] => &[RowNumber(0), RowNumber(1)],
            [false, true, false] => &[RowNumber(0), RowNumber(2)],
            [true, false, false] => &[RowNumber(1), RowNumber(2)],
            [false, true, true] => &[RowNumber(0)],
            [true, false, true] => &[RowNumber(1)],
            [true, true, false] => &[RowNumber(2)],
            [true, true, true] => &[],
        }
    }

    pub(super) fn is_full(&self) -> bool {
        self.rows().all(Row::is_full)
    }

    pub(super) fn cards(&self) -> impl Iterator<Item = Rice> {
        self.rows().flat_map(Row::cards).copied()
    }

    /// The sum of the values planted (R19).
    pub(super) fn value(&self) -> i32 {
        self.rows().map(|row| i32::from(row.value)).sum()
    }

    /// What the rows score (R15).
    pub(super) fn score(&self, season: Season) -> i32 {
        self.rows().map(|row| row.score(season)).sum()
    }

    /// What a played card adds to the score of this farm (R15).
    pub(super) fn bonus(&self, card: SeasonCard) -> i32 {
        let Ability::Bonus(points, feature) = card.design().ability else { return 0 };
        i32::from(points) * self.count(feature)
    }

    pub(super) fn count(&self, feature: Feature) -> i32 {
        self.rows().map(|row| i32::from(row.count(feature))).sum()
    }
}

impl Index<RowNumber> for Farm {
    type Output = Row;

    fn index(&self, row: RowNumber) -> &Row {
        &self.0[usize::from(row.0)]
    }
}

impl IndexMut<RowNumber> for Farm {
    fn index_mut(&mut self, row: RowNumber) -> &mut Row {
        &mut self.0[usize::from(row.0)]
    }
}
