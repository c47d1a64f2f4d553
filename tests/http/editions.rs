//! A later edition of a game, from its catalogue to its statistics.

use crate::support::*;

#[test]
fn each_edition_has_its_own_cards() {
    let server = Server::start();
    let fountain = |query: &str| {
        let game = server.stranger().get(&format!("/v1/games/keyflower{query}")).is(200);
        assert_eq!(game["rules_versions"], json!([1, 2]));
        let card = list(&game["cards"]).iter().find(|card| card["id"] == "fountain");
        card.unwrap()["numbers"]["points"].clone()
    };
    assert_eq!(["", "?rules_version=1", "?rules_version=2"].map(fountain), [6, 4, 6]);
    server.stranger().get("/v1/games/keyflower?rules_version=3").blames("rules_version");
}

#[test]
fn a_match_keeps_its_edition_through_a_restart_a_fork_its_export_and_the_statistics() {
    let mut server = Server::start();
    let ada = server.player("Ada");
    let table = seats("villagers", &["me", "easy", "easy"]);
    let first = ada.create_with(table.clone(), &json!({"rules_version": 1}));
    assert_eq!(each(list(&first["view"]["seats"]), "/score"), json!([0, 0, 0]));
    let opening = ada.create_with(table, &json!({"rules_version": 2}));
    let huts = each(list(&opening["view"]["seats"]), "/score");
    assert_eq!(huts, json!([0, 1, 1]));

    server.stop();
    server.restart();
    let done = ada.finish(&ada.look(&opening));
    let request = json!({"at": opening.seq(), "seats": vec![json!({"kind": "me"}); 3]});
    let fork = ada.post(&done.path("/forks"), &request).is(201);
    assert_eq!(fork["rules_version"], 2);
    assert_eq!(each(list(&fork["view"]["seats"]), "/score"), huts);
    Run::fed(&["verify", "-"], ada.export(&done).to_string()).ends(0, "valid");

    let counted = |query| ada.get(&format!("/v1/stats/villagers{query}")).is(200)["matches"].take();
    eventually("the match is counted", || counted("?rules_version=2") == 1);
    assert_eq!(counted("?rules_version=1"), 0);
    let exported = |query| ada.get(&format!("/v1/exports{query}")).lines().len();
    eventually("the match is exported", || exported("?rules_version=2") == 1);
    assert_eq!(["?rules_version=1", "?rules_version=all"].map(exported), [0, 1]);
}

#[test]
fn simulate_plays_the_edition_that_it_is_asked_for() {
    let simulate = |version| {
        let flags = ["--bots", "medium,medium", "--matches", "8", "--seed", SEED, "--json"];
        let mut command = kharman(&["simulate", "--game", "keyflower", "--rules-version", version]);
        Run::of(command.args(flags))
    };
    let [first, second] =
        ["1", "2"].map(|it| simulate(it).ends(0, "").output.parse::<Value>().unwrap());
    assert_eq!([&first["rules_version"], &second["rules_version"]], [1, 2]);
    assert!(second["mean_worst"].as_f64() > first["mean_worst"].as_f64());
    simulate("3").ends(2, "the latest rules of keyflower are version 2");
}
