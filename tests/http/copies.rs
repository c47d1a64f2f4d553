//! Backups, and moving between SQLite and PostgreSQL.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::sync::Arc;

use crate::support::*;

/// A player with a finished match, a live one and a claimed retry key.
struct History {
    ada: Client,
    export: Value,
    live: Match,
}

impl History {
    fn on(server: &Server) -> Self {
        let ada = server.player("Ada");
        let export = ada.export(&ada.play_briefly(&json!({})));
        let live = ada.with("idempotency-key", "live").create(&hot_seat("villagers"));
        Self { ada, export, live }
    }

    fn assert_kept_in(&self, database: &Arc<Database>) -> Server {
        database.run(&["audit"]).ends(0, "valid");
        let server = Server::on(database);
        let ada = self.ada.at(&server);
        assert_eq!(ada.export(&Match(self.export.clone())), self.export);
        assert_eq!(ada.with("idempotency-key", "live").create(&hot_seat("villagers")), self.live);
        assert_eq!(each(&ada.items("/v1/matches?my_turn=true"), "/id"), json!([self.live.id()]));
        server
    }
}

#[test]
fn a_backup_taken_under_load_is_whole_private_and_never_overwritten() {
    let (server, backup) = (Server::start(), Database::sqlite());
    let history = History::on(&server);
    let file = backup.file().display().to_string();
    Load::survives(&mut [server], |nodes, _| {
        nodes[0].database.run(&["backup", &file]).ends(0, "backed up");
        let written = fs::read(&file).unwrap();
        nodes[0].database.run(&["backup", &file]).ends(2, "exists");
        assert!(fs::read(&file).unwrap() == written);
        assert_eq!(written[18..20], [1, 1], "the header shows that no WAL file had a part in it");
    });
    assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o600);
    let restored = history.assert_kept_in(&backup);
    assert_eq!(history.ada.at(&restored).step(&history.live).seq(), 3);
}

#[test]
fn a_copy_into_an_empty_file_makes_it_private() {
    let (server, target) = (Server::start(), Database::sqlite());
    fs::write(target.file(), "").unwrap();
    server.database.run(&["copy", "--to", &target.url]).ends(0, "copied");
    assert_eq!(fs::metadata(target.file()).unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_backup_that_is_killed_leaves_nothing_under_its_name() {
    let (server, backup) = (Server::on(&Database::postgres()), Database::sqlite());
    let mut command = kharman(&["backup", "--database-url", &server.database.url]);
    let kill_it_half_way = || {
        let mut process = command.arg(backup.file()).spawn().unwrap();
        eventually("it waits", || server.database.connections("wait_event_type = 'Lock'") > 0);
        process.kill().and_then(|()| process.wait()).unwrap();
    };
    server.database.during("BEGIN; LOCK retry_keys", kill_it_half_way).unwrap();
    assert!(!backup.file().exists());
}

#[test]
fn a_copy_refuses_a_target_that_holds_data() {
    let (source, target) = (Server::start(), Server::start());
    let history = History::on(&target);
    source.database.run(&["copy", "--to", &target.database.url]).ends(2, "already holds data");
    history.assert_kept_in(&target.database);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_copy_to_postgresql_and_back_gives_identical_exports_and_old_tokens_work() {
    let mut server = Server::on(&Database::sqlite());
    let history = History::on(&server);
    let published = |server: &Server| {
        ["/v1/exports", "/v1/stats/orchard", "/v1/keys"]
            .map(|path| server.stranger().get(path).text)
    };
    for target in [Database::postgres(), Database::sqlite()] {
        history.ada.at(&server).play_briefly(&json!({}));
        server.database.run(&["copy", "--to", &target.url]).ends(0, "copied");
        let copy = history.assert_kept_in(&target);
        assert_eq!(published(&copy), published(&server));
        server = copy;
    }
}
