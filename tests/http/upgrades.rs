//! From the last release to this build, with the release's own binary.

use std::sync::Arc;

use crate::support::*;

/// What the release stored, and what it answered about it.
struct History {
    ada: Client,
    bijan: Client,
    live: Match,
    answers: Vec<(String, Value)>,
}

impl History {
    fn on(old: &Server) -> Self {
        let [ada, bijan] = ["Ada", "بیژن"].map(|name| old.player(name));
        let finished = ada.play_briefly(&json!({}));
        let rated = ada.create_with(seats("orchard", &["me", "open"]), &json!({"rated": true}));
        bijan.ask("join", &rated).is(200);
        bijan.ask("resign", &ada.step(&ada.look(&rated))).is(200);
        ada.create_with(seats("keyflower", &["me", &bijan.id]), &json!({"visibility": "private"}));
        let live = ada.step(&Self::create_keyed(&ada));
        let paths = [
            finished.path("/export"),
            live.path("/events"),
            format!("/v1/matches?player={}", bijan.id),
        ];
        let others =
            ["matches", "matches?my_turn=true", "stats/orchard", "leaderboards/orchard", "keys"];
        let paths = paths.into_iter().chain(others.map(|path| format!("/v1/{path}")));
        let answers = paths.map(|path| (path.clone(), ada.get(&path).is(200))).collect();
        Self { ada, bijan, live, answers }
    }

    fn create_keyed(ada: &Client) -> Match {
        ada.with("idempotency-key", "live").create(&hot_seat("villagers"))
    }

    #[track_caller]
    fn assert_kept_by(&self, server: &Server) {
        let ada = self.ada.at(server);
        for (path, before) in &self.answers {
            let now = ada.get(path).is(200);
            assert!(holds_all_of(&now, before), "{path}: {now} lacks some of {before}");
        }
        assert_eq!(Self::create_keyed(&ada).id(), self.live.id());
        assert_eq!(ada.step(&self.live).seq(), self.live.seq() + 1);
    }
}

/// Answers may gain fields.
fn holds_all_of(now: &Value, before: &Value) -> bool {
    match (now, before) {
        (_, Value::Object(before)) => before.iter().all(|(key, it)| holds_all_of(&now[key], it)),
        (Value::Array(now), Value::Array(before)) => {
            now.len() == before.len() && now.iter().zip(before).all(|(a, b)| holds_all_of(a, b))
        }
        _ => now == before,
    }
}

fn old_node(database: &Arc<Database>) -> Server {
    Server::by(released_kharman(&["serve"]), database)
}

#[test]
#[ignore = "needs PostgreSQL and the last release"]
fn what_the_release_stored_can_be_audited_backed_up_copied_and_served() {
    for database in [Database::sqlite(), Database::postgres()] {
        let history = History::on(&old_node(&database));
        database.run(&["audit"]).ends(0, "valid: 4 matches");
        let backup = Database::sqlite();
        database.run(&["backup", backup.file().to_str().unwrap()]).ends(0, "backed up");
        history.assert_kept_by(&old_node(&backup));
        for copy in [Database::sqlite(), Database::postgres()] {
            database.run(&["copy", "--to", &copy.url]).ends(0, "copied");
            copy.run(&["copy", "--to", &database.url]).ends(2, "already holds data");
            let audit = &["audit", "--database-url", &copy.url];
            Run::of(&mut released_kharman(audit)).ends(2, "newer version");
            history.assert_kept_by(&Server::on(&copy));
        }

        // None of that has migrated it.
        old_node(&database);
        history.assert_kept_by(&Server::on(&database));
        database.run(&["audit"]).ends(0, "valid: 4 matches");
    }
}

#[test]
#[ignore = "needs PostgreSQL and the last release"]
fn a_node_of_the_release_serves_on_through_the_migration_and_beside_a_new_node() {
    let database = Database::postgres();
    let mut old = [old_node(&database)];
    let History { ada, bijan, .. } = History::on(&old[0]);
    let mut new = None;
    Load::survives(&mut old, |_, _| new = Some(Server::on(&database)));
    let ([old], Some(new)) = (old, new) else { unreachable!() };
    let mut nodes = [new, old];
    Load::survives(&mut nodes, |_, load| load.await_moves());

    for (here, there) in [(&nodes[0], &nodes[1]), (&nodes[1], &nodes[0])] {
        let game =
            ada.at(here).create_with(seats("orchard", &["me", &bijan.id]), &json!({"rated": true}));
        let started = bijan.at(there).ask("join", &game).is(200);
        let seen = ada.at(here).get(&game.path("?after=1&wait=30")).is(200);
        assert_eq!(seen["head"], started["head"]);
        let game = ada.at(here).step(&ada.at(here).look(&game));
        bijan.at(there).ask("resign", &game).is(200);
    }
    let by_both = |path: &str| nodes.each_ref().map(|node| ada.at(node).get(path).is(200));
    let listing = format!("/v1/matches?player={}", bijan.id);
    for path in ["/v1/matches", &listing, "/v1/stats/orchard", "/v1/leaderboards/orchard"] {
        eventually(&format!("both agree on {path}"), || {
            let [new, old] = by_both(path);
            holds_all_of(&new, &old)
        });
    }

    let mut ada = ada;
    for (here, there) in [(&nodes[0], &nodes[1]), (&nodes[1], &nodes[0])] {
        let game = ada.at(there).create(&hot_seat("orchard"));
        let token = ada.at(here).send("POST", "/v1/players/me/token", "").is(200)["token"].take();
        ada.at(there).post(&game.path("/moves"), &game.some_move().unwrap()).is(401);
        ada = ada.bearing(text(&token));
        ada.at(there).step(&game);
    }
}

#[test]
#[ignore = "needs the last release"]
fn the_verifier_of_the_release_accepts_arranged_matches() {
    let server = Server::start();
    let [ada, bijan] = ["Ada", "Bijan"].map(|name| server.player(name));
    let arrange = || {
        let terms = json!({"game": "orchard", "rated": true, "join_within": 600});
        let [_, seek] = [&ada, &bijan].map(|player| player.post("/v1/seeks", &terms).is(201));
        let seek = bijan.get(&format!("/v1/seeks/{}?wait=30", text(&seek["id"]))).is(200);
        let game = Match(json!({"id": seek["match"]}));
        ada.ask("join", &game).is(200);
        game
    };
    let played = arrange();
    bijan.ask("join", &played).is(200);
    assert_eq!(bijan.ask("resign", &played).is(200)["status"], "finished");
    let declined = arrange();
    assert_eq!(bijan.ask("leave", &declined).is(200)["status"], "aborted");

    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, format!("{}\n{}", ada.export(&played), ada.export(&declined))).unwrap();
    Run::of(released_kharman(&["verify"]).arg(file.path())).ends(0, "valid: 2 matches");
}
