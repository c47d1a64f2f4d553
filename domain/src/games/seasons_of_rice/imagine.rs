//! A whole table from one view of it.

use super::view::{DeckCounts, FarmerView};
use super::{
    AnyCard, Deck, Decks, Effect, Farmer, Options, Phase, RowNumber, SeasonScore, SeasonsOfRice,
    View,
};
use crate::game::{Imagine, Kind, PerSeat, Seat, Setup};

/// Beyond any season's score, and small enough to add up.
const MAX_POINTS: i32 = 10_000;

impl Imagine for SeasonsOfRice {
    fn lay_out(Setup { players, options, .. }: Setup<Options>, view: &View) -> Self {
        let seats = || Seat::all(players).zip(&view.seats);
        let mut farmers = PerSeat::<Farmer>::default();
        seats().for_each(|(seat, seen)| farmers[seat] = seen.farmer());

        let owned = Seat::all(players).flat_map(|seat| farmers[seat].cards());
        let offered = view.market.iter().copied().map(AnyCard::from);
        let mut decks = Decks::of_the_rest(owned.chain(offered));
        for (seat, seen) in seats().filter(|(_, seen)| seen.hand.is_none()) {
            for deck in Deck::all() {
                farmers[seat].hand.extend(decks.draw(deck, seen.hand_counts.of(deck)));
            }
        }
        let market = view.market.iter().copied().collect();
        let View { season, turn, phase, passes, .. } = *view;
        let passes = passes.min(players - 1);
        Self { options, players, season, turn, phase, passes, decks, market, farmers }
    }

    fn is_news(before: &View, effect: &Effect, viewer: Seat) -> bool {
        match *effect {
            Effect::Drew { seat, .. } => seat == viewer,
            // Spring's market lies open from the deal (R1).
            Effect::SeasonStarted { .. } => before.phase != Phase::Opening,
            _ => false,
        }
    }
}

impl FarmerView {
    /// The farmer, with an empty hand if it is hidden.
    fn farmer(&self) -> Farmer {
        let mut farmer = Farmer {
            played: self.played.iter().map(|played| played.card).collect(),
            pass_tokens: self.pass_tokens,
            blocked: self.blocked,
            scored: self.past_seasons.iter().copied().map(within_bounds).collect(),
            ..Farmer::default()
        };
        farmer.hand.extend(self.hand.iter().flatten().copied());
        for (row, seen) in RowNumber::ALL.into_iter().zip(&self.rows) {
            seen.cards.iter().for_each(|&rice| farmer.farm[row].plant(rice));
        }
        farmer
    }
}

fn within_bounds(score: SeasonScore) -> SeasonScore {
    let [rows, bonuses, total] =
        [score.rows, score.bonuses, score.total].map(|it| it.clamp(-MAX_POINTS, MAX_POINTS));
    SeasonScore { rows, bonuses, total, ..score }
}

impl DeckCounts {
    const fn of(&self, deck: Deck) -> u8 {
        match deck {
            Deck::Rice => self.rice,
            Deck::Spring => self.spring,
            Deck::Summer => self.summer,
            Deck::Autumn => self.autumn,
        }
    }
}
