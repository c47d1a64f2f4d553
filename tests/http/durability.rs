//! What was acknowledged is kept, once.

use std::process::Command;

use crate::support::*;

#[test]
fn every_acknowledged_move_is_stored_exactly_once_through_repeated_kills() {
    Load::survives(&mut [Server::start()], |nodes, load| {
        for _ in 0..6 {
            nodes[0].restart();
            load.await_moves();
        }
    });
}

#[test]
fn a_retry_gets_its_first_answer_also_after_later_moves_and_a_restart() {
    let mut server = Server::start();
    let [ada, bijan] = ["Ada", "Bijan"].map(|name| server.player(name));
    let game = ada.create(&hot_seat("orchard"));
    let (keyed, moves) = (ada.with("idempotency-key", "first move"), &game.path("/moves"));
    let early = json!({"seat": 0, "move": {"type": "orchard.end_turn"}});
    keyed.post(moves, &early).refused(422, "illegal_move");

    let request = game.some_move().unwrap();
    let first = Match(keyed.post(moves, &request).is(200));
    let later = ada.step(&first);
    server.restart();
    assert_eq!(keyed.send("POST", moves, format!("{request:#}")).is(200), first.0);
    keyed.post(moves, &early).refused(422, "idempotency_key_reused");

    assert_eq!(ada.look(&game).seq(), later.seq());
    bijan.with("idempotency-key", "first move").create(&hot_seat("orchard"));
}

#[test]
fn a_key_serves_one_request_and_a_moves_key_one_in_its_match() {
    let server = Server::start();
    let ada = server.player("Ada");
    let [creator, mover] = ["create", "move"].map(|key| ada.with("idempotency-key", key));
    let seeded = json!({"seed": "07".repeat(32)});
    let [game, twin] = [&creator, &ada].map(|it| it.create_with(hot_seat("orchard"), &seeded));
    let request = game.some_move().unwrap();
    let reused = |answer: Answer| answer.refused(422, "idempotency_key_reused");

    reused(creator.post("/v1/seeks", &json!({"game": "orchard"})));
    reused(creator.post(&game.path("/resign"), &json!({"seat": 0})));
    let next = Match(mover.post(&game.path("/moves"), &request).is(200));
    reused(mover.post(&game.path("/moves"), &next.some_move().unwrap()));
    reused(mover.post(&game.path("/turns"), &json!({"seat": 0, "moves": [request["move"]]})));
    mover.post(&twin.path("/moves"), &request).is(200);
    assert_eq!(each(&ada.items("/v1/matches"), "/seq"), json!([next.seq(), next.seq()]));
}

#[test]
fn the_database_itself_refuses_to_change_or_drop_an_event() {
    let server = Server::start();
    server.player("Ada").create(&hot_seat("orchard"));
    for sql in [
        "UPDATE events SET at = 0",
        "DELETE FROM events",
        "UPDATE audit_log SET at = 0",
        "DELETE FROM audit_log",
    ] {
        assert!(server.database.execute(sql).unwrap_err().to_string().contains("immutable"));
    }
}

#[test]
fn a_database_that_cannot_grow_gives_503_acknowledges_nothing_and_is_whole_afterwards() {
    let database = Database::sqlite();
    let mut cramped = Command::new("sh");
    cramped.args(["-c", "ulimit -f 1200 && exec \"$0\"", env!("CARGO_BIN_EXE_kharman")]);
    let mut server = Server::by(cramped, &database);
    let ada = server.player("Ada");
    let mut game = ada.create(&seats("keyflower", &["me"; 4]));
    let refusal = loop {
        let answer = ada.post(&game.path("/moves"), &game.some_move().unwrap());
        if answer.status != 200 {
            break answer;
        }
        game = ada.look(&game);
    };
    refusal.refused(503, "unavailable");
    assert_eq!(refusal.header("retry-after"), "1");
    assert_eq!(ada.look(&game), game);
    // A probe writes less than a move does, so the first few may still fit.
    eventually("the node is not ready", || {
        ada.post(&game.path("/moves"), &game.some_move().unwrap()).is(503);
        ada.get("/readyz").status == 503
    });

    server.kill();
    database.run(&["audit"]).ends(0, "valid: 1 match");
    let roomy = Server::on(&database);
    assert_eq!(ada.at(&roomy).look(&game), game);
    assert_eq!(ada.at(&roomy).step(&game).seq(), game.seq() + 1);
}

#[test]
fn an_event_that_cannot_be_read_makes_only_its_own_match_unavailable() {
    let mut server = Server::start();
    let ada = server.player("Ada");
    let [newer, other] = [(); 2].map(|()| ada.create(&hot_seat("orchard")));
    let insert = format!(
        r#"INSERT INTO events (match_id, seq, at, data, hash) SELECT match_id, 3, at, '{{"type":"match_paused"}}', hash
           FROM events WHERE match_id = '{}' AND seq = 2"#,
        newer.id(),
    );
    server.database.execute(&insert).unwrap();
    ada.post(&newer.path("/moves"), &newer.some_move().unwrap()).refused(503, "unavailable");
    server.restart();
    ada.get(&newer.path("")).refused(503, "unavailable");
    assert_eq!(ada.step(&other).seq(), 3);
}

#[test]
fn a_node_whose_database_went_back_in_time_builds_on_what_is_stored() {
    let server = Server::start();
    let ada = server.player("Ada");
    let start = ada.create(&hot_seat("orchard"));
    let position = server.database.position();
    let play_and_lose_it = || {
        let lost = ada.look(&(0..3).fold(start.clone(), |game, _| ada.step(&game)));
        server
            .database
            .go_back_to(&position, "DELETE FROM events WHERE seq > 2; UPDATE progress SET seq = 2");
        lost
    };
    play_and_lose_it();
    assert_eq!(ada.look(&start), start);
    let lost = play_and_lose_it();
    ada.post(&lost.path("/moves"), &lost.some_move().unwrap()).refused(409, "stale_seq");
    server.database.run(&["audit"]).ends(0, "valid");
}
