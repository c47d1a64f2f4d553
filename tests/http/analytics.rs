//! The bulk export, statistics and ratings.

use std::collections::{BTreeMap, BTreeSet};
use std::thread;

use crate::support::*;

fn histogram(values: impl Iterator<Item = i64>) -> Value {
    let mut counts = BTreeMap::<_, u64>::new();
    values.for_each(|value| *counts.entry(value).or_default() += 1);
    counts.into_iter().map(|(value, count)| json!({"value": value, "count": count})).collect()
}

fn ending(export: &Value) -> &Value {
    &list(&export["events"]).last().unwrap()["data"]
}

/// A seat's part of the win.
fn share(export: &Value, seat: usize) -> f64 {
    let ranks = list(&ending(export)["ranks"]);
    let winners: f64 = ranks.iter().filter(|rank| **rank == 1).map(|_| 1.0).sum();
    if ranks[seat] == 1 { 1.0 / winners } else { 0.0 }
}

#[track_caller]
fn assert_mean(figure: &Value, samples: &[f64]) {
    let mean = samples.iter().sum::<f64>() / samples.iter().map(|_| 1.0).sum::<f64>();
    assert!((figure.as_f64().unwrap() - mean).abs() < 1e-9, "{figure} is not {mean}");
}

/// Requires Orchard's statistics to equal a count by hand of `exports`.
fn assert_recount(client: &Client, query: &str, exports: &[&Value]) {
    let stats = client.get(&format!("/v1/stats/orchard{query}")).is(200);
    assert_eq!(stats["matches"], exports.len());
    let scores = exports.iter().flat_map(|export| list(&ending(export)["scores"]));
    assert_eq!(stats["scores"], histogram(scores.clone().filter_map(Value::as_i64)));
    let moves = |export: &Value| {
        let events = list(&export["events"]).iter().map(|event| event["data"].clone());
        events.filter(|data| data["type"] == "move_played").collect::<Vec<_>>()
    };
    let lengths = exports.iter().map(|export| moves(export).len().try_into().unwrap());
    assert_eq!(stats["lengths"], histogram(lengths));
    let by_source = list(&stats["sources"]).iter().map(|source| source["total"].as_i64());
    assert_eq!(by_source.sum::<Option<i64>>(), scores.map(Value::as_i64).sum());

    let most_seats = exports.iter().map(|export| list(&ending(export)["ranks"]).len()).max();
    assert_eq!(list(&stats["seats"]).len(), most_seats.unwrap_or(0));
    for (seat, figures) in list(&stats["seats"]).iter().enumerate() {
        let with_seat = exports.iter().filter(|it| ending(it)["ranks"].get(seat).is_some());
        let shares: Vec<_> = with_seat.map(|export| share(export, seat)).collect();
        assert_eq!(figures["matches"], shares.len());
        assert_mean(&figures["win_share"], &shares);
        let sizes =
            exports.iter().map(|it| list(&ending(it)["ranks"])).filter(|it| it.len() > seat);
        let chances: Vec<_> = sizes.map(|it| it.iter().map(|_| 1.0).sum::<f64>().recip()).collect();
        assert_mean(&figures["chance"], &chances);
    }
    let takes_red = json!({"type": "orchard.take", "color": "red"});
    let (mut taken, mut shares) = (0, Vec::new());
    for export in exports {
        let takers = moves(export).into_iter().filter(|data| data["move"] == takes_red);
        let takers: Vec<_> = takers.map(|data| data["seat"].as_u64().unwrap()).collect();
        taken += takers.len();
        let owners = BTreeSet::from_iter(takers).into_iter();
        shares.extend(owners.map(|seat| share(export, seat.try_into().unwrap())));
    }
    let red = list(&stats["cards"]).iter().find(|card| card["card"] == "red").unwrap();
    assert_eq!((&red["acquired"], &red["owners"]), (&json!(taken), &json!(shares.len())));
    assert_mean(&red["win_share"], &shares);
}

fn follow_the_cursor_while_matches_finish(nodes: &[Server]) {
    let ada = nodes[0].player("Ada");
    let create = |index: usize| {
        let request = seats("orchard", &["easy"; 3][index % 2..]);
        ada.at(&nodes[index / 2 % nodes.len()]).create(&request).id().to_owned()
    };
    let (mut made, mut lines) = (Vec::new(), Vec::<Value>::new());
    thread::scope(|scope| {
        scope.spawn(|| made = (0..40).map(create).collect());
        eventually("all have finished", || {
            let cursor = lines.last().map_or("", |line| text(&line["cursor"]));
            lines.extend(ada.get(&format!("/v1/exports?limit=11&cursor={cursor}")).lines());
            lines.len() >= 40
        });
    });
    let mut exported: Vec<_> = lines.iter().map(|line| text(&line["id"])).collect();
    exported.sort_unstable();
    made.sort();
    assert_eq!(exported, made);
    assert_eq!(ada.get("/v1/exports").lines(), lines);

    let all: Vec<_> = lines.iter().collect();
    assert_recount(&ada, "", &all);
    let of_three = all.into_iter().filter(|export| list(&ending(export)["ranks"]).len() == 3);
    assert_recount(&ada, "?players=3&bots=true", &of_three.collect::<Vec<_>>());
    assert_eq!(ada.get("/v1/stats/orchard?bots=false").is(200)["matches"], 0);
}

