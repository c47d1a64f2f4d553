//! The shape of a round: plans, the reveal, turns, draws, and perhaps the end.

use serde::Serialize;
use utoipa::ToSchema;

use super::cards::Persons;
use super::{Effect, HandCard, Person, Villagers};
use crate::game::{Effects, Seat, Seats};

/// The labor with which every seat starts a round (V2).
pub(super) const LABOR: u8 = 5;
/// A village with this many buildings ends the game (V15).
pub(super) const ENOUGH_BUILDINGS: u8 = 5;
/// So does a village with this many persons.
pub(super) const ENOUGH_PERSONS: u8 = 10;
pub(super) const LAST_ROUND: u8 = 15;

/// Where a round stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    Planning { waiting: Seats },
    Turn { seat: Seat, acted: bool },
    Over,
}

/// Why the game ended (V15): the `deck` ran out, a village had enough `buildings` or `persons`, or
/// all the `rounds` were played. If several hold, it is the first of these.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = VillagersEnding)]
pub enum Ending {
    Deck,
    Buildings,
    Persons,
    Rounds,
}

impl Villagers {
    pub(super) const fn is_planning(&self) -> bool {
        matches!(self.stage, Stage::Planning { .. })
    }

    /// Whether the turn in progress has had its action (V8).
    pub(super) const fn has_acted(&self) -> bool {
        matches!(self.stage, Stage::Turn { acted: true, .. })
    }

    /// V2.
    pub(super) fn start_round(&mut self, effects: &mut impl Effects<Effect>) {
        self.round = self.round.saturating_add(1);
        self.stage = Stage::Planning { waiting: self.seats().collect() };
        for seat in self.seats() {
            let village = &mut self.villages[seat];
            (village.labor, village.plan) = (LABOR, None);
        }
        effects.tell(|| Effect::RoundStarted { round: self.round, labor: LABOR });
    }

    /// V3.
    pub(super) fn plan(&mut self, seat: Seat, card: HandCard, effects: &mut impl Effects<Effect>) {
        let Stage::Planning { waiting } = &mut self.stage else { return };
        *waiting = waiting.without(seat);
        self.villages[seat].plan = Some(card);
        effects.tell(|| Effect::Planned { seat, card: Some(card) });
        if waiting.is_empty() {
            self.reveal(effects);
            self.start_turn(Seat::FIRST, effects);
        }
    }

    /// V4, V5.
    fn reveal(&mut self, effects: &mut impl Effects<Effect>) {
        for seat in self.seats() {
            if let Some(card) = self.villages[seat].plan {
                self.villages[seat].reveal(seat, card, effects);
            }
        }
        for seat in self.seats() {
            let cost = |seat| self.villages[seat].plan.map(HandCard::cost);
            let against_next = cost(seat).cmp(&cost(seat.next(self.players)));
            self.villages[seat].wake(seat, against_next, effects);
        }
    }

    fn start_turn(&mut self, seat: Seat, effects: &mut impl Effects<Effect>) {
        self.stage = Stage::Turn { seat, acted: false };
        effects.tell(|| Effect::TurnStarted { seat, labor: self.villages[seat].labor });
    }

    /// Moves on from the turn of `seat` (V2, V14, V15).
    pub(super) fn pass_on(&mut self, seat: Seat, effects: &mut impl Effects<Effect>) {
        let next = seat.next(self.players);
        if next != Seat::FIRST {
            return self.start_turn(next, effects);
        }
        for seat in self.seats() {
            self.refill_hand(seat, effects);
        }
        if let Some(reason) = self.ending() {
            self.stage = Stage::Over;
            effects.tell(|| Effect::GameEnded { reason });
        } else {
            self.start_round(effects);
        }
    }

    /// V14.
    fn refill_hand(&mut self, seat: Seat, effects: &mut impl Effects<Effect>) {
        let village = &mut self.villages[seat];
        let due = village.persons.total().saturating_add(1);
        let count = due.min(village.hand.room()).min(self.deck.size());
        if count > 0 {
            effects.tell(|| {
                let drawn: Persons = self.deck.iter().copied().take(count.into()).collect();
                Effect::Drew { seat, count, persons: Some(drawn.pieces().collect()) }
            });
            village.hand.persons.extend((0..count).map_while(|_| self.deck.draw()));
            self.watch_deck(effects);
        }
    }

    /// V9.
    pub(super) fn replace_in_market(&mut self, hired: Person, effects: &mut impl Effects<Effect>) {
        self.market.remove(hired);
        if let Some(person) = self.deck.draw() {
            self.market.push(person);
            effects.tell(|| Effect::MarketRefilled { person });
            self.watch_deck(effects);
        }
    }

    fn watch_deck(&mut self, effects: &mut impl Effects<Effect>) {
        if self.deck.size() == 0 && !self.deck_ran_out {
            self.deck_ran_out = true;
            effects.tell(|| Effect::DeckRanOut {});
        }
    }

    /// Why the game ends with this round, if it does (V15).
    pub(super) fn ending(&self) -> Option<Ending> {
        let villages = || self.seats().map(|seat| &self.villages[seat]);
        if self.deck_ran_out {
            Some(Ending::Deck)
        } else if villages().any(|village| village.buildings.total() >= ENOUGH_BUILDINGS) {
            Some(Ending::Buildings)
        } else if villages().any(|village| village.persons.total() >= ENOUGH_PERSONS) {
            Some(Ending::Persons)
        } else {
            (self.round >= LAST_ROUND).then_some(Ending::Rounds)
        }
    }
}
