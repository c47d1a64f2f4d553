//! The hut, which makes up for a late seat.

use crate::game::{Card, Edition, Seat, Text};

/// What each seat's hut scores, among at least [`FEWEST_PLAYERS`].
const POINTS: [(&str, u8); 5] =
    [("seat_0", 0), ("seat_1", 1), ("seat_2", 1), ("seat_3", 2), ("seat_4", 2)];
const FEWEST_PLAYERS: u8 = 3;

/// V16: what a seat's hut scores at the end, in an edition where huts score.
pub(super) fn points(edition: Edition, players: u8, seat: Seat) -> Option<u8> {
    let points = POINTS.get(seat.index()).filter(|_| players >= FEWEST_PLAYERS);
    (edition == Edition::Second).then(|| points.map_or(0, |&(_, points)| points))
}

pub(super) fn card(edition: Edition) -> Card {
    let card = Card {
        id: "hut".to_owned(),
        group: "hut",
        copies: Some(5),
        name: Text::new("Hut", "کلبه"),
        text: Text::new(
            "Each player has one. It does nothing.",
            "هر بازیکن یکی دارد. کاری نمی‌کند.",
        ),
        ..Card::default()
    };
    if edition != Edition::Second {
        return card;
    }
    let text = Text::new(
        "Each player has one. With 3 or more players, it scores 1 point for the second and third \
         seats, and 2 for the fourth and fifth.",
        "هر بازیکن یکی دارد. با ۳ بازیکن یا بیشتر، به صندلی دوم و سوم ۱ امتیاز می‌دهد و به چهارم و پنجم ۲ امتیاز.",
    );
    Card { text, numbers: POINTS.into(), ..card }
}
