//! Deadlines on a real clock. The finer points are tested on a fake one in `kharman-infra`.

use crate::support::*;

fn hurried() -> Value {
    json!({"clock": {"seconds_per_move": 1}})
}

#[test]
fn an_absent_player_forfeits_although_the_server_was_killed_meanwhile() {
    let mut server = Server::start();
    let ada = server.player("Ada");
    let game = ada.create_with(seats("orchard", &["me", "easy"]), &hurried());
    assert!(text(&game["seats"][0]["deadline"]) > text(&game["updated_at"]));
    server.restart();
    let events: Vec<_> = Stream::open(&ada, &game.path("/stream?after=2")).events().collect();
    assert_eq!(
        each(&events, "/data"),
        json!([
            {"type": "seat_forfeited", "seat": 0, "reason": "timeout"},
            {"type": "match_finished", "scores": [-5, -5], "ranks": [2, 1], "reason": "forfeit"},
        ]),
    );
}

#[test]
fn seats_that_are_due_together_forfeit_together_and_nobody_wins() {
    let server = Server::start();
    let ada = server.player("Ada");
    let game = ada.create_with(hot_seat("villagers"), &hurried());
    let (events, now) = Stream::open(&ada, &game.path("/stream?after=2")).batch();
    assert_eq!(each(&events, "/data/reason"), json!(["timeout", "timeout", "abandoned"]));
    assert_eq!((&now["status"], now.get("result")), (&json!("aborted"), None));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_node_forfeits_nobody_while_their_move_hangs_on_another() {
    let nodes = Server::pair();
    let ada = nodes[0].player("Ada");
    let game = ada.create_with(hot_seat("orchard"), &json!({"clock": {"seconds_per_move": 4}}));
    let (keyed, request) = (ada.with("idempotency-key", "prompt"), game.some_move().unwrap());
    // Reads go on under this lock, and the move waits until it is given up, past the deadline.
    let hang = || keyed.post(&game.path("/moves"), &request).refused(503, "unavailable");
    nodes[0].database.during("BEGIN; LOCK events IN EXCLUSIVE MODE", hang).unwrap();
    assert_eq!(keyed.post(&game.path("/moves"), &request).is(200)["status"], "playing");
}
