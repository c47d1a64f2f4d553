//! The worked example and the rulings of the rulebook.

use super::Color::{Blue, Green, Orange, Red, Yellow};
use super::*;
use crate::game::Silent;

const ANN: Seat = Seat::FIRST;
const BOB: Seat = ANN.next(2);

fn dealt(options: Options) -> Orchard {
    let setup = Setup { players: 2, rules_version: 1, options };
    Orchard::deal(setup, &mut Dealer::new([7; 32].into()))
}

/// Ann has made her take, and holds `hand` with `tree` under her tree.
fn tending(hand: &[Color], tree: &[Color]) -> Orchard {
    let mut game = dealt(Options::default());
    game.phase = Phase::Tend;
    game.growers[ANN].hand = hand.iter().copied().collect();
    game.growers[ANN].tree = tree.iter().copied().collect();
    game
}

fn play(game: &mut Orchard, moves: &[Move]) {
    for &play in moves {
        assert_eq!(game.check(game.turn, play), Ok(()));
        game.apply(game.turn, play, &mut Silent);
    }
}

fn refusal(game: &Orchard, play: Move) -> String {
    game.check(game.turn, play).unwrap_err().to_string()
}

#[test]
fn selling_three_red_fruit_wins_the_top_red_score_card() {
    let mut game = tending(&[Red, Red, Red], &[]);
    play(&mut game, &[Move::Stack { color: Red, count: 3 }, Move::Sell { color: Red }]);
    assert_eq!(game.growers[ANN].score_cards().collect::<Vec<_>>(), [(Red, Value::One)]);
    assert_eq!(game.breakdown(ANN), [1, 0, 0]);
}

#[test]
fn sold_fruit_never_returns() {
    let mut game = tending(&[], &[Red, Red, Red]);
    let (deck, market) = (game.deck, game.market);
    play(&mut game, &[Move::Sell { color: Red }]);
    assert_eq!((game.deck, game.market, game.growers[ANN].tree.total()), (deck, market, 0));
}

#[test]
fn score_piles_ascend_unless_the_match_chooses_otherwise() {
    let red_pile = |score_order| {
        let game = dealt(Options { score_order, target_score: None });
        game.score_piles[0].iter().map(|value| value.points()).collect::<Vec<_>>()
    };
    assert_eq!(red_pile(ScoreOrder::default()), [1, 2, 3, 4]);
    assert_eq!(red_pile(ScoreOrder::Descending), [4, 3, 2, 1]);
}

#[test]
fn the_first_card_of_the_colour_is_taken_and_the_market_refills_at_its_end() {
    let mut game = dealt(Options::default());
    game.market = [Red, Blue, Red].into_iter().collect();
    game.deck = [Green].into_iter().collect();
    play(&mut game, &[Move::Take { color: Red }]);
    assert_eq!(*game.market, [Blue, Red, Green]);
}

#[test]
fn a_turn_has_exactly_one_take_and_starts_with_it() {
    let game = dealt(Options::default());
    assert_eq!(refusal(&game, Move::EndTurn {}), "a turn starts with taking a market card (O3)");
    let again = Move::Take { color: game.market[0] };
    assert_eq!(refusal(&tending(&[], &[]), again), "you have already taken a card this turn (O3)");
}

#[test]
fn a_single_card_is_not_stacked_even_onto_its_colour() {
    let game = tending(&[Red], &[Red, Red]);
    let single = Move::Stack { color: Red, count: 1 };
    assert_eq!(refusal(&game, single), "a stack is 2 or more cards, not 1 (O5)");
}

#[test]
fn a_turn_may_stack_and_sell_any_number_of_times_in_any_order() {
    let mut game = tending(&[Red, Red, Blue, Blue], &[Red, Red, Red, Red]);
    let sell = Move::Sell { color: Red };
    let stack = |color| Move::Stack { color, count: 2 };
    play(&mut game, &[sell, stack(Red), sell, stack(Blue)]);
    assert_eq!(game.breakdown(ANN), [1 + 2, 2, 0]);
}

#[test]
fn a_complete_set_left_unsold_scores_nothing() {
    let game = tending(&[Yellow], &[Red, Red, Red, Orange, Orange, Orange, Orange]);
    assert_eq!(game.breakdown(ANN), [0, 1, -1]);
}

#[test]
fn the_market_is_played_out_after_the_deck() {
    let mut game = tending(&[], &[]);
    game.deck = Pile::default();
    game.market = [Green].into_iter().collect();
    play(&mut game, &[Move::EndTurn {}]);
    assert_eq!(game.to_move(), BOB.into());
    play(&mut game, &[Move::Take { color: Green }, Move::EndTurn {}]);
    assert_eq!(game.to_move(), Seats::NONE);
}

#[test]
fn only_a_match_with_a_target_ends_on_points() {
    for (target, to_move) in [(None, BOB.into()), (Some(2), BOB.into()), (Some(1), Seats::NONE)] {
        let mut game = tending(&[], &[Red, Red, Red]);
        game.options.target_score = target.map(|points| points.try_into().unwrap());
        play(&mut game, &[Move::Sell { color: Red }, Move::EndTurn {}]);
        assert_eq!((game.to_move(), game.growers[ANN].hand.total()), (to_move, HAND));
    }
}

#[test]
fn equal_scores_stay_tied() {
    let game = tending(&[Red, Red, Red, Red, Red], &[Blue, Blue, Blue]);
    assert_eq!((game.score(ANN), game.tie_break(ANN)), (game.score(BOB), game.tie_break(BOB)));
}

#[test]
fn shuffled_score_piles_are_shown_only_when_all_is_revealed() {
    let game = dealt(Options { score_order: ScoreOrder::Shuffled, ..Options::default() });
    let red = |viewer| game.view(viewer).score_piles[0].points.clone();
    let points = game.score_piles[0].iter().map(|value| value.points().into()).collect();
    assert_eq!(red(Viewer::Omniscient), Some(points));
    assert_eq!([red(Viewer::Seat(ANN)), red(Viewer::Spectator)], [None, None]);
}
