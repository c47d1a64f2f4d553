//! What a village pays for a person or a building.

use std::array::from_fn;

use super::ability::Discount;
use super::{Building, Good, Goods, Person, Stockpile, Village};
use crate::game::Kind;

/// A village's permanent abilities, added up (V6).
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Discounts {
    materials: Goods,
    hiring: u8,
}

impl Discounts {
    pub(super) fn add(&mut self, discount: Discount) {
        match discount {
            Discount::Material(good) => self.materials.add(good, 1),
            Discount::Hiring => self.hiring = self.hiring.saturating_add(1),
        }
    }
}

/// How a village would pay for a building (V12).
#[derive(Debug, Clone, Copy)]
pub(super) struct Price {
    /// The goods that leave the hand.
    pub(super) spent: Goods,
    /// The goods that labor stands in for.
    pub(super) missing: Goods,
}

impl Price {
    pub(super) fn labor(self) -> u8 {
        self.missing.total()
    }
}

impl Stockpile {
    /// Whether the building is here, and so are all the goods that its builder lacks.
    pub(super) fn can_supply(&self, building: Building, price: Price) -> bool {
        self.buildings[building] > 0 && less(price.missing, self.goods) == Goods::default()
    }
}

impl Village {
    /// The labor to hire a person from the market (V9).
    pub(super) fn wage(&self, person: Person) -> u8 {
        person.face().cost.saturating_sub(self.discounts.hiring)
    }

    #[inline]
    pub(super) fn price(&self, building: Building) -> Price {
        let needed = less(building.face().cost, self.discounts.materials);
        let missing = less(needed, self.hand.goods);
        Price { spent: less(needed, missing), missing }
    }
}

/// `goods` less `other`, with no good below 0.
#[inline]
fn less(goods: Goods, other: Goods) -> Goods {
    Goods::new(from_fn(|i| goods[Good::ALL[i]].saturating_sub(other[Good::ALL[i]])))
}
