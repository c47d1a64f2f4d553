//! Seasons of Rice: plant three rows, and score the farm in spring, summer and autumn.
//!
//! Rule ids such as R7 refer to `rules.en.md`.

mod cards;
mod catalogue;
mod decks;
mod effect;
mod farm;
mod farmer;
mod hand;
mod imagine;
mod moves;
mod options;
mod persian;
mod referee;
mod season;
mod strategy;
mod taste;
#[cfg(test)]
mod tests;
mod turn;
mod view;
mod words;

use cards::{AnyCard, Rice, SeasonCard};
use decks::{Deck, Decks, Market};
use effect::Effect;
use farm::RowNumber;
use farmer::{Farmer, SeasonScore};
use moves::Move;
use options::Options;
use season::Season;
use view::{Phase, View};

use crate::game::{
    About, Card, Dealer, Dice, Effects, Game, Kind, PerSeat, Refusal, RulesVersion, Seat, Seats,
    Setup, Viewer,
};

/// What each seat is dealt (R1).
const OPENING_HAND: [(Deck, u8); 3] = [(Deck::Rice, 5), (Deck::Spring, 1), (Deck::Summer, 1)];

/// A position of Seasons of Rice.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct SeasonsOfRice {
    options: Options,
    players: u8,
    season: Season,
    turn: Seat,
    phase: Phase,
    /// The passes in a row (R14).
    passes: u8,
    decks: Decks,
    market: Market,
    farmers: PerSeat<Farmer>,
}

impl Game for SeasonsOfRice {
    const ABOUT: &'static About = &catalogue::ABOUT;

    type Options = Options;
    type Move = Move;
    type View = View;
    type Effect = Effect;

    fn cards(_: RulesVersion) -> Vec<Card> {
        catalogue::cards()
    }

    /// R1.
    fn deal(Setup { players, options, .. }: Setup<Options>, dealer: &mut Dealer) -> Self {
        let mut decks = Decks::shuffled(dealer);
        let mut farmers = PerSeat::<Farmer>::default();
        for seat in Seat::all(players) {
            for (deck, count) in OPENING_HAND {
                farmers[seat].hand.extend(decks.draw(deck, count));
            }
        }
        let (season, turn, phase) = (Season::Spring, Seat::FIRST, Phase::Opening);
        let market = decks.market(season);
        Self { options, players, season, turn, phase, passes: 0, decks, market, farmers }
    }

    fn to_move(&self) -> Seats {
        if self.phase == Phase::Over { Seats::NONE } else { self.turn.into() }
    }

    fn legal_moves(&self, seat: Seat, moves: &mut Vec<Move>) {
        if seat == self.turn {
            self.list_moves(moves);
        }
    }

    fn check(&self, _: Seat, play: Move) -> Result<(), Refusal> {
        self.judge(play)
    }

    fn apply(&mut self, seat: Seat, play: Move, effects: &mut impl Effects<Effect>) {
        self.perform(seat, play, effects);
    }

    /// R18.
    fn score(&self, seat: Seat) -> i32 {
        self.season_scores(seat).map(|score| score.total).sum()
    }

    fn breakdown(&self, seat: Seat) -> Vec<i32> {
        let (mut rows, mut bonuses, mut passing) = ([0; Season::ALL.len()], 0, 0);
        for score in self.season_scores(seat) {
            rows[score.season.index()] = score.rows;
            bonuses += score.bonuses;
            passing -= i32::from(score.pass_tokens);
        }
        rows.into_iter().chain([bonuses, passing]).collect()
    }

    /// R19.
    fn tie_break(&self, seat: Seat) -> i32 {
        self.farmers[seat].farm.value()
    }

    fn view(&self, viewer: Viewer) -> View {
        View::new(self, viewer)
    }

    fn tell_deal(view: &View) -> String {
        view.tell_deal()
    }

    fn is_secret(play: Move) -> bool {
        matches!(play, Move::Discard { .. } | Move::Buy { .. })
    }

    fn redact(effect: &mut Effect, viewer: Viewer) {
        effect.redact(viewer);
    }

    fn redeal(&mut self, viewer: Viewer, dice: &mut Dice) {
        let hidden = Seat::all(self.players).filter(|&seat| !viewer.sees(seat));
        for seat in hidden.clone() {
            self.farmers[seat].hand.cards().for_each(|card| self.decks.put_back(card));
        }
        self.decks.scramble(dice);
        for seat in hidden {
            // The backs of the cards are public, so the hand keeps its share of each deck.
            let hand = &mut self.farmers[seat].hand;
            let old = std::mem::take(hand);
            Deck::all().for_each(|deck| hand.extend(self.decks.draw(deck, old.count(deck))));
        }
    }

    fn acquisition(effect: &Effect) -> Option<(Seat, &'static str)> {
        match *effect {
            Effect::Bought { seat, card, .. } => Some((seat, card.id())),
            _ => None,
        }
    }

    fn playing(effect: &Effect) -> Option<(Seat, &'static str, u8)> {
        match *effect {
            Effect::Played { seat, card } => Some((seat, card.id(), 1)),
            _ => None,
        }
    }

    fn census(&self) -> Vec<&'static str> {
        let owned = Seat::all(self.players).flat_map(|seat| self.farmers[seat].cards());
        let market = self.market.iter().map(|card| card.id());
        self.decks.cards().chain(owned).map(Kind::id).chain(market).collect()
    }
}
