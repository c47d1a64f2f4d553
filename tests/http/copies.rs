//! Backups, and moving between SQLite and PostgreSQL.

use std::collections::BTreeSet;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::sync::Arc;

use crate::support::*;

/// A player with a finished match, a live one and two claimed retry keys.
struct History {
    ada: Client,
    export: Value,
    live: Match,
    moved: Match,
}

impl History {
    fn on(server: &Server) -> Self {
        let ada = server.player("Ada");
        let export = ada.export(&ada.play_briefly(&json!({})));
        let live = ada.with("idempotency-key", "live").create(&hot_seat("villagers"));
        let moved = ada.with("idempotency-key", "move").step(&live);
        Self { ada, export, live, moved }
    }

    fn assert_kept_in(&self, database: &Arc<Database>) -> Server {
        database.run(&["audit"]).ends(0, "valid");
        let server = Server::on(database);
        let ada = self.ada.at(&server);
        assert_eq!(ada.export(&Match(self.export.clone())), self.export);
        assert_eq!(ada.with("idempotency-key", "live").create(&hot_seat("villagers")), self.live);
        let mover = ada.with("idempotency-key", "move");
        assert_eq!(mover.step(&self.live), self.moved);
        let creator = ada.with("idempotency-key", "live");
        creator.post("/v1/matches", &hot_seat("orchard")).refused(422, "idempotency_key_reused");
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
    let restored = history.assert_kept_in(&backup.restored());
    assert_eq!(history.ada.at(&restored).step(&history.moved).seq(), 4);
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
    let (source, mut target) = (Server::start(), Server::start());
    let history = History::on(&target);
    target.stop();
    source.database.run(&["copy", "--to", &target.database.url]).ends(2, "already holds data");
    source.database.backup().restore(&target.database, &[]).ends(2, "already holds data");
    history.assert_kept_in(&target.database);
}

#[test]
fn a_backup_refuses_a_name_whose_old_journal_is_still_there() {
    let server = Server::start();
    for journal in ["kharman.db-wal", "kharman.db-journal"] {
        let backup = Database::sqlite();
        fs::write(backup.file().with_file_name(journal), "of another database").unwrap();
        server.database.run(&["backup", backup.file().to_str().unwrap()]).ends(2, journal);
        assert!(!backup.file().exists());
    }
}

#[test]
fn a_backup_that_fails_its_check_gets_no_name() {
    let (mut server, backup) = (Server::on(&Database::sqlite()), Database::sqlite());
    server.player("Ada").create(&hot_seat("orchard"));
    server.stop();
    // The index now lacks the rows that it claims to hold.
    let damage = "PRAGMA writable_schema = ON; UPDATE sqlite_schema
        SET sql = replace(sql, 'IS NOT NULL', 'IS NULL') WHERE name = 'withdrawals'";
    server.database.execute(damage).unwrap();
    server.database.run(&["backup", backup.file().to_str().unwrap()]).ends(2, "failed its check");
    assert_eq!(fs::read_dir(backup.file().parent().unwrap()).unwrap().count(), 0);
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

/// Every table of a SQLite database, with its columns.
fn tables(database: &Database) -> Vec<(String, Vec<String>)> {
    let names =
        "SELECT name FROM sqlite_schema WHERE type = 'table' AND name <> '_sqlx_migrations'";
    let columns = |table| database.texts(&format!("SELECT name FROM pragma_table_info('{table}')"));
    database.texts(names).into_iter().map(|table| (table.clone(), columns(table))).collect()
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_copy_misses_no_table_column_or_row_of_either_database() {
    let [source, middle, end] = [Database::sqlite(), Database::postgres(), Database::sqlite()];
    History::on(&Server::on(&source));
    source.run(&["copy", "--to", &middle.url]).ends(0, "copied");
    middle.run(&["copy", "--to", &end.url]).ends(0, "copied");

    // A copy goes by SQLite's schema, so PostgreSQL's must have nothing more.
    let mut on_postgres: BTreeSet<_> = BTreeSet::from_iter(middle.texts(
        "SELECT table_name || '.' || column_name
        FROM information_schema.columns JOIN information_schema.tables USING (table_schema, table_name)
        WHERE table_schema = 'public' AND table_type = 'BASE TABLE' AND table_name <> '_sqlx_migrations'",
    ));
    for (table, columns) in tables(&source) {
        for column in &columns {
            assert!(on_postgres.remove(&format!("{table}.{column}")), "{table}.{column}");
        }
        let row: Vec<_> = columns.iter().map(|column| format!(r#"quote("{column}")"#)).collect();
        let rows =
            format!("SELECT {} AS line FROM {table} ORDER BY line", row.join(" || ', ' || "));
        assert_eq!(end.texts(&rows), source.texts(&rows), "{table}");
    }
    assert_eq!(on_postgres, BTreeSet::new());
}
