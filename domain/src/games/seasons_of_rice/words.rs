//! A position and its moves in words.

use super::view::FarmerView;
use super::{Move, Phase, SeasonsOfRice, View};
use crate::game::{Edition, Persian, Seat, Text, Words, say, tell_hand, tell_market, tell_score};

impl Words for SeasonsOfRice {
    fn tell_position(view: &View) -> Vec<Text> {
        let season = view.season;
        let stage = Text::line([
            Some(say!("It is {season}.", "فصل {season} است.", season)),
            tell_phase(view),
            (view.passes > 0 && view.phase != Phase::Over).then(|| {
                let (passes, all) = (view.passes, view.seats.len());
                say!("Passes in a row: {passes} of {all}.", "پاس‌های پیاپی: {passes} از {all}.")
            }),
        ]);
        let seats = Seat::all(u8::MAX).zip(&view.seats).map(|(seat, it)| tell_farmer(seat, it));
        [stage, tell_market(&view.market, view.deck_sizes.rice)].into_iter().chain(seats).collect()
    }

    fn tell_move(_: &View, _: Edition, _: Seat, play: Move) -> Text {
        match play {
            Move::Discard { card } => say!("Discard {card}", "دور انداختن {card}", card),
            Move::Buy { card, rice } => {
                say!("Buy {card} with {rice}", "خریدن {card} با {rice}", card, rice)
            }
            Move::Plant { rice, row } => {
                say!("Plant {rice} in row {row}", "کاشتن {rice} در ردیف {row}", rice)
            }
            Move::Play { card } => say!("Play {card}", "بازی کردن {card}", card),
            Move::PlayPlant { card, rice, row } => say!(
                "Play {card} to plant {rice} in row {row}",
                "کاشتن {rice} در ردیف {row} با کارت {card}",
                card,
                rice
            ),
            Move::PlayImprove { card, rice, row, replace } => say!(
                "Play {card} to swap the {replace} in row {row} for {rice}",
                "گذاشتن {rice} جای {replace} در ردیف {row} با کارت {card}",
                card,
                rice,
                replace
            ),
            Move::PlayBlock { card, target } => say!(
                "Play {card} to block seat {target}",
                "مسدود کردن {target} با کارت {card}",
                card,
                target
            ),
            Move::Pass {} => Text::new("Pass", "پاس"),
        }
    }
}

fn tell_phase(view: &View) -> Option<Text> {
    let seat = view.turn;
    match view.phase {
        Phase::Opening => Some(Text::new(
            "Everyone first discards down to 5 cards.",
            "نخست هر کس دور می‌اندازد تا ۵ کارت بماند.",
        )),
        Phase::Act => Some(say!(
            "Seat {seat} has bought this turn.",
            "{seat} در این نوبت خرید کرده است.",
            seat
        )),
        Phase::Diversity => Some(say!(
            "Seat {seat} has mixed a row, and must discard a season card.",
            "{seat} ردیفی را مخلوط کرده است و باید یک کارت فصل دور بیندازد.",
            seat
        )),
        Phase::Buy | Phase::Over => None,
    }
}

fn tell_farmer(seat: Seat, farmer: &FarmerView) -> Text {
    let hand = farmer.hand.as_ref().map(|cards| cards.iter().copied());
    let rows =
        farmer.rows.iter().enumerate().map(|(number, row)| {
            say!("Row {number}", "ردیف {number}").over(row.cards.iter().copied())
        });
    let tokens = (farmer.pass_tokens > 0).then_some(i32::from(farmer.pass_tokens));
    let rest = [
        Text::new("Played", "بازی‌شده").over(farmer.played.iter().map(|it| it.card)),
        Text::new("Pass tokens", "ژتون‌های پاس").over(tokens),
        farmer.blocked.then(|| Text::new("Blocked: must pass.", "مسدود است و باید پاس بدهد.")),
    ];
    let first = [Some(tell_score(seat, farmer.score)), tell_hand(hand, farmer.hand_size)];
    Text::line(first.into_iter().chain(rows).chain(rest))
}
