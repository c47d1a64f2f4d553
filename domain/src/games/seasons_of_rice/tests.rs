//! The worked examples and the rulings of the rulebook.

use super::Rice::{Basmati1, Basmati4, Jasmine1, Jasmine2, Jasmine3, Jasmine4, Jasmine5, Sticky5};
use super::Season::{Autumn, Spring, Summer};
use super::SeasonCard::{
    Canal, Fertiliser, Monsoon, Nursery, Pests, SeedSelection, SpringRain, Transplanting,
};
use super::*;
use crate::game::Silent;

const ANN: Seat = Seat::FIRST;
const BOB: Seat = ANN.next(3);
const CAT: Seat = BOB.next(3);
const TOP: RowNumber = RowNumber::ALL[0];
const PASS: Move = Move::Pass {};

fn dealt(players: u8) -> SeasonsOfRice {
    let setup = Setup { players, rules_version: 1, options: Options::default() };
    SeasonsOfRice::deal(setup, &mut Dealer::new([7; 32].into()))
}

/// Ann is to play against Bob, who holds nothing. The market shows a canal and a nursery.
fn holding(season: Season, rice: &[Rice], cards: &[SeasonCard]) -> SeasonsOfRice {
    let market = [Canal, Nursery].into_iter().collect();
    let farmers = PerSeat::default();
    let mut game = SeasonsOfRice { season, phase: Phase::Buy, market, farmers, ..dealt(2) };
    game.farmers[ANN].hand.extend(rice.iter().map(|&rice| rice.into()));
    game.farmers[ANN].hand.extend(cards.iter().map(|&card| card.into()));
    game
}

fn with_top_row(mut game: SeasonsOfRice, row: &[Rice]) -> SeasonsOfRice {
    for &rice in row {
        game.farmers[ANN].farm[TOP].plant(rice);
    }
    game
}

fn row_score(season: Season, row: &[Rice]) -> i32 {
    with_top_row(holding(season, &[], &[]), row).score(ANN)
}

/// Plays each move for the seat whose turn it is.
fn play(game: &mut SeasonsOfRice, moves: &[Move]) {
    for &play in moves {
        assert_eq!(game.check(game.turn, play), Ok(()), "{play:?}");
        game.apply(game.turn, play, &mut Silent);
    }
}

fn refusal(game: &SeasonsOfRice, play: Move) -> String {
    game.check(game.turn, play).unwrap_err().to_string()
}

fn hand_size(game: &SeasonsOfRice, seat: Seat) -> u8 {
    game.farmers[seat].hand.size()
}

#[test]
fn a_full_row_that_adds_up_to_6_scores_19() {
    assert_eq!(row_score(Spring, &[Jasmine1, Jasmine2, Jasmine3]), 19);
    assert_eq!(row_score(Summer, &[Jasmine1, Jasmine2, Jasmine3]), 19);
}

#[test]
fn a_row_of_two_that_adds_up_to_6_scores_11() {
    assert_eq!(row_score(Spring, &[Jasmine2, Jasmine4]), 11);
}

#[test]
fn an_empty_row_is_not_charged_for_its_places() {
    assert_eq!((row_score(Spring, &[]), row_score(Spring, &[Jasmine1])), (0, -1));
}

#[test]
fn autumn_scores_a_plain_sum_with_no_bonus_for_a_full_row() {
    assert_eq!(row_score(Autumn, &[Jasmine1, Jasmine2, Jasmine3]), 6);
}

#[test]
fn the_game_opens_with_each_seat_discarding_two_of_its_seven_cards() {
    let mut game = dealt(2);
    assert_eq!(refusal(&game, PASS), "the game opens with two discards (R2)");
    for (seat, held) in [(ANN, 7), (ANN, 6), (BOB, 7), (BOB, 6)] {
        assert_eq!((game.turn, hand_size(&game, seat)), (seat, held));
        let card = game.farmers[seat].hand.cards().next().unwrap();
        play(&mut game, &[Move::Discard { card }]);
    }
    assert_eq!((game.season, game.turn, game.phase), (Spring, ANN, Phase::Buy));
}

