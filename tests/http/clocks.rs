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
