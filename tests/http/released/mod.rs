//! The second promise: what a release wrote opens, whole, in every later one.
//!
//! Each folder in `tests/fixtures` was written by one release and is never edited.

mod expected;
mod history;
mod write;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;

use self::expected::{AppRecords, Expected, Records, answers, create_keyed, overview, powers};
use crate::support::*;

fn check(folder: &Path, restore: impl Fn(&Path) -> Arc<Database>) {
    let load = |file| fs::read_to_string(folder.join(file)).unwrap();
    let expected: Expected = serde_json::from_str(&load("expected.json")).unwrap();
    let exports = load("exports.ndjson");
    Run::fed(&["verify", "-"], &exports).ends(0, "valid");
    assert!(!expected.overviews.is_empty() && !expected.keyed.is_empty());
    assert!(!expected.live.is_empty());
    let [is_first, is_second] = first_two_releases().map(|release| release == folder);
    assert_eq!(expected.records.is_none(), is_first);
    assert_eq!(expected.app.is_none(), is_first || is_second);

    let database = restore(folder);
    database.run(&["audit"]).ends(0, &format!("valid: {} matches", expected.matches.len()));
    let server = Server::on(&database);
    let player = server.stranger().bearing(&expected.token);
    let is_outdated = |path: &str| is_second && path.ends_with("/review");
    let (reviews, overviews): (Vec<_>, Vec<_>) =
        expected.overviews.iter().partition(|(path, _)| is_outdated(path));
    // The second release's reviews are dropped, and each is made anew when it is asked for.
    for (path, _) in reviews {
        assert_eq!(player.get(path).status, 202, "{path}");
    }
    for (path, digest) in overviews {
        let found = overview(&player, &as_it_was_meant(path));
        // The first two releases rated without tau, so their ratings are counted anew.
        if !(is_first || is_second) || !found.to_string().contains(r#""sigma""#) {
            assert_eq!(&expected.digest(&found), digest, "{path}");
        }
    }
    check_from_outside(folder, &server);
    if let Some(AppRecords { token, overviews }) = &expected.app {
        let app = server.stranger().bearing(token);
        for (path, digest) in overviews {
            assert_eq!(&expected.digest(&overview(&app, path)), digest, "{path}");
        }
    }
    for (game, id) in &expected.keyed {
        assert_eq!(create_keyed(&player, game).id(), id);
    }
    for (id, digests) in &expected.matches {
        // Open and live matches run out of time in the end, so a log may have grown.
        let found = answers(&server, id);
        let found: Vec<_> = found[..digests.len()].iter().map(|it| expected.digest(it)).collect();
        assert_eq!(&found, digests, "match {id}");
    }
    for export in exports.lines().map(|line| Match(line.parse().unwrap())) {
        assert_eq!(server.operator().export(&export), export.0);
    }
    if let Some(records) = &expected.records {
        check_players(records, &server, &player);
        check_proofs(folder, &player);
        check_tournaments(&expected, records, &player);
        eventually("the queued review is made", || database.count("review_queue") == 0);
        player.get(&format!("/v1/matches/{}/review", records.queued_review)).is(200);
    }
    for id in &expected.live {
        // Each gets a node that has only just started, and so forfeits nobody yet.
        let server = Server::on(&restore(folder));
        let player = server.stranger().bearing(&expected.token);
        let game = player.finish(&player.look(&Match(json!({"id": id}))));
        assert_eq!(game["result"]["reason"], "completed");
        Run::fed(&["verify", "-"], player.export(&game).to_string()).ends(0, "valid");
    }
}

/// An audit recounts the ratings, and goes on from the release's mirror if it has one.
fn check_from_outside(folder: &Path, server: &Server) {
    let board = || server.stranger().get("/v1/leaderboards/orchard").is(200);
    eventually("the ratings are counted", || board()["method"].is_string());
    let mirror = tempfile::tempdir().unwrap();
    if folder.join("mirror").exists() {
        Run::of(Command::new("cp").arg("-R").arg(folder.join("mirror/.")).arg(mirror.path()))
            .ends(0, "");
    }
    audit_from_outside(server, mirror.path());
}

fn audit_from_outside(server: &Server, mirror: &Path) {
    let url = format!("http://{}", server.address());
    Run::of(kharman(&["audit", "--server", &url, "--mirror"]).arg(mirror)).ends(0, "valid");
}

/// The first two releases gave edition 1 to a request that named none.
fn as_it_was_meant(path: &str) -> String {
    let has_editions = path.starts_with("/v1/stats/") || path.starts_with("/v1/exports");
    if !has_editions || path.contains("rules_version=") {
        return path.to_owned();
    }
    format!("{path}{}rules_version=1", if path.contains('?') { '&' } else { '?' })
}

/// Each token may do what it could, and a retry gets what the first attempt made.
fn check_players(records: &Records, server: &Server, player: &Client) {
    assert!(!records.tokens.is_empty() && !records.retries.is_empty());
    for (token, statuses) in &records.tokens {
        assert_eq!(&powers(&server.stranger().bearing(token)), statuses, "{token}");
    }
    for retry in &records.retries {
        assert_eq!(retry.send(player), retry.made, "{}", retry.path);
    }
}

