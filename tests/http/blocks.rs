//! Blocking a player.

use crate::support::*;

const BLOCKS: &str = "/v1/players/me/blocks";

fn set(method: &str, owner: &Client, other: &str) -> Answer {
    owner.send(method, &format!("{BLOCKS}/{other}"), "")
}

fn block_and_unblock(here: &Server, there: &Server) {
    let (ada, bijan) = (here.player("Ada"), there.player("Bijan"));
    let (open, invitation) =
        (seats("orchard", &["me", "open"]), seats("orchard", &["me", &ada.id]));
    let (lobby, parent) = (ada.create(&open), bijan.play_briefly(&json!({})));
    let hidden = ada.create_with(hot_seat("orchard"), &json!({"visibility": "private"}));
    for _ in 0..2 {
        set("PUT", &ada, &bijan.id).is(204);
    }
    assert_eq!(ada.items(BLOCKS), [json!({"id": bijan.id, "name": "Bijan"})]);
    assert!(bijan.items(BLOCKS).is_empty());

    bijan.post("/v1/matches", &invitation).refused(403, "forbidden");
    let fork = json!({"at": 2, "seats": invitation["seats"]});
    bijan.post(&parent.path("/forks"), &fork).refused(403, "forbidden");
    bijan.ask("join", &lobby).refused(403, "forbidden");
    bijan.ask("join", &hidden).refused(404, "not_found");
    ada.ask("join", &bijan.create(&open)).is(200);

    set("DELETE", &ada, &bijan.id).is(204);
    bijan.create(&invitation);
    bijan.ask("join", &lobby).is(200);
}

#[test]
fn a_blocked_player_can_neither_invite_nor_join_until_unblocked() {
    let server = Server::start();
    block_and_unblock(&server, &server);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_block_holds_on_another_node_at_once() {
    let [here, there] = Server::pair();
    block_and_unblock(&here, &there);
}

#[test]
fn only_another_player_can_be_blocked_and_a_late_retry_blocks_nobody() {
    let server = Server::start();
    let [ada, bijan] = ["Ada", "Bijan"].map(|name| server.player(name));
    set("PUT", &ada, &ada.id).refused(422, "invalid_request");
    for nobody in ["nonsense", &"1".repeat(32)] {
        set("PUT", &ada, nobody).refused(404, "not_found");
    }
    let retrying = ada.with("idempotency-key", "block");
    set("PUT", &retrying, &bijan.id).is(204);
    set("DELETE", &ada, &bijan.id).is(204);
    set("PUT", &retrying, &bijan.id).is(204);
    assert!(ada.items(BLOCKS).is_empty());
}

#[test]
fn erasing_a_player_clears_the_blocks_by_them_and_on_them() {
    let server = Server::start();
    let [ada, bijan] = ["Ada", "Bijan"].map(|name| server.player(name));
    let lobby = ada.create(&seats("orchard", &["open", "open"]));
    set("PUT", &ada, &bijan.id).is(204);
    set("PUT", &bijan, &ada.id).is(204);
    ada.send("DELETE", "/v1/players/me", "").is(204);
    assert!(bijan.items(BLOCKS).is_empty());
    bijan.ask("join", &lobby).is(200);
}
