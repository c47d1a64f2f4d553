//! Workers, resources, and the choices that cards give.

use std::fmt;

use crate::game::{Counts, Kind, kinds};

kinds! {
    /// The colour of a worker. In a bid they are worth 1, 2, 3 and 4, in this order.
    pub enum Color as KeyflowerColor {
        Red = "red", Blue = "blue", Yellow = "yellow", Green = "green",
    }
}

kinds! {
    /// What buildings are made of.
    pub enum Resource as KeyflowerResource {
        Wood = "wood", Brick = "brick", Stone = "stone", Gold = "gold",
    }
}

kinds! {
    /// One of a card's choices, named by what it gives. `exchange` has a move of its own.
    pub enum Choice as KeyflowerChoice {
        Wood = "wood", Brick = "brick", Stone = "stone", Gold = "gold",
        Red = "red", Blue = "blue", Yellow = "yellow", Green = "green",
        Coins = "coins", Points = "points",
        Exchange = "exchange", Recall = "recall", Edge = "edge", Settle = "settle",
    }
}

pub(super) type Workers = Counts<Color, { Color::ALL.len() }>;
pub(super) type Resources = Counts<Resource, { Resource::ALL.len() }>;

/// The number of workers of each colour in the box.
pub(super) const COPIES: u8 = 20;

impl Color {
    pub(super) const fn worth(self) -> u8 {
        self as u8 + 1
    }
}

impl Workers {
    /// K7.
    pub(super) fn worth(self) -> u16 {
        Color::all().map(|color| u16::from(color.worth()) * u16::from(self[color])).sum()
    }

    /// The same as `kinds`, but without a branch for each colour and with a known length, which
    /// makes listing moves much quicker.
    pub(super) fn colors(self) -> impl Iterator<Item = Color> {
        let (mut present, mut count) = ([Color::Red; Color::ALL.len()], 0);
        for color in Color::all() {
            present[count] = color;
            count += usize::from(self[color] > 0);
        }
        (0..count).map(move |index| present[index])
    }

    pub(super) fn join(&mut self, others: Self) {
        Color::all().for_each(|color| self.add(color, others[color]));
    }
}

impl From<Color> for Workers {
    fn from(worker: Color) -> Self {
        Self::new(std::array::from_fn(|color| u8::from(color == worker.index())))
    }
}

impl Choice {
    pub(super) fn resource(self) -> Option<Resource> {
        Resource::all().find(|&resource| self == resource.into())
    }

    pub(super) fn color(self) -> Option<Color> {
        Color::all().find(|&color| self == color.into())
    }
}

impl From<Resource> for Choice {
    fn from(resource: Resource) -> Self {
        match resource {
            Resource::Wood => Self::Wood,
            Resource::Brick => Self::Brick,
            Resource::Stone => Self::Stone,
            Resource::Gold => Self::Gold,
        }
    }
}

impl From<Color> for Choice {
    fn from(color: Color) -> Self {
        match color {
            Color::Red => Self::Red,
            Color::Blue => Self::Blue,
            Color::Yellow => Self::Yellow,
            Color::Green => Self::Green,
        }
    }
}

/// Displays so many of a thing in English: "2 wood", "1 red worker", "3 coins".
pub(super) struct Amount(pub(super) u8, pub(super) Choice);

impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let count = self.0;
        let plural = if count == 1 { "" } else { "s" };
        match self.1 {
            Choice::Coins => write!(f, "{count} coin{plural}"),
            Choice::Points => write!(f, "{count} point{plural}"),
            color if color.color().is_some() => write!(f, "{count} {color} worker{plural}"),
            other => write!(f, "{count} {other}"),
        }
    }
}
