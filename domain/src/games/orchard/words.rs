//! A position and its moves in words.

use super::view::{GrowerView, ScoreCard};
use super::{Move, Orchard, SET, View};
use crate::game::{
    Edition, Persian, Seat, Text, Words, say, tally, tell_hand, tell_market, tell_score,
};

impl Words for Orchard {
    fn tell_position(view: &View) -> Vec<Text> {
        let on_top = view.score_piles.iter().filter_map(|pile| {
            let (color, points) = (pile.color, *pile.points.as_ref()?.first()?);
            Some(say!("{color} {points}", "{color} {points}", color))
        });
        let on_top = Text::new("Next score cards", "کارت‌های امتیاز بعدی").over(on_top);
        let seats = Seat::all(u8::MAX).zip(&view.seats).map(|(seat, it)| tell_grower(seat, it));
        [tell_market(&view.market, view.deck_size)].into_iter().chain(on_top).chain(seats).collect()
    }

    fn tell_move(view: &View, _: Edition, _: Seat, play: Move) -> Text {
        match play {
            Move::Take { color } => {
                say!("Take {color} from the market", "برداشتن میوهٔ {color} از بازار", color)
            }
            Move::Stack { color, count } => {
                say!(
                    "Stack {count} {color} under your tree",
                    "چیدن {count} میوهٔ {color} زیر درخت",
                    color
                )
            }
            Move::Sell { color } => {
                let pile = view.score_piles.iter().find(|pile| pile.color == color);
                let prize = match pile.and_then(|pile| pile.points.as_ref()?.first()) {
                    Some(&points) => Text::count(points, "point", "امتیاز"),
                    None => Text::new("a score card", "یک کارت امتیاز"),
                };
                say!(
                    "Sell {SET} {color} for {prize}",
                    "فروش {SET} میوهٔ {color} برای {prize}",
                    color,
                    prize
                )
            }
            Move::EndTurn {} => Text::new("End turn", "پایان نوبت"),
        }
    }
}

fn tell_grower(seat: Seat, grower: &GrowerView) -> Text {
    let won = |&ScoreCard { color, points }: &ScoreCard| {
        say!("{color} {points}", "{color} {points}", color)
    };
    Text::line([
        Some(tell_score(seat, grower.score)),
        tell_hand(grower.hand.as_deref().map(tally), grower.hand_size),
        Text::new("Under the tree", "زیر درخت").over(tally(&grower.tree)),
        Text::new("Score cards", "کارت‌های امتیاز").over(grower.score_cards.iter().map(won)),
    ])
}