#[test]
fn the_bulk_cursor_yields_each_match_once_and_the_statistics_equal_a_recount() {
    follow_the_cursor_while_matches_finish(&[Server::start()]);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn the_bulk_cursor_and_the_statistics_hold_when_two_nodes_finish_matches() {
    let database = Database::postgres();
    follow_the_cursor_while_matches_finish(&[Server::on(&database), Server::on(&database)]);
}

#[test]
fn only_public_finished_matches_are_exported_and_only_fair_completed_ones_are_counted() {
    let server = Server::start();
    let ada = server.player("Ada");
    for visibility in ["private", "unlisted"] {
        ada.play_briefly(&json!({"visibility": visibility}));
    }
    let [_live, aborted, resigned] =
        [(); 3].map(|()| ada.create(&seats("orchard", &["me", "easy"])));
    server.operator().ask("abort", &aborted).is(200);
    ada.ask("resign", &resigned).is(200);
    let [seeded, plain] = [json!({"seed": SEED, "visibility": "public"}), json!({})]
        .map(|terms| ada.play_briefly(&terms));

    let bulk = ada.get("/v1/exports?game=orchard");
    assert_eq!(each(&bulk.lines(), "/id"), json!([resigned.id(), seeded.id(), plain.id()]));
    assert_eq!(ada.get("/v1/exports?game=keyflower").text, "");
    let stats = ada.get("/v1/stats/orchard").is(200);
    assert_eq!([&stats["matches"], &stats["pending"]], [1, 0]);
    assert_eq!(stats["left_out"], json!({"seeded": 1, "suspended": 0, "forfeit": 1}));
    Run::fed(&["verify", "-"], &bulk.text).ends(0, "valid: 3 matches");
    let twice = format!("match {} comes twice, the second time on line 4, and 3", resigned.id());
    Run::fed(&["verify", "-"], bulk.text.repeat(2)).ends(0, "valid: 3 matches").ends(0, &twice);

    let day = &text(&list(&ada.export(&plain)["events"]).last().unwrap()["at"]).to_owned()[..10];
    let period = |query: &str| ada.get(&format!("/v1/stats/orchard?{query}"));
    assert_eq!(period(&format!("since={day}&until={day}")).is(200)["cards"], stats["cards"]);
    assert_eq!(period("until=2001-01-01").is(200)["left_out"]["seeded"], 0);
    period("since=2030-02-30").blames("since");
    period("since=2030-1-2").blames("since");
    period("since=2030-01-02&until=2030-01-01").blames("until");
}

#[test]
fn a_card_is_counted_when_it_is_acquired_and_again_when_it_is_built_or_used() {
    let server = Server::start();
    let ada = server.player("Ada");
    // For each card that was played, each such seat's part of the win, and its chance.
    let mut played = BTreeMap::<_, (&str, Vec<f64>, Vec<f64>)>::new();
    for (players, chance) in [(2, 0.5), (4, 0.25), (4, 0.25)] {
        let game = ada.finish(&ada.create(&seats("keyflower", &vec!["medium"; players])));
        let export = ada.export(&game);
        for data in list(&export["events"]).iter().map(|event| &event["data"]) {
            let kind = match data["move"]["type"].as_str() {
                Some("keyflower.build") => "building",
                Some("keyflower.use") => "skill",
                _ => continue,
            };
            let card = text(&data["move"]["card"]).to_owned();
            let (_, shares, chances) = played.entry(card).or_insert((kind, vec![], vec![]));
            shares.push(share(&export, data["seat"].as_u64().unwrap().try_into().unwrap()));
            chances.push(chance);
        }
    }
    let stats = ada.get("/v1/stats/keyflower").is(200);
    assert!(list(&stats["cards"]).iter().any(|it| it["played"].as_i64() < it["acquired"].as_i64()));
    for card in list(&stats["cards"]).iter().filter(|it| it["played"] != 0) {
        let (kind, shares, chances) = played.remove(text(&card["card"])).unwrap();
        assert_eq!(card["kind"], kind);
        assert_eq!([&card["played"], &card["when_played"]["owners"]], [shares.len(); 2]);
        assert_mean(&card["when_played"]["win_share"], &shares);
        assert_mean(&card["when_played"]["chance"], &chances);
    }
    assert!(played.is_empty(), "{played:?}");
}

#[test]
fn the_hut_is_a_source_of_points_only_in_the_edition_where_it_scores() {
    let server = Server::start();
    let ada = server.player("Ada");
    for (version, source) in [(1, "end_abilities"), (2, "hut")] {
        let terms = json!({"rules_version": version});
        let game = ada.finish(&ada.create_with(seats("villagers", &["easy"; 4]), &terms));
        let [about, stats] = ["games", "stats"]
            .map(|it| ada.get(&format!("/v1/{it}/villagers?rules_version={version}")).is(200));
        let (ids, breakdown) = (each(list(&about["sources"]), "/id"), &game["result"]["breakdown"]);
        assert_eq!(each(list(breakdown), "/source"), ids);
        assert_eq!(each(list(&stats["sources"]), "/source"), ids);
        assert_eq!(list(&ids).last().unwrap(), source);
        assert!(version == 1 || breakdown[4]["points"] == json!([0, 1, 1, 2]));
        assert!(list(&about["cards"]).iter().any(|card| card["id"] == "hut"));
    }
}

#[test]
fn rated_matches_make_a_leaderboard_whose_csv_keeps_names_as_text() {
    let server = Server::start();
    let [roya, sum, comma] = ["رویا", "=1+1", "A, \"B\";=6*7"].map(|name| server.player(name));
    for (winner, loser) in [(&roya, &sum), (&roya, &comma), (&sum, &comma)] {
        winner.beat(loser);
    }
    let leaders = roya.items("/v1/leaderboards/orchard");
    assert_eq!(each(&leaders, "/player"), json!([roya.id, sum.id, comma.id]));
    assert_eq!(each(&leaders, "/wins"), json!([2, 1, 0]));
    let profile = sum.get(&format!("/v1/players/{}", roya.id)).is(200);
    assert_eq!(profile["ratings"][0]["rating"], leaders[0]["rating"]);

    let sheet = roya.get("/v1/leaderboards/orchard?format=csv").text;
    let mut rows = csv::Reader::from_reader(sheet.strip_prefix('\u{feff}').unwrap().as_bytes());
    let names: Vec<_> = rows.records().map(|row| row.unwrap()[2].to_owned()).collect();
    assert_eq!(names, ["رویا", "'=1+1", "A, \"B\";'=6*7"]);
}

#[test]
fn rebuild_gives_the_very_same_answers_from_the_events_alone() {
    let mut server = Server::start();
    let [ada, bijan] = ["Ada", "Bijan"].map(|name| server.player(name));
    let mut paths = vec!["/v1/matches".to_owned(), "/v1/matches?my_turn=true".to_owned()];
    for game in GAMES {
        ada.finish(&ada.create(&bots(game)));
        ada.create_with(hot_seat(game), &json!({"visibility": "private"}));
        ada.beat(&bijan);
        paths.push(format!("/v1/stats/{game}"));
    }
    bijan.beat(&ada);
    paths.extend(["/v1/leaderboards/orchard", "/v1/stats/villagers?format=csv"].map(String::from));
    let answers = || paths.iter().map(|path| ada.get(path).text).collect::<Vec<_>>();
    let before = answers();

    server.stop();
    let wreck = "DELETE FROM listings; DELETE FROM members; UPDATE progress SET seq = 1;
        DELETE FROM figures; UPDATE player_ratings SET mu = 0";
    server.database.execute(wreck).unwrap();
    server.database.run(&["rebuild"]).ends(0, "13 matches");
    server.restart();
    assert_eq!(answers(), before);
}

#[test]
fn a_damaged_finished_match_holds_up_nothing_else() {
    let server = Server::start();
    let ada = server.player("Ada");
    let games = [(); 3].map(|()| ada.play_briefly(&json!({})));
    let damage = "UPDATE events SET data = '{}' WHERE seq = 2 AND match_id";
    server.database.tamper(&format!("{damage} = '{}'", games[1].id()));
    server.database.execute("UPDATE checkpoints SET place = 0 WHERE name = 'statistics'").unwrap();
    ada.get("/v1/players/me").is(200);
    ada.get("/v1/stats/keyflower").is(200);

    let refusal = ada.get("/v1/exports?cursor=1").refused(503, "unavailable");
    let detail = text(&refusal["detail"]);
    assert!(detail.contains(games[1].id()) && detail.contains("cursor 2"), "{detail}");
    assert_eq!(ada.get("/v1/exports?cursor=2").lines()[0]["id"], games[2].id());
    server
        .database
        .run(&["rebuild"])
        .ends(1, &format!("skipped match {}", games[1].id()))
        .ends(1, "the projections of 2 matches");
    assert_eq!(ada.get("/v1/stats/orchard").is(200)["matches"], 2);
}
