//! The cards in the box.

use std::borrow::Cow;
use std::fmt;

use serde::Serialize;
use utoipa::openapi::{ObjectBuilder, RefOr, Schema, Type};
use utoipa::{PartialSchema, ToSchema};

use super::ability::Ability::{self, End, Fires, Permanent, Plain};
use super::ability::Bonus::{BuildingsRaised, GoodsInHand, PairsOfPersons};
use super::ability::Discount::{Hiring, Material};
use super::ability::Reward::{Claim, ClaimAny, Labor, Points};
use super::ability::Trigger::{Cheaper, Dearer, Join, Once, Round};
use crate::game::{Counts, Kind, Text, kinds};

kinds! {
    /// What buildings are made of.
    pub enum Good as VillagersGood {
        Wood = "wood", Stone = "stone", Grain = "grain", Iron = "iron",
    }
}

kinds! {
    /// A kind of person.
    pub enum Person as VillagersPerson {
        Farmer = "farmer", Porter = "porter", Woodcutter = "woodcutter", Mason = "mason",
        Blacksmith = "blacksmith", Apprentice = "apprentice", Forager = "forager",
        Merchant = "merchant", Miner = "miner", Peddler = "peddler", Minstrel = "minstrel",
        Storekeeper = "storekeeper", Carpenter = "carpenter", Architect = "architect",
        Headman = "headman",
    }
}

kinds! {
    /// A kind of building.
    pub enum Building as VillagersBuilding {
        Well = "well", Windmill = "windmill", Bakery = "bakery", Sawmill = "sawmill", Inn = "inn",
        Granary = "granary", Bazaar = "bazaar", Watchtower = "watchtower",
        Caravanserai = "caravanserai", TownHall = "town_hall",
    }
}

pub(super) type Goods = Counts<Good, { Good::ALL.len() }>;
pub(super) type Persons = Counts<Person, { Person::ALL.len() }>;
pub(super) type Buildings = Counts<Building, { Building::ALL.len() }>;

const PERSON_COPIES: u8 = 4;
pub(super) const PERSON_CARDS: usize = Person::ALL.len() * PERSON_COPIES as usize;

pub(super) const ALL_GOODS: Goods = Goods::new([10, 8, 6, 6]);
pub(super) const ALL_PERSONS: Persons = Persons::new([PERSON_COPIES; _]);
pub(super) const ALL_BUILDINGS: Buildings = Buildings::new([3; _]);

static GOODS: [Text; Good::ALL.len()] = [
    Text::new("Wood", "چوب"),
    Text::new("Stone", "سنگ"),
    Text::new("Grain", "غله"),
    Text::new("Iron", "آهن"),
];

/// The cost in labor, the points and the ability.
static PERSONS: [Face<u8>; Person::ALL.len()] = [
    person("Farmer", "کشاورز", 2, 1, Fires(Round, Claim(1, Good::Grain))),
    person("Porter", "باربر", 2, 1, Fires(Once, Labor(2))),
    person("Woodcutter", "هیزم‌شکن", 4, 4, Fires(Round, Claim(1, Good::Wood))),
    person("Mason", "بنّا", 4, 4, Fires(Round, Claim(1, Good::Stone))),
    person("Blacksmith", "آهنگر", 3, 4, Permanent(Material(Good::Iron))),
    person("Apprentice", "شاگرد", 3, 2, Fires(Cheaper, Labor(2))),
    person("Forager", "خوشه‌چین", 2, 2, Fires(Join, ClaimAny(1))),
    person("Merchant", "تاجر", 5, 4, Fires(Round, ClaimAny(1))),
    person("Miner", "معدنچی", 3, 4, Fires(Join, Claim(2, Good::Iron))),
    person("Peddler", "دوره‌گرد", 4, 5, Fires(Once, ClaimAny(2))),
    person("Minstrel", "خنیاگر", 3, 3, Fires(Dearer, Points(2))),
    person("Storekeeper", "انباردار", 4, 4, End(GoodsInHand)),
    person("Carpenter", "نجار", 4, 5, Permanent(Material(Good::Wood))),
    person("Architect", "معمار", 5, 5, End(BuildingsRaised)),
    person("Headman", "کدخدا", 5, 5, End(PairsOfPersons)),
];

