//! Finding opponents.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::thread;

use kharman_domain::game::Dice;

use crate::support::*;

const NOBODY: &str = "00000000000000000000000000000000";

#[track_caller]
fn seek(player: &Client, terms: &Value) -> Value {
    let mut request = json!({"game": "orchard"});
    request.as_object_mut().unwrap().extend(terms.as_object().unwrap().clone());
    player.post("/v1/seeks", &request).is(201)
}

fn path_of(seek: &Value) -> String {
    format!("/v1/seeks/{}", text(&seek["id"]))
}

fn status(player: &Client, seek: &Value) -> Value {
    player.get(&path_of(seek)).is(200)["status"].take()
}

#[track_caller]
fn table(player: &Client, seek: &Value) -> Match {
    let seek = player.get(&format!("{}?wait=30", path_of(seek))).is(200);
    player.look(&Match(json!({"id": seek["match"]})))
}

#[test]
fn equal_terms_make_one_match_that_its_players_join_on_any_node_and_that_verifies() {
    let nodes = Server::nodes();
    let [ada, bijan, cyrus] = ["Ada", "Bijan", "Cyrus"].map(|name| nodes[0].player(name));
    let bijan = bijan.at(nodes.last().unwrap());
    let first = seek(&ada, &json!({"rated": true}));
    let other = seek(&cyrus, &json!({"rated": true, "join_within": 31}));
    let sought = cyrus.items("/v1/seeks?game=orchard");
    assert_eq!((each(&sought, "/waiting"), &first["status"]), (json!([1, 1]), &json!("waiting")));
    assert!(cyrus.items("/v1/seeks?game=villagers").is_empty());
    bijan.get(&path_of(&first)).refused(404, "not_found");

    let game = thread::scope(|scope| {
        let waiting = scope.spawn(|| table(&ada, &first));
        eventually("it waits", || nodes[0].metric("open_streams") == 1);
        let spelled_out = json!({"rated": true, "players": 2, "options": sought[0]["options"]});
        let game = table(&bijan, &seek(&bijan, &spelled_out));
        assert_eq!(waiting.join().unwrap(), game);
        game
    });
    assert_eq!((&game["creator"], &game["rated"]), (&json!(NOBODY), &json!(true)));
    assert_eq!(each(list(&game["seats"]), "/kind"), json!(["invited", "invited"]));
    assert!(text(&game["join_by"]) > text(&game["created_at"]));
    assert_eq!(
        cyrus.get(&format!("/v1/players/{NOBODY}")).is(200),
        json!({"id": NOBODY, "ratings": []})
    );
    cyrus.ask("join", &game).refused(409, "match_full");

    for player in [&ada, &bijan] {
        player.post(&game.path("/join"), &json!({"entropy": SEED})).is(200);
    }
    assert_eq!(ada.ask("resign", &game).is(200).get("join_by"), None);
    Run::fed(&["verify", "-"], ada.export(&game).to_string()).ends(0, "valid");
    assert_eq!([status(&ada, &first), status(&cyrus, &other)], ["matched", "waiting"]);
}

#[test]
fn a_seek_survives_a_crash_and_ends_by_being_cancelled_or_running_out() {
    let mut server = Server::start();
    let ada = server.player("Ada");
    let keyed = ada.with("idempotency-key", "once");
    let (kept, brief) = (seek(&keyed, &json!({})), seek(&ada, &json!({"expires_in": 1})));
    server.restart();
    assert_eq!(seek(&keyed, &json!({})), kept);
    keyed.post("/v1/seeks", &json!({"game": "villagers"})).refused(422, "idempotency_key_reused");
    assert_eq!(ada.get(&format!("{}?wait=30", path_of(&brief))).is(200)["status"], "expired");
    for (seek, status) in [(&kept, "cancelled"), (&kept, "cancelled"), (&brief, "expired")] {
        assert_eq!(ada.send("DELETE", &path_of(seek), "").is(200)["status"], status);
    }
    assert_eq!(seek(&server.player("Bijan"), &json!({}))["status"], "waiting");
}

