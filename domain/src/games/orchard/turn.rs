//! What each move does.

use super::{Color, Effect, HAND, Orchard, Phase, SET};
use crate::game::{Effects, Kind, Seat};

impl Orchard {
    /// O3, O4.
    pub(super) fn take(&mut self, seat: Seat, color: Color, effects: &mut impl Effects<Effect>) {
        self.market.remove(color);
        self.growers[seat].hand.add(color, 1);
        self.phase = Phase::Tend;
        effects.tell(|| Effect::Took { seat, color });
        if let Some(color) = self.deck.draw() {
            self.market.push(color);
            effects.tell(|| Effect::MarketRefilled { color });
        }
    }

    /// O5.
    pub(super) fn stack(
        &mut self,
        seat: Seat,
        color: Color,
        count: u8,
        effects: &mut impl Effects<Effect>,
    ) {
        let grower = &mut self.growers[seat];
        grower.tree.add(color, grower.hand.remove(color, count));
        effects.tell(|| Effect::Stacked { seat, color, count });
    }

    /// O6.
    pub(super) fn sell(&mut self, seat: Seat, color: Color, effects: &mut impl Effects<Effect>) {
        let grower = &mut self.growers[seat];
        grower.tree.remove(color, SET);
        if let Some(value) = self.score_piles[color.index()].draw() {
            grower.win(color, value);
            effects.tell(|| Effect::Sold { seat, color, points: value.points() });
        }
    }

    /// O8, O9.
    pub(super) fn end_turn(&mut self, seat: Seat, effects: &mut impl Effects<Effect>) {
        effects.tell(|| Effect::TurnEnded { seat });
        let grower = &mut self.growers[seat];
        let count = HAND.saturating_sub(grower.hand.total()).min(self.deck.size());
        if count > 0 {
            let cards = &self.deck[..count.into()];
            effects.tell(|| Effect::Drew { seat, count, cards: Some(cards.to_vec()) });
            grower.hand.extend((0..count).map_while(|_| self.deck.draw()));
        }
        let on_target = self.options.target_score.is_some_and(|t| t.is_reached_by(grower.earned));
        if on_target || self.market.is_empty() {
            self.phase = Phase::Over;
        } else {
            (self.turn, self.phase) = (seat.next(self.players), Phase::Take);
        }
    }
}
