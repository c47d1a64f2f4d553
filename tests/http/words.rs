//! Matches, events and problems in English and Persian.

use crate::support::*;

/// A seeded match in which seat 0 has taken a card and ended its turn, and so has drawn.
fn after_one_turn(ada: &Client) -> Match {
    let mut now = ada.create_with(hot_seat("orchard"), &json!({"seed": SEED}));
    while now["seat"] == 0 {
        let moves = list(&now["legal_moves"]);
        let stack = moves.iter().find(|it| it["type"] == "orchard.stack");
        let request = json!({"seat": 0, "move": stack.or(moves.last())});
        ada.post(&now.path("/moves"), &request).is(200);
        now = ada.look(&now);
    }
    now
}

#[test]
fn events_are_told_for_the_viewer_in_the_language_asked_for() {
    let server = Server::start();
    let ada = server.player("Ada");
    let game = after_one_turn(&ada);
    let told = |query: &str| each(&ada.items(&game.path(&format!("/events?{query}"))), "/text");
    assert!(list(&told("seat=0")).iter().all(Value::is_null));

    let last = |query| list(&told(query)).last().unwrap().clone();
    assert_eq!(
        last("seat=0&lang=en"),
        json!(["Seat 0 ends its turn.", "Seat 0 draws orange, blue and orange."])
    );
    assert_eq!(last("seat=1&lang=en"), json!(["Seat 0 ends its turn.", "Seat 0 draws 3 cards."]));
    assert_eq!(
        last("seat=0&lang=fa"),
        json!(["صندلی ۰ نوبتش را تمام کرد.", "صندلی ۰ از دسته نارنجی، آبی و نارنجی کشید."])
    );
    assert_eq!(
        last("seat=1&lang=fa"),
        json!(["صندلی ۰ نوبتش را تمام کرد.", "صندلی ۰ از دسته ۳ کارت کشید."])
    );
    for (query, own, other) in
        [("lang=en", "Seat 1 holds", "Seat 0"), ("lang=fa", "صندلی ۱", "صندلی ۰")]
    {
        let deal = told(&format!("seat=1&{query}"))[1].to_string();
        assert!(deal.contains(own) && !deal.contains(other), "{deal}");
    }
    ada.get(&game.path("/events?lang=de")).blames("lang");
}

#[test]
fn subscribers_of_one_viewpoint_each_get_their_own_language() {
    let server = Server::start();
    let ada = server.player("Ada");
    let game = ada.create(&hot_seat("orchard"));
    let mut streams = ["", "lang=en", "lang=fa"].map(|query| {
        let mut stream = Stream::open(&ada, &game.path(&format!("/stream?{query}")));
        (query, stream.batch().0, stream)
    });
    ada.step(&game);
    for (query, events, stream) in &mut streams {
        events.extend(stream.batch().0);
        assert_eq!(*events, ada.items(&game.path(&format!("/events?{query}"))));
    }
}

#[test]
fn a_match_is_told_for_its_viewer_with_a_label_for_each_move() {
    let server = Server::start();
    let ada = server.player("Ada");
    let game = ada.create_with(hot_seat("orchard"), &json!({"seed": SEED}));
    assert!(game.get("text").is_none() && game.get("move_texts").is_none());
    let told = |query: &str| ada.get(&game.path(&format!("?{query}"))).is(200);
    let own = told("seat=0&lang=en");
    let lines = [
        "You are seat 0. It is your move.",
        "Market: blue, orange and yellow. Deck: 47 cards.",
        "Next score cards: red 1, orange 1, yellow 1, green 1 and blue 1.",
        "Seat 0 has -5 points. Hand: 2 red, 2 yellow and 1 green.",
        "Seat 1 has -5 points. Hand: 5 cards.",
    ];
    assert_eq!(own["text"], json!(lines));
    let labels = ["blue", "orange", "yellow"].map(|it| format!("Take {it} from the market"));
    assert_eq!(own["move_texts"], json!(labels));
    assert_eq!(told("seat=0&lang=fa")["text"][0], "شما صندلی ۰ هستید. نوبت شماست.");
    let other = told("seat=1&lang=en");
    assert_eq!(other["text"][0], "You are seat 1. To move: seat 0.");
    assert_eq!(other["text"][3], "Seat 0 has -5 points. Hand: 5 cards.");
    assert_eq!(other["move_texts"], json!([]));
    ada.get(&game.path("?lang=de")).blames("lang");

    ada.post(&game.path("/resign"), &json!({"seat": 0})).is(200);
    let over = "You are seat 1. Seat 1 wins by forfeit. Forfeited: seat 0.";
    assert_eq!(told("seat=1&lang=en")["text"][0], over);
    assert_eq!(told("seat=0&lang=en&at=2")["text"], own["text"]);
}

