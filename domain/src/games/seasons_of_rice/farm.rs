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

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Row(Pile<Rice, { PLACES as usize }>);

impl Row {
    pub(super) fn cards(&self) -> &[Rice] {
        &self.0
    }

    /// Each kind in the row, once.
    pub(super) fn kinds(&self) -> impl Iterator<Item = Rice> {
        super::distinct(&self.0)
    }

    pub(super) fn plant(&mut self, rice: Rice) {
        self.0.push(rice);
    }

    /// Puts `rice` in the place of the first `old`.
    pub(super) fn replace(&mut self, old: Rice, rice: Rice) {
        if let Some(place) = self.0.iter_mut().find(|planted| **planted == old) {
            *place = rice;
        }
    }

    pub(super) const fn is_full(self) -> bool {
        self.0.size() == PLACES
    }

    pub(super) fn is_mixed(self) -> bool {
        self.0.windows(2).any(|pair| pair[0].variety() != pair[1].variety())
    }

    fn is_pure(self) -> bool {
        self.0.size() >= 2 && !self.is_mixed()
    }

    fn value(self) -> i32 {
        self.0.iter().map(|rice| i32::from(rice.value())).sum()
    }

    /// R15.
    pub(super) fn score(self, season: Season) -> i32 {
        let cards = i32::from(self.0.size());
        match season {
            Season::Autumn => self.value(),
            Season::Spring | Season::Summer if cards == 0 => 0,
            Season::Spring | Season::Summer => {
                let empty_places = i32::from(PLACES) - cards;
                self.value() * cards - empty_places + i32::from(self.is_full())
            }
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
    pub(super) fn open_rows(&self) -> impl Iterator<Item = RowNumber> {
        RowNumber::ALL.into_iter().filter(|&row| !self[row].is_full())
    }

    pub(super) fn cards(&self) -> impl Iterator<Item = Rice> {
        self.rows().flat_map(Row::cards).copied()
    }

    /// The sum of the values planted (R19).
    pub(super) fn value(&self) -> i32 {
        self.rows().map(|row| row.value()).sum()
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
        let in_row = |row: &Row| match feature {
            Feature::RiceCard => i32::from(row.0.size()),
            Feature::LowCard => row.0.iter().map(|rice| i32::from(rice.is_low())).sum(),
            Feature::HighCard => row.0.iter().map(|rice| i32::from(rice.is_high())).sum(),
            Feature::FullRow => row.is_full().into(),
            Feature::PureRow => row.is_pure().into(),
        };
        self.rows().map(in_row).sum()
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
