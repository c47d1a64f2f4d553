//! The sixty cards, and sets of them.

use std::ops::{BitAnd, BitOr, Sub};

use crate::game::{Kind, kinds};

kinds! {
    /// A building or a skill. There is one copy of each.
    pub enum Card as KeyflowerCard {
        Sawmill = "sawmill", Brickworks = "brickworks", Quarry = "quarry", Mine = "mine",
        Carpentry = "carpentry", Market = "market", Cottage = "cottage", Farm = "farm", Inn = "inn",
        Wharf = "wharf", Bunkhouse = "bunkhouse", Lodge = "lodge",

        TimberYard = "timber_yard", Kiln = "kiln", StoneYard = "stone_yard", Smelter = "smelter",
        TradingPost = "trading_post", Windmill = "windmill", Garden = "garden",
        Teahouse = "teahouse", School = "school", Mint = "mint", Stable = "stable",
        Warehouse = "warehouse",

        Manor = "manor", Bathhouse = "bathhouse", Watchtower = "watchtower", Treasury = "treasury",
        Bridge = "bridge", Caravanserai = "caravanserai", Observatory = "observatory",
        Palace = "palace", TownHall = "town_hall", Library = "library", Granary = "granary",
        Fountain = "fountain",

        Investor = "investor", Banker = "banker", Woodcutter = "woodcutter",
        Brickmaker = "brickmaker", Stonecutter = "stonecutter", Prospector = "prospector",
        Builder = "builder", Miner = "miner", Carter = "carter", Smith = "smith",
        Merchant = "merchant", Peddler = "peddler", Recruiter = "recruiter",
        Matchmaker = "matchmaker", Teacher = "teacher", Elder = "elder", Poet = "poet",
        Painter = "painter", Messenger = "messenger", Shepherd = "shepherd",
        Negotiator = "negotiator", Diplomat = "diplomat", Auctioneer = "auctioneer",
        Judge = "judge",
    }
}

/// The number of buildings in each season's deck.
pub(super) const DECK: usize = 12;
pub(super) const SKILLS: usize = 24;
const BUILDINGS: usize = Card::ALL.len() - SKILLS;

impl Card {
    pub(super) const fn is_building(self) -> bool {
        Cards::BUILDINGS.contains(self)
    }
}

/// A set of cards, which iterates in table order.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Cards(u64);

impl Cards {
    pub(super) const BUILDINGS: Self = Self((1 << BUILDINGS) - 1);

    pub(super) const fn contains(self, card: Card) -> bool {
        self.0 & (1 << card as u8) != 0
    }

    pub(super) const fn insert(&mut self, card: Card) {
        self.0 |= 1 << card as u8;
    }

    pub(super) const fn remove(&mut self, card: Card) {
        self.0 &= !(1 << card as u8);
    }

    pub(super) const fn len(self) -> u32 {
        self.0.count_ones()
    }

    pub(super) fn iter(mut self) -> impl Iterator<Item = Card> + Clone {
        // Counting first gives the iterator an exact length, so a `Vec` reserves room only once.
        (0..self.len()).map(move |_| {
            let lowest = self.0.trailing_zeros() as usize;
            self.0 &= self.0 - 1;
            Card::ALL[lowest]
        })
    }
}

impl BitAnd for Cards {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Cards {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Sub for Cards {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl FromIterator<Card> for Cards {
    fn from_iter<I: IntoIterator<Item = Card>>(cards: I) -> Self {
        let mut set = Self::default();
        cards.into_iter().for_each(|card| set.insert(card));
        set
    }
}
