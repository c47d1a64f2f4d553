//! Putting a position and its moves into words, for a client that draws nothing.

use std::fmt::{self, Display};

use super::{Edition, Game, Listing, Persian, Seat, Text};

/// What a game adds to its rules so that it can be played by reading.
///
/// Nothing here is given a true position, so no word can leak a hidden card.
pub(crate) trait Words: Game {
    /// A few lines: what lies on the table, and then one for each seat. The match adds who is to
    /// move.
    fn tell_position(view: &Self::View) -> Vec<Text>;

    /// A label for a legal move of the seat whose view this is: an order of at most 80 characters,
    /// unlike that of any other move here.
    fn tell_move(view: &Self::View, edition: Edition, seat: Seat, play: Self::Move) -> Text;
}

/// A [`Text`] from an English format and a Persian one, which is as `persian!` takes it:
/// `say!("Take {color}", "برداشتن {color}", color)`.
macro_rules! say {
    ($english:literal, $($persian:tt)+) => {
        $crate::game::Text::owned(format!($english), $crate::game::persian!($($persian)+))
    };
}

pub(crate) use say;

/// The English, so that a text can be part of another.
impl Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.en)
    }
}

impl Persian for Text {
    fn persian(&self) -> String {
        self.fa.to_string()
    }
}

impl Text {
    /// "red, blue and green".
    pub(crate) fn list<T: Display + Persian>(items: impl IntoIterator<Item = T>) -> Self {
        let items: Vec<_> = items.into_iter().collect();
        Self::owned(Listing(&items).to_string(), items.persian())
    }

    /// "Hand: red and blue.", unless there is no item.
    pub(crate) fn over<T: Display + Persian>(
        self,
        items: impl IntoIterator<Item = T>,
    ) -> Option<Self> {
        let mut items = items.into_iter().peekable();
        items.peek()?;
        let (heading, items) = (self, Self::list(items));
        Some(say!("{heading}: {items}.", "{heading}: {items}.", heading, items))
    }

    /// Those of the sentences that there are, in a row.
    pub(crate) fn line(sentences: impl IntoIterator<Item = Option<Self>>) -> Self {
        let (en, fa): (Vec<_>, Vec<_>) =
            sentences.into_iter().flatten().map(|it| (it.en, it.fa)).unzip();
        Self::owned(en.join(" "), fa.join(" "))
    }

    /// "1 card" or "2 cards". A Persian noun has no plural after a number.
    pub(crate) fn count(count: impl Into<i32>, en: &str, fa: &str) -> Self {
        let count: i32 = count.into();
        let plural = if count.unsigned_abs() == 1 { "" } else { "s" };
        say!("{count} {en}{plural}", "{count} {fa}", count)
    }
}

/// "2 red", "1 blue", for pieces whose copies lie side by side.
pub(crate) fn tally<T: Display + Persian + PartialEq>(pieces: &[T]) -> impl Iterator<Item = Text> {
    pieces.chunk_by(T::eq).filter_map(|copies| {
        let (count, kind) = (copies.len(), copies.first()?);
        Some(say!("{count} {kind}", "{count} {kind}", kind))
    })
}

/// What the line of each seat starts with.
pub(crate) fn tell_score(seat: Seat, score: i32) -> Text {
    let points = Text::count(score, "point", "امتیاز");
    say!("Seat {seat} has {points}.", "امتیاز {seat}: {score}.", seat, score)
}

/// A hand: its `cards` if they are seen, and else how many there are.
pub(crate) fn tell_hand<T: Display + Persian>(
    cards: Option<impl IntoIterator<Item = T>>,
    size: u8,
) -> Option<Text> {
    let heading = Text::new("Hand", "دست");
    match cards {
        Some(cards) => heading.over(cards),
        None => heading.over((size > 0).then(|| Text::count(size, "card", "کارت"))),
    }
}

/// The face-up cards that are for sale, and the size of the deck beside them.
pub(crate) fn tell_market<T: Display + Persian + Copy>(market: &[T], deck_size: u8) -> Text {
    let empty = Text::new("The market is empty.", "بازار خالی است.");
    Text::line([
        Text::new("Market", "بازار").over(market.iter().copied()).or(Some(empty)),
        Text::new("Deck", "دسته").over([Text::count(deck_size, "card", "کارت")]),
    ])
}
