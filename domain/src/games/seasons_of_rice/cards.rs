//! The cards in the box.

use super::Season;
use super::farm::Feature;
use crate::game::kinds;

/// Declares the two families of cards, and [`AnyCard`] as one flat list of both.
macro_rules! cards {
    (
        rice { $($rice:ident = $rice_id:tt,)+ }
        season_cards { $($card:ident = $card_id:tt,)+ }
    ) => {
        kinds! {
            /// A rice card: its variety and its value.
            pub enum Rice as SeasonsOfRiceRice { $($rice = $rice_id,)+ }
        }

        kinds! {
            /// A spring, summer or autumn card.
            pub enum SeasonCard as SeasonsOfRiceSeasonCard { $($card = $card_id,)+ }
        }

        kinds! {
            /// A rice card or a season card.
            pub enum AnyCard as SeasonsOfRiceCard { $($rice = $rice_id,)+ $($card = $card_id,)+ }
        }

        impl AnyCard {
            pub(super) const fn face(self) -> Face {
                match self {
                    $(Self::$rice => Face::Rice(Rice::$rice),)+
                    $(Self::$card => Face::Season(SeasonCard::$card),)+
                }
            }
        }

        impl From<Rice> for AnyCard {
            fn from(rice: Rice) -> Self {
                match rice {
                    $(Rice::$rice => Self::$rice,)+
                }
            }
        }

        impl From<SeasonCard> for AnyCard {
            fn from(card: SeasonCard) -> Self {
                match card {
                    $(SeasonCard::$card => Self::$card,)+
                }
            }
        }
    };
}

cards! {
    rice {
        Jasmine1 = "jasmine_1", Jasmine2 = "jasmine_2", Jasmine3 = "jasmine_3",
        Jasmine4 = "jasmine_4", Jasmine5 = "jasmine_5",
        Basmati1 = "basmati_1", Basmati2 = "basmati_2", Basmati3 = "basmati_3",
        Basmati4 = "basmati_4", Basmati5 = "basmati_5",
        Sticky1 = "sticky_1", Sticky2 = "sticky_2", Sticky3 = "sticky_3",
        Sticky4 = "sticky_4", Sticky5 = "sticky_5",
    }
    season_cards {
        SpringRain = "spring_rain", Transplanting = "transplanting", Canal = "canal",
        SeedSelection = "seed_selection", Nursery = "nursery",
        Monsoon = "monsoon", Flooding = "flooding", Fertiliser = "fertiliser",
        Pests = "pests", Weeding = "weeding",
        Granary = "granary", PureHarvest = "pure_harvest", Gleaning = "gleaning",
        Festival = "festival", Storm = "storm",
    }
}

/// Which family an [`AnyCard`] belongs to.
#[derive(Debug, Clone, Copy)]
pub(super) enum Face {
    Rice(Rice),
    Season(SeasonCard),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Variety {
    Jasmine,
    Basmati,
    Sticky,
}

impl Rice {
    pub(super) const COPIES: u8 = 6;
    /// Each variety runs from 1 up to this.
    const VALUES: u8 = 5;

    pub(super) const fn variety(self) -> Variety {
        match self as u8 / Self::VALUES {
            0 => Variety::Jasmine,
            1 => Variety::Basmati,
            _ => Variety::Sticky,
        }
    }

    pub(super) const fn value(self) -> u8 {
        self as u8 % Self::VALUES + 1
    }

    pub(super) const fn is_low(self) -> bool {
        self.value() <= 2
    }

    pub(super) const fn is_high(self) -> bool {
        self.value() >= 4
    }
}

/// What a season card does before its draw.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Ability {
    Nothing,
    /// So many points for each such feature of the farm, when the season is scored (R15).
    Bonus(u8, Feature),
    /// R9.
    Plant,
    /// R10.
    Improve,
    /// R11.
    Block,
}

/// What is printed on a season card.
#[derive(Debug, Clone, Copy)]
pub(super) struct Design {
    pub(super) season: Season,
    pub(super) ability: Ability,
    /// How many rice cards it draws.
    pub(super) draws: u8,
}

impl SeasonCard {
    pub(super) const COPIES: u8 = 2;

    pub(super) const fn design(self) -> Design {
        use Ability::{Block, Bonus, Improve, Nothing, Plant};
        use Feature::{FullRow, HighCard, LowCard, PureRow, RiceCard};
        use Season::{Autumn, Spring, Summer};

        let (season, ability, draws) = match self {
            Self::SpringRain => (Spring, Nothing, 2),
            Self::Transplanting => (Spring, Plant, 2),
            Self::Canal => (Spring, Bonus(3, RiceCard), 1),
            Self::SeedSelection => (Spring, Bonus(9, PureRow), 1),
            Self::Nursery => (Spring, Bonus(8, LowCard), 1),
            Self::Monsoon => (Summer, Nothing, 3),
            Self::Flooding => (Summer, Bonus(4, FullRow), 2),
            Self::Fertiliser => (Summer, Improve, 3),
            Self::Pests => (Summer, Block, 2),
            Self::Weeding => (Summer, Bonus(2, LowCard), 2),
            Self::Granary => (Autumn, Bonus(3, FullRow), 0),
            Self::PureHarvest => (Autumn, Bonus(4, PureRow), 0),
            Self::Gleaning => (Autumn, Bonus(2, LowCard), 1),
            Self::Festival => (Autumn, Bonus(2, HighCard), 0),
            Self::Storm => (Autumn, Block, 2),
        };
        Design { season, ability, draws }
    }
}
