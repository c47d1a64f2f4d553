//! Joining, leaving, aborting and resigning.

use crate::support::*;

#[test]
fn a_match_starts_in_the_append_that_fills_its_last_seat() {
    let server = Server::start();
    let [ada, bijan, eve] = ["Ada", "Bijan", "Eve"].map(|name| server.player(name));
    let game = ada.create(&seats("orchard", &["open", &bijan.id]));
    assert_eq!((&game["status"], game.get("seat"), game.get("view")), (&json!("open"), None, None));

    eve.post(&game.path("/join"), &json!({"seat": 1})).refused(403, "not_your_seat");
    assert_eq!(ada.ask("join", &game).is(200)["seat"], 0);
    assert_eq!(ada.ask("leave", &game).is(200)["seats"][0]["kind"], "open");
    assert_eq!(eve.post(&game.path("/join"), &json!({"entropy": SEED})).is(200)["seat"], 0);
    assert_eq!(bijan.ask("join", &game).is(200)["status"], "playing");
    ada.ask("join", &game).refused(409, "match_full");
    eve.ask("leave", &game).refused(409, "match_not_open");
    assert_eq!(
        each(&ada.events(&game)[1..], "/data/type"),
        json!(["player_joined", "player_left", "player_joined", "player_joined", "match_started"]),
    );
}

#[test]
fn declining_a_private_match_aborts_it() {
    let server = Server::start();
    let [ada, bijan] = ["Ada", "Bijan"].map(|name| server.player(name));
    let private = json!({"visibility": "private"});
    let game = ada.create_with(seats("orchard", &["me", &bijan.id]), &private);
    assert_eq!(bijan.ask("leave", &game).is(200)["abort_reason"], "declined");
    let export = ada.export(&game);
    assert_eq!((export.get("deal"), export.get("deal_seed")), (None, None));
    Run::fed(&["verify", "-"], export.to_string()).ends(0, "valid");
}

#[test]
fn the_creator_aborts_before_the_start_and_the_operator_at_any_time() {
    let server = Server::start();
    let (ada, eve, operator) = (server.player("Ada"), server.player("Eve"), server.operator());
    let open = ada.create(&seats("orchard", &["me", "open"]));
    eve.ask("abort", &open).refused(403, "forbidden");
    operator.ask("join", &open).refused(403, "forbidden");
    assert_eq!(ada.ask("abort", &open).is(200)["abort_reason"], "creator");

    let live = ada.create(&hot_seat("orchard"));
    ada.ask("abort", &live).refused(403, "forbidden");
    operator.post(&live.path("/moves"), &live.some_move().unwrap()).refused(403, "forbidden");
    assert_eq!(operator.ask("abort", &live).is(200)["abort_reason"], "operator");
    operator.ask("abort", &live).refused(409, "match_not_playing");
}

#[test]
fn a_three_player_match_goes_on_after_one_resignation() {
    let server = Server::start();
    let [ada, bijan] = ["Ada", "Bijan"].map(|name| server.player(name));
    let game = ada.create(&seats("orchard", &["me", "open", "medium"]));
    bijan.ask("join", &game).is(200);
    assert_eq!(ada.ask("resign", &game).is(200)["status"], "playing");
    let take = json!({"move": {"type": "orchard.take", "color": "red"}});
    ada.post(&game.path("/moves"), &take).refused(403, "forbidden");
    ada.ask("leave", &game).refused(403, "forbidden");

    let result = &bijan.finish(&game)["result"];
    assert_eq!((&result["reason"], &result["ranks"][0]), (&json!("completed"), &json!(3)));
}
