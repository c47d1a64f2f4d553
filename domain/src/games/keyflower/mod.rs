//! Keyflower: bid workers for cards, build a village, and work it through three seasons.
//!
//! Rule ids such as K9 refer to `rules.en.md` and `rules.v2.en.md`.

mod auction;
mod cards;
mod catalogue;
mod centre;
mod decks;
mod effect;
mod face;
mod imagine;
mod moves;
mod names;
mod persian;
mod pieces;
mod referee;
mod relief;
mod scoring;
mod season;
mod strategy;
#[cfg(test)]
mod tests;
mod trade;
mod view;
mod village;
mod words;
mod work;

use cards::Card;
use centre::Centre;
use decks::Decks;
use effect::Effect;
use moves::Move;
use pieces::{COPIES, Choice, Color, Resource, Workers};
use season::{Open, Phase, Season};
use serde::{Deserialize, Serialize};
use trade::Offer;
use utoipa::ToSchema;
use view::View;
use village::Village;

use crate::game::{
    self, About, Dealer, Dice, Edition, Effects, Game, Kind, PerSeat, Refusal, RulesVersion, Seat,
    Seats, Setup, Viewer,
};

/// Keyflower has no options.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Options {}

/// A position of Keyflower.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Keyflower {
    edition: Edition,
    players: u8,
    season: Season,
    phase: Phase,
    /// The seat that starts each phase of this season (K4).
    starter: Seat,
    turn: Seat,
    open: Option<Open>,
    /// The passes in a row so far (K4).
    passes: u8,
    supply: Workers,
    decks: Decks,
    centre: Centre,
    villages: PerSeat<Village>,
}

impl Game for Keyflower {
    const ABOUT: &'static About = &catalogue::ABOUT;

    type Options = Options;
    type Move = Move;
    type View = View;
    type Effect = Effect;

    fn cards(version: RulesVersion) -> Vec<game::Card> {
        catalogue::entries(Edition::numbered(version))
    }

    /// K1, K2.
    fn deal(Setup { players, rules_version, .. }: Setup<Options>, dealer: &mut Dealer) -> Self {
        let edition = Edition::numbered(rules_version);
        let mut supply = Workers::new([COPIES; _]);
        let mut villages = PerSeat::default();
        Seat::all(players)
            .for_each(|seat| villages[seat] = Village::starting(edition, &mut supply));
        Self {
            edition,
            players,
            season: Season::Spring,
            phase: Phase::Pick,
            starter: Seat::FIRST,
            turn: Seat::FIRST,
            open: None,
            passes: 0,
            supply,
            decks: Decks::deal(dealer),
            centre: Centre::default(),
            villages,
        }
    }

    fn to_move(&self) -> Seats {
        if self.phase == Phase::Over { Seats::NONE } else { self.mover().into() }
    }

    fn legal_moves(&self, seat: Seat, moves: &mut Vec<Move>) {
        if seat == self.mover() {
            self.list_moves(seat, moves);
        }
    }

    fn check(&self, seat: Seat, play: Move) -> Result<(), Refusal> {
        self.judge(seat, play)
    }

    fn apply(&mut self, seat: Seat, play: Move, effects: &mut impl Effects<Effect>) {
        match play {
            Move::Pick { slot } => self.pick(seat, slot, effects),
            Move::Bid { card, color } => self.bid(seat, card, color, effects),
            Move::Confirm {} => self.confirm(seat, effects),
            Move::Take { card } => self.take(seat, card, effects),
            Move::Build { card } => self.build(seat, card, effects),
            Move::Place { card, color } => self.place(seat, card, color, effects),
            Move::Activate { card, choice } => self.activate(seat, card, choice, effects),
            Move::Exchange { card, give, get } => self.exchange(seat, card, give, get, effects),
            Move::Offer { seller, resource, price } => {
                self.offer(seat, Offer { seller, resource, price }, effects);
            }
            Move::Accept {} => self.accept(seat, effects),
            Move::Decline {} => self.decline(seat, effects),
            Move::Use { card, choice } => self.use_skill(seat, card, choice, effects),
            Move::Pass {} => self.pass(seat, effects),
        }
    }

    fn score(&self, seat: Seat) -> i32 {
        self.villages[seat].breakdown().iter().sum()
    }

    fn breakdown(&self, seat: Seat) -> Vec<i32> {
        self.villages[seat].breakdown().into()
    }

    fn view(&self, viewer: Viewer) -> View {
        View::new(self, viewer)
    }

    fn tell_deal(view: &View) -> String {
        view.tell_deal()
    }

    fn redeal(&mut self, viewer: Viewer, dice: &mut Dice) {
        self.decks.redeal(viewer, dice);
    }

    fn kind(card: &crate::game::Card) -> &'static str {
        if card.group == "skills" { "skill" } else { "building" }
    }

    fn acquisition(effect: &Effect) -> Option<(Seat, &'static str)> {
        match *effect {
            Effect::Took { seat, card } | Effect::Won { seat, card } => Some((seat, card.id())),
            _ => None,
        }
    }

    fn playing(effect: &Effect) -> Option<(Seat, &'static str, u8)> {
        match *effect {
            Effect::Built { seat, card } | Effect::Used { seat, card, .. } => {
                Some((seat, card.id(), 1))
            }
            _ => None,
        }
    }

    fn census(&self) -> Vec<&'static str> {
        let villages = Seat::all(self.players).map(|seat| &self.villages[seat]);
        let owned = villages.clone().flat_map(Village::cards);
        let cards = self.decks.cards().chain(self.centre.lots.iter()).chain(owned);
        let employed = villages.flat_map(Village::workers);
        let workers = self.supply.pieces().chain(self.centre.workers()).chain(employed);
        cards.map(Kind::id).chain(workers.map(Kind::id)).collect()
    }
}
