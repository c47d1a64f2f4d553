//! The worked examples and the rulings of the rulebook.

use serde_json::{Value, json};

use super::Building::{Granary, Inn, Watchtower, Well, Windmill};
use super::Good::{Grain, Iron, Stone, Wood};
use super::Person::{
    Apprentice, Blacksmith, Farmer, Forager, Headman, Mason, Miner, Minstrel, Porter, Storekeeper,
};
use super::*;

const ANN: Seat = Seat::FIRST;
const BOB: Seat = ANN.next(2);
const END: Move = Move::EndTurn {};

fn dealt() -> Villagers {
    let setup = Setup { players: 2, rules_version: 1, options: Options {} };
    Villagers::deal(setup, &mut Dealer::new([7; 32].into()))
}

impl Villagers {
    fn with_persons(mut self, seat: Seat, persons: &[Person]) -> Self {
        for &person in persons {
            self.villages[seat].admit(seat, VillageCard::Person(person), &mut Silent);
        }
        self
    }

    fn with_buildings(mut self, seat: Seat, buildings: &[Building]) -> Self {
        for &building in buildings {
            self.villages[seat].admit(seat, VillageCard::Building(building), &mut Silent);
        }
        self
    }

    /// Replaces Ann's hand.
    fn holding(mut self, persons: &[Person], goods: &[Good]) -> Self {
        self.villages[ANN].hand.persons = persons.iter().copied().collect();
        self.villages[ANN].hand.goods = goods.iter().copied().collect();
        self
    }

    /// Gives Ann and Bob a card each, which they plan.
    fn planned(mut self, ann: HandCard, bob: HandCard) -> Self {
        for (seat, card) in [(ANN, ann), (BOB, bob)] {
            match card {
                HandCard::Person(person) => self.villages[seat].hand.persons.add(person, 1),
                HandCard::Good(good) => self.villages[seat].hand.goods.add(good, 1),
            }
            self.play(&[Move::Plan { card }]);
        }
        self
    }

    /// Plays each move for the first seat that is to move.
    fn play(&mut self, moves: &[Move]) {
        for &play in moves {
            let seat = self.to_move().first().unwrap();
            assert_eq!(self.check(seat, play), Ok(()));
            self.apply(seat, play, &mut Silent);
        }
    }

    fn refusal(&self, play: Move) -> String {
        self.check(ANN, play).unwrap_err().to_string()
    }

    /// Ann's village as `seat` sees it.
    fn seen_by(&self, seat: Seat) -> Value {
        json!(self.view(Viewer::Seat(seat)))["seats"][0].take()
    }
}

/// Ann starts her turn with 5 labor and an empty hand.
fn anns_turn() -> Villagers {
    Villagers { stage: Stage::Turn { seat: ANN, acted: false }, ..dealt() }.holding(&[], &[])
}

#[test]
fn a_planned_farmer_joins_for_2_labor_and_claims_grain_at_once() {
    let mut game =
        dealt().holding(&[], &[]).planned(HandCard::Person(Farmer), HandCard::Good(Wood));
    let ann = game.villages[ANN];
    assert_eq!((ann.labor, ann.persons[Farmer], ann.hand.size()), (3, 1, 0));
    game.play(&[Move::Collect { good: Grain }]);
    assert_eq!(game.seen_by(BOB)["goods"], json!(["grain"]));
}

#[test]
fn a_blacksmith_is_hired_for_3_labor_and_the_market_is_refilled() {
    let mut game = anns_turn();
    game.market = [Blacksmith, Mason].into_iter().collect();
    game.deck = [Porter, Miner].into_iter().collect();
    game.play(&[Move::Hire { person: Blacksmith }]);
    assert_eq!((game.villages[ANN].labor, game.score(ANN)), (2, 4));
    assert_eq!(*game.market, [Mason, Porter]);
    assert_eq!(game.villages[ANN].price(Well).missing[Iron], 0);
}

#[test]
fn a_windmill_from_an_empty_hand_takes_the_3_labor_that_a_farmer_leaves() {
    let mut game =
        dealt().holding(&[], &[]).planned(HandCard::Person(Farmer), HandCard::Good(Wood));
    game.play(&[Move::Build { building: Windmill }]);
    assert_eq!((game.villages[ANN].labor, game.score(ANN)), (0, 1 + 2));
    assert_eq!(game.stockpile.goods, cards::ALL_GOODS);
}

