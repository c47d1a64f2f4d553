//! Tokens with scopes: making, using and revoking them.

use std::thread;

use crate::support::*;

const TOKENS: &str = "/v1/players/me/tokens";

/// A new token of `owner`'s, and the path that revokes it.
fn issue(owner: &Client, scope: &str) -> (Client, String) {
    let answer = owner.post(TOKENS, &json!({"name": format!("my {scope}"), "scope": scope}));
    (owner.bearing(text(&answer.is(201)["token"])), answer.header("location").to_owned())
}

#[test]
fn tokens_are_listed_oldest_first_and_without_secrets() {
    let server = Server::start();
    let ada = server.player("Ada");
    let [(reader, path), _] = ["read", "play"].map(|scope| issue(&ada, scope));
    let listed = reader.items(TOKENS);
    assert_eq!(listed[0], json!({"id": ada.id, "name": "first", "scope": "full"}));
    assert_eq!(each(&listed, "/name"), json!(["first", "my read", "my play"]));
    assert!(path.ends_with(text(&listed[1]["id"])));

    ada.post(TOKENS, &json!({"name": "\u{200b}", "scope": "read"})).blames("name");
    ada.post(TOKENS, &json!({"name": "Root", "scope": "admin"})).blames("scope");
    server.player("Bijan").send("DELETE", &path, "").refused(404, "not_found");
    ada.send("DELETE", &format!("{TOKENS}/nonsense"), "").refused(404, "not_found");
    assert_eq!(ada.items(TOKENS), listed);
}

#[test]
fn every_command_in_the_document_refuses_a_read_token_and_a_suspended_player() {
    let server = Server::start();
    let [ada, bijan] = ["Ada", "Bijan"].map(|name| server.player(name));
    let game = ada.create_with(hot_seat("orchard"), &json!({"visibility": "private"}));
    let (reader, _) = issue(&ada, "read");
    server.operator().suspend(&bijan, true).is(200);

    let mut commands = 0;
    for (path, item) in SPEC.document["paths"].as_object().unwrap() {
        for (method, operation) in item.as_object().unwrap() {
            let only_reads = method == "get" || operation["operationId"] == "preview_moves";
            if !only_reads && operation["security"] == json!([{"bearer": []}]) {
                let (method, path) = (method.to_uppercase(), path.replace("{id}", game.id()));
                reader.send(&method, &path, "").refused(403, "forbidden");
                bijan.send(&method, &path, "").refused(403, "forbidden");
                commands += 1;
            }
        }
    }
    assert!(commands >= 15, "{commands}");
    assert_eq!(reader.look(&game), game);
    reader.post(&game.path("/previews"), &json!({"seat": 0, "moves": []})).is(200);
}

