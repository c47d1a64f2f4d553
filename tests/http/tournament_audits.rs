//! Tournaments in an audit from outside, in the database's audit and in a rebuild.

use std::fs;

use crate::outside::Auditor;
use crate::support::*;

/// A tournament of one table between Ada and Bijan, which both have joined.
struct Duel {
    server: Server,
    club: Client,
    players: [Client; 2],
    cup: Cup,
    table: Match,
}

impl Duel {
    fn new() -> Self {
        let server = Server::start();
        let [club, ada, bijan] = ["Club", "Ada", "Bijan"].map(|name| server.player(name));
        let cup = club.organise(&json!({"legs": 1}), &[&ada, &bijan]);
        let table = Cup(club.tell("start", &cup).is(200)).matches().remove(0);
        let players = [ada, bijan];
        for player in &players {
            player.ask("join", &table).is(200);
        }
        Self { server, club, players, cup, table }
    }

    /// Has one of the two resign, on the server or on a copy of it.
    fn finish(&self, on: &Server, loser: usize) {
        self.players[loser].at(on).ask("resign", &self.table).is(200);
        self.club.at(on).await_finish(&self.cup);
    }

    fn id(&self) -> &str {
        text(&self.cup["id"])
    }
}

/// Runs `sql` as an operator who has first removed the guards on all events.
fn tamper(database: &Database, sql: &str) {
    let unguard = if database.url.starts_with("sqlite") {
        "DROP TRIGGER IF EXISTS tournament_events_are_never_updated;
         DROP TRIGGER IF EXISTS tournament_events_are_never_deleted"
    } else {
        "DROP TRIGGER IF EXISTS tournament_events_are_immutable ON tournament_events"
    };
    database.tamper(&format!("{unguard}; {sql}"));
}

fn doctored(server: &Server, sql: &str) -> Server {
    let copy = server.back_up();
    tamper(&copy, sql);
    Server::on(&copy)
}

/// The server, but with the tournaments of `other`.
fn with_tournaments_of(server: &Server, other: &Server) -> Relay {
    let other = other.stranger();
    Relay::to(server, move |path, _| {
        path.starts_with("/v1/tournaments").then(|| Relay::answer(200, "", other.get(path).text))
    })
}

#[test]
fn a_finished_tournament_is_mirrored_once_with_its_tables() {
    let (duel, auditor) = (Duel::new(), Auditor::new());
    let relay = Relay::to(&duel.server, |_, _| None);
    assert!(!auditor.audit(&relay.address()).ends(0, "valid").output.contains("tournament"));
    duel.finish(&duel.server, 0);
    // Tables that nobody played are in no ledger.
    let [club, ada] = [&duel.club, &duel.players[0]];
    let walkover = club.organise(&json!({"bots": ["easy"]}), &[ada]);
    club.tell("start", &walkover).is(200);
    ada.tell("leave", &walkover).is(200);
    club.await_finish(&walkover);
    club.tell("abort", &club.organise(&json!({}), &[])).is(200);
    auditor
        .audit(&relay.address())
        .ends(0, "valid: 1 match, 1 new")
        .ends(0, "2 tournaments, 2 new");
    let kept = auditor.file(&format!("tournaments/{}.json", duel.id()));
    assert_eq!(fs::read_to_string(&kept).unwrap(), club.get(&duel.cup.path("/export")).text);

    relay.take_paths();
    auditor.audit(&relay.address()).ends(0, "valid: 2 tournaments, 0 new");
    let mut paths = relay.take_paths();
    paths.retain(|path| path.contains("/tournaments"));
    assert_eq!(paths, ["/v1/tournaments?limit=200&cursor="]);

    // Damage to the mirror is not the server's fault.
    fs::remove_file(auditor.file("progress.json")).unwrap();
    fs::write(&kept, fs::read_to_string(&kept).unwrap().replace("Harvest", "Winter")).unwrap();
    auditor.audit(&relay.address()).ends(2, &format!("{}.json is damaged", duel.id()));
    fs::remove_file(kept).unwrap();
    auditor.audit(&relay.address()).ends(0, "valid: 2 tournaments, 1 new");
}

