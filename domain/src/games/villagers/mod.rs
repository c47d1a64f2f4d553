//! Villagers: plan at the same time, then hire people and raise buildings in turn.
//!
//! Rule ids such as V5 refer to `rules.en.md` and `rules.v2.en.md`.

mod ability;
mod cards;
mod catalogue;
mod effect;
mod hand;
mod hut;
mod imagine;
mod moves;
mod options;
mod persian;
mod price;
mod round;
mod strategy;
#[cfg(test)]
mod tests;
mod turn;
mod view;
mod village;
mod words;

use cards::{Building, Buildings, Good, Goods, PERSON_CARDS, Person, VillageCard};
use effect::Effect;
use hand::HandCard;
use moves::Move;
use options::Options;
use round::Stage;
use view::View;
use village::Village;

use crate::game::{
    About, Card, Dealer, Dice, Edition, Effects, Game, Kind, Label, PerSeat, Pile, Refusal,
    RulesVersion, Seat, Seats, Setup, Silent, Viewer,
};

/// The number of face-up persons (V1).
const MARKET: usize = 6;
/// The number of persons that each seat is dealt (V1).
const FIRST_HAND: usize = 3;

/// A position of Villagers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Villagers {
    players: u8,
    round: u8,
    stage: Stage,
    deck: Pile<Person, PERSON_CARDS>,
    /// Remembered, because a discard can refill the deck but cannot save the game (V15).
    deck_ran_out: bool,
    market: Pile<Person, MARKET>,
    stockpile: Stockpile,
    villages: PerSeat<Village>,
}

/// What lies open for anyone to take or build.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Stockpile {
    goods: Goods,
    buildings: Buildings,
}

impl Game for Villagers {
    const ABOUT: &'static About = &catalogue::ABOUT;

    type Options = Options;
    type Move = Move;
    type View = View;
    type Effect = Effect;

    fn cards(version: RulesVersion) -> Vec<Card> {
        catalogue::cards(Edition::numbered(version))
    }

    fn sources(version: RulesVersion) -> &'static [Label] {
        catalogue::sources(Edition::numbered(version))
    }

    /// V1.
    fn deal(Setup { players, rules_version, .. }: Setup<Options>, dealer: &mut Dealer) -> Self {
        let mut deck: Pile<Person, PERSON_CARDS> = cards::ALL_PERSONS.pieces().collect();
        dealer.shuffle("persons", &mut deck);
        let market = (0..MARKET).map_while(|_| deck.draw()).collect();
        let mut villages = PerSeat::<Village>::default();
        for seat in Seat::all(players) {
            villages[seat].hut = hut::points(Edition::numbered(rules_version), players, seat);
            villages[seat].hand.persons.extend((0..FIRST_HAND).map_while(|_| deck.draw()));
        }
        let mut game = Self {
            players,
            round: 0,
            stage: Stage::Over,
            deck,
            deck_ran_out: false,
            market,
            stockpile: Stockpile { goods: cards::ALL_GOODS, buildings: cards::ALL_BUILDINGS },
            villages,
        };
        game.start_round(&mut Silent);
        game
    }

    fn to_move(&self) -> Seats {
        match self.stage {
            Stage::Planning { waiting } => waiting,
            Stage::Turn { seat, .. } => seat.into(),
            Stage::Over => Seats::NONE,
        }
    }

    fn legal_moves(&self, seat: Seat, moves: &mut Vec<Move>) {
        if self.to_move().contains(seat) {
            self.list_moves(&self.villages[seat], moves);
        }
    }

    fn check(&self, seat: Seat, play: Move) -> Result<(), Refusal> {
        self.judge(&self.villages[seat], play)
    }

    fn apply(&mut self, seat: Seat, play: Move, effects: &mut impl Effects<Effect>) {
        match play {
            Move::Plan { card } => self.plan(seat, card, effects),
            Move::Hire { person } => self.hire(seat, person, effects),
            Move::Build { building } => self.build(seat, building, effects),
            Move::Take { good } => self.take(seat, good, effects),
            Move::Collect { good } => self.collect(seat, good, effects),
            Move::Flip { person } => self.villages[seat].flip(seat, person, effects),
            Move::Discard { card } => self.discard(seat, card, effects),
            Move::EndTurn {} => self.end_turn(seat, effects),
        }
    }

    fn score(&self, seat: Seat) -> i32 {
        self.villages[seat].points().sum()
    }

    fn breakdown(&self, seat: Seat) -> Vec<i32> {
        self.villages[seat].points().collect()
    }

    /// V17.
    fn tie_break(&self, seat: Seat) -> i32 {
        self.villages[seat].persons.total().into()
    }

    fn view(&self, viewer: Viewer) -> View {
        View::new(self, viewer)
    }

    fn tell_deal(view: &View) -> String {
        view.tell_deal()
    }

    fn is_secret(play: Move) -> bool {
        matches!(play, Move::Plan { .. } | Move::Discard { .. })
    }

    fn redact(effect: &mut Effect, viewer: Viewer) {
        effect.redact(viewer);
    }

    fn redeal(&mut self, viewer: Viewer, dice: &mut Dice) {
        let hidden = self.seats().filter(|&seat| !viewer.sees(seat));
        self.deck.extend(hidden.clone().flat_map(|seat| self.villages[seat].hand.persons.pieces()));
        dice.scramble(&mut self.deck);
        let plans_are_secret = self.is_planning();
        for seat in hidden {
            let Village { hand, plan, .. } = &mut self.villages[seat];
            hand.persons = (0..hand.persons.total()).map_while(|_| self.deck.draw()).collect();
            if plans_are_secret && plan.is_some() {
                *plan = hand.cards().nth(dice.below(hand.size().into()));
            }
        }
    }

    fn acquisition(effect: &Effect) -> Option<(Seat, &'static str)> {
        match *effect {
            Effect::PlanRevealed { seat, card: HandCard::Person(person), .. }
            | Effect::Hired { seat, person, .. } => Some((seat, person.id())),
            Effect::Built { seat, building, .. } => Some((seat, building.id())),
            _ => None,
        }
    }

    fn playing(effect: &Effect) -> Option<(Seat, &'static str, u8)> {
        // A card is acquired only as it joins the village.
        Self::acquisition(effect).map(|(seat, card)| (seat, card, 1))
    }

    fn census(&self) -> Vec<&'static str> {
        let mut ids: Vec<_> = self.deck.iter().chain(&*self.market).map(|it| it.id()).collect();
        ids.extend(self.stockpile.goods.pieces().map(Kind::id));
        ids.extend(self.stockpile.buildings.pieces().map(Kind::id));
        for village in self.seats().map(|seat| &self.villages[seat]) {
            ids.extend(village.hand.cards().map(HandCard::id));
            ids.extend(village.persons.pieces().map(Kind::id));
            ids.extend(village.buildings.pieces().map(Kind::id));
        }
        ids
    }
}

impl Villagers {
    fn seats(&self) -> impl Iterator<Item = Seat> + Clone + use<> {
        Seat::all(self.players)
    }
}
