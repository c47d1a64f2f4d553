//! The audit log, the tokens that events name, and the caller in a request's log line.

use crate::support::*;

fn actions(reader: &Client, query: &str) -> Value {
    let mut entries = reader.items(&format!("/v1/audit-log{query}"));
    // A busy machine may add an outage at any time.
    entries.retain(|entry| entry["action"] != "outage");
    each(&entries, "/action")
}

#[test]
fn every_route_that_shows_the_operator_a_hidden_card_is_recorded_once() {
    let nodes = Server::nodes();
    let (ada, operator) = (nodes[0].player("Ada"), nodes[0].operator());
    let entries = |game: &Match| actions(&ada, &format!("?match={}", game.id()));
    let live = ["?reveal=true", "?seat=1", "?at=2&seat=0", "/events?reveal=true", "/events?seat=1"];
    for route in live {
        let game = ada.create(&hot_seat("orchard"));
        for harmless in ["", "/events", "/timeline", "/receipt"] {
            operator.get(&game.path(harmless)).is(200);
        }
        assert_eq!(entries(&game), json!([]));
        at_once(4, |index| operator.at(&nodes[index % nodes.len()]).get(&game.path(route)).is(200));
        assert_eq!(entries(&game), json!(["hands_read"]), "{route}");
    }
    let game = ada.create(&hot_seat("orchard"));
    Stream::open(&operator, &game.path("/stream?seat=0")).batch();
    assert_eq!(entries(&game), json!(["hands_read"]));

    for (visibility, expected) in [("public", json!([])), ("private", json!(["hands_read"]))] {
        for route in ["/export", "?reveal=true", "/review"] {
            let game = ada.create_with(hot_seat("orchard"), &json!({"visibility": visibility}));
            ada.post(&game.path("/resign"), &json!({"seat": 0})).is(200);
            eventually("it is shown", || operator.get(&game.path(route)).status == 200);
            assert_eq!(entries(&game), expected, "{route}");
        }
    }
}

#[test]
fn the_operators_acts_are_recorded_with_their_reasons_for_those_whom_they_concern() {
    let server = Server::start();
    let [ada, bijan, eve] = ["Ada", "Bijan", "Eve"].map(|name| server.player(name));
    let (game, operator) = (ada.challenge(&bijan), server.operator());
    let (abort, why) = (game.path("/abort"), json!({"reason": "Played on the wrong day"}));
    operator.post(&abort, &json!({"reason": "two\nlines"})).blames("reason");
    ada.post(&abort, &why).blames("reason");
    for _ in 0..2 {
        operator.with("idempotency-key", "once").post(&abort, &why).is(200);
    }
    let amendment = json!({"name": "Renamed", "suspended": true, "reason": "Spam"}).to_string();
    operator.send("PATCH", &format!("/v1/players/{}", bijan.id), amendment).is(200);
    operator.suspend(&bijan, false).is(200);

    let all = json!(["player_reinstated", "player_suspended", "player_renamed", "match_aborted"]);
    assert_eq!([actions(&bijan, ""), actions(&operator, "")], [all.clone(), all]);
    assert_eq!([actions(&ada, ""), actions(&eve, "")], [json!(["match_aborted"]), json!([])]);
    let (mut entries, mut cursor) = (Vec::new(), Some(String::new()));
    while let Some(after) = cursor {
        let page = bijan.get(&format!("/v1/audit-log?limit=1&cursor={after}")).is(200);
        entries.extend_from_slice(list(&page["items"]));
        cursor = page["next_cursor"].as_str().map(str::to_owned);
    }
    assert_eq!(each(&entries, "/reason"), json!([null, "Spam", "Spam", why["reason"]]));
    assert_eq!(each(&entries, "/actor"), json!(vec!["operator"; 4]));
    assert_eq!((&entries[0]["player"], &entries[3]["match"]), (&json!(bijan.id), &game["id"]));
    assert!(!operator.get("/v1/audit-log").text.contains("Renamed"));

    eve.get(&format!("/v1/audit-log?player={}", bijan.id)).refused(403, "forbidden");
    eve.get(&format!("/v1/audit-log?match={}", game.id())).refused(403, "forbidden");
    server.stranger().get("/v1/audit-log").refused(401, "unauthorized");
    operator.get("/v1/audit-log?cursor=soon").blames("cursor");
}

#[test]
fn a_token_that_the_operator_makes_leaves_a_trace_after_it_has_revoked_itself() {
    let server = Server::start();
    let [ada, bijan] = ["Ada", "Bijan"].map(|name| server.player(name));
    let game = ada.challenge(&bijan);
    let made = Run::of(&mut kharman(&["token", &ada.id, "--database-url", &server.database.url]));
    let forger = ada.bearing(made.ends(0, "").output.trim());
    let moved = forger.step(&game);
    let id = ada.items("/v1/players/me/tokens")[1]["id"].clone();
    assert_eq!(
        forger.send("DELETE", &format!("/v1/players/me/tokens/{}", text(&id)), "").status,
        204
    );

    let entries = ada.items("/v1/audit-log?player=me");
    assert_eq!(each(&entries, "/action"), json!(["token_revoked", "token_issued"]));
    assert_eq!(each(&entries, "/actor"), json!([ada.id, "operator"]));
    assert_eq!(each(&entries, "/token"), json!([id, id]));
    let tokens = |reader: &Client| each(&reader.events(&moved), "/token");
    assert_eq!(tokens(&ada), json!([ada.id, null, null, id]));
    assert_eq!(tokens(&bijan), json!([null, bijan.id, null, null]));
    assert_eq!(tokens(&server.operator()), json!([ada.id, bijan.id, null, id]));
}

#[test]
fn an_outage_shows_in_the_matches_that_it_fell_in_and_the_log_survives_a_backup() {
    let mut server = Server::start();
    let ada = server.player("Ada");
    let game = ada.create(&hot_seat("orchard"));
    server.restart();
    let entry = ada.items(&format!("/v1/audit-log?match={}", game.id())).remove(0);
    assert_eq!((text(&entry["action"]), text(&entry["actor"])), ("outage", "server"));

    let copy = Database::fresh();
    Run::of(&mut kharman(&["copy", "--database-url", &server.database.url, "--to", &copy.url]))
        .ends(0, "copied");
    assert!(Server::on(&copy).operator().items("/v1/audit-log").contains(&entry));
}

#[test]
fn a_requests_log_line_names_its_caller_and_its_trace() {
    let mut server = Server::start();
    let (ada, trace) = (server.player("Ada"), "4bf92f3577b34da6a3ce929d0e0e4736");
    ada.with("traceparent", &format!("00-{trace}-00f067aa0ba902b7-01")).get("/v1/games").is(200);
    server.operator().with("traceparent", "00-\"quoted\"-0-01").get("/v1/games").is(200);
    server.stranger().get("/v1/games").is(200);
    server.stop();
    let log = server.log();
    let lines = log.lines().filter(|line| line.contains("/v1/games"));
    let lines: Vec<Value> = lines.map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(each(&lines, "/caller"), json!([ada.id, "operator", null]));
    assert_eq!(each(&lines, "/trace_id"), json!([trace, null, null]));
}
