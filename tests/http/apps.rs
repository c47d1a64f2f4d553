//! Apps, their users, and labels.

use crate::support::*;

const USERS: &str = "/v1/apps/me/users";

fn lend(app: &Client, user: &str, terms: &Value) -> Client {
    let made = app.post(&format!("{USERS}/{user}/tokens"), terms).is(201);
    app.bearing(text(&made["token"]))
}

fn disable(operator: &Client, app: &Client, disabled: bool) {
    let request = json!({"disabled": disabled}).to_string();
    assert_eq!(
        operator.send("PATCH", &format!("/v1/apps/{}", app.id), request).is(200)["disabled"],
        disabled
    );
}

#[test]
fn the_audit_log_tells_only_of_changes_to_an_app() {
    let server = Server::start();
    let (operator, app) = (server.operator(), server.app("Chat"));
    for disabled in [false, true, true] {
        disable(&operator, &app, disabled);
    }
    let mut entries = operator.items("/v1/audit-log");
    // A busy machine may add an outage at any time.
    entries.retain(|entry| entry["action"] != "outage");
    assert_eq!(each(&entries, "/action"), json!(["token_revoked", "token_issued"]));
}

#[test]
fn only_the_operator_manages_apps_and_a_retry_is_shown_the_same_token() {
    let server = Server::start();
    let (operator, request) =
        (server.operator().with("idempotency-key", "a"), json!({"name": "Chat"}));
    let made = operator.post("/v1/apps", &request).is(201);
    assert_eq!(operator.post("/v1/apps", &request).is(201), made);
    assert_eq!(each(&operator.items("/v1/apps"), "/id"), json!([made["id"]]));
    let app = server.stranger().bearing(text(&made["token"]));
    let (user, replace) = (app.user("u1"), format!("/v1/apps/{}/token", text(&made["id"])));
    for other in [&app, &user, &server.player("Eve")] {
        other.post("/v1/apps", &request).refused(403, "forbidden");
        other.get("/v1/apps").refused(403, "forbidden");
        other.send("POST", &replace, "").refused(403, "forbidden");
    }

    let browser = lend(&app, "u1", &json!({"scope": "read"}));
    let operator = operator.with("idempotency-key", "b");
    let replaced = operator.send("POST", &replace, "").is(200);
    assert_eq!(operator.send("POST", &replace, "").is(200), replaced);
    for old in [&user, &browser] {
        old.get("/v1/players/me").refused(401, "unauthorized");
    }
    assert_eq!(user.bearing(text(&replaced["token"])).get("/v1/players/me").is(200)["id"], user.id);
}