#[test]
fn a_mirror_of_the_second_release_gains_the_tournaments() {
    let (duel, auditor) = (Duel::new(), Auditor::new());
    duel.finish(&duel.server, 0);
    auditor.audit(&duel.server.address()).ends(0, "valid");
    fs::remove_dir_all(auditor.file("tournaments")).unwrap();
    let file = auditor.file("progress.json");
    let mut progress: Value = fs::read_to_string(&file).unwrap().parse().unwrap();
    progress.as_object_mut().unwrap().retain(|field, _| !field.contains("tournaments"));
    progress["build"] = json!("0.2.0");
    fs::write(file, progress.to_string()).unwrap();
    auditor.audit(&duel.server.address()).ends(0, "1 match, 0 new").ends(0, "1 tournament, 1 new");
}

#[test]
fn an_operator_who_changes_or_drops_a_mirrored_tournament_is_caught() {
    let (duel, auditor) = (Duel::new(), Auditor::new());
    let (server, id) = (&duel.server, duel.id());
    let twin = Server::on(&server.back_up());
    duel.finish(server, 0);
    auditor.audit(&server.address()).ends(0, "valid: 1 tournament");

    let relay = with_tournaments_of(server, &twin);
    auditor.audit(&relay.address()).ends(1, &format!("{id} was finished, and is now playing"));
    duel.finish(&twin, 1);
    let audit = auditor.audit(&relay.address());
    let audit = audit.ends(1, &format!("tournament {id} had one ending, and now has another"));
    auditor.convince(&audit).ends(1, &format!("tournament {id} has two endings"));

    let audit = auditor.audit(&doctored(server, "DELETE FROM tournaments").address());
    let audit = audit.ends(1, &format!("{id} was finished, and the server does not list it"));
    auditor.convince(&audit).ends(0, "its pairings and standings hold");
    auditor.audit(&server.address()).ends(0, "valid: 1 tournament, 0 new");
}

#[test]
fn a_tournament_that_no_audit_saw_is_missed_if_the_ledger_has_a_table_of_it() {
    let duel = Duel::new();
    duel.finish(&duel.server, 0);
    let fault = format!("tournament {} has a table in the ledger, and the server", duel.id());
    let hiding = doctored(&duel.server, "DELETE FROM tournaments");
    Auditor::new().audit(&hiding.address()).ends(1, &fault);
}

#[test]
fn a_table_must_be_in_the_ledger_with_the_same_ending() {
    let (duel, auditor) = (Duel::new(), Auditor::new());
    let twin = Server::on(&duel.server.back_up());
    duel.finish(&twin, 1);
    let (relay, table) = (with_tournaments_of(&duel.server, &twin), duel.table.id());
    auditor.audit(&relay.address()).ends(1, &format!("match {table}, which is not in the ledger"));
    duel.finish(&duel.server, 0);
    let audit = auditor.audit(&relay.address()).ends(1, "which has another ending in the ledger");
    auditor.convince(&audit).ends(1, &format!("match {table} has two endings"));
    auditor.audit(&duel.server.address()).ends(0, "valid: 1 tournament, 1 new");
}

