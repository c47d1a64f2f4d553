//! The middle of the table: the lots, and who bids what for them.

use super::cards::Cards;
use super::pieces::{COPIES, Workers};
use super::{Card, Color};
use crate::game::{Kind, MAX_SEATS, PerSeat, Pile, Seat, Seats};

/// Every bid has a worker in it, so there are never more bids than workers.
const MAX_BIDS: usize = Color::ALL.len() * COPIES as usize;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Centre {
    pub(super) lots: Cards,
    /// The lot that each seat picked, until spring's auction ends (K3, K11).
    pub(super) held: PerSeat<Option<Card>>,
    /// The seats that have used an `edge` (K20).
    pub(super) edge: Seats,
    led: PerSeat<Cards>,
    /// Most lots have no bid, so one list is smaller and quicker than a table of them all.
    bids: Pile<Bid, MAX_BIDS>,
}

/// All the workers that one seat has on one lot (K7).
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
struct Bid {
    card: Card,
    seat: Seat,
    workers: Workers,
}

impl Bid {
    fn is(self, seat: Seat, card: Card) -> bool {
        self.card == card && self.seat == seat
    }
}

impl Centre {
    pub(super) fn holder(&self, card: Card) -> Option<Seat> {
        Seat::all(MAX_SEATS).find(|&seat| self.held[seat] == Some(card))
    }

    pub(super) fn held_lots(&self) -> Cards {
        Seat::all(MAX_SEATS).filter_map(|seat| self.held[seat]).collect()
    }

    pub(super) fn leader(&self, card: Card) -> Option<Seat> {
        Seat::all(MAX_SEATS).find(|&seat| self.led[seat].contains(card))
    }

    pub(super) fn led_by(&self, seat: Seat) -> Cards {
        self.led[seat]
    }

    /// The lots that some other seat leads.
    pub(super) fn led_against(&self, seat: Seat) -> Cards {
        Seat::all(MAX_SEATS).fold(Cards::default(), |all, any| all | self.led[any]) - self.led[seat]
    }

    pub(super) fn bid(&self, seat: Seat, card: Card) -> Workers {
        self.bids.iter().find(|bid| bid.is(seat, card)).map(|bid| bid.workers).unwrap_or_default()
    }

    pub(super) fn value(&self, seat: Seat, card: Card) -> u16 {
        self.bid(seat, card).worth()
    }

    /// K9: the value that a seat's bid must reach.
    pub(super) fn target(&self, seat: Seat, card: Card) -> u16 {
        let advantage = |seat| self.edge.contains(seat) || self.held[seat] == Some(card);
        match self.leader(card).filter(|&leader| leader != seat) {
            Some(leader) if advantage(seat) && !advantage(leader) => self.value(leader, card),
            Some(leader) => self.value(leader, card) + 1,
            None => 1,
        }
    }

    /// How much a seat's bid lacks of its target.
    pub(super) fn shortfall(&self, seat: Seat, card: Card) -> u16 {
        self.target(seat, card).saturating_sub(self.value(seat, card))
    }

    pub(super) fn add_worker(&mut self, seat: Seat, card: Card, color: Color) {
        match self.bids.iter_mut().find(|bid| bid.is(seat, card)) {
            Some(bid) => bid.workers.add(color, 1),
            None => self.bids.push(Bid { card, seat, workers: color.into() }),
        }
    }

    /// Makes `seat` the leader, and returns the seat that it outbid.
    pub(super) fn lead(&mut self, seat: Seat, card: Card) -> Option<Seat> {
        let outbid = self.leader(card).filter(|&former| former != seat);
        if let Some(former) = outbid {
            self.led[former].remove(card);
        }
        self.led[seat].insert(card);
        outbid
    }

    /// Takes a seat's workers off a lot, if it has any there.
    pub(super) fn withdraw(&mut self, seat: Seat, card: Card) -> Option<Workers> {
        let bid = *self.bids.iter().find(|bid| bid.is(seat, card))?;
        self.bids.remove(bid);
        Some(bid.workers)
    }

    /// Takes out a card that `winner` has won.
    pub(super) fn close(&mut self, winner: Seat, card: Card) {
        self.lots.remove(card);
        self.led[winner].remove(card);
    }

    pub(super) fn workers(&self) -> impl Iterator<Item = Color> {
        self.bids.iter().flat_map(|bid| bid.workers.pieces())
    }
}
