//! Bad requests name their cause and change nothing.

use crate::support::*;

#[test]
fn a_bad_move_request_is_refused_with_its_cause_and_the_log_does_not_grow() {
    let server = Server::start();
    let ada = server.player("Ada");
    let game = ada.create(&seats("orchard", &["me", "easy"]));
    let moves = &game.path("/moves");
    let legal = &game["legal_moves"][0];

    let deep = format!("{}{}", "[".repeat(20_000), "]".repeat(20_000));
    for body in ["{", "{} {}", "move", r#"{"seat": 0, "seat": 0}"#, r#"{"seat": 1e999}"#, &deep] {
        ada.send("POST", moves, body).refused(400, "malformed_json");
    }
    ada.send("POST", moves, b"{\"move\": \"\xff\"}").refused(400, "malformed_json");
    for (field, body) in [
        ("move", json!({})),
        ("mvoe", json!({"move": legal, "mvoe": 1})),
        ("seat", json!({"move": legal, "seat": "0"})),
        ("seat", json!({"move": legal, "seat": 2})),
        ("seat", json!({"move": legal, "seat": -1})),
        ("expected_seq", json!({"move": legal, "expected_seq": 1e30})),
        ("move", json!({"move": ["orchard.end_turn"]})),
        ("move.type", json!({"move": {"type": 1}})),
        ("move.type", json!({"move": {"type": "orchard.prune"}})),
        ("move.type", json!({"move": {"type": "villagers.end_turn"}})),
        ("move.color", json!({"move": {"type": "orchard.take", "color": "mauve"}})),
        ("move.count", json!({"move": {"type": "orchard.stack", "color": "red", "count": 999}})),
        ("move.color", json!({"move": {"type": "orchard.take", "color": {"red": {}}}})),
        ("move.now", json!({"move": {"type": "orchard.end_turn", "now": true}})),
    ] {
        ada.post(moves, &body).blames(field);
    }
    ada.post(moves, &json!([0, legal])).refused(422, "invalid_request");
    let early = ada.post(moves, &json!({"move": {"type": "orchard.end_turn"}}));
    assert_eq!(early.refused(422, "illegal_move")["rule"], "O3");
    assert_eq!(ada.look(&game), game);
}

#[test]
fn bad_terms_are_refused_with_their_field_and_no_match_is_made() {
    let server = Server::start();
    let ada = server.player("Ada");
    let [me, open] = ["me", "open"].map(|kind| json!({"kind": kind}));
    for (field, change) in [
        ("game", json!({"game": "chess"})),
        ("seats", json!({"seats": [me]})),
        ("seats", json!({"seats": vec![&me; 500]})),
        ("seats", json!({"visibility": "private"})),
        ("seats[1].player", seats("orchard", &["me", &"0".repeat(32)])),
        ("options.season_refill", json!({"options": {"season_refill": true}})),
        ("options.target_score", json!({"options": {"target_score": 51}})),
        ("clock.seconds_per_move", json!({"clock": {"seconds_per_move": 0}})),
        ("clock.seconds_per_move", json!({"clock": {"seconds_per_move": 31_536_001}})),
        ("seats[1].level", json!({"seats": [me, {"kind": "bot", "level": {"easy": {}}}]})),
        ("clock", json!({"clock": [60]})),
        ("seats[1]", json!({"seats": [me, ["open"]]})),
        ("seed", json!({"seed": "5eed"})),
        ("rules_version", json!({"rules_version": 2})),
        ("rated", json!({"rated": true, "seed": SEED})),
        ("rated", json!({"rated": true, "visibility": "unlisted"})),
        ("rated", json!({"rated": true, "seats": [me, me]})),
        ("rated", json!({"rated": true, "seats": [me, {"kind": "bot", "level": "easy"}]})),
    ] {
        let mut request = json!({"game": "orchard", "seats": [me, open]});
        request.as_object_mut().unwrap().extend(change.as_object().unwrap().clone());
        ada.post("/v1/matches", &request).blames(field);
    }
    server.operator().post("/v1/matches", &seats("orchard", &["me"])).blames("seats");
    server.operator().post("/v1/matches", &hot_seat("orchard")).refused(403, "forbidden");
    assert!(ada.items("/v1/matches").is_empty());
}

#[test]
fn null_means_absent_and_a_body_may_be_a_file_as_an_editor_saved_it() {
    let server = Server::start();
    let ada = server.player("Ada");
    let nulls = json!({"seed": null, "clock": null, "options": {"target_score": null}});
    assert_eq!(ada.create_with(hot_seat("orchard"), &nulls)["seeded"], false);
    let saved = "\u{feff}{\r\n  \"name\": \"رویا\"\r\n}\r\n";
    let utf16: Vec<_> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for body in [saved.as_bytes(), &utf16] {
        assert_eq!(ada.send("POST", "/v1/players", body).is(201)["name"], "رویا");
    }
    let encoded = |how| ada.with("content-encoding", how).send("POST", "/v1/players", gzip(saved));
    assert_eq!(encoded("gzip").is(201)["name"], "رویا");
    encoded("br").refused(415, "unsupported_media_type");
}

