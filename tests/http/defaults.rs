//! What a request gets when it leaves something out.

use crate::support::*;

#[test]
fn every_way_to_start_a_game_takes_its_newest_edition() {
    let server = Server::start();
    let ada = server.player("Ada");
    for (game, newest) in GAMES.into_iter().zip([1, 1, 2, 2]) {
        let cup = json!({"name": "Cup", "game": game, "format": "swiss"});
        let flags = ["simulate", "--game", game, "--bots", "easy,easy", "--matches", "1", "--json"];
        ada.post("/v1/seeks", &json!({"game": game})).is(201);
        let answers = [
            ada.create(&hot_seat(game)).0,
            ada.items(&format!("/v1/seeks?game={game}")).remove(0),
            ada.post("/v1/tournaments", &cup).is(201),
            ada.get(&format!("/v1/games/{game}")).is(200),
            ada.get(&format!("/v1/games/{game}/rules")).is(200),
            ada.get(&format!("/v1/stats/{game}")).is(200),
            Run::of(&mut kharman(&flags)).ends(0, "").output.parse().unwrap(),
        ];
        assert_eq!(each(&answers, "/rules_version"), json!(vec![newest; 7]), "{game}");
    }
    // Only the second edition gives the later seats points from the start.
    let deal = json!({"op": "deal", "game": "villagers", "players": 3});
    let dealt = Run::fed(&["engine"], deal.to_string()).ends(0, "").output;
    assert_eq!(dealt.parse::<Value>().unwrap()["scores"], json!([0, 1, 1]));
}

#[test]
fn the_bulk_export_has_every_edition_and_statistics_count_each() {
    let server = Server::start();
    let ada = server.player("Ada");
    for terms in [json!({"rules_version": 1}), json!({}), json!({})] {
        ada.finish(&ada.create_with(bots("keyflower"), &terms));
    }
    let editions = each(&ada.get("/v1/exports").lines(), "/events/0/data/rules_version");
    assert_eq!(editions, json!([1, 2, 2]));

    let stats = ada.get("/v1/stats/keyflower").is(200);
    assert_eq!([&stats["rules_version"], &stats["matches"]], [2, 2]);
    assert_eq!(
        stats["editions"],
        json!([{"rules_version": 1, "matches": 1}, {"rules_version": 2, "matches": 2}])
    );
    let filtered = ada.get("/v1/stats/keyflower?players=3").is(200);
    assert_eq!(each(list(&filtered["editions"]), "/matches"), json!([0, 0]));
    let sheet = ada.get("/v1/stats/keyflower?format=csv").text;
    let rows: Vec<_> = sheet.lines().skip(1).take(4).map(|it| it.trim_end_matches(',')).collect();
    assert_eq!(rows, ["matches,keyflower,2", "rules_version,2,2", "edition,1,1", "edition,2,2"]);
}

#[test]
fn the_bulk_export_is_cut_only_at_a_limit_that_was_asked_for() {
    let server = Server::start();
    let ada = server.player("Ada");
    at_once(7, |_| {
        for _ in 0..143 {
            let game = ada.create(&hot_seat("orchard"));
            ada.post(&game.path("/resign"), &json!({"seat": 0})).is(200);
        }
    });
    Run::fed(&["verify", "-"], ada.get("/v1/exports").text).ends(0, "valid: 1001 matches");
    assert_eq!(ada.get("/v1/exports?limit=3").lines().len(), 3);
}