/// What the release signed still verifies, and is what the server signs today.
fn check_proofs(folder: &Path, player: &Client) {
    let files = ["exports.ndjson", "tournaments.ndjson", "ledger-entry.json"];
    let mut verify = kharman(&["verify", "--receipt", "receipt.json"]);
    Run::of(verify.args(files).current_dir(folder))
        .ends(0, "a ledger entry proves the place of 1 match")
        .ends(0, "its pairings and standings hold");

    let load = |file| fs::read_to_string(folder.join(file)).unwrap();
    for export in load("tournaments.ndjson").lines().map(|line| Cup(line.parse().unwrap())) {
        assert_eq!(player.get(&export.path("/export")).is(200), export.0);
    }
    let receipt = Match(load("receipt.json").parse().unwrap());
    let path = receipt.path(&format!("/receipt?at={}", receipt.seq()));
    assert_eq!(player.get(&path).is(200), receipt.0);
}

/// Each log is as it was, and a tournament that was not over can be brought to its end.
fn check_tournaments(expected: &Expected, records: &Records, player: &Client) {
    assert!(!records.tournaments.is_empty());
    for (id, digests) in &records.tournaments {
        let cup = Cup(json!({"id": id}));
        // Deadlines pass, so a log may have grown, and the commands may come too late.
        let events = player.items(&cup.path("/events"));
        let found: Vec<_> = events[..digests.len()].iter().map(|it| expected.digest(it)).collect();
        assert_eq!(&found, digests, "tournament {id}");
        player.tell("leave", &cup);
        if player.get(&cup.path("")).is(200)["status"] == "open" {
            player.tell("abort", &cup);
        }
        player.follow_until(&cup, |now| now["status"] == "finished" || now["status"] == "aborted");
        Run::fed(&["verify", "-"], player.get(&cup.path("/export")).text).ends(0, "valid");
    }
}

fn from_sqlite(folder: &Path) -> Arc<Database> {
    Database::sqlite_from(&folder.join("database.sqlite"))
}

fn from_dump(folder: &Path) -> Arc<Database> {
    let database = Database::postgres();
    database.execute(&fs::read_to_string(folder.join("postgres.sql")).unwrap()).unwrap();
    database
}

fn copied(database: &Database, copy: Arc<Database>) -> Arc<Database> {
    database.run(&["copy", "--to", &copy.url]).ends(0, "copied");
    copy
}

fn releases() -> Vec<PathBuf> {
    let folders = fs::read_dir(path("tests/fixtures")).unwrap();
    let folders: Vec<_> = folders.map(|entry| entry.unwrap().path()).collect();
    assert!(!folders.is_empty());
    folders
}

/// The releases whose databases the third migration has yet to change.
fn first_two_releases() -> [PathBuf; 2] {
    ["v1", "v2"].map(|name| Path::new(&path("tests/fixtures")).join(name))
}

#[test]
fn the_backup_of_every_release_that_marked_its_backups_is_restored_whole() {
    let mut folders = releases();
    folders.retain(|folder| folder.join("backup.sqlite").exists());
    assert!(!folders.is_empty());
    for folder in folders {
        check(&folder, |folder| Database::sqlite_from(&folder.join("backup.sqlite")).restored());
    }
}

#[test]
fn the_sqlite_database_and_exports_of_every_release_open_whole() {
    for folder in releases() {
        check(&folder, from_sqlite);
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn the_postgresql_dump_of_every_release_opens_whole() {
    for folder in releases() {
        check(&folder, from_dump);
    }
}

#[test]
fn the_database_of_every_release_is_backed_up_whole_and_left_unmigrated() {
    for folder in releases() {
        check(&folder, |folder| {
            let database = from_sqlite(folder);
            let migrations = database.count("_sqlx_migrations");
            let backup = database.backup();
            assert_eq!(
                [&database, &backup].map(|it| it.count("_sqlx_migrations")),
                [migrations; 2]
            );
            backup.restored()
        });
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn the_database_of_every_release_is_copied_whole_to_the_other_kind() {
    for folder in releases() {
        check(&folder, |folder| copied(&from_sqlite(folder), Database::postgres()));
        check(&folder, |folder| copied(&from_dump(folder), Database::sqlite()));
    }
}

#[test]
fn only_serve_upgrades_a_database_and_it_says_how_far_it_is() {
    for folder in first_two_releases() {
        let database = from_sqlite(&folder);
        let (before, id) = (fs::read(database.file()).unwrap(), "1".repeat(32));
        for command in [&["token", &id][..], &["rebuild"], &["set-aside", &id]] {
            database.run(command).ends(2, "`kharman serve` will upgrade it");
        }
        assert!(fs::read(database.file()).unwrap() == before);
        let server = Server::on(&database);
        eventually("it logs its steps", || server.log().contains("players and tokens"));
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn an_upgrade_that_is_killed_half_way_leaves_nothing_and_runs_again() {
    for folder in first_two_releases() {
        check(&folder, |folder| {
            let database = from_dump(folder);
            let migrations = database.count("_sqlx_migrations");
            let kill_it = || {
                let mut command =
                    kharman(&["--listen", "127.0.0.1:0", "--database-url", &database.url]);
                let mut node = command.stderr(Stdio::null()).spawn().unwrap();
                eventually("it waits", || database.connections("wait_event_type = 'Lock'") > 0);
                node.kill().and_then(|()| node.wait()).unwrap();
            };
            // The last step drops this table.
            database.during("BEGIN; LOCK ratings IN ACCESS SHARE MODE", kill_it).unwrap();
            assert_eq!(database.count("_sqlx_migrations"), migrations);
            database
        });
    }
}
