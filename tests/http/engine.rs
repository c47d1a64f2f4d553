//! `kharman engine`.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use crate::support::*;

struct Engine(Child, BufReader<ChildStdout>);

impl Engine {
    fn start() -> Self {
        let mut command = kharman(&["engine"]);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        Self(child, output)
    }

    fn send(&mut self, line: &str) -> Value {
        self.0.stdin.as_ref().unwrap().write_all(format!("{line}\n").as_bytes()).unwrap();
        let mut answer = String::new();
        self.1.read_line(&mut answer).unwrap();
        answer.parse().unwrap()
    }

    #[track_caller]
    fn ask(&mut self, op: &str, mut request: Value) -> Value {
        request["op"] = op.into();
        let answer = self.send(&request.to_string());
        assert!(answer["error"].is_null(), "{answer}");
        answer
    }

    fn view(&mut self, of: &Value, mut sight: Value) -> Value {
        sight["position"] = of["position"].clone();
        self.ask("view", sight)["view"].take()
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        self.0.stdin = None;
        self.0.wait().ok();
    }
}

#[test]
fn it_plays_a_reference_match_of_every_edition() {
    let mut engine = Engine::start();
    for (game, version, suffix) in editions() {
        let vector = vector(&format!("{game}{suffix}")).swap_remove(0);
        let terms = ["game", "players", "seed", "options"].map(|it| (it, vector[it].clone()));
        let terms = terms.into_iter().chain([("rules_version", json!(version))]);
        let mut now = engine.ask("deal", terms.collect());
        for step in list(&vector["steps"]) {
            let mut request = json!({"position": now["position"], "seat": step["seat"]});
            let listed = engine.ask("list", request.clone());
            assert_eq!(list(&listed["legal_moves"]).len(), step["legal_count"]);
            request["move"] = step["move"].clone();
            now = engine.ask("apply", request);
            assert_eq!(now["scores"], step["scores"]);
        }
        assert_eq!((&now["ranks"], &now["to_move"]), (&vector["ranks"], &json!([])));
    }
}

#[test]
fn it_imagines_a_live_match_as_previews_do_and_loads_it_from_its_export() {
    let (server, mut engine) = (Server::start(), Engine::start());
    let ada = server.player("Ada");
    for (name, version, _) in editions() {
        let opening = ada.create_with(hot_seat(name.as_str()), &json!({"rules_version": version}));
        let game = (0..9).fold(opening, |game, _| ada.step(&game));
        let game = ada.look(&game);
        let (seat, play) = (&game["seat"], &game["legal_moves"][0]);
        let imagined = engine.ask("imagine", json!({"match": game.0, "sample": 7}));
        assert_eq!(imagined["legal_moves"], game["legal_moves"]);
        let request = json!({"position": imagined["position"], "move": 0, "effects": true});
        let after = engine.ask("apply", request);
        let request = json!({"seat": seat, "moves": [play], "sample": 7});
        let preview = ada.post(&game.path("/previews"), &request).is(200);
        assert_eq!(engine.view(&after, json!({"seat": seat})), preview["view"]);
        assert_eq!(after["effects"], preview["effects"]);

        server.operator().ask("abort", &game).is(200);
        let loaded = engine.ask("load", json!({"export": ada.export(&game), "at": 6}));
        let then = ada.get(&game.path("?at=6&reveal=true")).is(200);
        assert_eq!(engine.view(&loaded, json!({"reveal": true})), then["view"]);
        let beyond = json!({"op": "load", "export": ada.export(&game), "at": 99});
        assert_eq!(
            engine.send(&beyond.to_string())["error"],
            "`at`: this match has events 1 to 12"
        );
    }
}

#[test]
fn copies_redeals_and_playouts_leave_the_original_alone() {
    let mut engine = Engine::start();
    let start = engine.ask("deal", json!({"game": "orchard", "seed": SEED}));
    let all = engine.view(&start, json!({"reveal": true}));
    let moved = engine.ask("apply", json!({"position": 1, "move": 0, "copy": true}));
    let twin = engine.ask("copy", json!({"position": 1}));
    assert_eq!((&moved["position"], &twin["position"]), (&json!(2), &json!(3)));
    engine.ask("redeal", json!({"position": 3, "seat": 0}));
    assert_eq!(engine.view(&twin, json!({"seat": 0})), engine.view(&start, json!({"seat": 0})));
    assert_ne!(engine.view(&twin, json!({"reveal": true})), all);

    let mut play_out = |position, redeal| {
        let request = json!({"position": position, "playouts": 20, "move": 1, "redeal": redeal});
        engine.ask("play_out", request)
    };
    let blind = play_out(1, true);
    assert_eq!(play_out(3, true), blind);
    assert_ne!(play_out(3, false), play_out(1, false));
    let wins: f64 = list(&blind["win_shares"]).iter().filter_map(Value::as_f64).sum();
    assert!((wins - 1.0).abs() < 1e-9 && blind["moves"].as_u64() > Some(20 * 30), "{blind}");
    assert_eq!(engine.view(&start, json!({"reveal": true})), all);
    assert_eq!(engine.ask("drop", json!({"position": 3})), json!({"held": 2}));
}

