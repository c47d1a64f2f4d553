//! A whole table from one view of it.

use super::cards::Cards;
use super::pieces::{Resources, Workers};
use super::view::{ResourceCounts, VillageView, WorkerCounts};
use super::village::{Building, Record};
use super::{Centre, Decks, Effect, Keyflower, Open, Options, View, Village};
use crate::game::{Edition, Imagine, PerSeat, Seat, Setup};

impl Imagine for Keyflower {
    fn lay_out(Setup { players, rules_version, .. }: Setup<Options>, view: &View) -> Self {
        let edition = Edition::numbered(rules_version);
        let mut centre = Centre::default();
        for lot in &view.lots {
            centre.lots.insert(lot.card);
            if let Some(holder) = lot.holder {
                centre.held[holder] = Some(lot.card);
            }
            if let Some(leader) = lot.leader {
                centre.lead(leader, lot.card);
            }
            for bid in &lot.bids {
                bid.workers.iter().for_each(|&color| centre.add_worker(bid.seat, lot.card, color));
            }
        }
        let mut villages = PerSeat::<Village>::default();
        for (seat, seen) in Seat::all(players).zip(&view.seats) {
            villages[seat] = seen.village(edition);
            if seen.edge {
                centre.edge = centre.edge.with(seat);
            }
        }
        let owned: Cards = Seat::all(players).flat_map(|seat| villages[seat].cards()).collect();
        let open_bid = view.open_bid.as_ref().map(|bid| Open::Bid(bid.card));
        let open_placing = view.open_placing.map(Open::Placing);
        Self {
            edition,
            players,
            season: view.season,
            phase: view.phase,
            starter: view.starting_seat,
            turn: view.turn,
            open: open_bid.or(open_placing).or(view.open_offer.map(Open::Offer)),
            passes: view.passes,
            supply: view.supply.workers(),
            decks: Decks::of_the_rest(centre.lots | owned, &view.slots),
            centre,
            villages,
        }
    }

    fn is_news(_: &View, effect: &Effect, _: Seat) -> bool {
        matches!(effect, Effect::Picked { .. } | Effect::TurnedUp { .. })
    }
}

impl VillageView {
    pub(super) fn village(&self, edition: Edition) -> Village {
        let buildings = self.buildings.iter().map(|seen| Building {
            card: seen.card,
            waiting: seen.waiting.iter().copied().collect(),
            activated: seen.activated_spaces,
        });
        let mut village = Village {
            edition,
            reserve: self.reserve.workers(),
            resources: self.resources.resources(),
            coins: self.coins,
            points: self.points,
            unplayed: self.proposals.iter().chain(&self.skills).copied().collect(),
            used_skills: self.used_skills.iter().copied().collect(),
            buildings: buildings.collect(),
            this_season: Record { has_taken: self.has_taken, offers: 0, spent: self.spent },
        };
        // With no offer counted yet, what is left is all that the village is allowed.
        village.this_season.offers = village.offers_left().saturating_sub(self.offers_left);
        village
    }
}

impl WorkerCounts {
    pub(super) const fn workers(&self) -> Workers {
        Workers::new([self.red, self.blue, self.yellow, self.green])
    }
}

impl ResourceCounts {
    pub(super) const fn resources(&self) -> Resources {
        Resources::new([self.wood, self.brick, self.stone, self.gold])
    }
}
