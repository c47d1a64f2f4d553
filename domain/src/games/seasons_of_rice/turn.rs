//! What each move does.

use super::hand::Hand;
use super::{AnyCard, Deck, Effect, Move, Phase, Rice, RowNumber, SeasonCard, SeasonsOfRice};
use crate::game::{Effects, Seat};

impl SeasonsOfRice {
    pub(super) fn perform(&mut self, seat: Seat, play: Move, effects: &mut impl Effects<Effect>) {
        match play {
            Move::Discard { card } => self.discard(seat, card, effects),
            Move::Buy { card, rice } => self.buy(seat, card, rice, effects),
            Move::Plant { rice, row } => {
                self.plant(seat, rice, row, effects);
                self.end_turn_in_row(seat, row, effects);
            }
            Move::Play { card } => {
                self.play(seat, card, effects, |_, _| {});
                self.end_turn(seat, 0);
            }
            Move::PlayPlant { card, rice, row } => {
                self.play(seat, card, effects, |game, effects| {
                    game.plant(seat, rice, row, effects);
                });
                self.end_turn_in_row(seat, row, effects);
            }
            Move::PlayImprove { card, rice, row, replace } => {
                self.play(seat, card, effects, |game, effects| {
                    game.improve(seat, rice, row, replace, effects);
                });
                self.end_turn_in_row(seat, row, effects);
            }
            Move::PlayBlock { card, target } => {
                self.play(seat, card, effects, |game, effects| game.block(seat, target, effects));
                self.end_turn(seat, 0);
            }
            Move::Pass {} => self.pass(seat, effects),
        }
    }

    /// R2, R3, R12.
    fn discard(&mut self, seat: Seat, card: AnyCard, effects: &mut impl Effects<Effect>) {
        let hand = &mut self.farmers[seat].hand;
        hand.remove(card);
        self.decks.put_back(card);
        effects.tell(|| Effect::Discarded { seat, deck: card.deck(), card: Some(card) });
        if self.phase != Phase::Opening {
            self.end_turn(seat, 0);
        } else if hand.size() <= Hand::LIMIT {
            self.turn = seat.next(self.players);
            if self.turn == Seat::FIRST {
                self.open_season(effects);
            }
        }
    }

    /// R6.
    fn buy(
        &mut self,
        seat: Seat,
        card: SeasonCard,
        rice: Rice,
        effects: &mut impl Effects<Effect>,
    ) {
        let hand = &mut self.farmers[seat].hand;
        hand.remove(rice);
        self.decks.put_back(rice);
        self.market.remove(card);
        hand.add(card);
        self.phase = Phase::Act;
        effects.tell(|| Effect::Bought { seat, card, rice: Some(rice) });
    }

    /// R7, R9.
    fn plant(
        &mut self,
        seat: Seat,
        rice: Rice,
        row: RowNumber,
        effects: &mut impl Effects<Effect>,
    ) {
        let farmer = &mut self.farmers[seat];
        farmer.hand.remove(rice);
        farmer.farm[row].plant(rice);
        effects.tell(|| Effect::Planted { seat, rice, row });
    }

    /// R8: the card is laid down, its `ability` happens, and then its draw.
    fn play<E: Effects<Effect>>(
        &mut self,
        seat: Seat,
        card: SeasonCard,
        effects: &mut E,
        ability: impl FnOnce(&mut Self, &mut E),
    ) {
        let farmer = &mut self.farmers[seat];
        farmer.hand.remove(card);
        farmer.played.push(card);
        effects.tell(|| Effect::Played { seat, card });
        ability(self, effects);
        self.draw(seat, Deck::Rice, card.design().draws, effects);
    }

    /// R10.
    fn improve(
        &mut self,
        seat: Seat,
        rice: Rice,
        row: RowNumber,
        replaced: Rice,
        effects: &mut impl Effects<Effect>,
    ) {
        let farmer = &mut self.farmers[seat];
        farmer.hand.remove(rice);
        farmer.farm[row].replace(replaced, rice);
        farmer.hand.add(replaced);
        effects.tell(|| Effect::Improved { seat, rice, row, replaced });
    }

    /// R11.
    fn block(&mut self, seat: Seat, target: Seat, effects: &mut impl Effects<Effect>) {
        self.farmers[target].blocked = true;
        effects.tell(|| Effect::Blocked { seat, target });
    }

    /// R11, R13, R14.
    fn pass(&mut self, seat: Seat, effects: &mut impl Effects<Effect>) {
        let farmer = &mut self.farmers[seat];
        let forced = std::mem::take(&mut farmer.blocked);
        farmer.pass_tokens = farmer.pass_tokens.saturating_add(1);
        effects.tell(|| Effect::Passed { seat, forced });
        let passes = if forced { 0 } else { self.passes + 1 };
        if passes < self.players {
            self.end_turn(seat, passes);
        } else {
            self.end_season(effects);
        }
    }

    /// R4.
    pub(super) fn draw(
        &mut self,
        seat: Seat,
        deck: Deck,
        wanted: u8,
        effects: &mut impl Effects<Effect>,
    ) {
        let hand = &mut self.farmers[seat].hand;
        let count = wanted.min(hand.room()).min(self.decks.size(deck));
        if count > 0 {
            effects.tell(|| {
                let mut preview = self.decks;
                Effect::Drew { seat, deck, count, cards: Some(preview.draw(deck, count).collect()) }
            });
            hand.extend(self.decks.draw(deck, count));
        }
    }

    /// R12: a turn that puts rice in a row ends with a discard if that row is now mixed.
    fn end_turn_in_row(&mut self, seat: Seat, row: RowNumber, effects: &mut impl Effects<Effect>) {
        let farmer = &self.farmers[seat];
        if farmer.hand.season_cards().next().is_some() && farmer.farm[row].is_mixed() {
            (self.phase, self.passes) = (Phase::Diversity, 0);
            effects.tell(|| Effect::DiscardOwed { seat, row });
        } else {
            self.end_turn(seat, 0);
        }
    }

    /// R5. `passes` is the count of passes in a row that the turn leaves behind (R14).
    fn end_turn(&mut self, seat: Seat, passes: u8) {
        (self.turn, self.phase, self.passes) = (seat.next(self.players), Phase::Buy, passes);
    }
}