#[test]
fn the_limit_of_three_season_cards_starts_afresh_each_season() {
    let mut game = holding(Spring, &[], &[Canal, Canal, Nursery, Nursery, Monsoon]);
    for card in [Canal, Canal, Nursery] {
        play(&mut game, &[Move::Play { card }, PASS]);
    }
    let fourth = Move::Play { card: Nursery };
    assert_eq!(refusal(&game, fourth), "you have played 3 cards this season (R8)");
    play(&mut game, &[PASS, PASS]);
    assert_eq!(refusal(&game, fourth), "nursery is for spring and it is summer (R8)");
    play(&mut game, &[Move::Play { card: Monsoon }]);
}

#[test]
fn a_buy_never_changes_the_size_of_the_hand_and_comes_once_a_turn() {
    let mut game = holding(Spring, &[Jasmine1, Jasmine2, Jasmine3, Jasmine4, Jasmine5], &[]);
    play(&mut game, &[Move::Buy { card: Canal, rice: Jasmine1 }]);
    assert_eq!(hand_size(&game, ANN), 5);
    let again = Move::Buy { card: Nursery, rice: Jasmine2 };
    assert_eq!(refusal(&game, again), "you have already bought this turn (R5)");
}

#[test]
fn the_market_is_not_refilled_and_what_is_left_is_discarded_after_the_season() {
    let mut game = holding(Spring, &[Jasmine1], &[]);
    play(&mut game, &[Move::Buy { card: Canal, rice: Jasmine1 }]);
    assert_eq!(*game.market, [Nursery]);
    play(&mut game, &[PASS, PASS]);
    assert_eq!(game.decks.draw(Deck::Spring, 10).last(), Some(Nursery.into()));
    assert!(game.market.iter().all(|card| card.design().season == Summer));
}

#[test]
fn pass_tokens_are_charged_and_returned_each_season() {
    let mut game = holding(Spring, &[], &[]);
    play(&mut game, &[PASS, PASS]);
    assert_eq!((game.farmers[ANN].scored[0].total, game.farmers[ANN].pass_tokens), (-1, 0));
    play(&mut game, &[PASS; 4]);
    assert_eq!((game.to_move(), game.breakdown(ANN)), (Seats::NONE, vec![0, 0, 0, 0, -3]));
}

#[test]
fn pass_tokens_never_run_out() {
    let mut game = holding(Spring, &[], &[]);
    game.farmers[ANN].pass_tokens = 20;
    play(&mut game, &[PASS]);
    assert_eq!(game.score(ANN), -21);
}

#[test]
fn season_cards_draw_rice_until_the_hand_holds_five() {
    for (rice, held) in [(&[Jasmine1; 1][..], 4), (&[Jasmine1; 4], 5)] {
        let mut game = holding(Summer, rice, &[Monsoon]);
        play(&mut game, &[Move::Play { card: Monsoon }]);
        assert_eq!(hand_size(&game, ANN), held);
    }
}

#[test]
fn a_new_season_brings_one_card_and_rice_only_with_season_refill() {
    for (season_refill, rice) in [(false, 0), (true, 4)] {
        let mut game = holding(Spring, &[], &[]);
        game.options = Options { season_refill };
        play(&mut game, &[PASS, PASS]);
        let hand = game.farmers[ANN].hand;
        assert_eq!((hand.count(Deck::Summer), hand.count(Deck::Rice)), (1, rice));
    }
}

#[test]
fn the_start_rotates_with_the_seasons() {
    for (players, starters) in [(2, [ANN, BOB, ANN]), (3, [ANN, BOB, CAT])] {
        let mut game = SeasonsOfRice { phase: Phase::Buy, ..dealt(players) };
        for (season, starter) in Season::all().zip(starters) {
            assert_eq!((game.season, game.turn), (season, starter));
            play(&mut game, &vec![PASS; players.into()]);
        }
    }
}

#[test]
fn a_blocked_seat_must_pass_and_that_pass_does_not_count_toward_the_end() {
    let mut game = holding(Summer, &[], &[Pests]);
    game.farmers[BOB].hand.extend([AnyCard::Sticky5; 2]);
    play(&mut game, &[Move::PlayBlock { card: Pests, target: BOB }]);
    let plant = Move::Plant { rice: Sticky5, row: TOP };
    assert_eq!(refusal(&game, plant), "you are blocked and must pass (R11)");
    play(&mut game, &[Move::Buy { card: Canal, rice: Sticky5 }, PASS, PASS]);
    assert_eq!((game.season, game.passes, game.farmers[BOB].pass_tokens), (Summer, 1, 1));
    play(&mut game, &[plant]);
}

