//! A hand, which holds persons and goods together.

use std::borrow::Cow;
use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::openapi::{RefOr, Schema};
use utoipa::{PartialSchema, ToSchema};

use super::cards::{Good, Goods, Person, Persons, schema_of_either};
use crate::game::{Kind, sieve};

/// The most cards in a hand (V13).
pub(super) const HAND_LIMIT: u8 = 7;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Hand {
    /// Seen by the owner only.
    pub(super) persons: Persons,
    /// Public, as they were all taken openly.
    pub(super) goods: Goods,
}

impl Hand {
    pub(super) fn size(&self) -> u8 {
        self.persons.total().saturating_add(self.goods.total())
    }

    /// How many more cards fit.
    pub(super) fn room(&self) -> u8 {
        HAND_LIMIT.saturating_sub(self.size())
    }

    pub(super) fn is_full(&self) -> bool {
        self.room() == 0
    }

    pub(super) fn holds(&self, card: HandCard) -> bool {
        match card {
            HandCard::Person(person) => self.persons[person] > 0,
            HandCard::Good(good) => self.goods[good] > 0,
        }
    }

    /// Each kind that is held, once.
    pub(super) fn kinds(&self) -> impl Iterator<Item = HandCard> {
        let persons = sieve(|person| self.persons[person] > 0).map(HandCard::Person);
        persons.chain(sieve(|good| self.goods[good] > 0).map(HandCard::Good))
    }

    /// Every card, copies side by side.
    pub(super) fn cards(&self) -> impl Iterator<Item = HandCard> {
        self.persons.pieces().map(HandCard::Person).chain(self.goods.pieces().map(HandCard::Good))
    }
}

/// A card that can be in a hand. On the wire it is just the card's id.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected the id of a person or a good")]
pub enum HandCard {
    Person(Person),
    Good(Good),
}

impl HandCard {
    pub(super) fn id(self) -> &'static str {
        match self {
            Self::Person(person) => person.id(),
            Self::Good(good) => good.id(),
        }
    }

    /// The labor that the card costs as a plan (V4).
    pub(super) fn cost(self) -> u8 {
        match self {
            Self::Person(person) => person.face().cost,
            Self::Good(_) => 0,
        }
    }
}

impl fmt::Display for HandCard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Person(person) => person.fmt(f),
            Self::Good(good) => good.fmt(f),
        }
    }
}

impl PartialSchema for HandCard {
    fn schema() -> RefOr<Schema> {
        schema_of_either::<Person, Good>("A person or a good.")
    }
}

impl ToSchema for HandCard {
    fn name() -> Cow<'static, str> {
        "VillagersHandCard".into()
    }
}
