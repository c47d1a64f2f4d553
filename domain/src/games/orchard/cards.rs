//! The cards in the box, and the catalogue that describes them.

use super::options;
use crate::game::{About, Card, Counts, Kind, Label, Pile, Text, kinds};

kinds! {
    /// The colour of a fruit card or a score card.
    pub enum Color as OrchardColor {
        Red = "red", Orange = "orange", Yellow = "yellow", Green = "green", Blue = "blue",
    }
}

kinds! {
    /// The number on a score card.
    pub(super) enum Value as OrchardValue { One = "1", Two = "2", Three = "3", Four = "4" }
}

impl Value {
    pub(super) const fn points(self) -> u8 {
        self as u8 + 1
    }
}

pub(super) const COLORS: usize = Color::ALL.len();
const COPIES: u8 = 12;
pub(super) const FRUIT_CARDS: usize = COLORS * COPIES as usize;

pub(super) type Fruit = Counts<Color, COLORS>;
pub(super) type ScorePile = Pile<Value, { Value::ALL.len() }>;

pub(super) const ALL_FRUIT: Fruit = Fruit::new([COPIES; COLORS]);

pub(super) static NAMES: [Text; COLORS] = [
    Text::new("Red", "قرمز"),
    Text::new("Orange", "نارنجی"),
    Text::new("Yellow", "زرد"),
    Text::new("Green", "سبز"),
    Text::new("Blue", "آبی"),
];

pub(super) static ABOUT: About = About {
    name: Text::new("Orchard", "اورچارد"),
    summary: Text::new(
        "Collect fruit of one colour under your tree and sell it in threes.",
        "میوه‌های هم‌رنگ را زیر درختتان جمع کنید و سه‌تا سه‌تا بفروشید.",
    ),
    players: 2..=4,
    rulebooks: &[Text::new(include_str!("rules.en.md"), include_str!("rules.fa.md"))],
    options: options::CATALOGUE,
    sources: &[
        Label::new("score_cards", "Score cards", "کارت‌های امتیاز"),
        Label::new("tree", "Incomplete sets", "دسته‌های ناقص"),
        Label::new("hand", "Cards in hand", "کارت‌های مانده در دست"),
    ],
};

pub(super) fn catalogue() -> Vec<Card> {
    let fruit = Color::all().zip(&NAMES).map(|(color, name)| Card {
        id: color.id().to_owned(),
        group: "fruit",
        copies: Some(COPIES),
        name: name.clone(),
        text: Text::new(
            "Stack 2 or more under your tree. Sell 3 for a score card of this colour.",
            "دست‌کم ۲ تا را زیر درخت بچینید. با فروش ۳ تا، یک کارت امتیاز هم‌رنگ می‌گیرید.",
        ),
        ..Card::default()
    });
    let score_cards = Color::all().zip(&NAMES).flat_map(|(color, name)| {
        Value::all().map(Value::points).map(move |points| Card {
            id: format!("{color}_{points}"),
            group: "score",
            copies: Some(1),
            name: Text::composed(format!("{} {points}", name.en), &format!("{} {points}", name.fa)),
            text: Text::composed(
                format!("Won by selling 3 {color} fruit. Scores {points}."),
                &format!("با فروش 3 میوهٔ {} به دست می‌آید و {points} امتیاز دارد.", name.fa),
            ),
            numbers: [("points", points)].into(),
            ..Card::default()
        })
    });
    fruit.chain(score_cards).collect()
}
