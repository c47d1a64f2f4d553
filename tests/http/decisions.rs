//! `kharman decisions`.

use kharman_domain::time::Timestamp;

use crate::support::*;

fn rows(run: &Run) -> Vec<Value> {
    let rows = run.output.lines().filter(|line| line.starts_with('{'));
    rows.map(|row| serde_json::from_str(row).unwrap()).collect()
}

fn inside(cell: &Value) -> Value {
    serde_json::from_str(text(cell)).unwrap()
}

#[test]
fn a_row_holds_what_the_server_showed_that_seat() {
    let server = Server::start();
    let ada = server.player("Ada");
    for (name, version, _) in editions() {
        let terms = json!({"seed": SEED, "rules_version": version});
        let game = ada.finish(&ada.create_with(seats(name.as_str(), &["me", "easy"]), &terms));
        let rows = rows(&Run::fed(&["decisions", "-"], ada.export(&game).to_string()).ends(0, ""));
        assert_eq!(each(&rows, "/seq"), each(&ada.items(&game.path("/timeline")), "/seq"));
        assert!(rows.len() > 20, "{name}");
        for row in rows.iter().step_by(7) {
            let (seat, before) = (&row["seat"], row["seq"].as_u64().unwrap() - 1);
            let seen = ada.get(&game.path(&format!("?seat={seat}&at={before}"))).is(200);
            let event = &ada.items(&game.path(&format!("/events?seat={seat}&after={before}")))[0];
            assert_eq!(inside(&row["view"]), seen["view"]);
            assert_eq!(inside(&row["legal_moves"]), seen["legal_moves"]);
            assert_eq!(inside(&row["move"]), event["data"]["move"]);
            assert_eq!(inside(&row["effects"]), event["effects"]);

            let index = usize::from(seat == 1);
            let who = [json!(["player", ada.id, ""]), json!(["bot", "", "easy"])];
            assert_eq!(json!([row["kind"], row["player"], row["level"]]), who[index]);
            assert_eq!(row["score"], game["result"]["scores"][index]);
            assert_eq!(row["rank"], game["result"]["ranks"][index]);
        }
    }
}

#[test]
fn a_fork_marks_the_moves_that_it_took_over() {
    let server = Server::start();
    let ada = server.player("Ada");
    let parent = ada.play_briefly(&json!({"seed": SEED}));
    let request = json!({"at": 4, "seats": hot_seat("orchard")["seats"]});
    let fork = ada.finish(&Match(ada.post(&parent.path("/forks"), &request).is(201)));
    let rows = rows(&Run::fed(&["decisions", "-"], ada.export(&fork).to_string()).ends(0, ""));
    assert_eq!(each(&rows[..3], "/inherited"), json!([true, true, false]));
    assert_eq!(each(&rows[..2], "/number"), json!([1, 2]));
}

#[test]
fn repeated_aborted_and_invalid_matches_are_left_out() {
    let server = Server::start();
    let ada = server.player("Ada");
    let export = ada.export(&ada.play_briefly(&json!({})));
    let open = ada.create(&seats("orchard", &["me", "open"]));
    let aborted = ada.export(&Match(ada.ask("abort", &open).is(200)));
    let mut forged = export.clone();
    forged["events"][2]["data"]["seat"] = json!(1);

    let alone = rows(&Run::fed(&["decisions", "-"], export.to_string()).ends(0, ""));
    let mixed = format!("{aborted}\n{forged}\n{export}\n{export}\n");
    let run = Run::fed(&["decisions", "-"], &mixed).ends(1, "line 2: left out as invalid");
    assert_eq!(rows(&run.ends(1, "line 1: left out, since")), alone);
    Run::fed(&["decisions", "-", "--match", open.id()], format!("{aborted}{export}"))
        .ends(2, "no finished match with");
    Run::fed(&["decisions", "-"], &export.to_string()[..99]).ends(2, "cut short");
}

#[test]
fn seats_that_decide_at_once_are_each_timed_from_the_start_of_their_own_decision() {
    let server = Server::start();
    let ada = server.player("Ada");
    let game = (0..3).fold(ada.create(&hot_seat("villagers")), |game, _| {
        std::thread::sleep(std::time::Duration::from_millis(3));
        ada.step(&game)
    });
    ada.post(&game.path("/resign"), &json!({"seat": 0})).is(200);
    let export = ada.export(&game);
    let rows = rows(&Run::fed(&["decisions", "-"], export.to_string()).ends(0, ""));
    let times =
        list(&export["events"]).iter().skip_while(|it| it["data"]["type"] != "match_started");
    let times: Vec<_> = times.map(|event| text(&event["at"])).collect();
    assert_eq!(each(&rows, "/at"), json!(times[1..4]));

    let millis = |index: usize| times[index].parse::<Timestamp>().unwrap().millis();
    let seconds = |from, to| f64::from(i32::try_from(millis(to) - millis(from)).unwrap()) / 1000.0;
    // Both plans are timed from the deal, and the first turn from the second plan.
    assert_eq!(each(&rows, "/seconds"), json!([seconds(0, 1), seconds(0, 2), seconds(2, 3)]));
}