#[test]
fn a_seek_that_cannot_be_met_or_is_one_too_many_says_why() {
    let server = Server::start();
    let ada = server.player("Ada");
    for (field, value) in [
        ("players", json!(5)),
        ("rules_version", json!(99)),
        ("join_within", json!(0)),
        ("join_within", json!(604_801)),
        ("expires_in", json!(86_401)),
        ("seed", json!(SEED)),
    ] {
        ada.post("/v1/seeks", &json!({"game": "orchard", field: value})).blames(field);
    }
    let answers = at_once(12, |_| ada.post("/v1/seeks", &json!({"game": "orchard"})).status);
    assert_eq!(answers.iter().filter(|status| **status == 201).count(), 8);
    assert_eq!(answers.iter().filter(|status| **status == 429).count(), 4);
    assert_eq!(each(&ada.items("/v1/seeks"), "/waiting"), json!([1]), "nobody meets themselves");
}

#[test]
fn after_a_no_show_the_player_who_came_waits_again_and_whoever_keeps_failing_must_pause() {
    let server = Server::start();
    let [ada, bijan] = ["Ada", "Bijan"].map(|name| server.player(name));
    let terms = json!({"join_within": 3});
    let patient = seek(&ada, &terms);
    for declines in [false, true, true] {
        let flaky = seek(&bijan, &terms);
        let game = table(&bijan, &flaky);
        let spare = (!declines).then(|| seek(&bijan, &terms));
        ada.ask("join", &game).is(200);
        if declines {
            assert_eq!(bijan.ask("leave", &game).is(200)["abort_reason"], "declined");
        }
        eventually("it is settled", || status(&bijan, &flaky) == "cancelled");
        assert_eq!(status(&ada, &patient), "waiting");
        assert!(spare.is_none_or(|it| status(&bijan, &it) == "cancelled"));
        let ending = each(&ada.events(&game)[2..], "/data/type");
        assert_eq!(ending, json!(["player_left", "match_aborted"][usize::from(!declines)..]));
        Run::fed(&["verify", "-"], ada.export(&game).to_string()).ends(0, "valid");
    }
    let refusal = bijan.post("/v1/seeks", &json!({"game": "orchard"}));
    refusal.refused(429, "rate_limited");
    assert!((400..=600).contains(&refusal.header("retry-after").parse::<u32>().unwrap()));
}

#[test]
fn whoever_still_had_time_when_another_declined_keeps_their_seek() {
    let server = Server::start();
    let (ada, terms) = (server.player("Ada"), json!({"join_within": 600}));
    let own = seek(&ada, &terms);
    for _ in 0..4 {
        let bijan = server.player("Bijan");
        bijan.ask("leave", &table(&bijan, &seek(&bijan, &terms))).is(200);
        assert_eq!(status(&ada, &own), "waiting");
    }
    assert_eq!(seek(&ada, &terms)["status"], "waiting");
}