#[test]
fn a_play_token_plays_and_cannot_manage_the_player() {
    let server = Server::start();
    let [ada, bijan] = ["Ada", "Bijan"].map(|name| server.player(name));
    let (player, path) = issue(&ada, "play");
    assert_eq!(player.play_briefly(&json!({}))["creator"], *ada.id);
    let block = format!("/v1/players/me/blocks/{}", bijan.id);
    for (method, path, body) in [
        ("POST", TOKENS, r#"{"name": "More", "scope": "play"}"#),
        ("DELETE", &path, ""),
        ("PATCH", "/v1/players/me", r#"{"name": "Ava"}"#),
        ("PUT", &block, ""),
        ("DELETE", &block, ""),
        ("DELETE", "/v1/players/me", ""),
    ] {
        let problem = player.send(method, path, body).refused(403, "forbidden");
        assert!(text(&problem["detail"]).contains("`full`"), "{problem}");
    }
}

#[test]
fn a_cascade_revokes_all_that_descend_from_a_token_but_for_the_one_in_use() {
    let server = Server::start();
    let ada = server.player("Ada");
    let (leaked, path) = issue(&ada, "full");
    let (thiefs, thiefs_path) = issue(&leaked, "full");
    let (hidden, _) = issue(&thiefs, "play");
    // Revoking the token in between must not hide the last one from the cascade.
    assert_eq!(thiefs.send("DELETE", &thiefs_path, "").status, 204);
    assert_eq!(hidden.get(TOKENS).status, 200);
    let (own, _) = issue(&leaked, "full");
    let (owns_child, _) = issue(&own, "read");

    assert_eq!(own.send("DELETE", &format!("{path}?cascade=true"), "").status, 204);
    let statuses = [&ada, &leaked, &hidden, &own, &owns_child].map(|it| it.get(TOKENS).status);
    assert_eq!(statuses, [200, 401, 401, 200, 200]);
    let all = format!("{TOKENS}/{}?cascade=true", ada.id);
    ada.send("DELETE", &all, "").refused(403, "forbidden");
    ada.send("POST", "/v1/players/me/token", "").refused(404, "not_found");
}

#[test]
fn a_retry_is_shown_the_same_token_until_that_is_revoked() {
    let mut server = Server::start();
    let ada = server.player("Ada");
    let (spare, _) = issue(&ada, "full");
    let request = json!({"name": "Next", "scope": "full"});
    let retrying = ada.with("idempotency-key", "make");
    let made = at_once(4, |_| retrying.post(TOKENS, &request).is(201));
    server.restart();
    let again = retrying.post(TOKENS, &request).is(201);
    assert_eq!(made, vec![again.clone(); 4]);
    assert_eq!(ada.bearing(text(&again["token"])).items(TOKENS).len(), 3);

    let reused = |answer: Answer| answer.refused(422, "idempotency_key_reused");
    reused(retrying.post(TOKENS, &json!({"name": "Other", "scope": "full"})));
    reused(retrying.post("/v1/matches", &hot_seat("orchard")));
    reused(spare.with("idempotency-key", "make").post(TOKENS, &request));

    let path = format!("{TOKENS}/{}", text(&again["id"]));
    for _ in 0..2 {
        ada.with("idempotency-key", "revoke").send("DELETE", &path, "").is(204);
    }
    ada.send("DELETE", &path, "").refused(404, "not_found");
    reused(retrying.post(TOKENS, &request));
}

fn race_for_the_limits(nodes: &[Server]) {
    let node = |index: usize| &nodes[index % nodes.len()];
    for _ in 0..5 {
        let ada = nodes[0].player("Ada");
        let both = [(ada.clone(), format!("{TOKENS}/{}", ada.id)), issue(&ada, "full")];
        let revoke = |it: usize| both[it].0.at(node(it)).send("DELETE", &both[it].1, "").status;
        let statuses = at_once(2, revoke);
        assert!(statuses == [204, 403] || statuses == [403, 204], "{statuses:?}");
        assert_eq!(both[usize::from(statuses[0] == 204)].0.items(TOKENS).len(), 1);
    }
    let bijan = nodes[0].player("Bijan");
    let request = json!({"name": "Spare", "scope": "read"});
    let mut statuses = at_once(22, |it| bijan.at(node(it)).post(TOKENS, &request).status);
    statuses.sort_unstable();
    assert_eq!(statuses, [&[201; 19][..], &[429; 3]].concat());
}

#[test]
fn no_race_revokes_the_last_full_token_or_passes_the_limit() {
    race_for_the_limits(&[Server::start()]);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn no_race_between_nodes_revokes_the_last_full_token_or_passes_the_limit() {
    race_for_the_limits(&Server::pair());
}

fn revoke_while_in_use(here: &Server, there: &Server) {
    let ada = here.player("Ada");
    let [(mover, first), (watcher, second)] = ["play", "read"].map(|scope| issue(&ada, scope));
    let (mover, watcher) = (mover.at(there), watcher.at(there));
    let game = ada.look(&mover.create(&hot_seat("orchard")));
    ada.send("DELETE", &first, "").is(204);
    mover.post(&game.path("/moves"), &game.some_move().unwrap()).refused(401, "unauthorized");

    let [mut revoked, mut kept] =
        [&watcher, &ada.at(there)].map(|it| Stream::open(it, &game.path("/stream?after=2")));
    thread::scope(|scope| {
        let poll = scope.spawn(|| watcher.get(&game.path("?after=2&wait=30")));
        eventually("the poll waits", || there.metric("open_streams") == 3);
        ada.send("DELETE", &second, "").is(204);
        assert_eq!(revoked.next(), None);
        poll.join().unwrap().refused(401, "unauthorized");
    });
    assert_eq!(ada.step(&game)["seq"], kept.batch().1["seq"]);
}

#[test]
fn revoking_a_token_ends_its_idle_stream_and_long_poll() {
    let server = Server::start();
    revoke_while_in_use(&server, &server);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn revoking_a_token_ends_its_moves_stream_and_long_poll_on_another_node() {
    let [here, there] = Server::pair();
    revoke_while_in_use(&here, &there);
}

#[test]
fn the_operator_makes_a_token_for_any_player_who_is_not_erased() {
    let server = Server::start();
    let ada = server.player("Ada");
    let found = ada.bearing(server.database.run(&["token", &ada.id]).ends(0, "").output.trim());
    assert_eq!(each(&found.items(TOKENS), "/name"), json!(["first", "from the operator"]));

    found.send("DELETE", "/v1/players/me", "").is(204);
    for erased in [&ada, &found] {
        erased.get("/v1/players/me").refused(401, "unauthorized");
    }
    server.database.run(&["token", &ada.id]).ends(2, "erased");
    server.database.run(&["token", &"1".repeat(32)]).ends(2, "no such player");
    server.database.run(&["token", "Ada"]).ends(2, "32 lower-case hex digits");
}
