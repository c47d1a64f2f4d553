//! Writing the fixtures of a release.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use super::expected::{AppRecords, Expected, Records, answers, overview};
use super::{audit_from_outside, check, from_sqlite, history};
use crate::support::*;

/// With `KHARMAN_FIXTURES` set to a new folder, this writes the fixtures of a release there.
#[test]
#[ignore = "needs PostgreSQL"]
fn this_build_writes_fixtures_that_pass_the_same_check() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = env::var("KHARMAN_FIXTURES").map_or(scratch.path().join("new"), |it| path(&it));
    fs::create_dir(&folder).unwrap();
    let mut server = Server::on(&Database::sqlite());
    let players = ["رویا", "Bijan"].map(|name| server.player(name));
    let roya = &players[0];

    let mut games = GAMES.map(|game| history::play_all_kinds(&server, &players, game)).concat();
    games.extend(history::end_in_other_ways(&players));
    games.push(history::sign_a_match(&players));
    let [reviewed, queued] = [(); 2].map(|()| roya.play_briefly(&json!({})));
    eventually("the review is made", || roya.get(&reviewed.path("/review")).status == 200);
    let tokens = history::issue_tokens(&server, roya);
    let arranged = history::arrange_matches(&players);
    let ended = history::end_tournaments(&players);
    history::start_tournament(&players);
    let app = history::run_an_app(&server);
    let retries = history::make_with_keys(roya).into();

    let mut paths = overviews_of(roya);
    paths.extend(arranged);
    paths.extend(ended.iter().map(|cup| cup.path("")));
    let table = Cup(roya.get(&ended[0].path("")).is(200)).matches().remove(0);
    paths.extend([table.path(""), reviewed.path("/review")]);
    let queued_review = queued.id().to_owned();
    let records = Records { tokens, retries, queued_review, ..Records::default() };
    let mut expected = take_down(&server, (roya, paths), app, records);
    let with_status = |status| games.iter().filter(move |it| it["status"] == status);
    expected.live = with_status("playing").map(|it| it.id().to_owned()).collect();
    expected.keyed =
        with_status("open").map(|it| (text(&it["game"]).into(), it.id().into())).collect();
    fs::write(folder.join("expected.json"), format!("{:#}\n", json!(expected))).unwrap();

    write_proofs(&folder, &server.operator(), &games, &ended);
    audit_from_outside(&server, &folder.join("mirror"));
    history::crash_during_review(&mut server, roya, &queued);
    write_databases(&folder, &server.database);
    check(&folder, from_sqlite);
}

/// The paths of figures and lists that change only when a match finishes or a player acts.
fn overviews_of(player: &Client) -> Vec<String> {
    let exports = player.get("/v1/exports").lines();
    let cursor = text(&exports[exports.len() - 2]["cursor"]);
    let mut paths = vec![
        format!("/v1/exports?rules_version=all&cursor={cursor}"),
        format!("/v1/exports?player={}&rated=true&rules_version=2", player.id),
    ];
    let lists = ["exports?rules_version=all", "matches?status=finished"];
    let own = ["players/me", "players/me/tokens", "players/me/blocks"];
    let ledger = ["ledger/checkpoint", "ledger/leaves", "ledger/consistency?from=3"];
    paths.extend(lists.into_iter().chain(own).chain(ledger).map(|it| format!("/v1/{it}")));
    paths.extend(editions().map(|(game, it, _)| format!("/v1/stats/{game}?rules_version={it}")));
    for game in GAMES {
        paths.push(format!("/v1/leaderboards/{game}"));
        paths.extend(
            ["ratings", "records"].map(|it| format!("/v1/players/{}/{it}/{game}", player.id)),
        );
    }
    paths
}

/// Digests what a player and an app are told at their paths, and each match's and tournament's log.
fn take_down(
    server: &Server,
    (player, paths): (&Client, Vec<String>),
    (app, app_paths): (Client, [String; 2]),
    records: Records,
) -> Expected {
    let ask = |query, question: &dyn Fn(&str) -> Vec<Value>| {
        let ids = server.database.texts(query).into_iter();
        ids.map(|id| (question(&id), id)).collect::<Vec<_>>()
    };
    let matches = ask("SELECT match_id FROM listings", &|id| answers(server, id));
    let events = |id: &str| player.items(&format!("/v1/tournaments/{id}/events"));
    let tournaments = ask("SELECT id FROM tournaments", &events);
    let overviews: Vec<_> = paths.into_iter().map(|it| (overview(player, &it), it)).collect();
    let app_overviews = app_paths.map(|it| (overview(&app, &it), it));

    let mut expected = Expected::default();
    let logs = matches.iter().chain(&tournaments).flat_map(|it| &it.0);
    let all_overviews = overviews.iter().chain(&app_overviews).map(|it| &it.0);
    logs.chain(all_overviews).for_each(|it| expected.learn_fields(it));
    let [matches, tournaments] = [matches, tournaments].map(|logs| {
        let digests = |log: Vec<Value>| log.iter().map(|it| expected.digest(it)).collect();
        logs.into_iter().map(|(log, id)| (id, digests(log))).collect()
    });
    expected.overviews =
        overviews.into_iter().map(|(it, path)| (path, expected.digest(&it))).collect();
    let overviews = app_overviews.map(|(it, path)| (path, expected.digest(&it))).into();
    expected.app = Some(AppRecords { token: app.token, overviews });
    expected.matches = matches;
    expected.records = Some(Records { tournaments, ..records });
    expected.token.clone_from(&player.token);
    expected
}

/// The exports of what is over, and a receipt and a ledger entry for one of the matches.
fn write_proofs(folder: &Path, operator: &Client, games: &[Match], cups: &[Cup]) {
    let save = |file, paths: Vec<String>| {
        let lines = paths.iter().map(|path| operator.get(path).text.replace('\n', "") + "\n");
        fs::write(folder.join(file), lines.collect::<String>()).unwrap();
    };
    let over = games.iter().filter(|game| game.is_over());
    save("exports.ndjson", over.map(|game| game.path("/export")).collect());
    save("tournaments.ndjson", cups.iter().map(|cup| cup.path("/export")).collect());
    let game = games.iter().find(|game| game["status"] == "finished").unwrap();
    save("receipt.json", vec![game.path("/receipt?at=3")]);
    let entry = operator.ledger_entry(game);
    fs::write(folder.join("ledger-entry.json"), format!("{entry}\n")).unwrap();
}

fn write_databases(folder: &Path, source: &Database) {
    let tables = source.texts("SELECT name FROM sqlite_schema WHERE type = 'table'");
    let empty: Vec<_> = tables.into_iter().filter(|table| source.count(table) == 0).collect();
    // Only a migration fills `move_keys`. A lease lasts for seconds, between nodes of one database.
    assert_eq!(empty, ["move_keys", "leases"], "the fixtures need a record of every kind");

    let postgres = Database::postgres();
    source.execute(&format!("VACUUM INTO '{}'", folder.join("database.sqlite").display())).unwrap();
    source.run(&["backup", folder.join("backup.sqlite").to_str().unwrap()]).ends(0, "backed up");
    source.run(&["copy", "--to", &postgres.url]).ends(0, "");
    let flags = ["--no-owner", "--no-privileges", "--rows-per-insert=100", &postgres.url];
    let dump = Run::of(Command::new("pg_dump").args(flags)).ends(0, "INSERT").output;
    // Lines that start with a backslash are for psql alone.
    let sql = dump.split_inclusive('\n').filter(|line| !line.starts_with('\\'));
    fs::write(folder.join("postgres.sql"), sql.collect::<String>()).unwrap();
}