#[test]
fn the_first_hand_is_seen_by_its_owner_only() {
    let game = dealt();
    assert_eq!(game.seen_by(ANN)["hand"].as_array().unwrap().len(), 3);
    assert_eq!(game.seen_by(BOB).get("hand"), None);
}

#[test]
fn a_plan_is_secret_and_counts_as_in_the_hand_until_the_last_seat_has_planned() {
    let mut game = dealt().holding(&[Mason], &[]);
    game.play(&[Move::Plan { card: HandCard::Person(Mason) }]);
    let seen = game.seen_by(BOB);
    assert_eq!((&seen["planned"], seen.get("plan")), (&json!(true), None));
    assert_eq!((&seen["hand_size"], &seen["labor"]), (&json!(1), &json!(5)));
    assert_eq!(game.seen_by(ANN)["plan"], "mason");

    let card = game.villages[BOB].hand.cards().next().unwrap();
    game.play(&[Move::Plan { card }]);
    assert_eq!(game.seen_by(BOB)["plan"], "mason");
}

#[test]
fn a_planned_good_stays_in_the_hand_and_keeps_all_5_labor() {
    let game = dealt().planned(HandCard::Good(Wood), HandCard::Good(Iron));
    assert_eq!((game.villages[ANN].labor, game.villages[ANN].hand.goods[Wood]), (5, 1));
}

#[test]
fn the_plan_decides_how_much_labor_is_left_for_the_action() {
    let mut game = dealt().planned(HandCard::Person(Mason), HandCard::Good(Wood));
    game.market = [Farmer].into_iter().collect();
    let hire = Move::Hire { person: Farmer };
    assert_eq!(game.refusal(hire), "the farmer costs 2 labor and you have 1 (V9)");
}

#[test]
fn two_abilities_compare_a_plan_with_the_next_seats() {
    let labor_and_points = |bob| {
        let game = dealt().with_persons(ANN, &[Apprentice]);
        let ann = game.planned(HandCard::Person(Minstrel), HandCard::Person(bob)).villages[ANN];
        (ann.labor, ann.earned)
    };
    assert_eq!([Farmer, Miner, Mason].map(labor_and_points), [(2, 2), (2, 0), (4, 0)]);
}

#[test]
fn an_inn_cheapens_the_market_but_not_a_plan() {
    let game = dealt().with_buildings(ANN, &[Inn; 3]);
    let ann = game.planned(HandCard::Person(Mason), HandCard::Good(Wood)).villages[ANN];
    assert_eq!((ann.labor, ann.wage(Mason), ann.wage(Farmer)), (1, 1, 0));
}

#[test]
fn a_turn_has_one_action() {
    let mut game = anns_turn();
    game.play(&[Move::Take { good: Wood }]);
    let build = Move::Build { building: Windmill };
    assert_eq!(game.refusal(build), "you have already had this turn's action (V8)");
}

#[test]
fn goods_in_the_hand_are_spent_first_and_each_missing_good_costs_1_labor() {
    let mut game = anns_turn().holding(&[], &[Wood, Wood, Stone]);
    game.play(&[Move::Build { building: Watchtower }]);
    assert_eq!(game.seen_by(BOB)["goods"], json!(["wood"]));
    assert_eq!(game.villages[ANN].labor, 5 - 3);
}

#[test]
fn the_stockpile_must_hold_the_missing_goods_before_the_payment() {
    let mut game = anns_turn().holding(&[], &[Stone]);
    game.stockpile.goods = [Stone, Iron].into_iter().collect();
    assert_eq!(
        game.refusal(Move::Build { building: Well }),
        "you lack 2 stone for the well and the stockpile has 1 (V12)"
    );
}

#[test]
fn labor_never_exceeds_6_and_a_flipped_person_still_counts() {
    let mut game = anns_turn().with_persons(ANN, &[Porter]);
    let flip = Move::Flip { person: Porter };
    game.play(&[flip]);
    assert_eq!((game.villages[ANN].labor, game.score(ANN), game.tie_break(ANN)), (6, 1, 1));
    assert_eq!(game.seen_by(BOB)["persons"], json!([{ "person": "porter", "flipped": true }]));
    assert_eq!(game.refusal(flip), "your village has no unflipped porter (V7)");
}

#[test]
fn a_claim_on_the_very_good_is_used_first_and_the_rest_are_lost_with_the_turn() {
    let mut game = anns_turn().with_persons(ANN, &[Miner, Forager]);
    game.play(&[Move::Collect { good: Iron }, Move::Collect { good: Wood }]);
    assert_eq!(game.refusal(Move::Collect { good: Wood }), "you have no claim on wood (V11)");
    assert_eq!(game.seen_by(BOB)["claims"], json!(["iron"]));
    game.play(&[END]);
    assert_eq!(game.villages[ANN].claims.total(), 0);
}