#[test]
fn an_export_that_is_false_withheld_or_endless_is_not_mirrored() {
    let (duel, auditor) = (Duel::new(), Auditor::new());
    duel.finish(&duel.server, 0);
    let export = duel.club.get(&duel.cup.path("/export")).text;
    let mut bare: Value = export.parse().unwrap();
    bare["matches"] = json!([]);
    let ok = |body: String| Relay::answer(200, "", body);
    for (answer, code, words) in [
        (ok(export.replace("Harvest", "Winter")), 1, "has a bad export: seq 1"),
        (ok(export.replace("resigned", "timeout")), 1, "has a bad export: match"),
        (ok(bare.to_string()), 1, "is missing"),
        (Relay::answer(404, "", ""), 1, "has no export: 404"),
        (ok(export.repeat(2)), 2, "something follows the export"),
        (ok("{}".to_owned()), 2, "not a tournament export"),
        (Relay::answer(200, "", gzip(vec![b' '; 2 << 20])), 2, "raise --max-mib"),
    ] {
        let relay = Relay::to(&duel.server, move |path, _| {
            path.ends_with("/export").then(|| answer.clone())
        });
        auditor.audit_with(&relay.address(), &["--max-mib", "1"]).ends(code, words);
    }
    let damaged = doctored(&duel.server, "UPDATE tournament_events SET data = '{}' WHERE seq = 2");
    auditor.audit(&damaged.address()).ends(1, &format!("{} has no export: 503", duel.id()));
    let relisted = Relay::to(&duel.server, |path, answer| {
        path.starts_with("/v1/tournaments?").then(|| {
            let mut page = answer.json();
            page["items"][0]["head"] = json!(SEED);
            Relay::answer(200, "", page.to_string())
        })
    });
    auditor.audit(&relisted.address()).ends(1, "has one ending in the list, and another");
    auditor.audit(&duel.server.address()).ends(0, "valid: 1 tournament, 1 new");
    assert_eq!(fs::read_dir(auditor.file("tournaments")).unwrap().count(), 1, "no draft is left");
}

#[test]
fn the_audit_of_a_database_names_what_is_wrong_with_a_tournament() {
    let duel = Duel::new();
    let twin = Server::on(&duel.server.back_up());
    duel.finish(&duel.server, 0);
    duel.server.database.run(&["audit"]).ends(0, "valid: 1 match\nvalid: 1 tournament");
    let last = "seq = (SELECT max(seq) FROM tournament_events)";
    for (of, sql, saying) in [
        (&duel.server, "UPDATE tournament_events SET at = at + 1 WHERE seq = 2", "seq 2: "),
        (
            &duel.server,
            &format!("DELETE FROM tournament_events WHERE {last}"),
            "events are missing",
        ),
        (&duel.server, "DELETE FROM tournament_events; DELETE FROM tournaments", "seq 1: events"),
        (&duel.server, "UPDATE tournaments SET status = 'aborted'", "its listing is missing or"),
        (&duel.server, "DELETE FROM events", "is missing, damaged or not over"),
        (&twin, "DELETE FROM entries", "its list of entrants is wrong"),
        (&twin, "DELETE FROM tournament_tables", "a table that it does not follow"),
    ] {
        let copy = of.back_up();
        tamper(&copy, sql);
        let audit = copy.run(&["audit"]).ends(1, &format!("invalid: tournament {}: ", duel.id()));
        audit.ends(1, saying).ends(1, "invalid: 1 of 1 tournament");
    }
}

#[test]
fn a_rebuild_lists_tournaments_again_and_lets_a_live_one_go_on() {
    let duel = Duel::new();
    let (club, database) = (&duel.club, &duel.server.database);
    let open = club.organise(&json!({}), &[&duel.players[0]]);
    club.tell("abort", &club.organise(&json!({}), &[&duel.players[1]])).is(200);
    let listed = club.get("/v1/tournaments").text;
    database.run(&["rebuild"]).ends(0, "rebuilt the projections of 3 tournaments");
    assert_eq!(club.get("/v1/tournaments").text, listed);

    let lose = "DELETE FROM tournaments; DELETE FROM entries; DELETE FROM tournament_tables";
    database.execute(lose).unwrap();
    duel.players[0].ask("resign", &duel.table).is(200);
    database.run(&["audit"]).ends(1, "invalid: 3 of 3 tournaments");
    database.run(&["rebuild"]).ends(0, "3 tournaments");
    assert_eq!(club.await_finish(&duel.cup).standing(&duel.players[1])["rank"], 1);
    database.run(&["audit"]).ends(0, "valid: 3 tournaments");
    assert_eq!(club.items("/v1/tournaments?status=open")[0]["id"], open["id"]);
    assert_eq!(database.count("tournaments WHERE status = 'open' AND due IS NOT NULL"), 1);

    let id = duel.id();
    tamper(
        database,
        &format!("DELETE FROM tournament_events WHERE seq = 2 AND tournament = '{id}'"),
    );
    database.run(&["rebuild"]).ends(1, &format!("skipped tournament {id}"));
}
