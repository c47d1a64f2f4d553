//! A tournament's export, as people save it and as they might change it.

use crate::support::*;

/// The export of a finished Swiss of three bots.
fn export(server: &Server) -> Value {
    let club = server.player("Club");
    let cup = club.organise(&json!({"format": "swiss", "bots": ["easy", "easy", "medium"]}), &[]);
    club.tell("start", &cup).is(200);
    let answer = club.get(&club.await_finish(&cup).path("/export"));
    assert_eq!(
        club.with("if-none-match", answer.header("etag")).get(&cup.path("/export")).status,
        304
    );
    answer.is(200)
}

#[test]
fn it_verifies_however_it_is_laid_out_and_its_matches_serve_the_other_commands() {
    let server = Server::start();
    let export = export(&server);
    let mut rest = export.clone();
    let matches = rest.as_object_mut().unwrap().remove("matches").unwrap();
    let reordered = format!(r#"{{"matches" : {matches:#}, {}"#, &rest.to_string()[1..]);
    let utf16 =
        "\u{feff}".encode_utf16().chain(reordered.encode_utf16()).flat_map(u16::to_le_bytes);
    for file in [
        gzip(export.to_string()),
        format!("{export:#}").replace('\n', "\r\n").into(),
        utf16.collect(),
    ] {
        Run::fed(&["verify", "-"], file)
            .ends(0, "valid: 4 matches")
            .ends(0, "3 entrants and 2 rounds");
    }
    Run::fed(&["verify", "-"], json!([export, matches[0], export]).to_string())
        .ends(0, "valid: 4 matches")
        .ends(0, "5 exports in all are repeats");
    Run::fed(&["verify", "-", "--head", text(&export["events"][1]["hash"])], &reordered)
        .ends(0, "valid");
    Run::fed(&["verify", "-", "--key", &"1".repeat(64)], &reordered).ends(1, "the tournament on");
    Run::fed(&["verify", "-"], format!(r#"{{"matches": [{}"#, matches[0])).ends(2, "cut short");
    Run::fed(&["decisions", "-"], &reordered).ends(0, text(&matches[3]["id"]));
    Run::fed(&["replay", "-", "--match", text(&matches[3]["id"])], &reordered).ends(0, "Seat 1");
    let refusal =
        server.stranger().post("/v1/verifications", &export).refused(422, "invalid_request");
    assert!(text(&refusal["detail"]).contains("a tournament's"));
}

#[test]
fn any_change_to_its_log_or_its_matches_is_caught() {
    let export = export(&Server::start());
    assert_eq!(export["version"], 2);
    let last = list(&export["events"]).len() - 1;
    let caught = |saying, change: &dyn Fn(&mut Value)| {
        let mut changed = export.clone();
        change(&mut changed);
        Run::fed(&["verify", "-"], changed.to_string()).ends(1, saying);
    };
    caught("is missing", &|it| drop(it["matches"].as_array_mut().unwrap().remove(1)));
    caught("the match on", &|it| it["matches"][0]["events"][2]["data"]["seat"] = json!(1));
    caught("hash does not match", &|it| {
        it["events"][last]["data"]["standings"][0]["points"] = json!(9);
    });
    caught("has no ending", &|it| drop(it["events"].as_array_mut().unwrap().pop()));
    caught("signature", &|it| it["signature"] = export["matches"][0]["signature"].clone());
    caught("`version` should be 2", &|it| it["version"] = json!(1));
    caught("no field", &|it| it["standings"] = json!([]));
}

#[test]
fn a_table_that_was_played_otherwise_than_its_log_says_is_caught() {
    let mut server = Server::start();
    let [club, ada] = ["Club", "Ada"].map(|name| server.player(name));
    let cup = club.organise(&json!({"bots": ["easy"]}), &[&ada]);
    let tables = Cup(club.tell("start", &cup).is(200)).matches();
    ada.tell("leave", &cup).is(200);
    club.await_finish(&cup);

    // The operator has both matches made anew, from the plans as they were and then as changed.
    for (plan, saying) in
        [("plan", "did not end as"), ("replace(plan, 'easy', 'hard')", "does not have the players")]
    {
        server.kill();
        server.database.lose_matches();
        let lapse = "join_by = 1, least_wait = 0, due = 1";
        server.database.tamper(&format!("UPDATE arrangements SET plan = {plan}, {lapse};"));
        server.restart();
        eventually("they lapse", || {
            tables.iter().all(|it| ada.get(&it.path("")).json()["status"] == "aborted")
        });
        Run::fed(&["verify", "-"], ada.get(&cup.path("/export")).text).ends(1, saying);
    }
}

#[test]
fn the_log_of_the_largest_tournament_is_not_too_large_to_read() {
    let hex = |digits| "0".repeat(digits);
    let ending = json!({"head": hex(64), "outcome": "void", "points": [0, 0], "absent": [0, 1]});
    let data = json!({"type": "table_ended", "match": hex(32), "ending": ending});
    let event = json!({"seq": 1, "at": "2030-01-31T12:00:00.000Z", "data": data, "hash": hex(64)});
    let seating = json!({"match": hex(32), "entrants": [0, 1]});
    // 20,000 tables, and as many entries, withdrawals and rulings as there can be.
    let rest = format!("{event:#},{seating},").repeat(32_000);
    let file = format!(
        r#"{{"format": "kharman-tournament", "version": 3, "events": ["round_paired", {rest} 0]}}"#
    );
    Run::fed(&["verify", "-"], file).ends(2, "format version 3 is newer");
}
