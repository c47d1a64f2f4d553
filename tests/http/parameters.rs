//! Unknown and empty query parameters, and revoked tokens, on every route of the document.

use crate::support::*;

/// Each operation's method, a path that it takes, and its id.
fn operations(game: &Match) -> Vec<(String, String, Value)> {
    let paths = SPEC.document["paths"].as_object().unwrap().iter();
    let operations = paths.flat_map(|(template, item)| {
        let path = template.replace("{id}", game.id()).replace("{game}", "orchard");
        let path = path.replace("{path}", "index.html");
        let operations = item.as_object().unwrap().iter();
        operations
            .map(move |(it, rest)| (it.to_uppercase(), path.clone(), rest["operationId"].clone()))
    });
    operations.collect()
}

#[test]
fn a_move_with_an_unknown_parameter_is_not_played() {
    let server = Server::start();
    let ada = server.player("Ada");
    let game = ada.create(&hot_seat("orchard"));
    let (path, play) = (game.path("/moves?dry_run=true"), game.some_move().unwrap());
    ada.post(&path, &play).blames("dry_run");
    server.stranger().post(&path, &play).refused(401, "unauthorized");
    ada.get(&game.path("?dry_run")).blames("dry_run");
    ada.get("/v1/exports?rules-version=all").blames("rules-version");
    assert_eq!(ada.get(&game.path("?s%65at=0&")).is(200)["seq"], 2);
}

#[test]
fn every_route_of_the_api_refuses_an_unknown_parameter_and_no_page_does() {
    let server = Server::start();
    let ada = server.player("Ada");
    let over = ada.create(&seats("orchard", &["me", "easy"]));
    ada.ask("resign", &over).is(200);
    for (method, path, id) in operations(&over) {
        let answer = ada.send(&method, &format!("{path}?colour=red"), "");
        if path.starts_with("/v1/") {
            answer.blames("colour");
        } else {
            assert!(answer.status < 400, "{id}");
        }
    }
}

#[test]
fn an_empty_parameter_is_refused_but_an_empty_cursor_is_the_start() {
    let server = Server::start();
    let (ada, bijan) = (server.player("Ada"), server.player("Bijan"));
    ada.beat(&bijan);
    for path in ["/v1/matches?player=", "/v1/matches?player", "/v1/exports?player=&rated=true"] {
        ada.get(path).blames("player");
    }
    for path in ["/v1/matches", "/v1/exports", "/v1/leaderboards/orchard"] {
        assert_eq!(ada.get(&format!("{path}?cursor=")).is(200), ada.get(path).is(200));
    }
}

#[test]
fn moves_turns_and_the_stream_of_changes_take_a_short_client_id() {
    let server = Server::start();
    let ada = server.player("Ada");
    let game = ada.create(&hot_seat("orchard"));
    let (longest, play) = ("c".repeat(64), game.some_move().unwrap());
    let turn = json!({"seat": 0, "moves": [{"type": "orchard.end_turn"}]});
    for bad in ["", &format!("{longest}c")] {
        ada.post(&game.path(&format!("/moves?client={bad}")), &play).blames("client");
        ada.post(&game.path(&format!("/turns?client={bad}")), &turn).blames("client");
        ada.get(&format!("/v1/players/me/stream?client={bad}")).blames("client");
    }
    ada.post(&game.path(&format!("/moves?client={longest}")), &play).is(200);
    ada.post(&game.path(&format!("/turns?client={longest}")), &turn).is(200);
    let stream = ada.open("GET", &format!("/v1/players/me/stream?client={longest}"), b"");
    assert_eq!(stream.unwrap().status(), 200);
}

#[test]
fn a_token_revoked_on_any_node_is_refused_by_every_route_before_anything_else() {
    let nodes = Server::nodes();
    let (here, there) = (&nodes[0], nodes.last().unwrap());
    let game = here.player("Host").create(&seats("orchard", &["me", "open"]));
    for (method, path, _) in operations(&game).iter().filter(|it| it.1.starts_with("/v1/")) {
        for body in ["", r#"{"name": "Ava"}"#] {
            let ada = here.player("Ada");
            ada.get("/v1/players/me").is(200);
            ada.at(there).replace_token();
            ada.send(method, path, body).refused(401, "unauthorized");
        }
    }
    assert_eq!(here.stranger().look(&game).seq(), 1);
}
