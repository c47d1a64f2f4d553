//! Orchard: collect fruit of one colour under your tree, and sell it in threes.
//!
//! Rule ids such as O5 refer to `rules.en.md`.

mod cards;
mod effect;
mod grower;
mod imagine;
mod moves;
mod options;
mod persian;
mod strategy;
#[cfg(test)]
mod tests;
mod turn;
mod view;
mod words;

use cards::{COLORS, Color, FRUIT_CARDS, ScorePile, Value};
use effect::Effect;
use grower::Grower;
use moves::Move;
use options::{Options, ScoreOrder};
use view::{Phase, View};

use crate::game::{
    About, Card, Dealer, Dice, Effects, Game, Kind, PerSeat, Pile, Refusal, RulesVersion, Seat,
    Seats, Setup, Viewer,
};

/// The size to which a hand is dealt and refilled (O1, O8).
const HAND: u8 = 5;
const MARKET: usize = 3;
/// The number of cards in a sale (O6).
const SET: u8 = 3;

/// A position of Orchard.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Orchard {
    options: Options,
    players: u8,
    turn: Seat,
    phase: Phase,
    deck: Pile<Color, FRUIT_CARDS>,
    market: Pile<Color, MARKET>,
    score_piles: [ScorePile; COLORS],
    growers: PerSeat<Grower>,
}

impl Game for Orchard {
    const ABOUT: &'static About = &cards::ABOUT;

    type Options = Options;
    type Move = Move;
    type View = View;
    type Effect = Effect;

    fn cards(_: RulesVersion) -> Vec<Card> {
        cards::catalogue()
    }

    /// O1, O2.
    fn deal(Setup { players, options, .. }: Setup<Options>, dealer: &mut Dealer) -> Self {
        let mut deck: Pile<Color, FRUIT_CARDS> = cards::ALL_FRUIT.pieces().collect();
        dealer.shuffle("fruit", &mut deck);
        let mut growers = PerSeat::<Grower>::default();
        for seat in Seat::all(players) {
            growers[seat].hand.extend((0..HAND).map_while(|_| deck.draw()));
        }
        let market = (0..MARKET).map_while(|_| deck.draw()).collect();
        let score_piles = std::array::from_fn(|color| {
            let mut pile: ScorePile = Value::all().collect();
            match options.score_order {
                ScoreOrder::Ascending => {}
                ScoreOrder::Descending => pile.reverse(),
                ScoreOrder::Shuffled => {
                    dealer.shuffle(&format!("score:{}", Color::ALL[color].id()), &mut pile);
                }
            }
            pile
        });
        let (turn, phase) = (Seat::FIRST, Phase::Take);
        Self { options, players, turn, phase, deck, market, score_piles, growers }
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
        match play {
            Move::Take { color } => self.take(seat, color, effects),
            Move::Stack { color, count } => self.stack(seat, color, count, effects),
            Move::Sell { color } => self.sell(seat, color, effects),
            Move::EndTurn {} => self.end_turn(seat, effects),
        }
    }

    fn score(&self, seat: Seat) -> i32 {
        self.growers[seat].points().iter().sum()
    }

    fn breakdown(&self, seat: Seat) -> Vec<i32> {
        self.growers[seat].points().into()
    }

    fn view(&self, viewer: Viewer) -> View {
        View::new(self, viewer)
    }

    fn tell_deal(view: &View) -> String {
        view.tell_deal()
    }

    fn redact(effect: &mut Effect, viewer: Viewer) {
        effect.redact(viewer);
    }

    fn redeal(&mut self, viewer: Viewer, dice: &mut Dice) {
        let hidden = Seat::all(self.players).filter(|&seat| !viewer.sees(seat));
        self.deck.extend(hidden.clone().flat_map(|seat| self.growers[seat].hand.pieces()));
        dice.scramble(&mut self.deck);
        for seat in hidden {
            let hand = &mut self.growers[seat].hand;
            *hand = (0..hand.total()).map_while(|_| self.deck.draw()).collect();
        }
        if !self.shows_score_piles(viewer) {
            self.score_piles.iter_mut().for_each(|pile| dice.scramble(pile));
        }
    }

    fn acquisition(effect: &Effect) -> Option<(Seat, &'static str)> {
        match *effect {
            Effect::Took { seat, color } => Some((seat, color.id())),
            _ => None,
        }
    }

    fn playing(effect: &Effect) -> Option<(Seat, &'static str, u8)> {
        match *effect {
            Effect::Stacked { seat, color, count } => Some((seat, color.id(), count)),
            _ => None,
        }
    }

    fn census(&self) -> Vec<&'static str> {
        let mut fruit = [&*self.deck, &*self.market].concat();
        let mut values: Vec<_> = self.score_piles.iter().flat_map(|pile| pile.to_vec()).collect();
        for grower in Seat::all(self.players).map(|seat| &self.growers[seat]) {
            fruit.extend(grower.hand.pieces().chain(grower.tree.pieces()));
            for (color, value) in grower.score_cards() {
                fruit.extend([color; SET as usize]);
                values.push(value);
            }
        }
        fruit.into_iter().map(Kind::id).chain(values.into_iter().map(Kind::id)).collect()
    }
}
