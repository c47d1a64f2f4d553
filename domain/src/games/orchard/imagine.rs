//! A whole table from one view of it.

use std::iter::repeat_n;

use super::cards::{ALL_FRUIT, COLORS, FRUIT_CARDS, ScorePile, Value};
use super::{Color, Effect, Grower, Options, Orchard, SET, View};
use crate::game::{Imagine, Kind, PerSeat, Pile, Seat, Setup};

impl Imagine for Orchard {
    fn lay_out(Setup { players, options, .. }: Setup<Options>, view: &View) -> Self {
        let seats = || Seat::all(players).zip(&view.seats);
        let mut unseen = ALL_FRUIT;
        unseen.remove_each(view.market.iter().copied());
        let mut score_piles: [ScorePile; COLORS] = [Value::all().collect(); _];
        let mut growers = PerSeat::<Grower>::default();
        for (seat, seen) in seats() {
            let grower = &mut growers[seat];
            grower.hand = seen.hand.iter().flatten().copied().collect();
            grower.tree = seen.tree.iter().copied().collect();
            unseen.remove_each(grower.hand.pieces().chain(grower.tree.pieces()));
            for card in &seen.score_cards {
                if let Some(value) = worth(card.points.into())
                    && score_piles[card.color.index()].remove(value)
                {
                    grower.win(card.color, value);
                    unseen.remove_each(repeat_n(card.color, SET.into()));
                }
            }
        }
        for (pile, seen) in score_piles.iter_mut().zip(&view.score_piles) {
            if let Some(points) = &seen.points {
                pile.sort_by_key(|&value| points.iter().position(|&it| worth(it) == Some(value)));
            }
        }

        let mut deck: Pile<Color, FRUIT_CARDS> = unseen.pieces().collect();
        for (seat, seen) in seats().filter(|(_, seen)| seen.hand.is_none()) {
            growers[seat].hand = (0..seen.hand_size).map_while(|_| deck.draw()).collect();
        }
        let market = view.market.iter().copied().collect();
        let View { turn, phase, .. } = *view;
        Self { options, players, turn, phase, deck, market, score_piles, growers }
    }

    fn is_news(before: &View, effect: &Effect, viewer: Seat) -> bool {
        match *effect {
            Effect::MarketRefilled { .. } => true,
            Effect::Drew { seat, .. } => seat == viewer,
            // The last card of a face-down pile is the one that nobody has won.
            Effect::Sold { color, .. } => {
                let mut piles = before.score_piles.iter();
                piles.any(|pile| pile.color == color && pile.points.is_none() && pile.size > 1)
            }
            Effect::Took { .. } | Effect::Stacked { .. } | Effect::TurnEnded { .. } => false,
        }
    }
}

fn worth(points: i32) -> Option<Value> {
    Value::all().find(|value| i32::from(value.points()) == points)
}
