use super::*;

#[test]
fn a_seat_that_is_not_to_move_is_told_so() {
    assert_eq!(Scene::seated("orchard", 2).play(1, None), Err(Rejection::NotYourTurn(seat(1))));
}

#[test]
fn a_move_is_stale_once_its_seat_has_a_newer_decision_or_if_it_is_from_the_future() {
    let mut scene = Scene::seated("orchard", 2);
    let dealt = scene.state.seq();
    assert_eq!(scene.play(0, Some(dealt.next())), Err(Rejection::Stale(dealt)));
    scene.play(0, Some(dealt)).unwrap();
    assert_eq!(scene.play(0, Some(dealt)), Err(Rejection::Stale(dealt.next())));
}

#[test]
fn simultaneous_moves_never_make_each_other_stale() {
    let mut scene = Scene::seated("villagers", 5);
    let dealt = scene.state.seq();
    for number in [3, 0, 4, 1, 2] {
        assert_eq!(types(&scene.play(number, Some(dealt)).unwrap()), ["move_played"]);
    }
}

#[test]
fn a_player_with_several_seats_must_say_which() {
    let mut scene = Scene::new(terms("orchard", &[ME, ME]));
    assert!(matches!(scene.play(0, None), Err(Rejection::Invalid(it)) if it.field == "seat"));
}

#[test]
fn time_never_runs_backwards_in_a_log() {
    let mut scene = Scene::seated("orchard", 2);
    let before = scene.now;
    scene.now = Timestamp::from_millis(before.millis() - 5000);
    scene.play(0, None).unwrap();
    assert_eq!(scene.state.updated_at(), before);
}

#[test]
fn a_three_player_match_goes_on_after_one_resignation_and_ends_with_the_second() {
    let mut scene = Scene::seated("orchard", 3);
    assert_eq!(types(&scene.resign(0).unwrap()), ["seat_forfeited"]);
    assert_eq!(scene.state.waiting_bot(), Some((seat(0), crate::bot::Level::Easy)));
    assert!(matches!(scene.play(0, None), Err(Rejection::Forbidden(_))));

    let events = scene.resign(2).unwrap();
    assert_eq!(types(&events), ["seat_forfeited", "match_finished"]);
    assert_eq!((&events[1]["ranks"], &events[1]["reason"]), (&json!([2, 1, 2]), &json!("forfeit")));
}

#[test]
fn withdrawing_from_every_seat_of_a_match_leaves_no_winner() {
    let mut scene = Scene::new(terms("orchard", &[ME, ME]));
    let events = scene.when(0, Command::Withdraw(Removal::Erased)).unwrap();
    assert_eq!(types(&events), ["seat_forfeited", "seat_forfeited", "match_aborted"]);
}
