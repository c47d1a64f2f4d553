//! Starting, logging and stopping.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::support::*;

fn refuses_to_start(url: &str, saying: &str) -> Run {
    Run::of(&mut kharman(&["--listen", "127.0.0.1:0", "--database-url", url])).ends(2, saying)
}

#[test]
fn a_database_that_cannot_be_used_is_explained_at_start() {
    let database = Database::sqlite();
    refuses_to_start(&format!("{}/inside.db", database.url), "No such file or directory");
    refuses_to_start("sqlite::memory:", "in-memory");
    let unknown = refuses_to_start("mysql://ada:hunter2@127.0.0.1/kharman", "sqlite://FILE");
    assert!(!unknown.output.contains("hunter2"));
    fs::write(database.file(), "a shopping list, and by no means a database").unwrap();
    refuses_to_start(&database.url, "not a database");
}

#[test]
fn a_locked_or_unwritable_database_is_explained_at_start() {
    let database = Database::sqlite();
    Server::on(&database).stop();
    database.during("BEGIN IMMEDIATE", || refuses_to_start(&database.url, "locked")).unwrap();
    refuses_to_start(&format!("{}?mode=ro", database.url), "readonly");
}

#[test]
fn a_database_from_a_newer_build_is_left_alone() {
    let database = Database::fresh();
    Server::on(&database).stop();
    let migration = "INSERT INTO _sqlx_migrations
        SELECT 9999, description, installed_on, success, checksum, execution_time
        FROM _sqlx_migrations WHERE version = 1";
    database.execute(migration).unwrap();
    refuses_to_start(&database.url, "newer version");
    database.run(&["audit"]).ends(2, "newer version");
}

#[test]
fn a_taken_port_is_explained() {
    let server = Server::start();
    server.database.run(&["serve", "--listen", &server.address()]).ends(2, "cannot listen on");
}

#[test]
fn without_settings_it_keeps_a_private_file_in_the_working_directory() {
    let database = Database::sqlite();
    let mut command = kharman(&["--database-url", "sqlite://kharman.db"]);
    command.current_dir(database.file().parent().unwrap());
    Server::by(command, &database).player("Ada");
    for file in ["kharman.db", "kharman.db-wal"].map(|it| database.file().with_file_name(it)) {
        assert_eq!(fs::metadata(file).unwrap().permissions().mode() & 0o777, 0o600);
    }
    Run::of(&mut kharman(&["serve", "--help"])).ends(0, "[default: sqlite://kharman.db]");
}

#[test]
fn each_request_is_logged_as_json_under_the_id_that_it_was_answered_with() {
    let mut server = Server::start();
    let ada = server.player("Ada");
    let answer = ada.get("/v1/matches/%0A%22forged");
    assert!(server.stop().success());
    let log = server.log();
    let mut lines = log.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let line = lines.find(|line| line["request_id"] == answer.header("x-request-id")).unwrap();
    assert_eq!((&line["status"], &line["code"]), (&json!(404), &json!("not_found")));
}

#[test]
fn a_stop_answers_long_polls_and_closes_streams_without_ending_them() {
    let mut server = Server::start();
    let ada = server.player("Ada");
    let game = ada.create(&hot_seat("orchard"));
    let mut stream = Stream::open(&ada, &game.path("/stream"));
    stream.batch();
    std::thread::scope(|scope| {
        let poll = scope.spawn(|| ada.get(&game.path("?after=2&wait=30")));
        eventually("both are open", || server.metric("open_streams") == 2);
        assert!(server.stop().success());
        assert_eq!(poll.join().unwrap().is(200), game.0);
    });
    assert_eq!(stream.next(), None);
}

#[test]
fn a_stop_under_load_loses_nothing() {
    Load::survives(&mut [Server::start()], |nodes, _| {
        assert!(nodes[0].stop().success());
        nodes[0].restart();
    });
}

#[test]
fn the_log_says_when_a_new_database_and_key_are_made_and_only_then() {
    let mut server = Server::by(kharman(&["--log", "warn"]), &Database::fresh());
    let key = server.stranger().items("/v1/keys")[0].clone();
    server.stop();
    server.restart();
    server.stop();
    let log = server.log();
    let said: Vec<_> = log.lines().filter(|it| it.contains("made a new database")).collect();
    let [line] = said[..] else { panic!("{log}") };
    let line: Value = line.parse().unwrap();
    assert!(key.to_string().contains(text(&line["key"])));
    assert!(text(&line["database"]).ends_with(server.database.url.rsplit('/').next().unwrap()));
}