#[test]
fn a_brief_answer_counts_the_legal_moves_and_is_otherwise_the_same() {
    let mut engine = Engine::start();
    engine.ask("deal", json!({"game": "keyflower", "seed": SEED}));
    let brief = engine.ask("apply", json!({"position": 1, "move": 0, "brief": true}));
    let mut full = engine.ask("list", json!({"position": 1}));
    let moves = full.as_object_mut().unwrap().remove("legal_moves").unwrap();
    full["legal_count"] = list(&moves).len().into();
    assert_eq!((&brief, &brief["legal_count"]), (&full, &json!(5)));
}

#[test]
fn a_bad_request_gets_an_error_line_and_changes_nothing() {
    let mut engine = Engine::start();
    assert!(text(&engine.send("x")["error"]).starts_with("bad JSON"));
    let start = engine.ask("deal", json!({"game": "orchard", "seed": SEED}));
    let mut forged = engine.view(&start, json!({"seat": 0}));
    forged["deck_size"] = 3.into();
    let seen = json!({"game": "orchard", "rules_version": 1, "options": {}, "seats": [0, 1], "view": forged});
    let forged = json!({"op": "imagine", "match": seen}).to_string();
    let faults = [
        ("[]", "a request is an object"),
        ("{}", "`op`: expected deal"),
        (&"9".repeat(9 << 20), "at most 8388608 bytes"),
        (r#"{"op": "deal", "game": "chess"}"#, "`game`: no such game"),
        (r#"{"op": "deal", "game": "orchard", "players": 9}"#, "`players`: orchard is for 2 to 4"),
        (r#"{"op": "list", "position": 2}"#, "there is no position 2"),
        (r#"{"op": "list", "position": 1, "seat": 2}"#, "seats 0 to 1"),
        (r#"{"op": "list", "position": 1, "set": 0}"#, "unknown field `set`"),
        (r#"{"op": "apply", "position": 1, "move": 99}"#, "legal moves, counted from 0"),
        (r#"{"op": "apply", "position": 1, "move": {"type": "orchard.end_turn"}}"#, "(O3)"),
        (r#"{"op": "apply", "position": 1, "move": {"type": "keyflower.pass"}}"#, "keyflower"),
        (r#"{"op": "play_out", "position": 1, "playouts": 0}"#, "`playouts`: expected 1 to"),
        (r#"{"op": "load", "export": {}}"#, "`export`"),
        (&forged, "`match.view`: no position under these rules looks like this"),
    ];
    for ((request, cause), line) in faults.into_iter().zip(4..) {
        let answer = engine.send(request);
        assert!(text(&answer["error"]).contains(cause) && answer["line"] == line, "{answer}");
    }
    assert_eq!(engine.ask("list", json!({"position": 1})), start);
}

#[test]
fn a_file_of_requests_reads_alike_however_it_was_saved() {
    let deal = json!({"op": "deal", "game": "villagers", "seed": SEED});
    let plain = format!("{deal}\n{}\n", json!({"op": "drop", "position": 1}));
    let windows = format!("\u{feff}{}", plain.replace('\n', "\r\n\r\n"));
    let utf16: Vec<_> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let answers = Run::fed(&["engine"], &plain).ends(0, r#"{"held":0}"#).output;
    for file in [windows.as_bytes(), &utf16, plain.trim_end().as_bytes()] {
        assert_eq!(Run::fed(&["engine"], file).ends(0, "").output, answers);
    }
}

#[test]
fn a_move_in_an_imagined_position_is_made_for_the_seat_that_imagined_it() {
    let (server, mut engine) = (Server::start(), Engine::start());
    let ada = server.player("Ada");
    let game = ada.create(&hot_seat("villagers"));
    let seen = ada.get(&game.path("?seat=1")).is(200);
    let imagined = engine.ask("imagine", json!({"match": seen}));
    let copy = engine.ask("copy", json!({"position": imagined["position"]}));
    let moved = engine.ask("apply", json!({"position": copy["position"], "move": 0}));
    assert_eq!((&copy["seat"], &moved["to_move"]), (&json!(1), &json!([0])));
}

#[test]
fn a_house_bot_names_its_move_and_apply_shows_the_next_seat_its_view() {
    let mut engine = Engine::start();
    let mut now = engine.ask("deal", json!({"game": "villagers", "seed": SEED}));
    let position = now["position"].clone();
    while now["ranks"].is_null() {
        let choice = engine.ask("bot", json!({"position": position, "level": "medium"}));
        assert_eq!(choice["seat"], now["seat"]);
        let index = usize::try_from(choice["index"].as_u64().unwrap()).unwrap();
        assert_eq!(choice["move"], now["legal_moves"][index]);
        // It goes by what the seat knows, so other hidden cards make no difference.
        let twin = engine.ask("copy", json!({"position": position}))["position"].take();
        engine.ask("redeal", json!({"position": twin, "seat": now["seat"], "sample": 5}));
        assert_eq!(engine.ask("bot", json!({"position": twin})), choice);

        now = engine.ask("apply", json!({"position": position, "move": index, "view": true}));
        let seat = now.get("seat").unwrap_or(&choice["seat"]);
        assert_eq!(now["view"], engine.view(&now, json!({"seat": seat})));
    }
    for (seat, error) in [(json!(null), "the game is over"), (json!(1), "is not to move")] {
        let request = json!({"op": "bot", "position": position, "seat": seat});
        assert!(text(&engine.send(&request.to_string())["error"]).contains(error));
    }
}
