//! Bids, and how lots are won.

use super::Card::{Farm, Inn, Investor, Judge, Kiln, Negotiator, Stable};
use super::Color::{Blue, Green, Red, Yellow};
use super::Phase::{Auction, Turns};
use super::Season::{Spring, Summer};
use super::*;

#[test]
fn two_blue_workers_outbid_one_red() {
    let mut game = table(Summer, Turns, &[Kiln]);
    game.villages[BOB].reserve = Workers::from_iter([Blue, Blue]);
    let story = play(&mut game, &[bid(Kiln, Red), bid(Kiln, Blue), bid(Kiln, Blue), CONFIRM]);
    assert!(story.ends_with("Seat 1 takes the lead from seat 0 with 4."), "{story}");
    assert_eq!(game.centre.leader(Kiln), Some(BOB));
}

#[test]
fn one_worker_opens_or_raises_a_bid_and_outbidding_takes_as_many_as_it_needs() {
    let mut game = table(Summer, Turns, &[Kiln]);
    play(&mut game, &[bid(Kiln, Red), PASS, bid(Kiln, Yellow), bid(Kiln, Yellow)]);
    assert_eq!(refusal(&game, CONFIRM), "this bid is worth 3 and must reach 5 (K9)");
    assert_eq!(
        refusal(&game, PASS),
        "you must add to your open bid on the kiln or confirm it (K8)"
    );
    play(&mut game, &[bid(Kiln, Blue), CONFIRM]);
    assert_eq!((game.centre.leader(Kiln), game.turn), (Some(BOB), ANN));
}

#[test]
fn a_bid_that_cannot_reach_its_target_cannot_be_started() {
    let mut game = table(Summer, Turns, &[Kiln]);
    game.villages[BOB].reserve = Workers::from_iter([Red, Blue]);
    play(&mut game, &[bid(Kiln, Green)]);
    assert_eq!(refusal(&game, bid(Kiln, Red)), "you can bid at most 3 and must reach 5 (K9)");
}

#[test]
fn a_crew_may_open_a_bid_with_several_workers() {
    let mut game = owning(&[Stable], &[]);
    game.centre.lots.insert(Kiln);
    play(&mut game, &[bid(Kiln, Red), bid(Kiln, Green), CONFIRM]);
    assert_eq!(game.centre.value(ANN, Kiln), 5);
}

#[test]
fn the_holder_must_bid_but_wins_by_matching() {
    let mut game = table(Spring, Auction, &[Farm, Inn]);
    (game.centre.held[ANN], game.centre.held[BOB]) = (Some(Inn), Some(Farm));
    play(&mut game, &[bid(Farm, Blue), CONFIRM, bid(Farm, Blue), CONFIRM, PASS, PASS]);
    assert!(game.villages[BOB].proposals().contains(Farm));
    assert!(game.centre.lots.contains(Inn));
    assert_eq!(game.centre.holder(Inn), None);
}

#[test]
fn an_edge_wins_by_matching_unless_the_leader_has_one_too() {
    let mut game = owning(&[], &[Negotiator]);
    game.centre.lots.insert(Kiln);
    play(&mut game, &[Move::Use { card: Negotiator, choice: Choice::Edge }, bid(Kiln, Blue)]);
    assert_eq!(game.centre.target(ANN, Kiln), 2);
    game.centre.edge = game.centre.edge.with(BOB);
    assert_eq!(game.centre.target(ANN, Kiln), 3);
}

#[test]
fn in_an_opening_auction_the_winner_pays_and_the_loser_does_not() {
    let mut game = table(Summer, Auction, &[Kiln]);
    play(&mut game, &[bid(Kiln, Red), CONFIRM, bid(Kiln, Blue), CONFIRM, PASS, PASS]);
    assert_eq!(reserve(&game, ANN), [Red, Blue, Yellow, Green]);
    assert_eq!(reserve(&game, BOB), [Red, Yellow, Green]);
}

#[test]
fn in_the_turns_the_loser_pays_and_the_winner_does_not() {
    let mut game = table(Summer, Turns, &[Kiln]);
    play(&mut game, &[bid(Kiln, Red), bid(Kiln, Blue), CONFIRM, PASS, PASS]);
    assert_eq!(reserve(&game, ANN), [Blue, Yellow, Green]);
    assert_eq!(reserve(&game, BOB), [Red, Blue, Yellow, Green]);
}

#[test]
fn an_opening_auction_awards_a_skill_at_once() {
    let mut game = table(Summer, Auction, &[Investor]);
    play(&mut game, &[bid(Investor, Red), CONFIRM, PASS, PASS]);
    assert_eq!(game.check(ANN, Move::Use { card: Investor, choice: Choice::Coins }), Ok(()));
}

#[test]
fn a_seat_takes_once_a_season() {
    let mut game = table(Spring, Turns, &[Farm, Inn]);
    let second = Move::Take { card: Inn };
    play(&mut game, &[Move::Take { card: Farm }, PASS]);
    assert_eq!(refusal(&game, second), "you have used up this season's take (K14)");
    play(&mut game, &[PASS, PASS, PASS, PASS, second]);
    assert_eq!((game.season, game.villages[ANN].proposals().len()), (Summer, 2));
}

#[test]
fn only_a_win_in_springs_opening_auction_uses_up_the_take() {
    for (season, may_take) in [(Spring, false), (Summer, true)] {
        let mut game = table(season, Auction, &[Farm, Inn]);
        game.centre.held[ANN] = Some(Farm);
        play(&mut game, &[bid(Farm, Red), CONFIRM, PASS, PASS]);
        assert_eq!(game.check(ANN, Move::Take { card: Inn }).is_ok(), may_take);
    }
}

#[test]
fn withdrawing_a_bid_to_take_the_card_is_the_seasons_take_and_only_for_buildings() {
    let mut game = table(Summer, Turns, &[Kiln, Investor]);
    play(&mut game, &[bid(Investor, Red), PASS, bid(Kiln, Blue)]);
    assert_eq!(refusal(&game, Move::Take { card: Kiln }), "seat 0 leads the kiln (K14)");
    play(&mut game, &[PASS]);
    assert_eq!(
        refusal(&game, Move::Take { card: Investor }),
        "the investor is a skill, and only buildings are taken (K14)"
    );
    play(&mut game, &[Move::Take { card: Kiln }]);
    assert_eq!(reserve(&game, ANN), [Blue, Yellow, Green]);
    assert!(game.villages[ANN].this_season.has_taken);
}

#[test]
fn settling_wins_a_lot_before_anyone_can_outbid_it() {
    let mut game = owning(&[], &[Judge]);
    game.centre.lots.insert(Kiln);
    play(&mut game, &[bid(Kiln, Red), PASS, Move::Use { card: Judge, choice: Choice::Settle }]);
    assert_eq!(refusal(&game, bid(Kiln, Green)), "the kiln is not a lot (K7)");
    assert!(game.villages[ANN].proposals().contains(Kiln));
}