#[test]
fn only_a_full_hand_may_discard() {
    let mut game = anns_turn().holding(&[Mason; 4], &[Wood; 3]);
    let discard = Move::Discard { card: HandCard::Person(Mason) };
    assert_eq!(game.refusal(Move::Take { good: Iron }), "your hand already holds 7 cards (V13)");
    game.play(&[discard]);
    assert_eq!(game.deck.last(), Some(&Mason));
    assert_eq!(game.refusal(discard), "only a hand of 7 may discard, and yours has 6 (V13)");
}

#[test]
fn others_see_a_discarded_good_but_not_a_discarded_person() {
    let told = |card| {
        let mut effect = Effect::Discarded { seat: ANN, card: Some(card) };
        effect.redact(Viewer::Seat(BOB));
        effect.to_string()
    };
    assert_eq!(told(HandCard::Good(Wood)), "Seat 0 discards wood.");
    assert_eq!(told(HandCard::Person(Mason)), "Seat 0 discards a person.");
}

#[test]
fn the_round_in_which_a_fifth_building_is_raised_is_finished() {
    let mut game = anns_turn().with_buildings(ANN, &[Well, Well, Inn, Inn]);
    game.play(&[Move::Build { building: Granary }, END]);
    assert_eq!(game.to_move(), BOB.into());
    game.play(&[END]);
    assert_eq!(game.to_move(), Seats::NONE);
}

#[test]
fn a_deck_that_has_been_empty_ends_the_game_even_if_a_discard_refills_it() {
    let mut game = anns_turn().holding(&[Mason; 4], &[Wood; 3]);
    game.deck = [Porter].into_iter().collect();
    game.play(&[Move::Hire { person: game.market[0] }]);
    game.villages[BOB].hand.goods.add(Stone, 4);
    let discard = Move::Discard { card: HandCard::Person(Mason) };
    game.villages[ANN].claims.any = 1;
    game.play(&[discard, Move::Collect { good: Iron }, END, END]);
    assert_eq!((&*game.deck, game.to_move()), (&[Mason][..], Seats::NONE));
}

#[test]
fn players_who_keep_a_full_hand_stop_after_15_rounds() {
    let mut game = dealt();
    for seat in [ANN, BOB] {
        game.villages[seat].hand.goods.add(Wood, 1);
    }
    let plan = Move::Plan { card: HandCard::Good(Wood) };
    while !game.to_move().is_empty() {
        game.play(&[plan, plan, END, END]);
    }
    assert_eq!((game.round, game.deck_ran_out), (15, false));
}

#[test]
fn a_score_is_printed_points_and_end_abilities_and_a_tie_goes_to_more_persons() {
    let game = anns_turn().holding(&[Mason], &[Wood, Iron]);
    let game = game.with_persons(ANN, &[Headman, Storekeeper, Farmer]).with_buildings(ANN, &[Well]);
    assert_eq!(game.breakdown(ANN), [5 + 4 + 1, 6, 0, 1 + 2]);
    assert_eq!((game.tie_break(ANN), game.tie_break(BOB)), (3, 0));
}

#[test]
fn a_card_in_a_move_is_the_id_of_a_person_or_a_good() {
    let plan = |id| serde_json::from_value::<Move>(json!({ "type": "villagers.plan", "card": id }));
    assert_eq!(plan("iron").unwrap(), Move::Plan { card: HandCard::Good(Iron) });
    assert_eq!(plan("well").unwrap_err().to_string(), "expected the id of a person or a good");
}

#[test]
fn only_in_version_2_does_a_late_seats_hut_score_and_as_a_source_of_its_own() {
    let huts = |version, players| {
        let setup = Setup { players, rules_version: version, options: Options {} };
        let game = Villagers::deal(setup, &mut Dealer::new([7; 32].into()));
        game.seats().flat_map(|seat| game.breakdown(seat).split_off(4)).collect::<Vec<_>>()
    };
    assert_eq!(huts(1, 5), [0; 0]);
    assert_eq!(huts(2, 2), [0; 2]);
    assert_eq!(huts(2, 3), [0, 1, 1]);
    assert_eq!(huts(2, 5), [0, 1, 1, 2, 2]);
}
