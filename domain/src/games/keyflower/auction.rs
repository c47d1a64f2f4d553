//! Bidding for lots, and winning them.

use super::cards::Cards;
use super::face::Trait;
use super::{Card, Color, Effect, Keyflower, Open, Phase, Season};
use crate::game::{Effects, Seat};

impl Keyflower {
    /// K9, K10, K13: the lots on which a seat may start to bid.
    pub(super) fn biddable(&self, seat: Seat) -> Cards {
        let centre = &self.centre;
        let lots = match (self.phase, self.season) {
            (Phase::Auction, Season::Spring) => centre.held_lots() - centre.led_by(seat),
            (Phase::Auction, _) => centre.lots - centre.led_by(seat),
            _ => centre.lots,
        };
        let means = self.villages[seat].reserve.worth();
        let contested = centre.led_against(seat).iter();
        lots - contested.filter(|&card| centre.shortfall(seat, card) > means).collect()
    }

    /// K7, K10, K13.
    pub(super) fn bid(
        &mut self,
        seat: Seat,
        card: Card,
        color: Color,
        effects: &mut impl Effects<Effect>,
    ) {
        self.villages[seat].reserve.remove(color, 1);
        self.centre.add_worker(seat, card, color);
        effects.tell(|| Effect::Bid { seat, card, color, value: self.centre.value(seat, card) });
        if self.phase == Phase::Auction
            || self.centre.led_against(seat).contains(card)
            || self.villages[seat].has(Trait::Crew)
        {
            self.open = Some(Open::Bid(card));
        } else {
            self.lead(seat, card, effects);
        }
    }

    /// K8, K16.
    pub(super) fn confirm(&mut self, seat: Seat, effects: &mut impl Effects<Effect>) {
        match self.open {
            Some(Open::Bid(card)) => {
                effects.tell(|| Effect::Confirmed { seat, card });
                self.lead(seat, card, effects);
            }
            Some(Open::Placing(card)) => {
                effects.tell(|| Effect::Confirmed { seat, card });
                self.end_turn();
            }
            Some(Open::Offer(_)) | None => {}
        }
    }

    /// K8, K10.
    fn lead(&mut self, seat: Seat, card: Card, effects: &mut impl Effects<Effect>) {
        let outbid = self.centre.lead(seat, card);
        effects.tell(|| Effect::Led { seat, card, value: self.centre.value(seat, card), outbid });
        if let (Phase::Auction, Some(outbid)) = (self.phase, outbid) {
            self.return_bid(outbid, card, effects);
        }
        self.end_turn();
    }

    /// K14.
    pub(super) fn take(&mut self, seat: Seat, card: Card, effects: &mut impl Effects<Effect>) {
        effects.tell(|| Effect::Took { seat, card });
        self.villages[seat].this_season.has_taken = true;
        self.award(seat, card, effects);
        self.end_turn();
    }

    /// A seat wins every lot that it leads (K11, K20, K22).
    pub(super) fn settle(&mut self, seat: Seat, effects: &mut impl Effects<Effect>) {
        for card in self.centre.led_by(seat).iter() {
            effects.tell(|| Effect::Won { seat, card });
            self.award(seat, card, effects);
        }
    }

    /// K11, K14, K21.
    fn award(&mut self, winner: Seat, card: Card, effects: &mut impl Effects<Effect>) {
        self.centre.close(winner, card);
        self.villages[winner].unplayed.insert(card);
        if self.phase != Phase::Auction {
            self.return_bid(winner, card, effects);
        } else if self.season == Season::Spring {
            self.villages[winner].this_season.has_taken = true;
        }
        Seat::all(self.players).for_each(|seat| self.spend_bid(seat, card, effects));
    }

    pub(super) fn return_bid(
        &mut self,
        seat: Seat,
        card: Card,
        effects: &mut impl Effects<Effect>,
    ) {
        let Some(workers) = self.centre.withdraw(seat, card) else { return };
        self.villages[seat].reserve.join(workers);
        effects.tell(|| Effect::Returned { seat, card, workers: workers.pieces().collect() });
    }

    fn spend_bid(&mut self, seat: Seat, card: Card, effects: &mut impl Effects<Effect>) {
        let Some(workers) = self.centre.withdraw(seat, card) else { return };
        self.supply.join(workers);
        let record = &mut self.villages[seat].this_season;
        record.spent = record.spent.saturating_add(workers.total());
        effects.tell(|| Effect::Spent { seat, card, workers: workers.pieces().collect() });
    }
}