#[test]
fn a_block_keeps_seeks_apart_and_erasure_or_suspension_ends_them() {
    let server = Server::start();
    let [ada, bijan, cyrus] = ["Ada", "Bijan", "Cyrus"].map(|name| server.player(name));
    bijan.send("PUT", &format!("/v1/players/me/blocks/{}", ada.id), "").is(204);
    let terms = json!({"join_within": 600});
    let [_, kept_apart, last] = [&ada, &bijan, &cyrus].map(|player| seek(player, &terms));
    let game = table(&cyrus, &last);
    assert!(game["seats"].to_string().contains(&ada.id));
    assert_eq!(status(&bijan, &kept_apart), "waiting");

    server
        .operator()
        .send("PATCH", &format!("/v1/players/{}", bijan.id), r#"{"suspended": true}"#)
        .is(200);
    assert_eq!(status(&bijan, &kept_apart), "cancelled");
    cyrus.ask("join", &game).is(200);
    ada.send("DELETE", "/v1/players/me", "").is(204);
    assert_eq!(
        (&cyrus.look(&game)["status"], status(&cyrus, &last)),
        (&json!("aborted"), json!("waiting"))
    );
}

#[test]
fn a_block_keeps_seeks_apart_whoever_seeks_first() {
    let server = Server::start();
    let [ada, bijan, cyrus] = ["Ada", "Bijan", "Cyrus"].map(|name| server.player(name));
    ada.send("PUT", &format!("/v1/players/me/blocks/{}", bijan.id), "").is(204);
    for (join_within, [first, second]) in [(600, [&ada, &bijan]), (601, [&bijan, &ada])] {
        let terms = json!({"join_within": join_within});
        let [_, kept_apart, last] = [first, second, &cyrus].map(|player| seek(player, &terms));
        assert_eq!(status(second, &kept_apart), "waiting");
        assert!(table(&cyrus, &last)["seats"].to_string().contains(&first.id));
    }
}

/// By chance this fails once in 2^39 runs.
#[test]
fn whoever_seeks_first_may_get_either_seat() {
    let server = Server::start();
    let is_first_seat = || {
        let [ada, bijan] = ["Ada", "Bijan"].map(|name| server.player(name));
        seek(&ada, &json!({}));
        table(&bijan, &seek(&bijan, &json!({})))["seats"][0]["player"] == *ada.id
    };
    let once = is_first_seat();
    assert!((1..40).any(|_| is_first_seat() != once));
}

#[test]
fn a_match_that_was_recorded_and_never_created_is_made_by_any_node() {
    let mut server = Server::start();
    let [ada, bijan] = ["Ada", "Bijan"].map(|name| server.player(name));
    let terms = json!({"join_within": 600});
    seek(&ada, &terms);
    let game = table(&bijan, &seek(&bijan, &terms));
    server.kill();
    server.database.lose_matches();
    server.database.execute("UPDATE arrangements SET due = 1").unwrap();
    server.restart();
    assert_eq!(Stream::open(&ada, "/v1/players/me/stream").batch().1["id"], game["id"]);
}

/// Seeks once, and cancels, stays away, declines or joins. Returns the seek and what was joined.
fn take_part(player: &[Client], dice: &mut Dice) -> (String, Vec<Value>) {
    let key = dice.roll().to_string();
    let keyed: Vec<_> = player.iter().map(|it| it.with("idempotency-key", &key)).collect();
    // Nobody moves, and the matches must still be in play when the test ends.
    let clock = json!({"seconds_per_move": 3600});
    let terms = json!({"game": "orchard", "join_within": 2, "expires_in": 8, "clock": clock});
    let path = path_of(&insist(&keyed, "POST", "/v1/seeks", &terms.to_string()).is(201));
    let (luck, mut joined) = (dice.roll() % 20, Vec::new());
    let seek = match luck {
        0..3 => insist(player, "DELETE", &path, "").is(200),
        _ => insist(player, "GET", &format!("{path}?wait=1"), "").is(200),
    };
    if let Some(id) = seek["match"].as_str().filter(|_| luck != 3) {
        let verb = if luck == 4 { "leave" } else { "join" };
        let answer = insist(player, "POST", &format!("/v1/matches/{id}/{verb}"), "");
        joined.extend((answer.status == 200 && verb == "join").then(|| seek["match"].clone()));
    }
    (path, joined)
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_thousand_seeks_on_two_nodes_that_are_killed_each_end_in_one_right_state() {
    let database = Database::postgres();
    let mut nodes = [Server::on(&database), Server::on(&database)];
    // Two seeks each, so that nobody's no-shows earn a pause.
    let players = at_once(4, |_| (0..125).map(|_| nodes[0].player("Busy")).collect::<Vec<_>>());
    let at_both = |(index, player): (usize, &Client)| {
        [index % 2, 1 - index % 2].map(|node| player.at(&nodes[node]))
    };
    let players: Vec<_> = players.concat().iter().enumerate().map(at_both).collect();
    let done = AtomicUsize::new(0);
    let seeks = thread::scope(|scope| {
        let work = |lane: usize| {
            let mut dice = Dice::new(lane as u64);
            let own = players.iter().skip(lane).step_by(20);
            let taken = own.flat_map(|it| [it, it]).map(|it| (&it[0], take_part(it, &mut dice)));
            taken.inspect(|_| _ = done.fetch_add(1, SeqCst)).collect::<Vec<_>>()
        };
        let seeking = scope.spawn(move || at_once(20, work).concat());
        for kill in 1..=4 {
            eventually("seeks are made", || {
                seeking.is_finished() || done.load(SeqCst) > 200 * kill
            });
            nodes[kill % 2].restart();
        }
        seeking.join().unwrap()
    });
    eventually("all is settled", || database.count("seeks WHERE is_live = 1") == 0);
    assert_eq!(database.count("seeks"), 1000);

    let (mut tables, mut ends) = (BTreeMap::<String, Vec<&str>>::new(), BTreeMap::new());
    let mut let_down = 0;
    for (player, (path, joined)) in &seeks {
        let seek = player.get(path).is(200);
        *ends.entry(text(&seek["status"]).to_owned()).or_insert(0) += 1;
        assert_eq!(seek.get("match").is_some(), seek["status"] == "matched");
        if let Some(id) = seek["match"].as_str() {
            tables.entry(id.to_owned()).or_default().push(&player.id);
        }
        for id in joined.iter().filter(|id| **id != seek["match"]) {
            assert_eq!(player.look(&Match(json!({"id": id})))["status"], "aborted");
            let_down += 1;
        }
    }
    assert!(let_down > 0, "nobody joined a match that another then missed");
    for (id, seated) in &mut tables {
        let game = nodes[0].stranger().look(&Match(json!({"id": id})));
        let mut found: Vec<_> = list(&game["seats"]).iter().map(|it| text(&it["player"])).collect();
        found.sort_unstable();
        seated.sort_unstable();
        assert_eq!((&game["status"], &found), (&json!("playing"), &*seated));
    }
    assert_eq!(
        database.count("listings WHERE status <> 'aborted'"),
        i64::try_from(tables.len()).unwrap()
    );
    assert!(
        ends["matched"] > 300 && ends["cancelled"] > 30 && !ends.contains_key("waiting"),
        "{ends:?}"
    );
    database.run(&["audit"]).ends(0, "valid");
}

#[test]
fn a_seek_whose_match_is_damaged_can_be_read_and_its_players_others_cancelled() {
    let mut server = Server::start();
    let [ada, bijan] = ["Ada", "Bijan"].map(|name| server.player(name));
    let seek = |player: &Client, game| {
        let made = player.post("/v1/seeks", &json!({"game": game, "join_within": 600})).is(201);
        format!("/v1/seeks/{}", text(&made["id"]))
    };
    let (matched, waiting, _) =
        (seek(&ada, "orchard"), seek(&ada, "villagers"), seek(&bijan, "orchard"));
    let id = ada.get(&format!("{matched}?wait=30")).is(200)["match"].take();
    server.database.tamper("UPDATE events SET data = 'x'");
    server.database.run(&["set-aside", text(&id)]).ends(0, "aside");
    server.restart();
    assert_eq!(ada.send("DELETE", &matched, "").is(200)["match"], id);
    assert_eq!(ada.send("DELETE", &waiting, "").is(200)["status"], "cancelled");
}

#[test]
fn more_terms_than_fit_a_page_of_the_demand_come_on_the_next() {
    let server = Server::start();
    let players = at_once(26, |_| server.player("Ada"));
    for (seconds, player) in (1..=201).zip(players.iter().cycle()) {
        let terms =
            json!({"game": "orchard", "clock": {"seconds_per_move": seconds}, "expires_in": 600});
        player.post("/v1/seeks", &terms).is(201);
    }
    let first = server.stranger().get("/v1/seeks").is(200);
    let rest =
        server.stranger().get(&format!("/v1/seeks?cursor={}", text(&first["next_cursor"]))).is(200);
    let (terms, last) = (list(&first["items"]), list(&rest["items"]));
    assert_eq!((terms.len(), last.len(), rest.get("next_cursor")), (200, 1, None));
    assert!(!terms.contains(&last[0]));
}
