//! `kharman audit --server`, against operators who are honest, dishonest and hostile.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::thread;

use tempfile::TempDir;

use crate::support::*;

/// Someone with a mirror.
pub(crate) struct Auditor(TempDir);

impl Auditor {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub(crate) fn file(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn audit(&self, address: &str) -> Run {
        self.audit_with(address, &[])
    }

    pub(crate) fn audit_with(&self, address: &str, flags: &[&str]) -> Run {
        let mut command = kharman(&["audit", "--server", &format!("http://{address}/")]);
        Run::of(command.arg("--mirror").arg(self.0.path()).args(flags))
    }

    /// What a third party, who has only the server's key, makes of the evidence that an audit left.
    pub(crate) fn convince(&self, audit: &Run) -> Run {
        let files = fs::read_dir(evidence(audit)).unwrap().map(|it| it.unwrap().path());
        let files = files.filter(|file| file.extension().is_some_and(|it| it == "json"));
        let key = fs::read_to_string(self.file("key")).unwrap();
        Run::of(kharman(&["verify", "--key", &key]).args(files))
    }
}

fn evidence(audit: &Run) -> &Path {
    Path::new(audit.output.lines().find_map(|it| it.strip_prefix("the evidence is in ")).unwrap())
}

/// A server on which Ada has beaten Bijan three times.
fn club() -> (Server, [Client; 2], [Match; 3]) {
    let server = Server::start();
    let [ada, bijan] = ["Ada", "Bijan"].map(|name| server.player(name));
    let games = [(); 3].map(|()| ada.beat(&bijan));
    server.stranger().get("/v1/ledger/checkpoint").is(200);
    (server, [ada, bijan], games)
}

/// Another server, on a copy of the database in which the operator has run `sql`.
fn doctored(server: &Server, sql: &str) -> Server {
    let copy = server.back_up();
    copy.tamper(&format!("DROP TRIGGER ledger_is_never_deleted; {sql}"));
    Server::on(&copy)
}

/// An edit to a published document.
type Lie = Box<dyn Fn(&mut Value) + Send>;

const EMPTY_LEDGER: &str =
    "DELETE FROM ledger; UPDATE checkpoints SET place = 0 WHERE name = 'ledger'";
const SWAP: &str = "UPDATE finishes SET place = place - 5 WHERE place > 1;
    UPDATE finishes SET place = -place WHERE place < 0";

#[test]
fn an_honest_server_is_mirrored_and_then_asked_only_for_what_is_new() {
    let (server, auditor) = (Server::start(), Auditor::new());
    let relay = Relay::to(&server, |_, _| None);
    auditor.audit(&relay.address()).ends(0, "valid: 0 matches, 0 new");
    let [ada, bijan] = ["Ada", "Bijan"].map(|name| server.player(name));
    for game in GAMES {
        ada.finish(&ada.create(&bots(game)));
    }
    ada.play_briefly(&json!({"seed": SEED, "visibility": "public"}));
    ada.beat(&bijan);
    auditor.audit(&relay.address()).ends(0, "valid: 6 matches, 6 new");

    let cursor = ada.get("/v1/exports").lines()[5]["cursor"].clone();
    bijan.beat(&ada);
    relay.take_paths();
    auditor.audit(&relay.address()).ends(0, "valid: 7 matches, 1 new");
    let mut paths = relay.take_paths();
    paths.retain(|path| path.contains("/exports") || path.contains("/leaves"));
    let exports = format!("/v1/exports?rules_version=all&limit=1&cursor={}", text(&cursor));
    assert_eq!(paths, ["/v1/ledger/leaves?from=6&limit=1", &exports]);
    assert_eq!(
        fs::read_to_string(auditor.file("matches.ndjson")).unwrap(),
        ada.get("/v1/exports").text
    );
}

#[test]
fn an_honest_server_is_valid_while_matches_finish_and_players_are_suspended() {
    let (server, auditor, stopping) = (Server::start(), Auditor::new(), AtomicBool::new(false));
    let players = [(); 4].map(|()| server.player("Busy"));
    let cheat = server.player("Cheat");
    cheat.beat(&players[0]);
    let suspension = json!({"suspended": true}).to_string();
    server.operator().send("PATCH", &format!("/v1/players/{}", cheat.id), suspension).is(200);
    let audits = thread::scope(|scope| {
        for pair in [[0, 1], [2, 3], [3, 0]] {
            let ([winner, loser], stopping) = (pair.map(|it| &players[it]), &stopping);
            scope.spawn(move || {
                while !stopping.load(SeqCst) {
                    winner.beat(loser);
                    winner.play_briefly(&json!({}));
                }
            });
        }
        let (mut audits, mut grown) = (Vec::new(), 0);
        while grown < 6 {
            let audit = auditor.audit(&server.address());
            grown += usize::from(!audit.output.contains(", 0 new"));
            audits.push(audit);
        }
        stopping.store(true, SeqCst);
        audits
    });
    for audit in audits {
        audit.ends(0, "valid: ").ends(0, "left off a leaderboard as suspended: 1");
    }
}

#[test]
fn an_operator_who_hides_a_match_behind_a_backup_is_caught() {
    let ((server, [ada, bijan], _), auditor) = (club(), Auditor::new());
    let earlier = Server::on(&server.back_up());
    let hidden = bijan.beat(&ada);
    auditor.audit(&server.address()).ends(0, "valid: 4 matches");

    let had = format!("place 4: the ledger had match {}, and now", hidden.id());
    let audit = auditor.audit(&earlier.address()).ends(1, &format!("{had} ends before it"));
    auditor.convince(&audit).ends(0, "a ledger entry proves the place of 1 match");

    let [instead, _] = [(); 2].map(|()| ada.at(&earlier).beat(&bijan.at(&earlier)));
    let audit =
        auditor.audit(&earlier.address()).ends(1, &format!("{had} has match {}", instead.id()));
    auditor.convince(&audit).ends(1, "place 4 of the ledger holds two matches");
    auditor.audit(&server.address()).ends(0, "valid: 4 matches, 0 new");
}

#[test]
fn an_operator_who_serves_two_endings_is_caught() {
    let ((server, [ada, bijan], _), auditor) = (club(), Auditor::new());
    let game = ada.challenge(&bijan);
    let twin = Server::on(&server.back_up());
    bijan.ask("resign", &game).is(200);
    ada.at(&twin).ask("resign", &game).is(200);
    auditor.audit(&server.address()).ends(0, "valid");
    let fault = format!("place 4: the ledger had match {}, and now has another ending", game.id());
    auditor.convince(&auditor.audit(&twin.address()).ends(1, &fault)).ends(1, "has two endings");

    // One ending in the ledger, and the other in the bulk export.
    let (exports, auditor) = (twin.stranger(), Auditor::new());
    let relay = Relay::to(&server, move |path, _| {
        path.starts_with("/v1/exports").then(|| Relay::answer(200, "", exports.get(path).text))
    });
    let fault = format!("place 4: match {} has one ending in the ledger", game.id());
    auditor.convince(&auditor.audit(&relay.address()).ends(1, &fault)).ends(1, "has two endings");
}

#[test]
fn an_operator_who_reorders_the_ledger_or_only_the_exports_is_caught() {
    let ((server, _, games), auditor) = (club(), Auditor::new());
    auditor.audit(&server.address()).ends(0, "valid");
    let [_, second, third] = games.each_ref().map(Match::id);

    let reordered = doctored(&server, &format!("{SWAP}; {EMPTY_LEDGER}"));
    let fault = format!("place 2: the ledger had match {second}, and now has match {third}");
    let audit = auditor.audit(&reordered.address()).ends(1, &fault);
    auditor.convince(&audit).ends(1, "place 2 of the ledger holds two matches");

    let fault = format!("place 2: match {second} is missing: the bulk export has match {third}");
    Auditor::new().audit(&doctored(&server, SWAP).address()).ends(1, &fault);
}

#[test]
fn withholding_the_leaves_does_not_hide_a_second_checkpoint_of_one_size() {
    let ((server, ..), auditor) = (club(), Auditor::new());
    auditor.audit(&server.address()).ends(0, "valid");
    let reordered = doctored(&server, &format!("{SWAP}; {EMPTY_LEDGER}"));
    for (status, body) in [(500, ""), (200, r#"{"items": []}"#)] {
        let withhold = move |path: &str, _: &Answer| {
            path.contains("/leaves").then(|| Relay::answer(status, "", body))
        };
        let audit = auditor.audit(&Relay::to(&reordered, withhold).address());
        let audit = audit.ends(1, "the server has signed two ledgers of 3 matches");
        for (name, by) in [("kept", &server), ("offered", &reordered)] {
            let saved = fs::read_to_string(evidence(&audit).join(format!("{name}-checkpoint.txt")));
            assert_eq!(saved.unwrap(), by.stranger().get("/v1/ledger/checkpoint").text);
        }
    }
}

#[test]
fn evidence_is_no_larger_than_what_the_server_sent() {
    let (server, auditor) = (Server::start(), Auditor::new());
    let nested = format!("{}{}0{}", "[".repeat(120), "0,".repeat(20_000), "]".repeat(120));
    let sent = nested.len() as u64;
    let relay = Relay::to(&server, move |path, _| {
        path.starts_with("/v1/stats/orchard?rules_version=1")
            .then(|| Relay::answer(200, "", &nested))
    });
    let audit = auditor.audit(&relay.address()).ends(1, "the statistics of orchard");
    let saved = evidence(&audit).join("published-stats-orchard-1.json");
    assert_eq!(fs::metadata(saved).unwrap().len(), sent);
}

#[test]
fn an_operator_who_counts_a_match_twice_is_caught() {
    let ((server, _, games), auditor) = (club(), Auditor::new());
    let again = doctored(
        &server,
        "UPDATE finishes SET place = 4 WHERE place = 1; UPDATE head SET last_place = 4",
    );
    let fault = format!("place 4: match {} already has place 1", games[0].id());
    auditor.convince(&auditor.audit(&again.address()).ends(1, &fault)).ends(1, "has two places");
}

#[test]
fn a_damaged_match_is_named_as_missing_and_the_others_are_judged() {
    let ((server, _, games), auditor) = (club(), Auditor::new());
    let [first, _, third] = games.each_ref().map(Match::id);
    let damage = format!(
        "DELETE FROM events WHERE match_id = '{first}';
        UPDATE events SET at = at - 1 WHERE seq = 1 AND match_id = '{third}'"
    );
    let audit = auditor.audit(&doctored(&server, &damage).address());
    let audit = audit.ends(1, &format!("place 1: match {first} is missing"));
    let audit = audit.ends(1, &format!("place 3: match {third} has a bad export: seq 1"));
    assert!(!audit.output.contains("place 2"));
    auditor.audit(&server.address()).ends(0, "valid: 3 matches");

    let lost = format!("DELETE FROM events WHERE match_id = '{first}'; {EMPTY_LEDGER}");
    let (entered, exports) = (doctored(&server, &lost), server.stranger());
    let mended = Relay::to(&entered, move |path, _| {
        path.starts_with("/v1/exports").then(|| Relay::answer(200, "", exports.get(path).text))
    });
    Auditor::new()
        .audit(&mended.address())
        .ends(1, &format!("{first} was damaged when it entered"));

    let cut_short = doctored(&server, &format!("DELETE FROM events WHERE match_id = '{third}'"));
    Auditor::new()
        .audit(&cut_short.address())
        .ends(1, &format!("place 3: match {third} is missing"));
}

#[test]
fn an_operator_who_publishes_false_figures_is_caught() {
    let (server, [ada, bijan], _) = club();
    ada.play_briefly(&json!({}));
    let stale = ada.get("/v1/leaderboards/orchard").is(200);
    bijan.beat(&ada);
    let lies: [(&str, Lie, String); 5] = [
        ("leaderboards", Box::new(move |it| *it = stale.clone()), format!("player {} has", ada.id)),
        (
            "leaderboards",
            Box::new(|it| it["items"][1]["rank"] = json!(1)),
            format!("{} is out of place", bijan.id),
        ),
        (
            "leaderboards",
            Box::new(|it| it["items"] = json!([it["items"][0]])),
            format!("{} is left out", bijan.id),
        ),
        (
            "stats",
            Box::new(|it| it["seats"][0]["mean_score"] = json!(99)),
            ".seats[0].mean_score is 99".to_owned(),
        ),
        (
            "stats",
            Box::new(|it| it["matches"] = json!(0)),
            ".matches is 0, and the matches give 1".to_owned(),
        ),
    ];
    thread::scope(|scope| {
        for (route, lie, fault) in lies {
            let relay = Relay::to(&server, move |path, answer| {
                path.starts_with(&format!("/v1/{route}/orchard")).then(|| {
                    let mut published = answer.json();
                    lie(&mut published);
                    Relay::answer(200, "", published.to_string())
                })
            });
            scope.spawn(move || Auditor::new().audit(&relay.address()).ends(1, &fault));
        }
        let boost = format!("UPDATE player_ratings SET rating = 40 WHERE player = '{}'", bijan.id);
        server.database.run(&["rebuild"]).ends(0, "");
        let fault = format!("the leaderboard of orchard: player {} has the rating 40.0", bijan.id);
        Auditor::new().audit(&doctored(&server, &boost).address()).ends(1, &fault);
    });
}

#[test]
fn ratings_by_another_method_or_by_none_get_no_verdict_and_excuse_no_other_lie() {
    let (server, ..) = club();
    for (method, lies, status, saying) in [
        (json!("elo"), false, 2, "by the method elo, and this build knows weng_lin_tau"),
        (Value::Null, false, 2, "its ratings name no method"),
        (Value::Null, true, 1, ".matches is 99"),
    ] {
        let relay = Relay::to(&server, move |path, answer| {
            let mut published = answer.json();
            if path.starts_with("/v1/leaderboards/") {
                published = json!({"method": method, "items": []});
            } else if lies && path.starts_with("/v1/stats/orchard") {
                published["matches"] = json!(99);
            } else {
                return None;
            }
            Some(Relay::answer(200, "", published.to_string()))
        });
        Auditor::new().audit(&relay.address()).ends(status, saying);
    }
}

#[test]
fn statistics_of_an_older_release_get_no_verdict_and_a_false_count_of_those_left_out_is_caught() {
    let (server, ..) = club();
    for (left_out, status, saying) in [
        (Value::Null, 2, "its statistics are of an older release"),
        (json!({"seeded": 0, "suspended": 0, "forfeit": 99}), 1, ".left_out.forfeit is 99"),
    ] {
        let relay = Relay::to(&server, move |path, answer| {
            path.starts_with("/v1/stats/orchard").then(|| {
                let mut published = answer.json();
                published["left_out"] = left_out.clone();
                Relay::answer(200, "", published.to_string())
            })
        });
        Auditor::new().audit(&relay.address()).ends(status, saying);
    }
}

#[test]
fn the_first_key_is_pinned_unless_one_is_given() {
    let ((server, ..), other, auditor) = (club(), Server::start(), Auditor::new());
    let key = server.stranger().items("/v1/keys")[0]["key"].clone();
    auditor
        .audit_with(&other.address(), &["--key", text(&key)])
        .ends(1, "the checkpoint is signed by");
    auditor.audit(&server.address()).ends(0, text(&key));
    auditor.audit(&other.address()).ends(1, &format!("not by {}", text(&key)));
    auditor.audit_with(&server.address(), &["--key", SEED]).ends(2, "this mirror is of the server");
}

#[test]
fn an_audit_goes_on_from_wherever_it_was_cut_off() {
    let ((server, [ada, _], _), auditor) = (club(), Auditor::new());
    let mut sent = 0;
    let failing = Relay::to(&server, move |path, answer| {
        sent += usize::from(path.starts_with("/v1/exports"));
        let whole = Relay::answer(200, "", &answer.text);
        match sent {
            0 => None,
            1 => Some(whole[..whole.len() - 50].to_vec()),
            _ => Some(Relay::answer(500, "", "")),
        }
    });
    auditor.audit(&failing.address()).ends(2, "500");
    auditor.audit(&server.address()).ends(0, "valid: 3 matches, 1 new");

    // As a kill leaves it: the progress is old, and the last lines are half written.
    let (exports, whole) = (auditor.file("matches.ndjson"), ada.get("/v1/exports").text);
    fs::remove_file(auditor.file("progress.json")).unwrap();
    fs::write(&exports, &whole[..whole.len() - 50]).unwrap();
    let leaves = fs::read_to_string(auditor.file("leaves")).unwrap();
    fs::write(auditor.file("leaves"), format!("{leaves}0123")).unwrap();
    auditor.audit(&server.address()).ends(0, "valid: 3 matches, 1 new");
    assert_eq!(fs::read_to_string(&exports).unwrap(), whole);

    // Damage to the mirror is not the server's fault.
    fs::remove_file(auditor.file("progress.json")).unwrap();
    fs::write(&exports, whole.replacen("resigned", "timeout", 1)).unwrap();
    auditor.audit(&server.address()).ends(2, "line 1 of the mirror's matches.ndjson is damaged");
    fs::write(auditor.file("leaves"), leaves.replace('0', "1")).unwrap();
    auditor.audit(&server.address()).ends(2, "leaves are not those of its checkpoint");
}

#[test]
fn a_mirror_is_for_one_audit_at_a_time_and_overwrites_nothing_of_its_owner() {
    let (server, auditor) = (Server::start(), Auditor::new());
    fs::write(auditor.file("matches.ndjson"), "mine").unwrap();
    auditor.audit(&server.address()).ends(2, "give an empty folder");
    fs::remove_file(auditor.file("matches.ndjson")).unwrap();
    let lock = fs::File::create(auditor.file("lock")).unwrap();
    lock.lock().unwrap();
    auditor.audit(&server.address()).ends(2, "another audit is using it");
    Run::of(&mut kharman(&["audit", "--server", "example.org", "--mirror", "x"]))
        .ends(2, "https://");
}

#[test]
fn an_audit_waits_as_it_is_asked_to_and_reads_gzip() {
    let (server, ..) = club();
    // More refusals than it would bear without `Retry-After`.
    let mut waits = ["0", "1", "Thu, 01 Jan 1970 00:00:00 GMT", "1"].into_iter();
    let relay = Relay::to(&server, move |_, answer| {
        Some(match waits.next() {
            Some(wait) => Relay::answer(429, &format!("Retry-After: {wait}\r\n"), ""),
            None => Relay::answer(answer.status, "Content-Encoding: gzip\r\n", gzip(&answer.text)),
        })
    });
    Auditor::new().audit(&relay.address()).ends(0, "valid: 3 matches");
}

#[test]
fn a_hostile_server_gets_a_short_plain_refusal() {
    let (server, _, games) = club();
    let ok = |body: &[u8]| Relay::answer(200, "", body);
    let flood = gzip(vec![b' '; 9 << 20]);
    let escape = json!({"detail": format!("\u{1b}[2J{}", "x".repeat(99_999))}).to_string();
    let note = server.stranger().get("/v1/ledger/checkpoint").text.replace("\n3\n", "\n2\n");
    let leaves = json!({"items": vec![json!({"id": games[0].id(), "head": SEED}); 3]});
    let elsewhere = format!("Location: http://{}/v1/ledger/checkpoint\r\n", server.address());
    for (route, answer, code, words) in [
        ("ledger/checkpoint", ok(&flood), 2, "over 1 MiB"),
        ("stats", ok(&flood), 2, "over 1 MiB"),
        ("exports", ok(&flood), 2, "over 8 MiB"),
        ("ledger/checkpoint", ok(b"<html>"), 2, "not a checkpoint"),
        ("ledger/checkpoint", ok(note.as_bytes()), 1, "not signed by the key that it names"),
        ("ledger/checkpoint", Relay::answer(302, &elsewhere, ""), 2, "follows no redirect"),
        ("ledger/checkpoint", Relay::answer(503, "Retry-After: 999999\r\n", ""), 2, "503"),
        ("ledger/leaves", ok(leaves.to_string().as_bytes()), 1, "does not give the leaves"),
        ("ledger/leaves", Relay::answer(400, "", escape), 2, "400"),
        ("exports", ok(b""), 1, "place 1: match"),
        ("exports", ok(b"{}\n"), 2, "not a match export"),
        ("leaderboards", ok(b"7"), 2, "a strange answer"),
    ] {
        let relay =
            Relay::to(&server, move |path, _| path[4..].starts_with(route).then(|| answer.clone()));
        let said = Auditor::new().audit(&relay.address()).ends(code, words).output;
        assert!(said.len() < 2000 && !said.contains('\u{1b}'), "{said}");
    }
    Auditor::new().audit_with(&server.address(), &["--max-mib", "0"]).ends(2, "raise --max-mib");
}
