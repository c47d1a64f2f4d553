//! Webhooks, delivered to receivers that the tests start on loopback.

use std::net::TcpListener;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use hmac::{Hmac, KeyInit, Mac};
use kharman_domain::game::Dice;

use crate::support::*;

const USUAL: &str = "&types=match.created,match.started,match.turn,match.finished,match.aborted";

fn setting() -> (Server, Client, Receiver) {
    let server = Server::for_webhooks(&Database::fresh());
    let app = server.app("Chat");
    (server, app, Receiver::start())
}

/// Makes a match whose only item is `match.created`.
fn open_match(user: &Client) -> Match {
    user.create(&seats("orchard", &["me", "open"]))
}

fn amend(app: &Client, path: &str, request: &Value) -> Value {
    app.send("PATCH", path, request.to_string()).is(200)
}

/// Which of `secrets` sign the delivery of a new match of `user`.
fn signers<const N: usize>(receiver: &Receiver, user: &Client, secrets: [&str; N]) -> [bool; N] {
    let game = open_match(user);
    let find =
        || receiver.deliveries().into_iter().find(|it| it.item["data"]["match"] == game.id());
    eventually("it comes", || find().is_some());
    let last = find().unwrap();
    let (id, time) = (&last.headers["webhook-id"], &last.headers["webhook-timestamp"]);
    assert_eq!(last.item["id"], **id);
    secrets.map(|secret| {
        let key = BASE64_STANDARD.decode(secret.strip_prefix("whsec_").unwrap()).unwrap();
        let mac = Hmac::<sha2::Sha256>::new_from_slice(&key).unwrap();
        let mac = mac.chain_update(format!("{id}.{time}.{}", last.body)).finalize().into_bytes();
        let signature = format!("v1,{}", BASE64_STANDARD.encode(mac));
        last.headers["webhook-signature"].split(' ').any(|it| it == signature)
    })
}

#[test]
fn later_items_are_posted_and_signed_and_a_secret_can_be_rotated_with_an_overlap() {
    let (server, app, receiver) = setting();
    let ada = app.user("ada");
    open_match(&ada);
    let keyed = app.with("idempotency-key", "once");
    let (cursor, (path, first)) = (app.cursor(), receiver.subscribe(&keyed));
    assert_eq!(receiver.subscribe(&keyed), (path.clone(), first.clone()));
    ada.play_briefly(&json!({"label": "#games", "visibility": "private"}));
    let items = app.activity(&cursor, USUAL);
    assert_eq!(receiver.await_items(items.len()), items);
    assert_eq!(signers(&receiver, &ada, [&first]), [true]);

    let mut secrets = vec![first];
    for (overlap, signing) in [(3600, [true, true]), (0, [false, true])] {
        let made = app.post(&format!("{path}/secret"), &json!({"overlap": overlap})).is(200);
        secrets.push(text(&made["secret"]).to_owned());
        let [.., old, new] = &secrets[..] else { unreachable!() };
        eventually("the new secret signs", || signers(&receiver, &ada, [old, new]) == signing);
    }
    assert!(!app.get("/v1/apps/me/webhooks").text.contains("whsec_"));
    let other = server.app("Club");
    other.get(&path).refused(404, "not_found");
    other.send("DELETE", &path, "").refused(404, "not_found");
    assert_eq!(app.send("DELETE", &path, "").status, 204);
    assert!(app.items("/v1/apps/me/webhooks").is_empty());
}