/// The cost in wood, stone, grain and iron, the points and the ability.
static BUILDINGS: [Face<Goods>; Building::ALL.len()] = [
    building("Well", "چاه", [0, 3, 0, 1], 6, Plain),
    building("Windmill", "آسیاب بادی", [2, 1, 0, 0], 2, Fires(Round, Claim(1, Good::Grain))),
    building("Bakery", "نانوایی", [1, 1, 2, 0], 3, Fires(Round, Labor(1))),
    building("Sawmill", "چوب‌بری", [2, 0, 0, 2], 4, Fires(Round, Claim(1, Good::Wood))),
    building("Inn", "مهمانخانه", [2, 0, 2, 0], 4, Permanent(Hiring)),
    building("Granary", "انبار غله", [2, 1, 2, 0], 6, Plain),
    building("Bazaar", "بازارچه", [2, 1, 1, 1], 5, Fires(Join, ClaimAny(2))),
    building("Watchtower", "برج دیده‌بانی", [1, 2, 0, 2], 7, Plain),
    building("Caravanserai", "کاروانسرا", [2, 2, 2, 0], 3, End(PairsOfPersons)),
    building("Town hall", "دهداری", [3, 2, 0, 2], 9, Plain),
];

/// All that is printed on a person or a building.
#[derive(Debug)]
pub(super) struct Face<Cost> {
    pub(super) name: Text,
    pub(super) cost: Cost,
    pub(super) points: u8,
    pub(super) ability: Ability,
}

const fn person(
    en: &'static str,
    fa: &'static str,
    labor: u8,
    points: u8,
    ability: Ability,
) -> Face<u8> {
    Face { name: Text::new(en, fa), cost: labor, points, ability }
}

const fn building(
    en: &'static str,
    fa: &'static str,
    goods: [u8; Good::ALL.len()],
    points: u8,
    ability: Ability,
) -> Face<Goods> {
    Face { name: Text::new(en, fa), cost: Goods::new(goods), points, ability }
}

impl Good {
    pub(super) fn name(self) -> &'static Text {
        &GOODS[self.index()]
    }
}

impl Person {
    pub(super) fn face(self) -> &'static Face<u8> {
        &PERSONS[self.index()]
    }

    /// V7.
    pub(super) fn can_flip(self) -> bool {
        matches!(self.face().ability, Fires(Once, _))
    }
}

impl Building {
    pub(super) fn face(self) -> &'static Face<Goods> {
        &BUILDINGS[self.index()]
    }
}

/// A card that can be in a village. On the wire it is just the card's id.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub enum VillageCard {
    Person(Person),
    Building(Building),
}

impl VillageCard {
    pub(super) fn points(self) -> u8 {
        match self {
            Self::Person(person) => person.face().points,
            Self::Building(building) => building.face().points,
        }
    }

    pub(super) fn ability(self) -> Ability {
        match self {
            Self::Person(person) => person.face().ability,
            Self::Building(building) => building.face().ability,
        }
    }
}

impl fmt::Display for VillageCard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Person(person) => person.fmt(f),
            Self::Building(building) => building.fmt(f),
        }
    }
}

impl PartialSchema for VillageCard {
    fn schema() -> RefOr<Schema> {
        schema_of_either::<Person, Building>("A person or a building.")
    }
}

impl ToSchema for VillageCard {
    fn name() -> Cow<'static, str> {
        "VillagersVillageCard".into()
    }
}

/// The ids of two kinds as one string enum, which SDK generators handle better than a union.
pub(super) fn schema_of_either<A: Kind, B: Kind>(description: &str) -> RefOr<Schema> {
    ObjectBuilder::new()
        .schema_type(Type::String)
        .description(Some(description))
        .enum_values(Some(A::all().map(A::id).chain(B::all().map(B::id))))
        .into()
}
