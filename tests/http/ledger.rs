//! The ledger and receipts. `tests/verifier` has the proofs checked by Go's own packages.

use std::fs;

use crate::support::*;

fn checkpoint(server: &Server) -> String {
    let answer = server.stranger().get("/v1/ledger/checkpoint");
    assert_eq!((answer.status, answer.header("content-type")), (200, "text/plain; charset=utf-8"));
    answer.text
}

fn size(checkpoint: &str) -> usize {
    checkpoint.lines().nth(1).unwrap().parse().unwrap()
}

#[test]
fn the_ledger_holds_public_finished_matches_as_soon_as_they_finish() {
    let server = Server::start();
    let [ada, bijan] = ["Ada", "Bijan"].map(|name| server.player(name));
    assert_eq!(size(&checkpoint(&server)), 0);
    let hidden = ada.play_briefly(&json!({"visibility": "unlisted"}));
    let games = [(); 3].map(|()| ada.beat(&bijan));
    assert_eq!(size(&checkpoint(&server)), 3);
    let leaves = games.each_ref().map(|it| json!({"id": it.id(), "head": it["head"]}));
    assert_eq!(ada.items("/v1/ledger/leaves"), leaves);
    assert_eq!(ada.items("/v1/ledger/leaves?from=1&limit=1"), leaves[1..2]);
    assert_eq!(ada.items("/v1/ledger/leaves?from=18446744073709551615").len(), 0);

    let prove =
        |of: &Match, rest: &str| ada.get(&format!("/v1/ledger/inclusion?match={}{rest}", of.id()));
    let proof = prove(&games[1], "").is(200);
    assert_eq!(
        (&proof["index"], &proof["size"], list(&proof["hashes"]).len()),
        (&json!(1), &json!(3), 2)
    );
    prove(&hidden, "").refused(404, "not_found");
    for size in ["0", "1", "4", "-1", "18446744073709551615"] {
        prove(&games[1], &format!("&size={size}")).blames("size");
    }
    ada.get("/v1/ledger/inclusion").blames("match");
    for (query, field) in
        [("from=3&to=2", "from"), ("from=4", "from"), ("from=1&to=4", "to"), ("", "from")]
    {
        ada.get(&format!("/v1/ledger/consistency?{query}")).blames(field);
    }
    for query in ["from=0&to=0", "from=0", "from=3&to=3"] {
        assert_eq!(
            ada.get(&format!("/v1/ledger/consistency?{query}")).is(200),
            json!({"hashes": []})
        );
    }
}

#[test]
fn a_proof_for_an_earlier_size_stays_as_it_was() {
    let server = Server::start();
    let [ada, bijan] = ["Ada", "Bijan"].map(|name| server.player(name));
    let [first, ..] = [(); 3].map(|()| ada.beat(&bijan));
    let paths =
        [format!("inclusion?match={}&size=3", first.id()), "consistency?from=1&to=3".into()];
    let proofs = || paths.each_ref().map(|path| ada.get(&format!("/v1/ledger/{path}")).is(200));
    let before = proofs();
    assert_eq!(before.each_ref().map(|proof| list(&proof["hashes"]).len()), [2, 2]);
    ada.beat(&bijan);
    assert_eq!(proofs(), before);
}

#[test]
fn neither_damage_nor_a_rebuild_nor_a_copy_changes_a_checkpoint() {
    let mut server = Server::start();
    let [ada, bijan] = ["Ada", "Bijan"].map(|name| server.player(name));
    let games = [(); 3].map(|()| ada.beat(&bijan));
    let signed = checkpoint(&server);
    for sql in ["DELETE FROM ledger", "UPDATE ledger SET place = 9"] {
        assert!(server.database.execute(sql).unwrap_err().to_string().contains("immutable"));
    }
    server.database.tamper(&format!("DELETE FROM events WHERE match_id = '{}'", games[1].id()));
    server.database.run(&["rebuild"]).ends(1, games[1].id());
    server.restart();
    assert_eq!(checkpoint(&server), signed);
    assert_eq!(checkpoint(&Server::on(&server.back_up())), signed);
}

