//! Buying a resource from another seat (K19).

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::face::Trait;
use super::{Effect, Keyflower, Open, Resource, Village};
use crate::game::{Effects, Seat};

pub(super) const OFFERS_A_SEASON: u8 = 3;
pub(super) const HIGHEST_PRICE: u8 = 4;

/// An offer, by the seat whose turn it is, to buy 1 of a resource.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[schema(as = KeyflowerOffer)]
pub(super) struct Offer {
    pub(super) seller: Seat,
    pub(super) resource: Resource,
    /// In coins.
    pub(super) price: u8,
}

impl Village {
    pub(super) fn offers_left(&self) -> u8 {
        let allowed = if self.has(Trait::Trade) { OFFERS_A_SEASON } else { 0 };
        allowed.saturating_sub(self.this_season.offers)
    }
}

impl Keyflower {
    pub(super) fn offer(&mut self, seat: Seat, offer: Offer, effects: &mut impl Effects<Effect>) {
        let record = &mut self.villages[seat].this_season;
        record.offers = record.offers.saturating_add(1);
        self.open = Some(Open::Offer(offer));
        let Offer { seller, resource, price } = offer;
        effects.tell(|| Effect::Offered { seat, seller, resource, price });
    }

    pub(super) fn accept(&mut self, seat: Seat, effects: &mut impl Effects<Effect>) {
        let Some(Open::Offer(Offer { resource, price, .. })) = self.open else { return };
        let seller = &mut self.villages[seat];
        seller.resources.remove(resource, 1);
        seller.coins = seller.coins.saturating_add(price.into());
        let buyer = &mut self.villages[self.turn];
        buyer.resources.add(resource, 1);
        buyer.coins = buyer.coins.saturating_sub(price.into());
        effects.tell(|| Effect::Accepted { seat, buyer: self.turn, resource, price });
        self.end_turn();
    }

    pub(super) fn decline(&mut self, seat: Seat, effects: &mut impl Effects<Effect>) {
        effects.tell(|| Effect::Declined { seat, buyer: self.turn });
        self.end_turn();
    }
}