#[test]
fn an_app_reaches_its_own_users_and_nobody_else() {
    let nodes = Server::nodes();
    let server = &nodes[0];
    let [chat, club] = ["Chat", "Club"].map(|name| server.app(name));
    let made = at_once(6, |index| chat.at(&nodes[index % nodes.len()]).user("u1").id);
    assert!(made.iter().all(|id| *id == made[0]));
    let ada = chat.user("u1");
    club.with("kharman-user", "u1").get("/v1/players/me").refused(401, "unauthorized");
    club.get(&format!("{USERS}/u1")).refused(404, "not_found");
    club.send("DELETE", &format!("{USERS}/u1"), "").refused(404, "not_found");
    assert_ne!(club.user("u1").id, ada.id);
    for other in [server.player("Eve"), server.operator(), server.stranger()] {
        other.with("kharman-user", "u1").get("/v1/matches").refused(401, "unauthorized");
    }
    server.player("Eve").get(&format!("{USERS}/u1")).refused(403, "forbidden");
    chat.post("/v1/matches", &hot_seat("orchard")).refused(403, "forbidden");
    ada.post("/v1/players/me/tokens", &json!({"name": "Mine", "scope": "full"}))
        .refused(403, "forbidden");

    let odd = chat.send("PUT", &format!("{USERS}/%40a%2Fb%2B%25"), r#"{"name": "Odd"}"#).is(200);
    assert_eq!(odd["user"], "@a/b+%");
    assert_eq!(chat.with("kharman-user", "@a/b+%").get("/v1/players/me").is(200)["id"], odd["id"]);
    chat.send("PUT", &format!("{USERS}/a%20b"), r#"{"name": "Odd"}"#).blames("user");

    let rival = server.player("Bijan");
    let game = ada.challenge(&rival);
    assert_eq!(ada.at(nodes.last().unwrap()).step(&game).seq(), game.seq() + 1);
    server.operator().suspend(&ada, true).is(200);
    ada.post("/v1/matches", &hot_seat("orchard")).refused(403, "forbidden");
    chat.send("PUT", &format!("{USERS}/u1"), r#"{"name": "Rude"}"#).refused(403, "forbidden");
}

#[test]
fn erasing_a_user_drops_their_id_and_the_audit_log_names_the_app() {
    let mut server = Server::start();
    let (chat, path) = (server.app("Chat"), format!("{USERS}/outside-id"));
    let (ada, cursor) = (chat.user("outside-id"), chat.cursor());
    let game = ada.challenge(&chat.user("u2"));
    chat.send("PUT", &path, r#"{"name": "Renamed"}"#).is(200);
    lend(&chat, "outside-id", &json!({"scope": "play"}));
    assert_eq!(chat.send("DELETE", &path, "").status, 204);
    ada.post("/v1/matches", &hot_seat("orchard")).refused(401, "unauthorized");
    assert!(chat.look(&game).is_over());
    assert!(!json!(chat.activity(&cursor, "")).to_string().contains("outside-id"));

    let entries = server.operator().items(&format!("/v1/audit-log?player={}", ada.id));
    assert_eq!(
        each(&entries, "/action"),
        json!(["player_erased", "token_issued", "player_renamed"])
    );
    assert_eq!(each(&entries, "/actor"), json!(vec![&chat.id; 3]));
    assert_ne!(chat.user("outside-id").id, ada.id);
    server.stop();
    assert!(!server.log().contains("outside-id"));
}

#[test]
fn disabling_an_app_holds_on_every_node_and_on_open_streams() {
    let nodes = Server::nodes();
    let (operator, chat) = (nodes[0].operator(), nodes[0].app("Chat").at(nodes.last().unwrap()));
    let (ada, browser) = (chat.user("u1"), lend(&chat, "u1", &json!({"scope": "play"})));
    let game = ada.create(&hot_seat("orchard"));
    let paths = [
        (&ada, "/v1/players/me/stream"),
        (&browser, &game.path("/stream")),
        (&chat, "/v1/activity/stream"),
    ];
    let streams = paths.map(|(client, path)| Stream::open(client, path));
    disable(&operator, &chat, true);
    for client in [&ada, &browser] {
        client.post(&game.path("/moves"), &game.some_move().unwrap()).refused(401, "unauthorized");
    }
    chat.get(&format!("{USERS}/u1")).refused(401, "unauthorized");
    // Each has what it was sent as it opened, and then ends.
    assert_eq!(streams.map(Iterator::count), [1, 3, 0]);

    disable(&operator, &chat, false);
    assert_eq!(ada.step(&game).seq(), game.seq() + 1);
    browser.get("/v1/players/me").refused(401, "unauthorized");
}

#[test]
fn a_lent_token_has_its_scope_and_ends_on_time_even_on_a_stream() {
    let server = Server::start();
    let (chat, path) = (server.app("Chat"), format!("{USERS}/u1/tokens"));
    let game = chat.user("u1").create(&hot_seat("orchard"));
    chat.post(&path, &json!({"scope": "full"})).blames("scope");
    chat.post(&path, &json!({"scope": "read", "expires_in": 86_401})).blames("expires_in");
    let keyed = chat.with("idempotency-key", "once");
    let [reader, again] = [(); 2].map(|()| lend(&keyed, "u1", &json!({"scope": "read"})));
    assert_eq!(reader.token, again.token);
    assert_eq!(reader.look(&game)["seat"], 0);
    reader.post(&game.path("/moves"), &game.some_move().unwrap()).refused(403, "forbidden");
    reader.get(&format!("{USERS}/u1")).refused(403, "forbidden");

    // It must last until a busy machine has opened the stream.
    let brief = lend(&chat, "u1", &json!({"scope": "play", "expires_in": 8}));
    assert_eq!(Stream::open(&brief, "/v1/players/me/stream").count(), 1);
    eventually("it has ended", || brief.get("/v1/players/me").status == 401);
    brief.post(&game.path("/moves"), &game.some_move().unwrap()).refused(401, "unauthorized");
    let later = [(); 20].map(|()| lend(&chat, "u1", &json!({"scope": "read"})));
    assert_eq!(later[19].items("/v1/players/me/tokens").len(), 20);
    reader.get("/v1/players/me").refused(401, "unauthorized");
}

#[test]
fn a_label_is_shown_to_its_setter_and_their_app_and_passes_to_a_rematch() {
    let nodes = Server::nodes();
    let (server, label) = (&nodes[0], json!({"label": "#games & 'more'"}));
    let [chat, club] = ["Chat", "Club"].map(|name| server.app(name).at(nodes.last().unwrap()));
    let (ada, bijan, eve) = (chat.user("a").at(server), chat.user("b"), club.user("a"));
    let game = ada.create_with(seats("orchard", &["me", "open", "open"]), &label);
    ada.create(&hot_seat("orchard"));
    eve.ask("join", &game).is(200);
    assert_eq!(bijan.ask("join", &game).is(200)["label"], label["label"]);
    let [hers, his] = ["a", "b"].map(|user| lend(&chat, user, &json!({"scope": "read"})));
    let search = "/v1/matches?label=%23games+%26+%27more%27";
    for reader in [&ada, &bijan, &chat, &hers] {
        assert_eq!(reader.look(&game)["label"], label["label"]);
        assert_eq!(each(&reader.items(search), "/label"), json!([label["label"]]));
    }
    for reader in [&eve, &club, &his, &server.operator(), &server.stranger()] {
        let mut told =
            ["", "/events", "/receipt"].map(|it| reader.get(&game.path(it)).text).concat();
        told += &(reader.get("/v1/matches").text + &reader.get(search).text);
        told += &Stream::open(reader, &game.path("/stream")).batch().1.to_string();
        assert!(!told.contains("#games"), "{told}");
    }

    server.operator().ask("abort", &game).is(200);
    assert!(!ada.export(&game).to_string().contains("#games"));
    let rematch = Match(eve.ask("rematch", &game).is(200));
    assert_eq!((rematch.get("label"), &ada.look(&rematch)["label"]), (None, &label["label"]));
    assert_eq!(each(&chat.items(search), "/id"), json!([rematch["id"], game["id"]]));
    for filter in ["status=open", "invited=true", &format!("player={}&limit=1", eve.id)] {
        assert_eq!(each(&ada.items(&format!("{search}&{filter}")), "/id"), json!([rematch["id"]]));
    }
    // The rematch of outsiders is no longer the app's to find.
    let hosted = ada.create_with(seats("orchard", &[&eve.id, "easy"]), &json!({"label": "hosted"}));
    eve.ask("leave", &hosted).is(200);
    eve.ask("rematch", &hosted).is(200);
    assert_eq!(each(&chat.items("/v1/matches?label=hosted"), "/id"), json!([hosted["id"]]));
    let mut request = hot_seat("orchard");
    request["label"] = "x".repeat(201).into();
    ada.post("/v1/matches", &request).blames("label");
}

#[test]
fn an_app_is_one_caller_whose_users_each_have_a_rate_within_it() {
    let server = Server::by(kharman(&["serve", "--rate-limit", "1"]), &Database::fresh());
    let chat = server.app("Chat");
    let is_refused = |client: &Client| (0..500).any(|_| client.get("/v1/games").status == 429);
    let users = ["a", "b", "c", "d", "e", "f", "g", "h"].map(|user| chat.user(user));
    assert!(is_refused(&users[0]));
    users[1].get("/v1/games").is(200);
    assert!(is_refused(&chat));
    server.stranger().get("/v1/games").is(200);
}