/// Each request mends one fault of the one before, and so meets the next refusal.
#[test]
fn faults_are_judged_in_the_order_of_the_contract() {
    let server = Server::start();
    let [ada, bijan, eve] = ["Ada", "Bijan", "Eve"].map(|name| server.player(name));
    let game = ada.create(&seats("orchard", &["me", "me", "open"]));
    let (nowhere, moves) = (&format!("/v1/matches/{}/moves", "f".repeat(32)), &game.path("/moves"));
    let as_text = |client: &Client| client.with("content-type", "text/plain");
    let sell = json!({"type": "orchard.sell", "color": "red"});
    let (stale, fresh) = (json!({"move": sell, "expected_seq": 99}), json!({"move": sell}));

    let oversized = |token: &str| {
        let head = format!("POST {nowhere} HTTP/1.1\r\nHost: x\r\nConnection: close\r\n");
        server.raw(&format!("{head}Authorization: Bearer {token}\r\nContent-Length: 65537\r\n\r\n"))
    };
    assert!(oversized("wrong").contains(r#""code":"unauthorized""#));
    assert!(oversized(&eve.token).contains(r#""code":"payload_too_large""#));
    as_text(&eve).send("POST", nowhere, "{").refused(415, "unsupported_media_type");
    eve.send("POST", nowhere, "{").refused(400, "malformed_json");
    let keyed = eve.with("idempotency-key", "taken");
    keyed.create(&hot_seat("orchard"));
    keyed.post(nowhere, &json!({})).blames("move");
    keyed
        .post(&nowhere.replace("moves", "join"), &json!({}))
        .refused(422, "idempotency_key_reused");
    eve.post(nowhere, &stale).refused(404, "not_found");
    eve.post(moves, &stale).refused(403, "not_your_seat");
    let as_first = |request: &Value| {
        let mut request = request.clone();
        request["seat"] = json!(0);
        ada.post(moves, &request)
    };
    as_first(&stale).refused(409, "match_not_playing");
    bijan.ask("join", &game).is(200);
    assert_eq!(bijan.post(moves, &stale).refused(409, "stale_seq")["seq"], 3);
    bijan.post(moves, &fresh).refused(409, "not_your_turn");
    as_first(&fresh).refused(422, "illegal_move");
    ada.post(moves, &fresh).blames("seat");
}

#[test]
fn a_chunked_body_is_held_to_the_same_limit() {
    let server = Server::start();
    let head = "POST /v1/players HTTP/1.1\r\nHost: x\r\nConnection: close\r\n";
    let chunk = " ".repeat(0x10001);
    let request = format!("{head}Transfer-Encoding: chunked\r\n\r\n10001\r\n{chunk}\r\n0\r\n\r\n");
    assert!(server.raw(&request).starts_with("HTTP/1.1 413"));
    let head =
        format!("{head}Content-Type: application/json\r\nTransfer-Encoding: chunked\r\n\r\n");
    let in_two = "8\r\n{\"name\":\r\n6\r\n\"Ada\"}\r\n0\r\n\r\n";
    assert!(server.raw(&format!("{head}{in_two}")).starts_with("HTTP/1.1 201"));
    let mut padded = br#"{"name": "Ada"}"#.to_vec();
    padded.resize(64 << 10, b' ');
    server.stranger().send("POST", "/v1/players", padded).is(201);
}

#[test]
fn bad_parameters_are_named() {
    let server = Server::start();
    let ada = server.player("Ada");
    let game = ada.create(&hot_seat("orchard"));
    for (field, path) in [
        ("limit", "/v1/matches?limit=0".to_owned()),
        ("status", "/v1/matches?status=paused".to_owned()),
        ("cursor", "/v1/matches?cursor=%27%20OR%201".to_owned()),
        ("cursor", "/v1/exports?cursor=last".to_owned()),
        ("format", "/v1/stats/orchard?format=xml".to_owned()),
        ("seat", game.path("?seat=2")),
        ("seat", game.path("?seat=0&seat=1")),
        ("at", game.path("?at=99999999999999999999")),
        ("wait", game.path("?after=1&wait=31")),
        ("reveal", game.path("/events?reveal=maybe")),
    ] {
        ada.get(&path).blames(field);
    }
    let long_key = ada.with("idempotency-key", &"k".repeat(256));
    long_key.post("/v1/matches", &hot_seat("orchard")).blames("Idempotency-Key");
}