#[test]
fn a_leaderboard_that_is_cut_leads_on_to_the_rest() {
    let server = Server::start();
    let ada = server.player("Ada");
    for _ in 0..50 {
        server.player("Winner").beat(&server.player("Loser"));
    }
    let (last, board) = (server.player("Last"), "/v1/leaderboards/orchard");
    assert_eq!(ada.get(board).is(200).get("next_cursor"), None);
    assert_eq!(ada.get(&format!("{board}?format=csv")).header("link"), "");
    ada.beat(&last);

    let first = ada.get(board).is(200);
    let rest = ada.get(&format!("{board}?cursor={}", text(&first["next_cursor"]))).is(200);
    assert_eq!((list(&first["items"]).len(), rest.get("next_cursor")), (100, None));
    // The 51 losers share a rank, also across pages.
    assert_eq!(each(list(&rest["items"]), "/rank"), json!([52, 52]));
    let whole = ada.items(&format!("{board}?limit=1000"));
    assert_eq!([list(&first["items"]), list(&rest["items"])].concat(), whole);

    let sheet = ada.get(&format!("{board}?format=csv"));
    let link = sheet.header("link").strip_suffix(r#">; rel="next""#).unwrap();
    let next = ada.get(link.strip_prefix('<').unwrap());
    assert_eq!([&sheet, &next].map(|it| it.text.lines().count() - 1), [100, 2]);
    assert_eq!(next.header("link"), "");
}

#[test]
fn events_and_leaves_that_are_cut_lead_on_to_the_rest() {
    let server = Server::start();
    let [ada, bijan] = ["Ada", "Bijan"].map(|name| server.player(name));
    let [game, ..] = [(); 3].map(|()| ada.beat(&bijan));
    let terms = json!({"name": "Cup", "game": "orchard", "format": "swiss"});
    let cup = Cup(ada.post("/v1/tournaments", &terms).is(201));
    for entrant in [&ada, &bijan] {
        entrant.tell("join", &cup).is(200);
    }
    for path in [game.path("/events"), cup.path("/events"), "/v1/ledger/leaves".to_owned()] {
        let first = ada.get(&format!("{path}?limit=2")).is(200);
        let rest = ada.get(&format!("{path}?cursor={}", text(&first["next_cursor"]))).is(200);
        assert_eq!((list(&first["items"]).len(), rest.get("next_cursor")), (2, None), "{path}");
        assert_eq!([list(&first["items"]), list(&rest["items"])].concat(), ada.items(&path));
    }
}

#[test]
fn a_seek_with_the_defaults_meets_one_with_those_of_the_web_table() {
    let server = Server::start();
    let [ada, bijan] = ["Ada", "Bijan"].map(|name| server.player(name));
    let on_the_web = json!({
        "game": "villagers", "rules_version": 2, "options": {}, "players": 2,
        "clock": {"seconds_per_move": 120}, "rated": false,
    });
    ada.post("/v1/seeks", &on_the_web).is(201);
    let seek = bijan.post("/v1/seeks", &json!({"game": "villagers"})).is(201);
    let seek = bijan.get(&format!("/v1/seeks/{}?wait=30", text(&seek["id"]))).is(200);
    assert_eq!(seek["status"], "matched");
}

#[test]
fn the_entrants_of_a_tournament_have_one_period_of_its_clock_to_come() {
    let server = Server::start();
    let ada = server.player("Ada");
    for (seconds, join_within) in [(None, 86_400), (Some(600), 600), (Some(5), 30)] {
        let clock = seconds.map(|it| json!({"seconds_per_move": it}));
        let terms = json!({"name": "Cup", "game": "orchard", "format": "swiss", "clock": clock});
        assert_eq!(ada.post("/v1/tournaments", &terms).is(201)["join_within"], join_within);
    }
}

#[test]
fn a_table_that_ends_shows_no_stranger_the_deal_of_another_on_its_seed() {
    let server = Server::start();
    let (ada, stranger) = (server.player("Ada"), server.stranger());
    let table = |terms: Value| ada.create_with(seats("orchard", &["me", "easy"]), &terms);
    let [first, live] = [(); 2].map(|()| table(json!({"seed": SEED})));
    ada.ask("resign", &first).is(200);
    assert_eq!(live["visibility"], "unlisted");
    assert_eq!(stranger.get("/v1/exports").text, "");
    for path in ["/v1/matches", &format!("/v1/matches?player={}", ada.id), "/v1/ledger/leaves"] {
        assert!(stranger.items(path).is_empty(), "{path}");
    }
    assert_eq!(table(json!({"seed": SEED, "visibility": "public"}))["visibility"], "public");
}

#[test]
fn an_operator_token_that_could_be_guessed_stops_the_server_and_is_not_printed() {
    let (database, short) = (Database::sqlite(), "s".repeat(31));
    let run = database.run(&["serve", "--listen", "127.0.0.1:0", "--operator-token", &short]);
    assert!(!run.ends(2, "under 32 characters").output.contains(&short));
    assert!(!database.file().exists());

    let enough = "s".repeat(32);
    let server = Server::by(kharman(&["--operator-token", &enough]), &database);
    server.stranger().bearing(&enough).suspend(&server.player("Ada"), true).is(200);
}
