//! Seats that sign their moves. `tests/verifier` has the operator who forges them.

use crate::support::*;

fn signed_match(server: &Server, game: &str) -> ([(Client, Signer); 2], Match) {
    let players = [1, 2].map(|seed| (server.player("Signer"), Signer::new(seed)));
    let [(ada, hers), (bijan, his)] = &players;
    let game = ada.create_with(seats(game, &["me", "open"]), &hers.terms());
    bijan.post(&game.path("/join"), &his.terms()).is(200);
    (players, game)
}

#[test]
fn every_game_can_be_played_and_verified_with_signatures_on_any_node() {
    let mut nodes = Server::nodes();
    for name in GAMES {
        let (players, game) = signed_match(&nodes[0], name);
        for round in 0..12 {
            if round == 6 {
                nodes[0].restart();
            }
            // Both look before either moves, so a simultaneous move signs an earlier head.
            let seen = players.each_ref().map(|(player, _)| player.look(&game));
            for (((player, key), seen), node) in players.iter().zip(seen).zip(nodes.iter().cycle())
            {
                if let Some(request) = seen.some_move() {
                    let request = key.request(&seen, &request["move"]);
                    let player = player.at(node).with("idempotency-key", &format!("{round}"));
                    let answer = player.post(&game.path("/moves"), &request).is(200);
                    assert_eq!(
                        player.post(&game.path("/moves"), &request).is(200)["head"],
                        answer["head"]
                    );
                }
            }
        }
        let (bijan, his) = &players[1];
        let seen = bijan.look(&game);
        assert_eq!(seen["seats"][1]["signing_key"], his.terms()["signing_key"]);
        let resignation = json!({"expected_seq": seen.seq(), "signature": his.sign(&seen, &[])});
        bijan.post(&game.path("/resign"), &resignation).is(200);
        let key = format!("1={}", text(&his.terms()["signing_key"]));
        Run::fed(&["verify", "-", "--seat-key", &key], bijan.export(&game).to_string())
            .ends(0, &format!("seat 0 of match {} signed ", game.id()));
    }
}

#[test]
fn a_stolen_token_can_neither_move_nor_resign_nor_replay() {
    let server = Server::start();
    let ([(ada, hers), (_, thief)], game) = signed_match(&server, "orchard");
    let (seen, moves) = (ada.look(&game), game.path("/moves"));
    let (play, other) = (&seen["legal_moves"][0], &json!({"type": "orchard.end_turn"}));
    ada.post(&moves, &json!({"move": play, "expected_seq": seen.seq()})).blames("signature");
    ada.post(&moves, &thief.request(&seen, play)).blames("signature");
    let mut request = hers.request(&seen, other);
    request["move"] = play.clone();
    ada.post(&moves, &request).blames("signature");
    ada.post(&moves, &json!({"move": other, "signature": request["signature"]}))
        .blames("expected_seq");
    ada.post(&game.path("/turns"), &json!({"moves": [play], "expected_seq": seen.seq()}))
        .blames("signatures");
    ada.ask("resign", &game).blames("signature");
    let forged = json!({"expected_seq": seen.seq(), "signature": thief.sign(&seen, &[])});
    ada.post(&game.path("/resign"), &forged).blames("signature");
    assert_eq!(ada.look(&game).seq(), seen.seq());

    let request = hers.request(&seen, play);
    ada.post(&moves, &request).is(200);
    ada.post(&moves, &request).refused(409, "stale_seq");
    let resignation = json!({"expected_seq": seen.seq(), "signature": hers.sign(&seen, &[])});
    ada.post(&game.path("/resign"), &resignation).refused(409, "stale_seq");
}

#[test]
fn one_wrong_signature_refuses_a_whole_turn_whether_or_not_its_move_is_legal() {
    let server = Server::start();
    let ([(ada, hers), _], game) = signed_match(&server, "orchard");
    let seen = ada.look(&game);
    let first = &seen["legal_moves"][0];
    let end = json!({"type": "orchard.end_turn"});
    for second in [&end, first] {
        let (moves, good) = ([first, second, &end], hers.sign(&seen, std::slice::from_ref(first)));
        let signatures = [&good, &hers.sign(&seen, &[first.clone(), second.clone()]), &good];
        let turn = json!({"moves": moves, "expected_seq": seen.seq(), "signatures": signatures});
        ada.post(&game.path("/turns"), &turn).blames("signatures");
    }
    assert_eq!(ada.look(&game).seq(), seen.seq());
}

#[test]
fn a_key_needs_a_seat_and_a_signature_needs_a_key() {
    let server = Server::start();
    let (ada, key) = (server.player("Ada"), Signer::new(1));
    let mut request = bots("orchard");
    request["signing_key"] = key.terms()["signing_key"].clone();
    ada.post("/v1/matches", &request).blames("signing_key");
    let open = ada.create(&seats("orchard", &["open", "easy"]));
    ada.post(&open.path("/join"), &json!({"signing_key": "00".repeat(32)})).blames("signing_key");
    let game = Match(ada.ask("join", &open).is(200));
    ada.post(&game.path("/moves"), &key.request(&game, &game["legal_moves"][0]))
        .blames("signature");

    ada.ask("resign", &game).is(200);
    let rematch = ada.post(&game.path("/rematch"), &key.terms()).is(200);
    assert_eq!(rematch["seats"][1]["signing_key"], key.terms()["signing_key"]);
}
