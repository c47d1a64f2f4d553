//! The second promise: what a release wrote opens, whole, in every later one.
//!
//! Each folder in `tests/fixtures` was written by one release and is never edited.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::{env, fs};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::support::*;

/// What a release answered about its database.
#[derive(Default, Serialize, Deserialize)]
struct Expected {
    token: String,
    /// Every field that it sent. Later releases may add others, which are not compared.
    fields: BTreeSet<String>,
    /// For each match and event, a digest of the event and the match from every viewpoint.
    matches: BTreeMap<String, Vec<String>>,
    live: Vec<String>,
    /// Digests of listings, statistics, ratings and the bulk export, by path.
    overviews: BTreeMap<String, String>,
    /// For each game, the match that [`create_keyed`] made.
    keyed: BTreeMap<String, String>,
}

impl Expected {
    fn digest(&self, answers: &Value) -> String {
        let mut hasher = Sha256::new();
        visit("", answers, &mut |field, leaf| {
            if self.fields.contains(field) {
                hasher.update(format!("{field}={leaf};"));
            }
        });
        hex::encode(&hasher.finalize()[..8])
    }
}

/// Calls `see` on every leaf, in an order that does not depend on that of the keys.
fn visit(field: &str, value: &Value, see: &mut impl FnMut(&str, &Value)) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| visit(field, item, see)),
        Value::Object(object) => {
            for (key, value) in BTreeMap::from_iter(object) {
                visit(&format!("{field}/{key}"), value, see);
            }
        }
        leaf => see(field, leaf),
    }
}

/// For each event of a match, all that is answered about it.
fn answers(server: &Server, id: &str) -> Vec<Value> {
    let operator = server.operator();
    let sights = ["", "&seat=0", "&seat=1", "&reveal=true"];
    let events = sights.map(|it| operator.items(&format!("/v1/matches/{id}/events?after=0{it}")));
    let answer = |index: usize| {
        let path = format!("/v1/matches/{id}?at={}", index + 1);
        let views = sights.map(|it| operator.get(&format!("{path}{it}")).is(200));
        json!({"event": events.each_ref().map(|it| &it[index]), "match": views})
    };
    (0..events[0].len()).map(answer).collect()
}

/// What is answered about many matches at once.
fn overview(player: &Client, path: &str) -> Value {
    let text = player.get(path).text;
    let mut lines: Vec<Value> = text.lines().map(|line| line.parse().unwrap()).collect();
    // A bulk cursor was once its place alone, and now has nine digits after that.
    for cursor in lines.iter_mut().filter_map(|line| line.get_mut("cursor")) {
        *cursor = json!(cursor.as_str().map(|digits| &digits[..digits.len() - 9]));
    }
    lines.into()
}

fn create_keyed(player: &Client, game: &str) -> Match {
    player.with("idempotency-key", game).create(&seats(game, &["me", "open"]))
}

