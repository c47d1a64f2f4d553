//! Previews and turns.

use crate::support::*;

fn orchard(verb: &str, color: &str) -> Value {
    json!({"type": format!("orchard.{verb}"), "color": color})
}

fn end_turn() -> Value {
    json!({"type": "orchard.end_turn"})
}

fn seeded(player: &Client, game: &str) -> Match {
    player.create_with(hot_seat(game), &json!({"seed": SEED}))
}

#[test]
fn a_preview_stores_nothing_and_is_the_outcome_whenever_it_is_certain() {
    let server = Server::start();
    let ada = server.player("Ada");
    for (name, version, _) in editions() {
        let terms = json!({"seed": SEED, "rules_version": version});
        let (mut game, mut certain) =
            (ada.create_with(hot_seat(name.as_str()), &terms), Vec::new());
        for _ in 0..24 {
            game = ada.look(&game);
            let single = game.some_move().unwrap();
            let request = json!({"seat": single["seat"], "moves": [single["move"]]});
            let preview = ada.post(&game.path("/previews"), &request).is(200);
            game = Match(ada.post(&game.path("/moves"), &single).is(200));
            certain.push(preview["certain"] == true);
            if preview["certain"] == true {
                for field in ["view", "scores", "to_move", "legal_moves"] {
                    assert_eq!(preview[field], game[field]);
                }
                let told = format!("/events?after={}&seat={}", game.seq() - 1, game["seat"]);
                assert_eq!(preview["effects"], ada.items(&game.path(&told))[0]["effects"]);
            }
        }
        assert!(certain.contains(&true) && certain.contains(&false), "{name}");
        assert_eq!(game.seq(), 2 + 24);
    }
}

#[test]
fn matches_that_look_alike_give_the_same_previews_and_each_sample_its_own() {
    let server = Server::start();
    let ada = server.player("Ada");
    let games = [seeded(&ada, "keyflower"), ada.create(&hot_seat("keyflower"))];
    let previews = games.map(|game| {
        let pick = |sample| json!({"seat": 0, "moves": [game["legal_moves"][0]], "sample": sample});
        [0, 1, 2, 3].map(|sample| ada.post(&game.path("/previews"), &pick(sample)).is(200))
    });
    assert_eq!(previews[0], previews[1]);
    assert!(previews[0].iter().any(|preview| *preview != previews[0][0]));
}

#[test]
fn only_a_seat_of_a_match_in_play_may_preview_and_a_refusal_names_its_move() {
    let server = Server::start();
    let (ada, bob) = (server.player("Ada"), server.player("Bob"));
    let game = ada.create(&seats("orchard", &["me", "open"]));
    let preview = |who: &Client, request: Value| who.post(&game.path("/previews"), &request);
    preview(&ada, json!({"moves": []})).refused(409, "match_not_playing");
    bob.ask("join", &game).is(200);
    let now = ada.look(&game);
    let take = &now["legal_moves"][0];

    assert_eq!(preview(&ada, json!({"moves": []})).is(200)["view"], now["view"]);
    preview(&bob, json!({"seat": 0, "moves": []})).refused(403, "not_your_seat");
    preview(&server.player("Eve"), json!({"moves": []})).refused(403, "not_your_seat");
    preview(&server.operator(), json!({"seat": 0, "moves": []})).refused(403, "forbidden");
    preview(&server.stranger(), json!({"moves": []})).refused(401, "unauthorized");
    let twice = preview(&ada, json!({"moves": [take, take]})).refused(422, "illegal_move");
    assert_eq!((text(&twice["field"]), text(&twice["rule"])), ("moves[1]", "O3"));
    let beyond = preview(&ada, json!({"moves": [take, end_turn(), take]}));
    assert_eq!(beyond.refused(409, "not_your_turn")["field"], "moves[2]");
    preview(&ada, json!({"moves": [], "sample": -1})).blames("sample");
    preview(&ada, json!({"moves": [], "sample": 1_u64 << 53})).blames("sample");
}