#[test]
fn the_ledger_takes_in_the_matches_of_a_released_database() {
    let server = Server::on(&Database::sqlite_from(&path("tests/fixtures/v1/database.sqlite")));
    let exports = server.stranger().get("/v1/exports").lines();
    let leaves = server.stranger().items("/v1/ledger/leaves");
    assert!(exports.len() > 3);
    assert_eq!(each(&leaves[..exports.len()], "/id"), each(&exports, "/id"));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn nodes_that_race_to_extend_the_ledger_sign_the_same_checkpoints() {
    let database = Database::postgres();
    let nodes = [Server::on(&database), Server::on(&database)];
    let mut signed = at_once(6, |index| {
        let node = &nodes[index % 2];
        let [ada, bijan] = ["Ada", "Bijan"].map(|name| node.player(name));
        [(); 8].map(|()| {
            let id = ada.beat(&bijan).id().to_owned();
            let signed = checkpoint(&nodes[1 - index % 2]);
            ada.get(&format!("/v1/ledger/inclusion?match={id}&size={}", size(&signed))).is(200);
            (size(&signed), signed)
        })
    })
    .concat();
    signed.sort();
    signed.dedup();
    assert!(signed.windows(2).all(|pair| pair[0].0 < pair[1].0));
    let (url, mirror) = (format!("http://{}", nodes[0].address()), tempfile::tempdir().unwrap());
    Run::of(kharman(&["audit", "--server", &url, "--mirror"]).arg(mirror.path()))
        .ends(0, "valid: 48");
}

#[test]
fn a_receipt_is_for_any_event_of_a_match_that_the_caller_may_see() {
    let server = Server::start();
    let ada = server.player("Ada");
    let game = ada.step(&ada.create_with(hot_seat("orchard"), &json!({"visibility": "private"})));
    let receipt = ada.get(&game.path("/receipt")).is(200);
    assert_eq!((&receipt["seq"], &receipt["head"]), (&game["seq"], &game["head"]));
    for event in ada.events(&game) {
        let receipt = ada.get(&game.path(&format!("/receipt?at={}", event["seq"]))).is(200);
        assert_eq!((&receipt["seq"], &receipt["head"]), (&event["seq"], &event["hash"]));
    }
    for at in [0, game.seq() + 1] {
        ada.get(&game.path(&format!("/receipt?at={at}"))).blames("at");
    }
    server.player("Eve").get(&game.path("/receipt")).refused(404, "not_found");
}

#[test]
fn two_endings_of_a_match_contradict_each_other_and_a_receipt() {
    let server = Server::start();
    let [ada, bijan] = ["Ada", "Bijan"].map(|name| server.player(name));
    let (game, other) = (ada.challenge(&bijan), ada.beat(&bijan));
    let twin = Server::on(&server.back_up());
    bijan.ask("resign", &game).is(200);
    ada.at(&twin).ask("resign", &game).is(200);

    let folder = tempfile::tempdir().unwrap();
    let (won, lost) = (ada.export(&game), ada.at(&twin).export(&game));
    let receipt = ada.get(&game.path("/receipt")).is(200);
    let mut forged = receipt.clone();
    forged["head"] = json!(SEED);
    for (name, content) in [
        ("won", &won),
        ("lost", &lost),
        ("other", &ada.export(&other)),
        ("receipt", &receipt),
        ("early", &ada.get(&game.path("/receipt?at=3")).is(200)),
        ("forged", &forged),
    ] {
        fs::write(folder.path().join(name), format!("\u{feff}{content:#}")).unwrap();
    }
    let verify =
        |args: &str| Run::of(kharman(&["verify"]).args(args.split(' ')).current_dir(&folder));
    verify("won won --receipt receipt --receipt early").ends(0, "valid: 1 match,");
    verify("lost --receipt early").ends(0, "valid");
    verify("won other lost")
        .ends(1, "line 1 of lost: it contradicts line 1 of won")
        .ends(1, game.id());
    verify("lost --receipt receipt")
        .ends(1, &format!("seq {}: this event contradicts", receipt["seq"]));
    verify("won --receipt forged").ends(1, "the receipt on line 1: the signature");
    verify("other --receipt receipt").ends(2, "no export is of match");
    verify("receipt").ends(2, "--receipt");
    verify("won --receipt won").ends(2, "not a receipt");

    let verdict = ada.post("/v1/verifications", &json!([won, lost])).is(200);
    assert!(verdict["valid"] == false && text(&verdict["reason"]).contains("two endings"));
}
