//! Rebuilding beside a server, and damage that stays within one match.

use std::thread;

use crate::support::*;

fn damage(server: &Server, game: &Match) {
    let id = game.id();
    server
        .database
        .tamper(&format!("UPDATE events SET data = '{{}}' WHERE seq = 2 AND match_id = '{id}'"));
}

#[test]
fn a_rebuild_that_stops_at_any_step_changes_nothing_and_can_be_run_again() {
    let server = Server::start();
    let [ada, bijan] = ["Ada", "Bijan"].map(|name| server.player(name));
    ada.play_briefly(&json!({}));
    let rated = ada.create_with(seats("orchard", &["me", "open"]), &json!({"rated": true}));
    bijan.ask("join", &rated).is(200);
    bijan.ask("resign", &rated).is(200);
    let live = ada.create(&hot_seat("orchard"));
    let paths = ["/v1/matches?my_turn=true", "/v1/stats/orchard", "/v1/leaderboards/orchard"];
    let answers = || paths.map(|path| ada.get(path).text);
    let (before, database) = (answers(), &server.database);
    assert!(before[0].contains(live.id()) && before[2].contains(&ada.id));

    for table in ["listings", "members", "figures", "player_ratings"] {
        database.refusing_inserts(table, || drop(database.run(&["rebuild"]).ends(2, "refused")));
        assert_eq!(answers(), before, "{table}");
        assert_eq!(database.count("progress WHERE due IS NOT NULL"), 1);
    }
    database.run(&["rebuild"]).ends(0, "3 matches");
    assert_eq!(answers(), before);
    assert_eq!(database.count("player_ratings"), 2, "no old generation is left behind");
}

#[test]
fn rebuilds_beside_play_and_erasure_lose_no_listing_and_no_seat() {
    Load::survives(&mut [Server::start()], |nodes, _| {
        let (server, ada) = (&nodes[0], nodes[0].player("Ada"));
        let games = [(); 20].map(|()| ada.create(&seats("orchard", &["me", "easy"])));
        thread::scope(|scope| {
            scope.spawn(|| {
                (0..3).for_each(|_| drop(server.database.run(&["rebuild"]).ends(0, "rebuilt")));
            });
            ada.send("DELETE", "/v1/players/me", "").is(204);
        });
        assert!(games.iter().all(|game| server.stranger().look(game).is_over()));
    });
}

#[test]
fn a_damaged_finished_match_is_named_and_counting_goes_on() {
    let mut server = Server::start();
    let ada = server.player("Ada");
    let games = [(); 3].map(|()| ada.play_briefly(&json!({})));
    server.stop();
    damage(&server, &games[0]);
    let uncount = "DELETE FROM figures; UPDATE checkpoints SET place = 0 WHERE name = 'statistics'";
    server.database.execute(uncount).unwrap();
    server.restart();
    assert_eq!(ada.get("/v1/stats/orchard").is(200)["matches"], 2);
    let is_named = |line: &str| line.contains("damaged_match") && line.contains(games[0].id());
    eventually("it is named", || server.log().lines().any(is_named));
    assert_eq!(server.metric(r#"failures_total{source="followers",cause="damaged_match"}"#), 1);
}

#[test]
fn a_damaged_secret_makes_its_match_unreadable_and_no_other() {
    let mut server = Server::start();
    let ada = server.player("Ada");
    let games = [(); 2].map(|()| ada.play_briefly(&json!({})));
    server.stop();
    let id = games[0].id();
    let harm = format!(
        "UPDATE secrets SET secret = substr(secret, 1, 4) WHERE match_id = '{id}';
        DELETE FROM figures; UPDATE checkpoints SET place = 0 WHERE name = 'statistics'"
    );
    server.database.execute(&harm).unwrap();
    server.restart();
    assert_eq!(ada.get("/v1/stats/orchard").is(200)["matches"], 1);
    assert_eq!(ada.get(&games[0].path("")).refused(503, "unavailable")["cause"], "damaged_match");
}

#[test]
fn a_damaged_live_match_blocks_no_erasure_and_the_operator_can_set_it_aside() {
    let mut server = Server::start();
    let ada = server.player("Ada");
    let [sound, damaged] = [(); 2].map(|()| ada.create(&seats("orchard", &["me", "easy"])));
    damage(&server, &damaged);
    server.restart();
    let problem = ada.ask("resign", &damaged).refused(503, "unavailable");
    assert!(problem["cause"] == "damaged_match" && text(&problem["detail"]).contains(damaged.id()));
    assert_eq!(server.metric(r#"failures_total{source="request",cause="damaged_match"}"#), 1);

    server.database.run(&["set-aside", sound.id()]).ends(2, "can be read");
    ada.send("DELETE", "/v1/players/me", "").is(204);
    assert!(server.stranger().look(&sound).is_over());
    server.database.run(&["set-aside", damaged.id()]).ends(0, "event 2");
    assert_eq!(each(&server.stranger().items("/v1/matches"), "/id"), json!([sound.id()]));
    assert_eq!(server.database.count("progress WHERE due IS NOT NULL"), 0);
    server.database.run(&["audit"]).ends(1, damaged.id());
}
