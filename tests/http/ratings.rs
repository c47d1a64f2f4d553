//! Ranks, rating history and records.

use crate::support::*;

const BOARD: &str = "/v1/leaderboards/orchard";

fn history(of: &Client, query: &str) -> Value {
    of.get(&format!("/v1/players/{}/ratings/orchard{query}", of.id)).is(200)
}

fn records(of: &Client) -> Value {
    of.get(&format!("/v1/players/{}/records/orchard", of.id)).is(200)
}

#[test]
fn equal_ratings_share_a_rank_among_those_with_enough_matches() {
    let server = Server::start();
    let players = ["A", "B", "C", "D", "E", "F"].map(|name| server.player(name));
    for pair in players.chunks(2) {
        pair[0].beat(&pair[1]);
    }
    let [ada, bijan, ..] = &players;
    assert_eq!(each(&ada.items(BOARD), "/rank"), json!([1, 1, 1, 4, 4, 4]));

    ada.beat(bijan);
    let regulars = ada.items(&format!("{BOARD}?min_matches=2"));
    assert_eq!(each(&regulars, "/player"), json!([ada.id, bijan.id]));
    assert_eq!(each(&regulars, "/rank"), json!([1, 2]));
    ada.get(&format!("{BOARD}?min_matches=-1")).blames("min_matches");
}

#[test]
fn a_seat_that_times_out_without_ever_moving_changes_no_rating() {
    let server = Server::start();
    let [ada, bijan] = ["Ada", "Bijan"].map(|name| server.player(name));
    let terms = json!({"rated": true, "clock": {"seconds_per_move": 1}});
    let game = ada.create_with(seats("orchard", &["me", "open"]), &terms);
    bijan.ask("join", &game).is(200);
    eventually("the host has timed out", || bijan.look(&game)["status"] == "finished");
    assert!(bijan.items(BOARD).is_empty());
    assert_eq!(history(&bijan, ""), json!({"items": []}));
}

#[test]
fn history_pages_back_through_each_rating_and_a_rebuild_keeps_it() {
    let server = Server::start();
    let [ada, bijan] = ["Ada", "Bijan"].map(|name| server.player(name));
    let mut expected = Vec::new();
    for (winner, loser) in [(&ada, &bijan), (&ada, &bijan), (&bijan, &ada)] {
        let game = winner.beat(loser);
        let now = &ada.get("/v1/players/me").is(200)["ratings"][0];
        expected.insert(
            0,
            json!({
                "match": game.id(), "at": game["updated_at"],
                "rating": now["rating"], "mu": now["mu"], "sigma": now["sigma"],
            }),
        );
    }
    let (page, record) = (history(&ada, "?limit=2"), records(&ada));
    assert_eq!(list(&page["items"]), &expected[..2]);

    server.database.execute("DELETE FROM rating_history; UPDATE records SET wins = 9").unwrap();
    server.database.run(&["rebuild"]).ends(0, "3 matches");
    let rest = history(&ada, &format!("?limit=1&cursor={}", text(&page["next_cursor"])));
    assert_eq!((rest, records(&ada)), (json!({"items": [expected[2]]}), record));

    for route in ["ratings", "records"] {
        ada.get(&format!("/v1/players/{}/{route}/chess", ada.id)).refused(404, "not_found");
        ada.get(&format!("/v1/players/{}/{route}/orchard", "1".repeat(32)))
            .refused(404, "not_found");
    }
    ada.get(&format!("/v1/players/{}/ratings/orchard?cursor=soon", ada.id)).blames("cursor");
}

#[test]
fn ratings_taken_over_in_an_upgrade_are_counted_anew_with_their_history_and_records() {
    let mut server = Server::start();
    let [ada, bijan] = ["Ada", "Bijan"].map(|name| server.player(name));
    ada.beat(&bijan);
    let answers = || (ada.get(BOARD).is(200), history(&ada, ""), records(&ada));
    let counted = answers();
    assert_eq!(counted.0["method"], "weng_lin_tau");
    server.stop();
    let inherit =
        "UPDATE checkpoints SET generation = 9 WHERE name IN ('rating_method', 'recount');
        UPDATE player_ratings SET matches = 9; DELETE FROM rating_history; DELETE FROM records";
    let database = server.database.clone();
    database.execute(inherit).unwrap();
    database.refusing_inserts("rating_history", || {
        server.restart();
        let meanwhile = ada.get(BOARD).is(200);
        assert_eq!((meanwhile.get("method"), &meanwhile["items"][0]["matches"]), (None, &json!(9)));
    });
    eventually("all is counted again", || answers() == counted);
}

#[test]
fn records_count_public_unseeded_matches_of_two_seats_by_opponent() {
    let server = Server::start();
    let [ada, bijan] = ["Ada", "Bijan"].map(|name| server.player(name));
    let resign = |kinds: &[&str], terms: Value| {
        let game = ada.create_with(seats("orchard", kinds), &terms);
        ada.post(&game.path("/resign"), &json!({"seat": 0})).is(200);
        eventually("it is over", || ada.look(&game).is_over());
    };
    resign(&["me", "easy"], json!({"seed": SEED, "visibility": "public"}));
    resign(&["me", "easy"], json!({"visibility": "unlisted"}));
    resign(&["me", "easy", "easy"], json!({}));
    resign(&["me", "me"], json!({}));
    resign(&["me", "hard"], json!({}));
    let won = u8::from(ada.play_briefly(&json!({}))["result"]["ranks"][0] == 1);
    for (winner, loser) in [(&ada, &bijan), (&ada, &bijan), (&bijan, &ada)] {
        winner.beat(loser);
    }
    let bots = [("easy", 0, 0), ("medium", 1, won), ("hard", 1, 0)]
        .map(|(level, matches, wins)| json!({"level": level, "matches": matches, "wins": wins}));
    let expected = json!({"game": "orchard", "people": {"matches": 3, "wins": 2}, "bots": bots});
    assert_eq!(records(&ada), expected);
    assert_eq!(records(&bijan)["people"], json!({"matches": 3, "wins": 1}));
}