fn check(folder: &Path, restore: impl Fn(&Path) -> Arc<Database>) {
    let load = |file| fs::read_to_string(folder.join(file)).unwrap();
    let expected: Expected = serde_json::from_str(&load("expected.json")).unwrap();
    let exports = load("exports.ndjson");
    Run::fed(&["verify", "-"], &exports).ends(0, "valid");

    let database = restore(folder);
    database.run(&["audit"]).ends(0, &format!("valid: {} matches", expected.matches.len()));
    let server = Server::on(&database);
    let player = server.stranger().bearing(&expected.token);
    for (path, digest) in &expected.overviews {
        assert_eq!(&expected.digest(&overview(&player, path)), digest, "{path}");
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
    for id in &expected.live {
        // Each gets a node that has only just started, and so forfeits nobody yet.
        let server = Server::on(&restore(folder));
        let player = server.stranger().bearing(&expected.token);
        let game = player.finish(&player.look(&Match(json!({"id": id}))));
        assert_eq!(game["result"]["reason"], "completed");
        Run::fed(&["verify", "-"], player.export(&game).to_string()).ends(0, "valid");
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

fn releases() -> Vec<PathBuf> {
    let folders = fs::read_dir(path("tests/fixtures")).unwrap();
    let folders: Vec<_> = folders.map(|entry| entry.unwrap().path()).collect();
    assert!(!folders.is_empty());
    folders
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

/// An open, a live, a forfeited, an aborted, a finished and a forked match of a game.
fn play_all_kinds(server: &Server, [roya, bijan]: &[Client; 2], game: &str) -> [Match; 6] {
    let started = |terms: &Value| {
        let created = roya.create_with(seats(game, &["me", "open"]), terms);
        bijan.post(&created.path("/join"), &json!({"entropy": SEED})).is(200);
        roya.step(&created)
    };
    let open = create_keyed(roya, game);
    let live = roya.create_with(hot_seat(game), &json!({"visibility": "private"}));
    let live = (0..6).fold(live, |game, _| roya.step(&game));
    let forfeited = Match(bijan.ask("resign", &started(&json!({"rated": true}))).is(200));
    let aborted = started(&json!({"seed": SEED, "visibility": "unlisted"}));
    let aborted = Match(server.operator().ask("abort", &aborted).is(200));
    let finished = roya.finish(&roya.create(&seats(game, &["me", "medium"])));
    let fork = json!({"at": 8, "seats": hot_seat(game)["seats"]});
    let forked = Match(roya.post(&finished.path("/forks"), &fork).is(201));
    [open, live, forfeited, aborted, finished, forked]
}

/// The ends and events that no game has a part in.
fn end_in_other_ways([roya, bijan]: &[Client; 2]) -> [Match; 3] {
    let invitation = seats("orchard", &["me", &bijan.id]);
    let left = Match(bijan.ask("leave", &roya.create(&invitation)).is(200));
    let called_off = Match(roya.ask("abort", &left).is(200));
    let private = roya.create_with(invitation, &json!({"visibility": "private"}));
    let declined = Match(bijan.ask("leave", &private).is(200));
    let clock = json!({"clock": {"seconds_per_move": 1}});
    let timed = roya.create_with(seats("orchard", &["me", "easy"]), &clock);
    [called_off, declined, bijan.finish(&bijan.look(&timed))]
}

/// With `KHARMAN_FIXTURES` set to a new folder, this writes the fixtures of a release there.
#[test]
#[ignore = "needs PostgreSQL"]
fn this_build_writes_fixtures_that_pass_the_same_check() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = env::var("KHARMAN_FIXTURES").map_or(scratch.path().join("new"), |it| path(&it));
    fs::create_dir(&folder).unwrap();
    let server = Server::on(&Database::sqlite());
    let players = ["رویا", "Bijan"].map(|name| server.player(name));
    let mut games = GAMES.map(|game| play_all_kinds(&server, &players, game)).concat();
    games.extend(end_in_other_ways(&players));

    let with_status = |status| games.iter().filter(move |it| it["status"] == status);
    let answers: Vec<_> =
        games.iter().map(|game| (game.id(), answers(&server, game.id()))).collect();
    let paths = GAMES.map(|it| [format!("/v1/stats/{it}"), format!("/v1/leaderboards/{it}")]);
    let others = ["/v1/players/me", "/v1/exports", "/v1/matches?status=finished"];
    let paths = paths.into_iter().flatten().chain(others.map(str::to_owned));
    let overviews: Vec<_> = paths.map(|it| (overview(&players[0], &it), it)).collect();
    let mut expected = Expected {
        token: players[0].token.clone(),
        live: with_status("playing").map(|it| it.id().to_owned()).collect(),
        keyed: with_status("open").map(|it| (text(&it["game"]).into(), it.id().into())).collect(),
        ..Expected::default()
    };
    for value in answers.iter().flat_map(|it| &it.1).chain(overviews.iter().map(|it| &it.0)) {
        visit("", value, &mut |field, _| _ = expected.fields.insert(field.to_owned()));
    }
    for (id, answers) in answers {
        let digests = answers.iter().map(|it| expected.digest(it)).collect();
        expected.matches.insert(id.to_owned(), digests);
    }
    expected.overviews =
        overviews.into_iter().map(|(it, path)| (path, expected.digest(&it))).collect();
    fs::write(folder.join("expected.json"), format!("{:#}\n", json!(expected))).unwrap();
    let over = games.iter().filter(|game| game.is_over());
    let exports = over.map(|game| server.operator().get(&game.path("/export")).text + "\n");
    fs::write(folder.join("exports.ndjson"), exports.collect::<String>()).unwrap();

    let postgres = Database::postgres();
    server.database.run(&["backup", folder.join("database.sqlite").to_str().unwrap()]).ends(0, "");
    server.database.run(&["copy", "--to", &postgres.url]).ends(0, "");
    let flags = ["--no-owner", "--no-privileges", "--rows-per-insert=100", &postgres.url];
    let dump = Run::of(Command::new("pg_dump").args(flags)).ends(0, "INSERT").output;
    // Lines that start with a backslash are for psql alone.
    let sql = dump.split_inclusive('\n').filter(|line| !line.starts_with('\\'));
    fs::write(folder.join("postgres.sql"), sql.collect::<String>()).unwrap();
    check(&folder, from_sqlite);
}
