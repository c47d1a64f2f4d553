use super::*;

const LEAVE: Command = Command::Leave { seat: None };

fn invited(number: u8) -> SeatRequest {
    SeatRequest::Invited { player: player(number) }
}

#[test]
fn the_join_that_fills_the_last_seat_starts_the_match() {
    let mut scene = Scene::new(terms("orchard", &[ME, OPEN, OPEN]));
    assert_eq!(types(&scene.join(1).unwrap()), ["player_joined"]);
    assert_eq!(types(&scene.join(2).unwrap()), ["player_joined", "match_started"]);
    assert!(matches!(scene.join(3), Err(Rejection::Full(_))));
}

#[test]
fn joining_takes_the_invitation_before_the_lowest_open_seat() {
    let mut scene = Scene::new(terms("orchard", &[OPEN, OPEN, invited(1)]));
    assert_eq!(scene.join(1).unwrap()[0]["seat"], 2);
    assert_eq!(scene.join(2).unwrap()[0]["seat"], 0);
}

#[test]
fn a_seat_kept_for_a_guest_is_nobody_elses() {
    let mut scene = Scene::new(terms("orchard", &[ME, invited(1)]));
    let join = Command::Join { seat: Some(seat(1)), with: Joining::default() };
    assert_eq!(scene.when(2, join), Err(Rejection::NotYourSeat(Some(seat(1)))));
    assert!(matches!(scene.join(2), Err(Rejection::Full(_))));
}

#[test]
fn leaving_reopens_the_seat_and_takes_back_the_entropy() {
    let mut scene = Scene::new(terms("orchard", &[OPEN, OPEN]));
    let unmixed = scene.state.deal_seed();
    scene
        .when(
            1,
            Command::Join {
                seat: None,
                with: Joining { entropy: Some([1; 32].into()), signing_key: None },
            },
        )
        .unwrap();
    assert_ne!(scene.state.deal_seed(), unmixed);
    assert_eq!(types(&scene.when(1, LEAVE).unwrap()), ["player_left"]);
    assert_eq!(scene.state.deal_seed(), unmixed);
    assert_eq!(scene.join(2).unwrap()[0]["seat"], 0);
}

#[test]
fn declining_aborts_a_private_match_which_strangers_cannot_find() {
    let public = terms("orchard", &[ME, invited(1)]);
    let mut scene = Scene::new(Blueprint { visibility: Visibility::Private, ..public });
    assert_eq!(scene.join(2), Err(Rejection::NotFound));
    let aborted = json!({"type": "match_aborted", "reason": "declined"});
    let left = json!({"type": "player_left", "seat": 1, "player": player(1)});
    assert_eq!(scene.when(1, LEAVE), Ok(vec![left, aborted]));
}

#[test]
fn a_rated_match_seats_nobody_twice() {
    let mut scene = Scene::new(Blueprint { rated: true, ..terms("orchard", &[ME, OPEN]) });
    assert!(matches!(scene.join(0), Err(Rejection::Invalid(_))));
    assert!(scene.join(1).is_ok());
}

#[test]
fn coming_and_going_cannot_grow_a_log_without_end() {
    let mut scene = Scene::new(terms("orchard", &[OPEN, OPEN]));
    while scene.join(1).is_ok() {
        scene.when(1, LEAVE).unwrap();
    }
    assert_eq!(scene.log.records.len(), 501);
}

#[test]
fn the_creator_aborts_only_before_the_start_and_the_operator_at_any_time() {
    let mut open = Scene::new(terms("orchard", &[OPEN, OPEN]));
    assert!(matches!(open.when(1, Command::Abort), Err(Rejection::Forbidden(_))));
    assert_eq!(open.when(0, Command::Abort).unwrap()[0]["reason"], "creator");

    let mut playing = Scene::seated("orchard", 2);
    assert!(matches!(playing.when(0, Command::Abort), Err(Rejection::Forbidden(_))));
    let aborted = EventData::MatchAborted { reason: AbortReason::Operator };
    assert_eq!(playing.state.decide(Caller::Operator, Command::Abort), Ok(vec![aborted]));
}

#[test]
fn an_aborted_seeded_match_opens_only_to_its_creator_and_the_operator() {
    let unseeded = terms("orchard", &[OPEN, OPEN]);
    let mut scene = Scene::new(Blueprint { seed: Some([1; 32].into()), ..unseeded });
    scene.when(0, Command::Abort).unwrap();
    let callers = [Caller::Player(player(0)), Caller::Operator, Caller::Player(player(1))];
    assert_eq!(callers.map(|it| scene.state.disclose_to(it).is_ok()), [true, true, false]);
}
