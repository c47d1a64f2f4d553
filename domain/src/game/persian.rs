//! Saying things in Persian, as `Display` says them in English.

use super::Seat;

/// What has a Persian name, or is told by a Persian sentence.
pub(crate) trait Persian {
    fn persian(&self) -> String;
}

/// Like `format!`, with Persian digits. The variables listed after the text are put into Persian
/// first: `persian!("{seat} {count} {color} دارد.", seat, color)`.
macro_rules! persian {
    ($text:literal $(, $name:ident)* $(,)?) => {{
        $(let $name = $name.persian();)*
        $crate::game::persian_digits(&format!($text))
    }};
}

pub(crate) use persian;

pub(crate) fn persian_digits(text: &str) -> String {
    let digit = |c: char| c.to_digit(10).and_then(|d| char::from_u32(u32::from('۰') + d));
    text.chars().map(|c| digit(c).unwrap_or(c)).collect()
}

impl Persian for Seat {
    fn persian(&self) -> String {
        format!("صندلی {self}")
    }
}

impl Persian for i32 {
    fn persian(&self) -> String {
        // The mark keeps the sign on the left of its digits.
        self.to_string().replace('-', "\u{200e}−")
    }
}

impl Persian for String {
    fn persian(&self) -> String {
        self.clone()
    }
}

impl<T: Persian> Persian for [T] {
    fn persian(&self) -> String {
        match self {
            [] => "هیچ".to_owned(),
            [only] => only.persian(),
            [first, last] => format!("{} و {}", first.persian(), last.persian()),
            [first, rest @ ..] => format!("{}، {}", first.persian(), rest.persian()),
        }
    }
}

/// The Persian of [`tell_deal`](super::tell_deal).
pub(crate) fn tell_deal_in_persian<'a, H: Persian + 'a>(
    market: &[impl Persian],
    hands: impl Iterator<Item = Option<&'a [H]>>,
) -> String {
    let held = |(seat, hand): (Seat, Option<&[H]>)| {
        hand.map(|hand| persian!(" در دست {seat}: {hand}.", seat, hand))
    };
    let hands = Seat::all(u8::MAX).zip(hands).filter_map(held);
    [persian!("در بازار: {market}.", market)].into_iter().chain(hands).collect()
}
