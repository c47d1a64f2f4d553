use super::*;

#[test]
fn a_seat_forfeits_at_its_deadline_and_not_before() {
    let mut scene = Scene::seated("orchard", 2);
    assert!(scene.wait(99).is_empty());
    let events = scene.wait(1);
    assert_eq!(events[0], json!({"type": "seat_forfeited", "seat": 0, "reason": "timeout"}));
    assert_eq!(events[1]["ranks"], json!([2, 1]));
}

#[test]
fn each_decision_starts_the_clock_again() {
    let mut scene = Scene::seated("orchard", 2);
    scene.wait(99);
    scene.play(0, None).unwrap();
    assert!(scene.wait(99).is_empty());
}

#[test]
fn a_late_move_counts_until_the_forfeit_is_appended() {
    let mut scene = Scene::seated("orchard", 2);
    scene.now = scene.now + Duration::from_secs(500);
    assert_eq!(types(&scene.play(0, None).unwrap()), ["move_played"]);
}

#[test]
fn other_seats_moves_do_not_extend_a_deadline_and_late_seats_forfeit_together() {
    let mut scene = Scene::seated("villagers", 3);
    scene.wait(60);
    scene.play(1, None).unwrap();
    let events = scene.wait(40);
    assert_eq!(types(&events), ["seat_forfeited", "seat_forfeited", "match_finished"]);
    assert_eq!(events[2]["ranks"], json!([2, 1, 2]));
}

#[test]
fn a_match_that_every_seat_forfeits_is_abandoned() {
    let events = Scene::seated("villagers", 2).wait(100);
    assert_eq!(events.last(), Some(&json!({"type": "match_aborted", "reason": "abandoned"})));
}

#[test]
fn an_open_match_expires_after_seven_days() {
    let mut scene = Scene::new(terms("orchard", &[ME, OPEN]));
    assert!(scene.wait(7 * 24 * 3600 - 1).is_empty());
    assert_eq!(scene.wait(1), [json!({"type": "match_aborted", "reason": "expired"})]);
    assert_eq!(scene.state.progress().due_at, None);
}

#[test]
fn a_node_that_has_just_started_waits_one_clock_period_or_a_minute() {
    for (seconds_per_move, grace) in [(10, 10), (100, 60)] {
        let clock = Clock { seconds_per_move };
        let scene = Scene::new(Blueprint { clock, ..terms("orchard", &[ME, ME]) });
        assert_eq!(scene.state.grace_ends(scene.now), scene.now + Duration::from_secs(grace));
    }
}
