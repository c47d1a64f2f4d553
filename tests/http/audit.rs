//! Checking a whole database.

use crate::support::*;

#[test]
fn audit_finds_a_row_changed_behind_the_triggers_back() {
    let mut server = Server::start();
    let ada = server.player("Ada");
    let games = [(); 9].map(|()| ada.play_briefly(&json!({})));
    let live = ada.step(&ada.create(&hot_seat("orchard")));
    server.database.run(&["audit"]).ends(0, "valid: 10 matches");
    server.stop();

    let tamperings = [
        (&games[0], "UPDATE events SET at = at + 1 WHERE seq = 4 AND", "seq 4"),
        (
            &games[1],
            "UPDATE events SET data = replace(data, 'seat\":0', 'seat\":1') WHERE",
            "seq 3",
        ),
        (&games[2], "DELETE FROM events WHERE seq = 5 AND", "seq 5"),
        (&games[3], "DELETE FROM events WHERE", "seq 1"),
        (&games[4], "DELETE FROM secrets WHERE", "seq 1"),
        (&games[5], "DELETE FROM finishes WHERE", ""),
        (&games[6], "UPDATE finishes SET game = 'keyflower' WHERE", ""),
        (&games[7], "DELETE FROM progress WHERE", ""),
        (&live, "DELETE FROM events WHERE seq = 3 AND", "seq 3"),
    ];
    for (game, sql, _) in tamperings {
        server.database.tamper(&format!("{sql} match_id = '{}'", game.id()));
    }
    let mut audit =
        server.database.run(&["audit"]).ends(1, "invalid: 9 of").ends(1, "has lost 1 match");
    for (game, _, seq) in tamperings {
        audit = audit.ends(1, &format!("match {}: {seq}", game.id()));
    }
    assert!(!audit.output.contains(games[8].id()));
}

#[test]
fn audit_creates_no_database_where_there_is_none() {
    let database = Database::sqlite();
    database.run(&["audit"]).ends(2, "No such file");
    assert!(!database.file().exists());
    std::fs::write(database.file(), "").unwrap();
    database.run(&["audit"]).ends(2, "not a Kharman database");
}
