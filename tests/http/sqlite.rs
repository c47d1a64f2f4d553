//! A SQLite file among an operator's everyday acts.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use crate::support::*;

fn beside(database: &Database, suffix: &str) -> PathBuf {
    database.file().with_file_name(format!("kharman.db{suffix}"))
}

fn set_mode(path: &Path, mode: u32) {
    fs::set_permissions(path, Permissions::from_mode(mode)).unwrap();
}

#[test]
fn a_second_node_is_refused_under_any_name_of_the_file_until_the_first_has_died() {
    let (mut server, alias) = (Server::on(&Database::sqlite()), Database::sqlite());
    symlink(server.database.file(), alias.file()).unwrap();
    let ada = server.player("Ada");
    for database in [&server.database, &alias] {
        database.run(&["serve", "--listen", "127.0.0.1:0"]).ends(2, "a node is serving this file");
    }
    server.database.run(&["token", &ada.id]).ends(0, "");
    let game = ada.create(&hot_seat("orchard"));
    server.kill();
    assert_eq!(ada.at(&Server::on(&alias)).step(&game).seq(), 3);
}

#[test]
fn a_file_that_others_can_read_is_made_private_with_its_side_files() {
    let mut server = Server::on(&Database::sqlite());
    server.kill();
    let files = ["", "-wal", "-shm"].map(|suffix| beside(&server.database, suffix));
    for file in &files {
        set_mode(file, 0o664);
    }
    server.restart();
    assert_eq!(files.map(|it| it.metadata().unwrap().permissions().mode() & 0o777), [0o600; 3]);
    eventually("the log says so", || server.log().contains("was open to other users"));
}

#[test]
fn nothing_that_erased_players_wrote_is_in_the_file_after_a_stop() {
    let mut server = Server::on(&Database::sqlite());
    let enter = |number: usize| {
        let fate = if number < 20 { "Forgotten" } else { "Remembered" };
        let player = server.player(&format!("{fate} {number}"));
        let token = json!({"name": format!("{fate} phone"), "scope": "read"});
        let keyed = player.with("idempotency-key", &format!("{fate}-key"));
        keyed.post("/v1/players/me/tokens", &token).is(201);
        player
    };
    let players: Vec<_> = (0..60).map(enter).collect();
    // SQLite leaves a copy like this one when it moves a row to another page.
    let stray = "PRAGMA secure_delete = OFF;
        INSERT INTO players (id, name) VALUES ('stray', 'Forgotten, and long enough to stay');
        DELETE FROM players WHERE id = 'stray'";
    for player in &players[..20] {
        player.send("DELETE", "/v1/players/me", "").is(204);
    }
    server.kill();
    server.database.execute(stray).unwrap();
    server.restart();
    assert!(server.stop().success());

    let files = fs::read_dir(server.database.file().parent().unwrap()).unwrap();
    let bytes: Vec<_> = files.flat_map(|it| fs::read(it.unwrap().path()).unwrap()).collect();
    let stored = String::from_utf8_lossy(&bytes);
    assert!(stored.contains("Remembered-key") && !stored.contains("Forgotten"));
    server.restart();
    assert_eq!(players[59].get("/v1/players/me").is(200)["name"], "Remembered 59");
}

/// Audits and backs up a database of one match, and requires that its data stay as they are.
#[cfg(target_os = "linux")]
fn read_without_a_trace(database: &Database) {
    let data = || ["", "-wal"].map(|suffix| fs::read(beside(database, suffix)).ok());
    let (before, backup) = (data(), Database::sqlite());
    for command in [&["audit"][..], &["backup", backup.file().to_str().unwrap()]] {
        // Root would pass over the permissions.
        let mut user = std::process::Command::new("setpriv");
        user.args(rustix::process::geteuid().is_root().then_some("--bounding-set=-dac_override"));
        user.arg(env!("CARGO_BIN_EXE_kharman")).args(command);
        Run::of(user.args(["--database-url", &database.url])).ends(0, "");
        assert!(data() == before, "{command:?}");
    }
    backup.run(&["audit"]).ends(0, "valid: 1 match");
}

#[test]
#[cfg(target_os = "linux")]
fn an_audit_reads_a_crashed_or_write_protected_file_and_leaves_it_as_it_is() {
    let mut server = Server::on(&Database::sqlite());
    server.player("Ada").create(&hot_seat("orchard"));
    server.kill();
    let database = server.database.clone();
    let folder = database.file().parent().unwrap().to_owned();
    let read_in_both_folders = || {
        for mode in [0o500, 0o700] {
            set_mode(&folder, mode);
            read_without_a_trace(&database);
        }
    };
    assert!(beside(&database, "-wal").metadata().unwrap().len() > 0);
    read_in_both_folders();
    fs::remove_file(beside(&database, "-shm")).unwrap();
    read_in_both_folders();

    server.restart();
    server.stop();
    assert!(!beside(&database, "-wal").exists());
    read_in_both_folders();
    set_mode(&database.file(), 0o400);
    read_in_both_folders();
}