#[test]
fn a_buy_does_not_break_a_run_of_passes() {
    let mut game = holding(Spring, &[], &[]);
    game.farmers[BOB].hand.add(Sticky5);
    play(&mut game, &[PASS, Move::Buy { card: Canal, rice: Sticky5 }, PASS]);
    assert_eq!(game.season, Summer);
}

#[test]
fn a_mixed_row_costs_a_season_card_only_if_one_is_held() {
    for (cards, phase) in [(&[Monsoon][..], Phase::Diversity), (&[], Phase::Buy)] {
        let mut game = with_top_row(holding(Spring, &[Basmati1], cards), &[Jasmine1]);
        play(&mut game, &[Move::Plant { rice: Basmati1, row: TOP }]);
        assert_eq!(game.phase, phase);
    }
}

#[test]
fn improving_triggers_diversity_too_and_the_discard_follows_the_draw() {
    let game = holding(Summer, &[Basmati4], &[Fertiliser, SpringRain]);
    let mut game = with_top_row(game, &[Jasmine1, Jasmine5]);
    let improve =
        |replace| Move::PlayImprove { card: Fertiliser, rice: Basmati4, row: TOP, replace };
    assert_eq!(refusal(&game, improve(Jasmine5)), "basmati 4 is not higher than jasmine 5 (R10)");
    play(&mut game, &[improve(Jasmine1)]);
    assert_eq!(game.farmers[ANN].farm[TOP].cards(), [Basmati4, Jasmine5]);
    assert_eq!(hand_size(&game, ANN), 5);
    let rice = Move::Discard { card: Jasmine1.into() };
    assert_eq!(refusal(&game, rice), "a mixed row costs a season card (R12)");
    play(&mut game, &[Move::Discard { card: SpringRain.into() }]);
    assert_eq!(game.turn, BOB);
}

#[test]
fn a_card_cannot_be_played_without_its_effect() {
    let game = holding(Spring, &[], &[Transplanting]);
    assert_eq!(
        refusal(&game, Move::Play { card: Transplanting }),
        "transplanting is played with seasons_of_rice.play_plant (R9)"
    );
}

#[test]
fn a_bonus_counts_rice_planted_after_it_and_lasts_one_season() {
    let mut game = with_top_row(holding(Spring, &[Jasmine4], &[SeedSelection]), &[Jasmine2]);
    let plant = Move::Plant { rice: Jasmine4, row: TOP };
    play(&mut game, &[Move::Play { card: SeedSelection }, PASS, plant, PASS, PASS]);
    assert_eq!(game.breakdown(ANN), [11, 11, 0, 9, -1]);
}

#[test]
fn a_tie_goes_to_the_larger_sum_of_values_on_the_farm() {
    let game = with_top_row(holding(Spring, &[], &[]), &[Jasmine2]);
    assert_eq!(game.score(ANN), game.score(BOB));
    assert!(game.tie_break(ANN) > game.tie_break(BOB));
}

#[test]
fn others_learn_the_deck_of_a_discard_and_the_card_bought_but_no_more() {
    let told = |mut game: SeasonsOfRice, play| {
        let mut effects = Vec::new();
        game.apply(ANN, play, &mut effects);
        effects[0].redact(Viewer::Seat(BOB));
        assert!(SeasonsOfRice::is_secret(play));
        effects[0].to_string()
    };
    let game = holding(Spring, &[Jasmine1], &[Monsoon]);
    let buy = Move::Buy { card: Canal, rice: Jasmine1 };
    assert_eq!(told(game, buy), "Seat 0 buys canal for a rice card.");
    let owing = SeasonsOfRice { phase: Phase::Diversity, ..game };
    let discard = Move::Discard { card: Monsoon.into() };
    assert_eq!(told(owing, discard), "Seat 0 discards a summer card.");
}