#[test]
fn a_webhook_that_is_gone_pauses_in_its_place_and_can_be_resumed_and_rewound() {
    let (_server, app, receiver) = setting();
    let (ada, (path, _)) = (app.user("ada"), receiver.subscribe(&app));
    let start = app.get(&path).is(200)["cursor"].clone();
    receiver.answer_with(|_| "410 Gone".into());
    let first = open_match(&ada);
    eventually("it pauses", || app.get(&path).is(200)["active"] == false);
    let second = open_match(&ada);
    eventually("it lags", || app.get(&path).is(200)["lag"] != 0);
    let paused = app.get(&path);
    assert_eq!(paused.is(200)["last_failure"]["status"], 410);
    assert!(!paused.text.contains("secret"));
    assert_eq!(app.activity(text(&paused.json()["cursor"]), "").len(), 2);
    assert_eq!(receiver.deliveries().len(), 1);

    receiver.answer_with(|_| "204 No Content\r\nconnection: close".into());
    amend(&app, &path, &json!({"active": true}));
    let mut told = list(&each(&receiver.await_items(2), "/data/match")).to_vec();
    told.sort_by_key(Value::to_string);
    assert_eq!(json!(told), json!([first["id"], second["id"]]));
    eventually("it has caught up", || app.get(&path).is(200)["lag"] == 0);
    amend(&app, &path, &json!({"cursor": start}));
    eventually("both come again", || receiver.deliveries().len() == 5);
    app.send("PATCH", &path, r#"{"cursor": "1_1"}"#).blames("cursor");
}

#[test]
fn three_days_of_failures_pause_a_webhook_across_a_restart() {
    let (mut server, app, receiver) = setting();
    let (path, _) = receiver.subscribe(&app);
    receiver.answer_with(|_| "500 Oops".into());
    open_match(&app.user("ada"));
    eventually("it fails", || app.get(&path).is(200)["last_failure"]["status"] == 500);
    assert_eq!(app.get(&path).is(200)["active"], true);
    server.kill();
    server.database.tamper("UPDATE webhooks SET failing_since = failing_since - 259200000");
    server.restart();
    eventually("it pauses", || app.get(&path).is(200)["active"] == false);
}

#[test]
fn an_item_is_soon_tried_again_though_another_has_failed_for_a_day() {
    let (mut server, app, receiver) = setting();
    let (ada, (path, _)) = (app.user("ada"), receiver.subscribe(&app));
    let mut answers = ["500 Oops"].into_iter();
    receiver.answer_with(move |it| {
        if it["data"]["label"] == "bad" { "500 Oops" } else { answers.next().unwrap_or("200 OK") }
            .into()
    });
    ada.create_with(hot_seat("orchard"), &json!({"label": "bad"}));
    eventually("it fails", || app.get(&path).is(200)["last_failure"].is_object());
    server.kill();
    server.database.tamper("UPDATE webhooks SET failing_since = failing_since - 86400000");
    server.restart();
    let good = open_match(&ada);
    assert_eq!(receiver.await_items(1)[0]["data"]["match"], good["id"]);
}

#[test]
fn retry_after_is_heeded_and_a_redirect_is_not_followed() {
    let (_server, app, receiver) = setting();
    let (elsewhere, (path, _)) = (Receiver::start(), receiver.subscribe(&app));
    let redirect = format!("307 Moved\r\nlocation: {}\r\nretry-after: 3", elsewhere.url);
    let mut answers = [redirect].into_iter();
    receiver.answer_with(move |_| answers.next().unwrap_or("200 OK".into()));
    let before = Instant::now();
    open_match(&app.user("ada"));
    receiver.await_items(1);
    // No machine is so slow that this fails.
    assert!(before.elapsed() >= Duration::from_secs(3));
    assert_eq!((receiver.deliveries().len(), elsewhere.deliveries().len()), (2, 0));
    eventually("the failure is stored", || app.get(&path).is(200)["last_failure"]["status"] == 307);
}

#[test]
fn a_bad_item_holds_up_only_its_own_match() {
    let (_server, app, receiver) = setting();
    let (ada, (path, _)) = (app.user("ada"), receiver.subscribe(&app));
    receiver
        .answer_with(|it| if it["data"]["label"] == "bad" { "500 Oops" } else { "200 OK" }.into());
    let bad = ada.create_with(hot_seat("orchard"), &json!({"label": "bad"}));
    let good = ada.create(&hot_seat("orchard"));
    assert_eq!(each(&receiver.await_items(3), "/data/match"), json!(vec![good.id(); 3]));
    let mut refused = receiver.deliveries().into_iter().filter(|it| !it.was_accepted);
    assert!(refused.all(|it| it.item["type"] == "match.created"));
    eventually("the failure is stored", || app.get(&path).is(200)["last_failure"].is_object());
    let next = app.activity(text(&app.get(&path).is(200)["cursor"]), "");
    assert_eq!((&next[0]["data"]["match"], next.len()), (&bad["id"], 6));
}

#[test]
fn by_default_no_webhook_reaches_loopback_by_address_or_by_name() {
    let (server, receiver) = (Server::start(), Receiver::start());
    let app = server.app("Chat");
    app.post("/v1/apps/me/webhooks", &json!({"url": receiver.url})).blames("url");
    let by_name = json!({"url": receiver.url.replace("127.0.0.1", "localhost")});
    for _ in 0..5 {
        app.post("/v1/apps/me/webhooks", &by_name).is(201);
    }
    app.post("/v1/apps/me/webhooks", &by_name).refused(429, "rate_limited");
    open_match(&app.user("ada"));
    eventually("each fails", || {
        app.items("/v1/apps/me/webhooks").iter().all(|it| it["last_failure"].is_object())
    });
    assert!(receiver.deliveries().is_empty());
}

#[test]
fn a_webhook_whose_cursor_is_lost_pauses_and_can_still_be_found_and_mended() {
    let (mut server, app, receiver) = setting();
    let (path, _) = receiver.subscribe(&app);
    server.kill();
    server.database.tamper("UPDATE webhooks SET cursor = '1_1'");
    server.restart();
    eventually("it pauses", || app.items("/v1/apps/me/webhooks")[0]["active"] == false);
    amend(&app, &path, &json!({"active": true, "cursor": app.cursor()}));
    let game = open_match(&app.user("ada"));
    assert_eq!(receiver.await_items(1)[0]["data"]["match"], game.id());
}

#[test]
fn a_restore_after_the_old_database_brings_back_no_apps_token_secret_or_webhook() {
    let (mut server, app, receiver) = setting();
    let (operator, banned, ada) = (server.operator(), server.app("Banned"), app.user("ada"));
    let lent = app.post("/v1/apps/me/users/ada/tokens", &json!({"scope": "read"})).is(201);
    let [(kept, leaked), (removed, _)] = [(); 2].map(|()| receiver.subscribe(&app));
    let backup = server.database.backup();

    let rotated = app.post(&format!("{kept}/secret"), &json!({"overlap": 0})).is(200);
    app.send("DELETE", &removed, "").is(204);
    let replaced = operator.send("POST", &format!("/v1/apps/{}/token", app.id), "").is(200);
    amend(&operator, &format!("/v1/apps/{}", banned.id), &json!({"disabled": true}));
    server.kill();
    let new = Database::fresh();
    backup.restore(&new, &["--after", &server.database.url]).ends(0, "restored");

    let server = Server::for_webhooks(&new);
    let [ada, banned] = [ada, banned].map(|it| it.at(&server));
    let browser = server.stranger().bearing(text(&lent["token"]));
    for stale in [&ada, &browser] {
        stale.get("/v1/players/me").refused(401, "unauthorized");
    }
    banned.get("/v1/apps/me/webhooks").refused(401, "unauthorized");
    let [app, ada] = [app.at(&server), ada].map(|it| it.bearing(text(&replaced["token"])));
    let webhooks = app.items("/v1/apps/me/webhooks");
    assert!(webhooks.len() == 1 && kept.ends_with(text(&webhooks[0]["id"])));
    assert_eq!(signers(&receiver, &ada, [&leaked, text(&rotated["secret"])]), [false, true]);
}

#[test]
fn a_receiver_that_never_answers_holds_one_connection_and_delays_no_other_app() {
    let (server, app, receiver) = setting();
    let (dead, silent) = (server.app("Dead"), TcpListener::bind("127.0.0.1:0").unwrap());
    let url = format!("http://{}/", silent.local_addr().unwrap());
    dead.post("/v1/apps/me/webhooks", &json!({"url": url})).is(201);
    receiver.subscribe(&app);
    let users = [dead.user("eve"), app.user("ada")];
    for user in users.iter().cycle().take(40) {
        open_match(user);
    }
    receiver.await_items(20);
    let _first = silent.accept().unwrap();
    silent.set_nonblocking(true).unwrap();
    // One more may follow each attempt that has timed out on a slow machine.
    assert!(silent.incoming().map_while(Result::ok).count() < 8);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn two_healthy_nodes_deliver_each_item_once() {
    let database = Database::postgres();
    let nodes = [(); 2].map(|()| Server::for_webhooks(&database));
    let (app, receiver) = (nodes[0].app("Chat"), Receiver::start());
    receiver.subscribe(&app);
    let ada = app.user("ada");
    for node in nodes.iter().cycle().take(30) {
        open_match(&ada.at(node));
    }
    receiver.await_items(30);
    assert_eq!(receiver.deliveries().len(), 30);
}

/// Two apps' users play each other on two nodes, while nodes are killed and receivers fail.
#[test]
fn each_turn_is_told_in_order_and_to_the_right_app_through_kills_and_failures() {
    let database = Database::fresh();
    let count = if database.is_sqlite() { 1 } else { 2 };
    let mut nodes: Vec<_> = (0..count).map(|_| Server::for_webhooks(&database)).collect();
    let (apps, is_failing) =
        (["Chat", "Club"].map(|it| nodes[0].app(it)), Arc::new(AtomicBool::new(true)));
    let receivers = [1_u8, 2].map(|seed| {
        let (receiver, is_failing) = (Receiver::start(), Arc::clone(&is_failing));
        let mut dice = Dice::new(seed.into());
        receiver.answer_with(move |_| {
            if is_failing.load(SeqCst) && dice.below(5) == 0 { "503 Busy" } else { "200 OK" }.into()
        });
        receiver.subscribe(&apps[usize::from(seed) - 1]);
        receiver
    });
    let [a, b, c, d] =
        [(0, "a"), (0, "b"), (1, "c"), (1, "d")].map(|(app, user)| apps[app].user(user));
    let tables =
        [[&a, &b], [&b, &c], [&c, &d]].map(|seated| (seated, seated[0].challenge(seated[1])));
    // The turns that were seen by playing, for each table as (seq, seat).
    let mut turns = [(); 3].map(|()| vec![json!([3, 0])]);
    let mut dice = Dice::new(9);
    for step in 1..=90 {
        let (table, node) = (dice.below(3), dice.below(count));
        let (seated, game) = &tables[table];
        let seat = usize::from(a.at(&nodes[node]).look(game)["to_move"][0] == 1);
        let after = seated[seat].at(&nodes[node]).step(game);
        if after["to_move"] == json!([1 - seat]) {
            turns[table].push(json!([after.seq(), 1 - seat]));
        }
        if step % 30 == 0 {
            receivers[0].await_items(step / 6);
            nodes[(step / 30) % count].restart();
        }
    }
    let has_refused = |it: &Receiver| it.deliveries().iter().any(|it| !it.was_accepted);
    eventually("both have failed", || receivers.iter().all(has_refused));
    is_failing.store(false, SeqCst);

    for (app, receiver) in receivers.iter().enumerate() {
        let own = app..app + 2;
        // Each match is created and started too, but the second app has no user in one at its creation.
        let count: usize = turns[own.clone()].iter().map(|it| it.len() + 2).sum();
        let items = receiver.await_items(count - app);
        for (table, (_, game)) in tables.iter().enumerate() {
            let told = items
                .iter()
                .filter(|it| it["data"]["match"] == game.id() && it["type"] == "match.turn");
            let told: Vec<_> =
                told.map(|it| json!([it["data"]["seq"], it["data"]["seats"][0]["seat"]])).collect();
            assert_eq!(told, if own.contains(&table) { &*turns[table] } else { &[] });
        }
        let others = [["c", "d"], ["a", "b"]][app].map(|user| format!(r#""user":"{user}""#));
        assert!(
            receiver
                .deliveries()
                .iter()
                .all(|it| others.iter().all(|user| !it.body.contains(user)))
        );
    }
}
