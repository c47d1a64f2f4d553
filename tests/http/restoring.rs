//! Restoring a backup, and the drill in the manual.

use std::os::unix::fs::FileExt;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use tempfile::TempDir;

use crate::support::*;

/// A shell in which the blocks of the manual's page on backups are run.
struct Shell {
    folder: TempDir,
    variables: Vec<(&'static str, String)>,
}

impl Shell {
    /// Runs the first block under a heading.
    fn run(&self, heading: &str) -> Run {
        let page = read("docs/backups.md");
        let section = page.split_once(&format!("## {heading}\n")).unwrap().1;
        let block = section.split("```").nth(1).unwrap().strip_prefix("sh\n").unwrap();
        let binaries = Path::new(env!("CARGO_BIN_EXE_kharman")).parent().unwrap().display();
        let mut shell = Command::new("sh");
        shell.env_clear().env("PATH", format!("{binaries}:{}", env::var("PATH").unwrap()));
        Run::of(shell.envs(self.variables.clone()).args(["-ec", block]).current_dir(&self.folder))
    }

    fn audit(&mut self, server: &Server) -> Run {
        self.variables.push(("URL", format!("http://{}", server.address())));
        self.run("4. See what players and auditors meet")
    }
}

fn keys(server: &Server) -> Vec<Value> {
    server.stranger().items("/v1/keys")
}

#[test]
fn the_manuals_drill_leads_through_a_rehearsal_and_the_loss_of_the_server() {
    let (mut server, staging, new) = (Server::start(), Database::fresh(), Database::fresh());
    let [ada, bijan, leaky, leaver, cheat] =
        ["Ada", "Bijan", "Leaky", "Leaver", "Cheat"].map(|name| server.player(name));
    let kept = ada.export(&ada.beat(&bijan));
    let [live, ending] = [(); 2].map(|()| ada.challenge(&bijan));
    let cheats = cheat.create(&seats("orchard", &["me", "open"]));
    let variables = vec![
        ("KHARMAN_DATABASE_URL", server.database.url.clone()),
        ("STAGING", staging.url.clone()),
        ("NEW", new.url.clone()),
        ("PLAYER", ada.id.clone()),
    ];
    let mut shell = Shell { folder: TempDir::new().unwrap(), variables };
    shell.run("1. Back up while serving").ends(0, "valid: 4 matches");

    let rehearsed = shell.run("2. Rehearse").ends(0, "This is a rehearsal");
    let stage = Server::on(&staging);
    let actor = stage.stranger().bearing(rehearsed.output.lines().last().unwrap());
    assert_eq!(each(&actor.items("/v1/matches"), "/id"), json!([kept["id"]]));
    assert_ne!(keys(&stage), keys(&server));

    let key = keys(&server);
    let safe = leaky.replace_token();
    leaver.send("DELETE", "/v1/players/me", "").is(204);
    server.operator().suspend(&cheat, true).is(200);
    let (newcomer, lost_move) = (server.player("Newcomer"), ada.step(&live));
    bijan.ask("resign", &ending).is(200);
    shell.audit(&server).ends(0, "valid: 2 matches");
    server.kill();

    let restored = shell.run("3. Lose the server, and restore").ends(0, "is now the server");
    let page = read("docs/backups.md");
    assert!(page.contains(&restored.output[restored.output.find("Taken from").unwrap()..]));
    let server = Server::on(&new);
    let me = |player: &Client| player.at(&server).get("/v1/players/me").status;
    assert_eq!([&ada, &safe, &leaky, &leaver, &newcomer].map(me), [200, 200, 401, 401, 401]);
    let ada = ada.at(&server);
    assert_eq!(ada.get(&format!("/v1/players/{}", leaver.id)).json().get("name"), None);
    cheat.at(&server).post("/v1/matches", &hot_seat("orchard")).refused(403, "forbidden");
    eventually("the cheat has lost their seat", || ada.look(&cheats).seq() > cheats.seq());
    assert_eq!(keys(&server), key);
    assert_eq!(ada.export(&Match(kept.clone())), kept);
    assert_eq!(ada.look(&ending)["status"], "aborted");
    let resumed = ada.look(&live);
    assert_eq!(resumed["head"], live["head"]);
    assert_eq!(ada.step(&resumed).seq(), lost_move.seq());

    shell.audit(&server).ends(1, &format!("the ledger had match {}", ending.id()));
    fs::remove_dir_all(shell.folder.path().join("mirror")).unwrap();
    shell.audit(&server).ends(0, "valid: 1 match");
    new.run(&["audit"]).ends(0, "valid: 4 matches");
}

#[test]
fn a_backup_can_be_audited_but_no_node_or_other_command_takes_it_for_the_server() {
    let server = Server::start();
    let ada = server.player("Ada");
    ada.create(&hot_seat("orchard"));
    let (backup, target) = (server.database.backup(), Database::sqlite());
    let before = fs::read(backup.file()).unwrap();
    let serve = ["serve", "--listen", "127.0.0.1:0"];
    for command in [&serve[..], &["copy", "--to", &target.url], &["rebuild"], &["token", &ada.id]] {
        backup.run(command).ends(2, "kharman restore BACKUP --to URL").ends(2, "--rehearsal");
    }
    backup.restore(&backup, &[]).ends(2, "already holds data");
    backup.run(&["audit"]).ends(0, "valid: 1 match");
    assert!(fs::read(backup.file()).unwrap() == before && !target.file().exists());
    assert_eq!(fs::read_dir(backup.file().parent().unwrap()).unwrap().count(), 1);
}

#[test]
fn a_restore_without_the_old_database_says_what_comes_back() {
    let (server, new) = (Server::start(), Database::fresh());
    let ada = server.player("Ada");
    let created = ada.create(&hot_seat("orchard"));
    let backup = server.database.backup();
    ada.replace_token();
    let last_event = server.operator().events(&created).pop().unwrap();
    backup
        .restore(&new, &[])
        .ends(0, &format!("last event is of {}", text(&last_event["at"])))
        .ends(0, "revoked tokens work")
        .ends(0, "erased and suspended players are back")
        .ends(0, "--after URL");
    ada.at(&Server::on(&new)).get("/v1/players/me").is(200);
}

#[test]
fn a_rehearsal_holds_no_key_token_or_live_deal_of_the_server() {
    let (server, staging) = (Server::start(), Database::sqlite());
    let [ada, bijan] = ["Ada", "Bijan"].map(|name| server.player(name));
    let finished = ada.beat(&bijan);
    let live = ada.with("idempotency-key", "live").create(&hot_seat("orchard"));
    let seeded = ada.create_with(seats("orchard", &["me", "open"]), &json!({"seed": SEED}));
    ada.ask("abort", &seeded).is(200);
    let resigned = ada.create_with(seats("orchard", &["me", "easy"]), &json!({"seed": SEED}));
    ada.ask("resign", &resigned).is(200);
    ada.post("/v1/seeks", &json!({"game": "orchard"})).is(201);
    let cup = Cup(ada.tell("start", &ada.organise(&json!({}), &[&ada, &bijan])).is(200));
    let backup = server.database.backup();
    backup.restore(&staging, &["--rehearsal"]).ends(0, "rehearsal");

    let secrets = backup.texts(&format!(
        "SELECT hex(seed) FROM signing_keys UNION SELECT hex(hash) FROM tokens
        UNION SELECT hex(secret) FROM secrets WHERE match_id <> '{0}'
        UNION SELECT hex(match_id) FROM secrets WHERE match_id <> '{0}' UNION SELECT upper('{1}')",
        finished.id(),
        live.id(),
    ));
    let file = hex::encode_upper(fs::read(staging.file()).unwrap());
    assert!(secrets.len() >= 6 && !secrets.iter().any(|secret| file.contains(secret)));
    staging.run(&["audit"]).ends(0, "valid: 1 match");
    let stage = Server::on(&staging);
    ada.at(&stage).get("/v1/players/me").refused(401, "unauthorized");
    for path in [live.path(""), cup.path("")] {
        stage.operator().get(&path).refused(404, "not_found");
    }
    assert!(!file.contains(&hex::encode_upper(SEED)));
    assert!(stage.operator().items("/v1/audit-log").iter().any(|it| it["action"] == "restored"));
    let [real, staged] = [&server, &stage].map(|it| it.stranger().export(&finished));
    assert!(real["events"] == staged["events"] && real != staged);
    assert_eq!(keys(&stage).len(), 1);
    stage.player("Actor").play_briefly(&json!({}));
    assert!(staging.execute("DELETE FROM events").unwrap_err().to_string().contains("immutable"));
}

#[test]
fn the_old_database_must_be_the_backups_own_and_later_or_nothing_is_restored() {
    let (server, stranger, new) = (Server::start(), Server::start(), Database::fresh());
    let ada = server.player("Ada");
    let earlier = server.database.backup();
    ada.create(&hot_seat("orchard"));
    let backup = server.database.backup();
    for (old, why) in [
        (&stranger.database, "another signing key"),
        (&earlier, "older than the backup"),
        (&Database::sqlite(), "No such file"),
    ] {
        backup.restore(&new, &["--after", &old.url]).ends(2, why);
    }
    let swapped = ["restore", "postgres://ada:hunter2@127.0.0.1/kharman", "--to", &new.url];
    assert!(!Run::of(&mut kharman(&swapped)).ends(2, "not by a URL").output.contains("hunter2"));
    backup.restore(&new, &["--after", &server.database.url]).ends(0, "revoked tokens: 0");
}

#[test]
fn a_damaged_old_database_gives_what_it_can_and_the_rest_is_named() {
    let (mut server, new) = (Server::on(&Database::sqlite()), Database::fresh());
    let ada = server.player("Ada");
    let game = ada.create(&hot_seat("orchard"));
    let backup = server.database.backup();
    let safe = ada.replace_token();
    server.stop();
    let old = &server.database;
    let offset = "SELECT CAST((rootpage - 1) * page_size AS TEXT)
        FROM sqlite_schema, pragma_page_size WHERE name = 'events'";
    let offset = old.texts(offset).concat().parse().unwrap();
    let file = fs::OpenOptions::new().write(true).open(old.file()).unwrap();
    file.write_all_at(&[0xff; 512], offset).unwrap();

    backup.restore(&new, &["--after", &old.url]).ends(1, "revoked tokens: 1").ends(1, game.id());
    let server = Server::on(&new);
    ada.at(&server).get("/v1/players/me").refused(401, "unauthorized");
    assert_eq!(safe.at(&server).look(&game)["status"], "playing");
}

#[test]
fn an_unmarked_backup_is_restored_after_a_database_of_its_own_release() {
    let file = path("tests/fixtures/v2/database.sqlite");
    let [backup, old] = [(); 2].map(|()| Database::sqlite_from(&file));
    let tokens = old.count("tokens");
    old.execute("DELETE FROM tokens").unwrap();
    let new = Database::sqlite();
    backup.restore(&new, &["--after", &old.url]).ends(0, &format!("revoked tokens: {tokens}"));
    assert!(tokens > 0 && new.count("tokens WHERE name <> 'first'") == 0);
    let left = fs::read_dir(new.file().parent().unwrap()).unwrap();
    assert!(!left.flatten().any(|it| it.file_name().to_string_lossy().starts_with("partial")));
}
