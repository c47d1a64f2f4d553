//! Reviews, on a server and offline.

use crate::support::*;

fn review(client: &Client, of: &Match) -> Value {
    let path = of.path("/review");
    eventually("the review is made", || client.get(&path).status != 202);
    client.get(&path).is(200)
}

fn chances(item: &Value) -> Vec<f64> {
    list(&item["win_chances"]).iter().map(|chance| chance.as_f64().unwrap()).collect()
}

#[test]
fn a_review_is_made_when_asked_for_and_is_then_kept() {
    let mut server = Server::start();
    let ada = server.player("Ada");
    let game = ada.play_briefly(&json!({"seed": SEED}));
    let first = ada.get(&game.path("/review"));
    assert_eq!((first.status, first.header("retry-after")), (202, "1"));

    let made = review(&ada, &game);
    let (items, timeline) = (list(&made["items"]), ada.items(&game.path("/timeline")));
    assert_eq!(each(items, "/seq"), each(&timeline, "/seq"));
    assert_eq!(each(items, "/seat"), each(&timeline, "/seat"));
    for item in items {
        assert!((chances(item).iter().sum::<f64>() - 1.0).abs() < 1e-9, "{item}");
        assert_eq!(item["loss"] != 0.0, item["best"].is_object(), "{item}");
    }
    let won: Vec<_> = chances(items.last().unwrap()).iter().map(|&it| it > 0.0).collect();
    assert_eq!(won, list(&game["result"]["ranks"]).iter().map(|it| it == 1).collect::<Vec<_>>());

    server.stop();
    server.restart();
    assert_eq!(ada.get(&game.path("/review")).is(200), made);
}

#[test]
fn only_a_finished_match_that_the_caller_can_see_is_reviewed() {
    let server = Server::start();
    let (ada, bob) = (server.player("Ada"), server.player("Bob"));
    let live = ada.step(&ada.create(&hot_seat("orchard")));
    let aborted = ada.create(&seats("orchard", &["me", "open"]));
    ada.ask("abort", &aborted).is(200);
    for game in [live, aborted] {
        ada.get(&game.path("/review")).refused(409, "match_not_finished");
    }
    let private = ada.play_briefly(&json!({"visibility": "private"}));
    review(&ada, &private);
    bob.get(&private.path("/review")).refused(404, "not_found");
}

#[test]
fn a_seat_that_has_forfeited_has_no_chance_and_nothing_to_lose() {
    let server = Server::start();
    let ada = server.player("Ada");
    let terms = json!({"options": {"target_score": 1}});
    let game = ada.create_with(seats("orchard", &["me", "medium", "medium"]), &terms);
    ada.ask("resign", &game).is(200);
    eventually("the bots finish", || ada.look(&game).is_over());
    let made = review(&ada, &game);
    assert!(!list(&made["items"]).is_empty());
    for item in list(&made["items"]) {
        assert!(item["win_chances"][0] == 0.0 && (item["seat"] != 0 || item["loss"] == 0.0));
    }
}

#[test]
fn more_reviews_than_one_caller_may_queue_are_all_made_in_the_end() {
    let server = Server::start();
    let ada = server.player("Ada");
    let resigned = |_| {
        let game = ada.create(&seats("orchard", &["me", "easy"]));
        Match(ada.ask("resign", &game).is(200))
    };
    let games: Vec<_> = (0..7).map(resigned).collect();
    for game in &games {
        assert_eq!(ada.get(&game.path("/review")).status, 202);
    }
    for game in &games {
        assert_eq!(review(&ada, game), json!({"match": game.id(), "items": []}));
    }
}

#[test]
fn a_review_that_fails_says_so_on_every_node_until_it_can_be_made() {
    let mut server = Server::start();
    let ada = server.player("Ada");
    let game = Match(ada.ask("resign", &ada.create(&seats("orchard", &["me", "easy"]))).is(200));
    let path = game.path("/review");
    server.database.refusing_inserts("reviews", || {
        eventually("the review fails", || ada.get(&path).status != 202);
        // A review that is still in the queue would be made after the restart.
        eventually("it has left the queue", || server.database.count("review_queue") == 0);
    });
    server.restart();
    let failed = ada.get(&path);
    assert_eq!(failed.refused(503, "unavailable")["cause"], "internal");
    assert_eq!(failed.header("retry-after"), "10");

    server.database.execute("UPDATE review_failures SET failed_at = 0").unwrap();
    eventually("another attempt succeeds", || ada.get(&path).status == 200);
    eventually("the failure is forgotten", || server.database.count("review_failures") == 0);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn another_node_makes_the_review_that_a_dead_one_was_asked_for() {
    let [mut one, other] = Server::pair();
    let ada = one.player("Ada");
    let game = ada.play_briefly(&json!({}));
    one.kill();
    let id = game.id();
    other
        .database
        .execute(&format!("INSERT INTO review_queue VALUES ('{id}', '', '', 0)"))
        .unwrap();
    let is_made = "SELECT 1 / count(*) FROM reviews";
    eventually("the review is stored", || other.database.execute(is_made).is_ok());
    assert_eq!(ada.at(&other).get(&game.path("/review")).is(200)["match"], id);
}

#[test]
fn the_command_line_gives_the_same_review() {
    let server = Server::start();
    let ada = server.player("Ada");
    let game = ada.play_briefly(&json!({}));
    let made = review(&ada, &game);
    let export = ada.export(&game).to_string();
    let offline = Run::fed(&["review", "-", "--json"], &export).ends(0, "");
    assert_eq!(serde_json::from_str::<Value>(&offline.output).unwrap(), made);
    Run::fed(&["review", "-"], &export).ends(0, "Seat 0 takes");
}

#[test]
fn the_command_line_names_a_better_move_as_the_server_labels_it() {
    let server = Server::start();
    let ada = server.player("Ada");
    let game = ada.play_briefly(&json!({"seed": SEED}));
    let made = review(&ada, &game);
    let item = list(&made["items"]).iter().find(|it| it["best"].is_object()).unwrap();
    let (seat, before) = (&item["seat"], item["seq"].as_u64().unwrap() - 1);
    let seen = ada.get(&game.path(&format!("?seat={seat}&at={before}&lang=en"))).is(200);
    let index = list(&seen["legal_moves"]).iter().position(|it| *it == item["best"]).unwrap();
    let better = format!("Better: {}", text(&seen["move_texts"][index]));
    let told = Run::fed(&["review", "-"], ada.export(&game).to_string()).ends(0, &better);
    assert!(!told.output.contains('{'), "{told:?}");
}
