//! Whole matches, and reading them back.

use std::process::Command;

use crate::support::*;

#[test]
fn the_walk_through_in_the_readme_does_what_it_says() {
    let server = Server::start();
    let readme = read("README.md");
    let block = |heading: &str| {
        let rest = readme.split_once(&format!("## {heading}\n\n```sh\n")).unwrap().1;
        rest.split("```").next().unwrap().replace("127.0.0.1:8080", &server.address())
    };
    let command = format!("kharman() {{ '{}' \"$@\"; }}\n", env!("CARGO_BIN_EXE_kharman"));
    let script = [command, block("Write a client"), block("Audit and analyse")].concat();
    let folder = tempfile::tempdir().unwrap();
    let mut shell = Command::new("sh");
    shell.args(["-ec", &script]).current_dir(&folder).env("no_proxy", "127.0.0.1");
    let output = Run::of(&mut shell).ends(0, "1 match, 1 new").ends(0, "valid: ").output;
    let answers: Vec<Value> = output.lines().filter_map(|line| line.parse().ok()).collect();
    assert_eq!(each(&answers, "/seq"), json!([3, 4, null, 6, 4]));
    assert_eq!(answers[2]["rule"], "O3");
}

#[test]
fn a_reference_match_of_each_game_replays_exactly() {
    let server = Server::start();
    let host = server.player("Host");
    for game in GAMES {
        let vector = &vector(game)[0];
        let players = usize::try_from(vector["players"].as_u64().unwrap()).unwrap();
        let terms =
            json!({"seed": vector["seed"], "options": vector["options"], "rules_version": 1});
        let mut now = host.create_with(seats(game, &vec!["me"; players]), &terms);
        for step in list(&vector["steps"]) {
            let seen = host.get(&now.path(&format!("?seat={}", step["seat"]))).is(200);
            let legal = list(&seen["legal_moves"]);
            assert_eq!(seen["to_move"], step["to_move"]);
            assert_eq!(legal.len(), step["legal_count"]);
            assert!(step["legal"].as_array().into_iter().flatten().all(|it| legal.contains(it)));
            let request = json!({"seat": step["seat"], "move": step["move"]});
            now = Match(host.post(&now.path("/moves"), &request).is(200));
            assert_eq!(now["scores"], step["scores"]);
        }
        let result = &now["result"];
        assert_eq!((&result["scores"], &result["ranks"]), (&vector["scores"], &vector["ranks"]));
        for (seat, score) in list(&result["scores"]).iter().enumerate() {
            let points = list(&result["breakdown"]).iter().map(|it| it["points"][seat].as_i64());
            assert_eq!(points.sum::<Option<i64>>(), score.as_i64());
        }
        let timeline = host.items(&now.path("/timeline"));
        assert_eq!(each(&timeline, "/scores"), each(list(&vector["steps"]), "/scores"));
        assert_eq!(host.events(&now).last().unwrap()["hash"], now["head"]);
    }
}

#[test]
fn every_past_position_reads_as_it_was_served_live_also_after_a_kill() {
    let mut server = Server::start();
    let viewers = [server.player("Ada"), server.player("Bijan"), server.stranger()];
    let [ada, bijan, _] = &viewers;
    let mut now = ada.create(&seats("orchard", &["me", "open"]));
    let mut shown = Vec::new();
    loop {
        shown.extend(viewers.iter().map(|viewer| (viewer, viewer.look(&now))));
        now = match now["to_move"][0].as_u64() {
            _ if now.is_over() => break,
            None => Match(bijan.ask("join", &now).is(200)),
            Some(0) => ada.step(&ada.look(&now)),
            Some(_) => bijan.step(&bijan.look(&now)),
        };
        if now.seq() == 40 {
            server.restart();
        }
    }
    server.restart();
    for (viewer, then) in shown {
        assert_eq!(viewer.get(&then.path(&format!("?at={}", then.seq()))).is(200), then.0);
    }
    ada.get(&now.path("?at=0")).blames("at");
    ada.get(&now.path(&format!("?at={}", now.seq() + 1))).blames("at");
}

#[test]
fn events_page_by_seq_and_their_times_never_decrease() {
    let server = Server::start();
    let ada = server.player("Ada");
    let done = ada.play_briefly(&json!({}));
    let all = ada.events(&done);
    assert_eq!(each(&all, "/seq"), json!((1..=done.seq()).collect::<Vec<_>>()));
    assert!(all.is_sorted_by_key(|event| text(&event["at"])));
    assert_eq!(ada.items(&done.path("/events?after=2&limit=3")), all[2..5]);
    assert!(ada.items(&done.path(&format!("/events?after={}", done.seq()))).is_empty());
    ada.get(&done.path("/events?limit=1001")).blames("limit");
}

#[test]
fn the_catalogue_has_every_game_with_its_cards_and_the_very_rulebooks() {
    let server = Server::start();
    let anyone = server.stranger();
    assert_eq!(each(&anyone.items("/v1/games"), "/id"), json!(GAMES));
    for (game, version, suffix) in editions() {
        let get =
            |rest: &str| anyone.get(&format!("/v1/games/{game}{rest}rules_version={version}"));
        assert!(!list(&get("?").is(200)["cards"]).is_empty());
        for lang in ["en", "fa"] {
            let file = format!("domain/src/games/{game}/rules{suffix}.{lang}.md");
            assert_eq!(get(&format!("/rules?lang={lang}&")).is(200)["text"], read(&file));
        }
    }
    anyone.get("/v1/games/chess").refused(404, "not_found");
    anyone.get("/v1/games/orchard?rules_version=2").blames("rules_version");
    anyone.get("/v1/games/orchard/rules?lang=de").blames("lang");
}

#[test]
fn a_finished_match_that_was_read_at_one_event_keeps_its_secrets_if_its_end_is_lost() {
    let server = Server::start();
    let (ada, stranger) = (server.player("Ada"), server.stranger());
    let game = ada.create(&hot_seat("villagers"));
    ada.post(&game.path("/resign"), &json!({"seat": 0})).is(200);
    let revealed = game.path(&format!("?at={}&reveal=true", game.seq()));
    assert_eq!(stranger.get(&revealed).is(200), stranger.get(&revealed).is(200));

    server.database.tamper(&format!("DELETE FROM events WHERE seq > {}", game.seq()));
    stranger.get(&revealed).refused(403, "forbidden");
}
