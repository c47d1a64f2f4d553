//! The set-up, the course of the seasons and the end.

use super::Card::{Farm, Investor, Kiln, Messenger};
use super::Color::{Blue, Green, Red, Yellow};
use super::Phase::{Auction, LastCall, Turns};
use super::Season::{Autumn, Spring, Summer};
use super::*;

const PICKS: [Move; 2] = [Move::Pick { slot: 4 }, Move::Pick { slot: 1 }];

#[test]
fn a_match_shows_6_of_each_seasons_12_buildings() {
    let mut game = dealt(2);
    play(&mut game, &PICKS);
    play(&mut game, &[PASS; 8]);
    let catalogue = Keyflower::cards(1);
    for (deck, size, shown) in
        [("spring", 12, 6), ("summer", 12, 6), ("autumn", 12, 6), ("skills", 24, 12)]
    {
        let cards = catalogue.iter().filter(|card| card.group == deck);
        let lots =
            cards.clone().filter(|card| game.centre.lots.iter().any(|it| it.id() == card.id));
        assert_eq!((cards.count(), lots.count()), (size, shown), "{deck}");
    }
}

#[test]
fn each_seat_has_one_worker_of_each_colour_and_the_rest_are_the_supply() {
    let game = dealt(3);
    assert_eq!(reserve(&game, CAT), [Red, Blue, Yellow, Green]);
    assert_eq!(game.supply, Workers::new([17; 4]));
}

#[test]
fn the_cards_that_nobody_picked_are_turned_up_after_the_last_pick() {
    let mut game = dealt(2);
    play(&mut game, &PICKS[..1]);
    assert_eq!(game.centre.lots.len(), 1);
    assert_eq!(refusal(&game, PICKS[0]), "there is no face-down card in slot 4 (K3)");
    play(&mut game, &PICKS[1..]);
    assert_eq!((game.centre.lots.len(), game.biddable(ANN).len()), (6, 2));
}

#[test]
fn the_biggest_spender_starts_the_next_season_and_a_tie_passes_the_start_on() {
    for (spent, starter) in [([2, 1, 1], ANN), ([0, 0, 0], BOB), ([2, 1, 2], CAT)] {
        let mut game = Keyflower { phase: Turns, ..dealt(3) };
        for (seat, spent) in Seat::all(3).zip(spent) {
            game.villages[seat].this_season.spent = spent;
        }
        play(&mut game, &[PASS; 3]);
        assert_eq!((game.season, game.turn), (Summer, starter));
    }
}

#[test]
fn a_seat_that_has_paid_all_its_workers_gains_the_cheapest_in_the_supply() {
    let mut game = table(Summer, Auction, &[Kiln]);
    game.villages[ANN].reserve = Workers::from_iter([Green]);
    game.supply.remove(Red, COPIES);
    play(&mut game, &[bid(Kiln, Green), CONFIRM, PASS, PASS]);
    assert_eq!(reserve(&game, ANN), [Blue]);
}

#[test]
fn a_seat_that_has_passed_may_act_again() {
    let mut game = table(Spring, Turns, &[Farm]);
    play(&mut game, &[PASS, bid(Farm, Red), bid(Farm, Blue), CONFIRM, PASS]);
    assert_eq!((game.season, game.turn), (Spring, ANN));
}

#[test]
fn a_skill_won_at_the_end_of_autumn_is_used_in_the_last_call() {
    let mut game = table(Autumn, Turns, &[Investor, Kiln]);
    play(&mut game, &[bid(Investor, Red), PASS, PASS]);
    assert_eq!(
        refusal(&game, bid(Kiln, Red)),
        "a turn in the last call is the use of a skill or a pass (K24)"
    );
    play(&mut game, &[Move::Use { card: Investor, choice: Choice::Coins }, PASS, PASS]);
    assert_eq!(game.to_move(), Seats::NONE);
}

#[test]
fn at_the_end_winning_bids_score_and_waiting_workers_only_if_recalled() {
    let workers = |game: &Keyflower| game.breakdown(ANN)[3];
    let mut game = Keyflower { season: Autumn, ..owning(&[Farm], &[Messenger]) };
    game.centre.lots.insert(Kiln);
    play(&mut game, &[bid(Kiln, Red), PASS, place(Farm, Blue)]);
    assert_eq!(workers(&game), 2);
    play(&mut game, &[PASS, PASS]);
    assert_eq!((game.phase, workers(&game)), (LastCall, 3));
    play(&mut game, &[Move::Use { card: Messenger, choice: Choice::Recall }]);
    assert_eq!(workers(&game), 4);
}
