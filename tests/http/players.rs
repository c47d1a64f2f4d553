//! Names, tokens and erasure.

use crate::support::*;

#[test]
fn a_name_is_any_text_of_1_to_40_characters_without_control_characters() {
    let server = Server::start();
    let anyone = server.stranger();
    for name in ["نیک\u{200c}آیین", "'); DROP TABLE players; --", "<b>?</b>", &"ژ".repeat(40)]
    {
        let profile = anyone.get(&format!("/v1/players/{}", server.player(name).id)).is(200);
        assert_eq!(profile["name"], name);
    }
    for name in ["", "   ", "a\nb", "a\0b", "\u{1b}[31m", &"ژ".repeat(41)] {
        anyone.post("/v1/players", &json!({"name": name})).blames("name");
    }
}

#[test]
fn a_new_name_shows_in_old_matches() {
    let server = Server::start();
    let ada = server.player("Ada");
    let game = ada.create(&hot_seat("orchard"));
    assert_eq!(ada.send("PATCH", "/v1/players/me", r#"{"name": "Ava"}"#).is(200)["name"], "Ava");
    assert_eq!(ada.step(&game)["seats"][0]["name"], "Ava");
    assert_eq!(ada.items("/v1/matches")[0]["seats"][0]["name"], "Ava");
}

#[test]
fn a_rotated_token_is_refused_and_never_taken_for_a_spectator() {
    let server = Server::start();
    let old = server.player("Ada");
    let game = old.create(&hot_seat("orchard"));
    let new = old.bearing(text(&old.send("POST", "/v1/players/me/token", "").is(200)["token"]));
    old.get(&game.path("")).refused(401, "unauthorized");
    old.post(&game.path("/moves"), &game.some_move().unwrap()).refused(401, "unauthorized");
    server.stranger().get("/v1/players/me").refused(401, "unauthorized");
    assert_eq!(new.get("/v1/players/me").is(200)["id"], *old.id);
    assert_eq!(new.step(&game).seq(), game.seq() + 1);
}

#[test]
fn erasing_takes_the_name_the_token_and_the_seats_and_leaves_the_id() {
    let server = Server::start();
    let [ada, bijan] = ["Ada", "Bijan"].map(|name| server.player(name));
    let live = bijan.create(&seats("orchard", &["me", "open"]));
    let open = bijan.create(&seats("orchard", &["me", "open", "open"]));
    for game in [&live, &open] {
        ada.ask("join", game).is(200);
    }
    ada.send("DELETE", "/v1/players/me", "").is(204);

    ada.get("/v1/players/me").refused(401, "unauthorized");
    let profile = bijan.get(&format!("/v1/players/{}", ada.id)).is(200);
    assert_eq!(profile, json!({"id": ada.id, "ratings": []}));
    let seat = json!({"seat": 1, "kind": "player", "player": ada.id, "forfeited": true});
    assert_eq!(bijan.look(&live)["seats"][1], seat);
    assert_eq!(bijan.look(&open)["seats"][1]["kind"], "open");
    assert!(!bijan.export(&live).to_string().contains("Ada"));
    bijan.post("/v1/matches", &seats("orchard", &["me", &ada.id])).blames("seats[1].player");
}
