//! Bodies, cursors, URLs, downloads and the engine's lines. Each must be answered, and never as our
//! fault.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::IpAddr;
use std::process::Stdio;

use kharman_domain::app::{ChangeCursor, Courier};
use kharman_infra::{HttpCourier, Reach};

use super::fuzz;
use crate::support::*;

/// A new player, and a valid body for each route, with what it needs to succeed.
fn bodies(server: &Server, game: &str) -> (Client, Vec<(&'static str, String, Value)>) {
    let [ada, bijan] = ["Ada", "Bijan"].map(|name| server.player(name));
    let open = bijan.create(&seats(game, &["open"; 3]));
    let [live, over] = [(); 2].map(|()| ada.step(&ada.create(&hot_seat(game))));
    ada.post(&over.path("/resign"), &json!({"seat": 0})).is(200);
    let cup = ada.organise(&json!({"bots": ["easy"]}), &[&bijan]);
    let table = Cup(ada.tell("start", &cup).is(200)).matches().remove(0);
    let step = ada.look(&live).some_move().unwrap();

    let with_terms = |mut request: Value| {
        request["game"] = json!("orchard");
        request["options"] = json!({"target_score": 1, "score_order": "shuffled"});
        request["clock"] = json!({"seconds_per_move": 600});
        (request["rules_version"], request["rated"]) = (json!(1), json!(false));
        request["join_within"] = json!(600);
        request
    };
    let mut creation = with_terms(seats(game, &["me", "open", "easy", &bijan.id]));
    (creation["seed"], creation["visibility"]) = (json!(SEED), json!("unlisted"));
    let swiss = json!({"name": "Cup", "format": "swiss", "rounds": 2, "legs": 1, "bots": ["easy"]});
    let turn = json!({"seat": step["seat"], "moves": [step["move"]]});
    let ruling = json!({"match": table.id(), "points": [0.5, 0.5], "reason": "Agreed"});
    let posts = [
        ("/v1/players".to_owned(), json!({"name": "رویا Roya"})),
        ("/v1/players/me/tokens".to_owned(), json!({"name": "Spare", "scope": "read"})),
        ("/v1/matches".to_owned(), creation),
        ("/v1/seeks".to_owned(), with_terms(json!({"players": 4, "expires_in": 60}))),
        ("/v1/tournaments".to_owned(), with_terms(swiss)),
        (cup.path("/rulings"), ruling),
        (open.path("/join"), json!({"seat": 1, "entropy": SEED})),
        (open.path("/leave"), json!({"seat": 1})),
        (
            live.path("/previews"),
            json!({"seat": step["seat"], "moves": turn["moves"], "sample": 3}),
        ),
        (live.path("/turns"), turn),
        (live.path("/moves"), step),
        (over.path("/forks"), json!({"at": 3, "seats": seats(game, &["me", "open"])["seats"]})),
        (over.path("/rematch"), json!({"entropy": SEED})),
    ];
    let rename = ("PATCH", "/v1/players/me".to_owned(), json!({"name": "Ava"}));
    (ada, posts.into_iter().map(|(path, body)| ("POST", path, body)).chain([rename]).collect())
}

/// The same for an app and for a seat with a key. No webhook is made, since the server would dial
/// whatever its address had become.
fn bodies_with_keys(server: &Server, game: &str) -> (Client, Vec<(&'static str, String, Value)>) {
    let (app, key) = (server.app("Chat"), Signer::new(1));
    let user = app.user("u42");
    let mut creation = seats(game, &["me", "easy"]);
    (creation["label"], creation["signing_key"]) =
        (json!("#games"), key.terms()["signing_key"].take());
    let [played, resigned] = [(); 2].map(|()| user.create_with(hot_seat(game), &key.terms()));
    let [played, resigned] = [played, resigned].map(|it| user.look(&it));
    let step = key.request(&played, &played["legal_moves"][0]);
    let turn = json!({"moves": [step["move"]], "expected_seq": played.seq(), "signatures": [step["signature"]]});
    let resignation = json!({"seat": resigned["seat"], "expected_seq": resigned.seq(), "signature": key.sign(&resigned, &[])});
    let posts = [
        ("/v1/matches".to_owned(), creation),
        (played.path("/moves"), step),
        (played.path("/turns"), turn),
        (resigned.path("/resign"), resignation),
        ("/v1/apps/me/users/u42/tokens".to_owned(), json!({"scope": "play", "expires_in": 60})),
    ];
    let rename = ("PUT", "/v1/apps/me/users/u42".to_owned(), json!({"name": "Sara"}));
    (user, posts.into_iter().map(|(path, body)| ("POST", path, body)).chain([rename]).collect())
}

/// A null field is an absent one.
fn drop_nulls(value: &mut Value) {
    if let Value::Object(fields) = value {
        fields.retain(|_, field| !field.is_null());
        fields.values_mut().for_each(drop_nulls);
    } else if let Value::Array(items) = value {
        items.iter_mut().for_each(drop_nulls);
    }
}

#[test]
#[ignore = "fuzzes for a while"]
fn a_body_is_refused_or_is_one_that_the_document_allows() {
    let server = Server::start();
    let (mut scene, mut count) = (bodies(&server, GAMES[0]), 0);
    fuzz(|mutator, input| {
        count += 1;
        // Accepted requests use up seats, moves and limits.
        if count % 200 == 0 {
            let make = *mutator.pick(&[bodies, bodies_with_keys]);
            scene = make(&server, GAMES[count / 200 % GAMES.len()]);
        }
        let (method, path, body) = mutator.pick(&scene.1);
        *input = mutator.json(body);
        let keyed = scene.0.with("idempotency-key", &count.to_string());
        let answer = keyed.send(method, path, &*input);
        assert!(answer.status < 500, "{path}: {answer:?}");
        let text = String::from_utf8_lossy(input);
        let text = text.trim_start_matches('\u{feff}');
        if answer.status < 300 && !["", "null"].contains(&text) {
            let mut accepted = text.parse().unwrap();
            drop_nulls(&mut accepted);
            SPEC.check_request(method, path, &accepted);
        }
        answer.status < 300
    });
}

#[test]
#[ignore = "fuzzes for a while"]
fn a_cursor_is_refused_or_gives_a_page() {
    let server = Server::start();
    let [ada, bijan] = ["Ada", "Bijan"].map(|name| server.player(name));
    for _ in 0..3 {
        ada.beat(&bijan);
        ada.create(&hot_seat("orchard"));
        ada.organise(&json!({}), &[]);
        server.operator().ask("abort", &ada.create(&hot_seat("orchard"))).is(200);
    }
    let lists = [
        ("/v1/players/me/changes?limit=1".to_owned(), "cursor"),
        ("/v1/players/me/changes?limit=9".to_owned(), "cursor"),
        ("/v1/activity?limit=1".to_owned(), "cursor"),
        ("/v1/audit-log?limit=1".to_owned(), "next_cursor"),
        ("/v1/ledger/leaves?limit=1".to_owned(), "next_cursor"),
        ("/v1/leaderboards/orchard?limit=1".to_owned(), "next_cursor"),
        ("/v1/exports?limit=1".to_owned(), "cursor"),
        ("/v1/exports?limit=1&rated=true".to_owned(), "cursor"),
        ("/v1/matches?limit=1".to_owned(), "next_cursor"),
        ("/v1/tournaments?limit=1".to_owned(), "next_cursor"),
        (format!("/v1/players/{}/ratings/orchard?limit=1", ada.id), "next_cursor"),
    ];
    let lists = lists.map(|(path, name)| (text(&ada.get(&path).is(200)[name]).to_owned(), path));
    fuzz(|mutator, input| {
        let (cursor, path) = mutator.pick(&lists);
        *input = mutator.bytes(cursor.as_bytes());
        let text = String::from_utf8_lossy(input);
        assert!(text.parse::<ChangeCursor>().ok().is_none_or(|it| it.to_string() == text));
        let escaped: String = form_urlencoded::byte_serialize(input).collect();
        let answer = ada.get(&format!("{path}&cursor={escaped}"));
        if answer.status != 200 {
            answer.blames("cursor");
        }
        answer.status == 200
    });
}

/// The URLs are only checked. Nothing is dialled or looked up.
#[test]
#[ignore = "fuzzes for a while"]
fn a_webhooks_url_is_refused_if_another_parser_finds_an_inner_address_in_it() {
    let courier = HttpCourier::new(Reach::default()).unwrap();
    let hosts = ["example.com", "127.0.0.1:80", "0x7f.1", "10.0.0.1", "[::1]", "[::ffff:7f00:1]"];
    fuzz(|mutator, input| {
        let host = *mutator.pick(&hosts);
        let url = mutator.text(&format!("https://{host}/hook?to=a@b#c"));
        *input = url.clone().into();
        let is_accepted = courier.check(&url).is_ok();
        let uri = url.parse::<ureq::http::Uri>().unwrap_or_default();
        match uri.host().unwrap_or_default().trim_matches(['[', ']']).parse() {
            Ok(IpAddr::V4(it)) => assert!(!(is_accepted && (it.is_loopback() || it.is_private()))),
            Ok(IpAddr::V6(it)) => assert!(!(is_accepted && it.to_canonical().is_loopback())),
            Err(_) => {}
        }
        is_accepted
    });
}

#[test]
#[ignore = "fuzzes for a while"]
fn a_file_that_download_goes_on_from_is_refused_untouched_or_is_brought_up_to_date() {
    let server = Server::start();
    let [ada, bijan] = ["Ada", "Bijan"].map(|name| server.player(name));
    for _ in 0..3 {
        ada.beat(&bijan);
    }
    let (url, begun) =
        (format!("http://{}", server.address()), ada.get("/v1/exports?limit=2").text);
    fuzz(|mutator, input| {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("copy");
        let saved = if mutator.dice.below(3) == 0 { gzip(&begun) } else { begun.clone().into() };
        *input = mutator.bytes(&saved);
        fs::write(&file, &*input).unwrap();
        let done = kharman(&["download", "--server", &url]).arg(&file).output().unwrap();
        if done.status.success() {
            Run::of(kharman(&["download", "--server", &url]).arg(&file)).ends(0, ", 0 new");
        } else {
            assert!(matches!(done.status.code(), Some(1 | 2)), "{done:?}");
            assert!(fs::read(&file).unwrap() == *input, "a refused file was changed");
        }
        done.status.success()
    });
}

#[test]
#[ignore = "fuzzes for a while"]
fn the_engine_answers_every_line() {
    let server = Server::start();
    let ada = server.player("Ada");
    let mut requests = vec![
        json!({"op": "list", "position": 1, "seat": 0}),
        json!({"op": "apply", "position": 1, "move": 0, "effects": true, "copy": false}),
        json!({"op": "copy", "position": 1}),
        json!({"op": "redeal", "position": 1, "seat": 1, "sample": 2}),
        json!({"op": "view", "position": 1, "seat": 1, "reveal": false}),
        json!({"op": "play_out", "position": 1, "seat": 0, "move": 0, "redeal": true}),
        json!({"op": "play_out", "position": 1, "level": "medium"}),
        json!({"op": "drop", "position": 1}),
    ];
    for (game, version, _) in editions() {
        let terms = json!({"rules_version": version, "seed": SEED});
        let opening = ada.create_with(hot_seat(game.as_str()), &terms);
        let seen = ada.look(&(0..20).fold(opening, |game, _| ada.step(&game)));
        server.operator().ask("abort", &seen).is(200);
        let fields = ["game", "rules_version", "options", "seats", "seat", "view"];
        let position: Value = fields.into_iter().map(|it| (it, seen[it].clone())).collect();
        requests.extend([
            json!({"op": "deal", "game": game, "players": 3, "rules_version": version, "seed": SEED}),
            json!({"op": "imagine", "match": position}),
            json!({"op": "apply", "position": 1, "move": seen["legal_moves"][0], "brief": true}),
            json!({"op": "load", "export": ada.export(&seen), "at": 9}),
        ]);
    }

    let mut engine = kharman(&["engine"]);
    let mut engine = engine.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut answers = BufReader::new(engine.stdout.take().unwrap()).lines();
    let mut ask = |line: &[u8]| -> Value {
        engine.stdin.as_ref().unwrap().write_all(&[line, b"\n"].concat()).unwrap();
        answers.next().unwrap().unwrap().parse().unwrap()
    };
    let mut latest = ask(br#"{"op": "deal", "game": "orchard"}"#)["position"].take();
    fuzz(|mutator, input| {
        let mut request = mutator.pick(&requests).clone();
        // So a position that was made of changed input is also played on.
        if let Some(position) = request.get_mut("position") {
            position.clone_from(&latest);
        }
        let is_changed = request.get("position").is_none() || mutator.dice.below(2) == 0;
        *input = if is_changed { mutator.json(&request) } else { request.to_string().into() };
        input.retain(|&byte| byte != b'\n');
        // A blank line gets no answer.
        if !input.iter().any(u8::is_ascii_graphic) {
            input.push(b'?');
        }
        let answer = ask(input);
        latest = answer.get("position").unwrap_or(&latest).clone();
        answer["error"].is_null()
    });
    drop(engine.stdin.take());
    assert!(engine.wait().unwrap().success());
}