#[test]
fn streams_and_changes_have_the_words_that_a_read_has() {
    let server = Server::start();
    let ada = server.player("Ada");
    let game = ada.create(&hot_seat("keyflower"));
    let mut streams = Vec::new();
    for query in ["lang=fa", "", "lang=en"] {
        for path in [game.path("/stream?seat=1&"), "/v1/players/me/stream?".to_owned()] {
            let mut stream = Stream::open(&ada, &format!("{path}{query}"));
            stream.batch();
            streams.push((query, stream));
        }
    }
    ada.step(&game);
    for (query, stream) in &mut streams {
        let read = ada.get(&game.path(&format!("?{query}"))).is(200);
        assert_eq!(read.get("move_texts").is_some(), !query.is_empty());
        assert_eq!(stream.batch().1, read);
        assert_eq!(ada.items(&format!("/v1/players/me/changes?{query}")), [read]);
    }
}

#[test]
fn every_command_answers_with_words_and_so_does_its_retry() {
    let server = Server::start();
    let [ada, bijan] = ["Ada", "Bijan"].map(|name| server.player(name));
    let send = |by: &Client, path: &str, body: &Value| {
        let answer = by.post(&format!("{path}?lang=en"), body).json();
        let game = Match(answer.get("match").unwrap_or(&answer).clone());
        assert!(game["text"][0].is_string(), "{path}: {answer}");
        assert_eq!(list(&game["move_texts"]).len(), list(&game["legal_moves"]).len());
        game
    };
    let (terms, nothing) = (seats("orchard", &["me", "open", "open"]), json!({}));
    let open = send(&ada, "/v1/matches", &terms);
    assert_eq!(open["text"], json!(["You are seat 0. Yet to be taken: seat 1 and seat 2."]));
    send(&bijan, &open.path("/join"), &nothing);
    send(&bijan, &open.path("/leave"), &nothing);
    let aborted = send(&ada, &open.path("/abort"), &nothing);
    assert_eq!(aborted["text"], json!(["You are seat 0. The creator calls the match off."]));

    let game = ada.challenge(&bijan);
    ada.post(&game.path("/moves?lang=de"), &json!({"move": ada.look(&game)["legal_moves"][0]}))
        .blames("lang");
    let take = json!({"move": ada.look(&game)["legal_moves"][0]});
    let keyed = ada.with("idempotency-key", "take");
    let taken = send(&keyed, &game.path("/moves"), &take);
    assert_eq!(list(&taken["move_texts"]).last().unwrap(), "End turn");
    assert_eq!(send(&keyed, &game.path("/moves"), &take).0, taken.0);
    send(&ada, &game.path("/turns"), &json!({"moves": [{"type": "orchard.end_turn"}]}));
    send(&bijan, &game.path("/resign"), &nothing);
    send(&ada, &game.path("/rematch"), &nothing);
    let fork = json!({"at": taken.seq(), "seats": [{"kind": "me"}, {"kind": "me"}]});
    assert_eq!(send(&ada, &game.path("/forks"), &fork)["move_texts"], taken["move_texts"]);
}

#[test]
fn replay_tells_what_the_server_does() {
    let server = Server::start();
    let ada = server.player("Ada");
    let game = ada.play_briefly(&json!({}));
    for language in ["en", "fa"] {
        let events = ada.items(&game.path(&format!("/events?seat=1&lang={language}")));
        let lines = events.iter().map(|event| {
            let sentences: Vec<_> = list(&event["text"]).iter().map(text).collect();
            format!("{:>4}  {}", event["seq"].to_string(), sentences.join(" "))
        });
        let command = ["replay", "-", "--seat", "1", "--lang", language];
        let replay = Run::fed(&command, ada.export(&game).to_string()).ends(0, "");
        assert_eq!(replay.output.lines().collect::<Vec<_>>(), lines.collect::<Vec<_>>());
    }
}

#[test]
fn a_problem_is_in_persian_for_whoever_prefers_it() {
    let server = Server::start();
    let ada = server.player("Ada");
    let game = ada.create(&hot_seat("orchard"));
    let early = json!({"seat": 0, "move": {"type": "orchard.end_turn"}});
    let english = "a turn starts with taking a market card";
    let persian = "نوبت با برداشتن یک کارت از بازار آغاز می‌شود";
    for (accepted, detail) in [
        ("fa", persian),
        ("FA-IR,en;q=0.9", persian),
        ("de, en;q=0.2, fa;q=0.5", persian),
        ("en-GB,fa;q=0.9", english),
        ("fa;q=0", english),
        ("*", english),
        (";;;", english),
    ] {
        let answer = ada.with("accept-language", accepted).post(&game.path("/moves"), &early);
        let problem = answer.refused(422, "illegal_move");
        assert_eq!(
            [text(&problem["detail"]), text(&problem["rule"])],
            [detail, "O3"],
            "{accepted}"
        );
        assert_eq!(answer.header("content-language") == "fa", detail == persian);
        assert_eq!(answer.header("vary"), "Accept-Language");
    }

    let ada = ada.with("accept-language", "fa");
    let problem = ada.get(&game.path("/export")).refused(409, "match_not_over");
    assert_eq!(problem["detail"], "مسابقه هنوز تمام نشده است");
    let problem = ada.get(&game.path("?wait=31")).refused(422, "invalid_request");
    assert!(text(&problem["detail"]).starts_with("مقداری"));
    assert!(text(&problem["detail"]).contains("from 0 to 30 seconds"));
    assert!(ada.send("DELETE", &game.path(""), "").header("allow").contains("GET"));
}