#[test]
fn a_bad_list_of_moves_changes_nothing() {
    let server = Server::start();
    let ada = server.player("Ada");
    let game = seeded(&ada, "orchard");
    let take = &game["legal_moves"][0];
    for route in ["/previews", "/turns"] {
        let send = |moves| ada.post(&game.path(route), &json!({"seat": 0, "moves": moves}));
        send(json!(vec![take; 33])).blames("moves");
        send(take.clone()).blames("moves");
        send(json!([take, orchard("sell", "plaid")])).blames("moves[1].color");
        send(json!([take, {"type": "keyflower.pass"}])).blames("moves[1].type");
        send(json!([take, [take]])).blames("moves[1]");
        send(json!([take, null])).blames("moves[1]");
    }
    let turn = |request| ada.post(&game.path("/turns"), &request);
    turn(json!({"seat": 0, "moves": []})).blames("moves");
    turn(json!({"seat": 0, "moves": [end_turn(), take]})).refused(422, "illegal_move");
    turn(json!({"seat": 0, "moves": [take], "expected_seq": 1})).refused(409, "stale_seq");
    assert_eq!(ada.look(&game), game);
}

#[test]
fn the_moves_before_a_refusal_stand() {
    let server = Server::start();
    let ada = server.player("Ada");
    let game = seeded(&ada, "orchard");
    let moves = json!([game["legal_moves"][0], orchard("sell", "red"), end_turn()]);
    let turn = ada.post(&game.path("/turns"), &json!({"seat": 0, "moves": moves})).is(200);
    assert_eq!((&turn["played"], &turn["match"]), (&json!(1), &ada.look(&game).0));
    let alone = ada.post(&game.path("/moves"), &json!({"seat": 0, "move": moves[1]}));
    assert_eq!(turn["refusal"], alone.refused(422, "illegal_move"));
}

#[test]
fn a_refusal_inside_a_turn_is_in_the_language_that_is_asked_for() {
    let server = Server::start();
    let ada = server.player("Ada");
    let game = seeded(&ada, "orchard");
    let ada = ada.with("idempotency-key", "turn");
    let request = json!({"seat": 0, "moves": [game["legal_moves"][0], end_turn(), end_turn()]});
    let detail = |language| {
        let turn = ada.with("accept-language", language).post(&game.path("/turns"), &request);
        turn.is(200)["refusal"]["detail"].clone()
    };
    assert_eq!(detail("fa"), "نوبت شما نیست");
    assert_eq!(detail("en"), "seat 0 is not to move; wait until it is in `to_move`");
}

#[test]
fn a_match_played_in_turns_verifies_and_every_turn_can_be_retried_on_another_node() {
    let mut server = Server::start();
    let ada = server.player("Ada");
    let mut answers = Vec::new();
    for (name, size) in [("orchard", 1), ("orchard", 3), ("seasons_of_rice", 3)] {
        let vector = &vector(name)[0];
        let players = vec!["me"; list(&vector["scores"]).len()];
        let terms = json!({"seed": vector["seed"], "options": vector["options"]});
        let game = ada.create_with(seats(name, &players), &terms);
        let mut steps = list(&vector["steps"]);
        while let [first, ..] = steps {
            let own = steps.iter().take(size).take_while(|it| it["seat"] == first["seat"]).count();
            // The others' moves come too, and are refused.
            let moves = each(&steps[..steps.len().min(size)], "/move");
            let request = json!({"seat": first["seat"], "moves": moves});
            let author = ada.with("idempotency-key", &answers.len().to_string());
            let turn = author.post(&game.path("/turns"), &request).is(200);
            assert_eq!(turn["played"], own);
            assert_eq!(turn["refusal"].is_object(), own < list(&moves).len());
            answers.push((author, game.path("/turns"), request, turn));
            steps = &steps[own..];
        }
        assert_eq!(ada.look(&game)["result"]["scores"], vector["scores"]);
        Run::fed(&["verify", "-"], ada.export(&game).to_string()).ends(0, "valid");
    }
    server.restart();
    for (author, path, request, turn) in &answers {
        assert_eq!(author.post(path, request).is(200), *turn);
    }
    let (author, path, ..) = &answers[0];
    author
        .post(path, &json!({"seat": 0, "moves": [end_turn()]}))
        .refused(422, "idempotency_key_reused");
}
