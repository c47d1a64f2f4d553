//! Names, tokens and erasure.

use crate::support::*;

#[test]
fn a_name_is_any_visible_line_of_1_to_40_characters() {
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
    let ada = server.player("👩\u{200d}🌾");
    for name in ["\u{200b}", "\u{3164}", "\u{202e}Ada", "a\u{2028}b"] {
        let request = json!({"name": name});
        anyone.post("/v1/players", &request).blames("name");
        ada.send("PATCH", "/v1/players/me", request.to_string()).blames("name");
    }
}

#[test]
fn a_stored_name_that_would_be_refused_today_loads_and_breaks_no_line() {
    let server = Server::start();
    let ada = server.player("Ada");
    let name = "\u{202e}مریم\u{2028}\u{2029}";
    server.database.execute(&format!("UPDATE players SET name = '{name}'")).unwrap();
    let game = ada.play_briefly(&json!({}));
    assert_eq!(game["seats"][0]["name"], name);
    for path in [game.path(""), game.path("/stream"), "/v1/matches".to_owned()] {
        let sent = ada.get(&path).text;
        assert!(sent.contains(r"مریم\u2028\u2029") && !sent.contains('\u{2028}'), "{sent}");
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
fn a_revoked_token_is_refused_and_never_taken_for_a_spectator() {
    let server = Server::start();
    let old = server.player("Ada");
    let game = old.create(&hot_seat("orchard"));
    let new = old.replace_token();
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
    let seat = json!({"seat": 1, "kind": "player", "player": ada.id, "forfeited": true, "forfeit_reason": "erased"});
    assert_eq!(bijan.look(&live)["seats"][1], seat);
    assert_eq!(bijan.look(&open)["seats"][1]["kind"], "open");
    assert!(!bijan.export(&live).to_string().contains("Ada"));
    bijan.post("/v1/matches", &seats("orchard", &["me", &ada.id])).blames("seats[1].player");
}
