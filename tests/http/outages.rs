//! A PostgreSQL that stops answering, and what a node costs it meanwhile.

use std::thread;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use crate::support::*;

/// As the manual states.
const MAX_CONNECTIONS: i64 = 10;

const WAITS_FOR_A_LOCK: &str = "wait_event_type = 'Lock'";

#[test]
#[ignore = "needs PostgreSQL"]
fn a_node_whose_connections_go_silent_is_unready_and_then_replaces_them() {
    let database = Database::postgres();
    let proxy = Proxy::to(&database);
    let server = Server::on(&proxy.database);
    let ada = server.player("Ada").with("idempotency-key", "once");
    let game = ada.with("idempotency-key", "creation").create(&hot_seat("orchard"));
    let play = || ada.post(&game.path("/moves"), &game.some_move().unwrap());
    let listeners = || {
        database.texts(
            "SELECT pid::TEXT FROM pg_stat_activity
            WHERE datname = current_database() AND query LIKE 'LISTEN%'",
        )
    };
    eventually("it listens", || listeners().len() == 1);
    let silenced = listeners();

    thread::scope(|scope| {
        // The lock makes the move commit just after the silence has begun.
        let silence_it = || {
            let playing = scope.spawn(play);
            eventually("the move waits", || database.connections(WAITS_FOR_A_LOCK) == 1);
            proxy.silence();
            playing
        };
        let playing = database.during("BEGIN; LOCK retry_keys", silence_it).unwrap();
        eventually("it is not ready", || ada.get("/readyz").status == 503);
        playing.join().unwrap().refused(503, "unavailable");
    });
    eventually("the retry is answered", || play().status == 200);
    assert_eq!(ada.look(&game).seq(), game.seq() + 1);
    eventually("it is ready", || ada.get("/readyz").status == 200);
    eventually("it listens anew", || matches!(&*listeners(), [only] if *only != silenced[0]));
    eventually("the old sessions are gone", || database.connections("TRUE") <= MAX_CONNECTIONS);
}

/// Sends moves and registrations from many clients, twice over, and returns the most connections
/// that met `condition` meanwhile. No move may be acknowledged.
fn most_connections_under_pressure(
    ada: &Client,
    server: &Server,
    condition: &str,
    games: &[Match],
) -> i64 {
    let press = |game: &Match| {
        let keyed = ada.with("idempotency-key", game.id());
        for _ in 0..2 {
            thread::scope(|scope| {
                scope.spawn(|| server.stranger().post("/v1/players", &json!({"name": "Late"})));
                keyed.post(&game.path("/moves"), &game.some_move().unwrap()).is(503);
            });
        }
    };
    thread::scope(|scope| {
        let clients = scope.spawn(|| at_once(games.len(), |client| press(&games[client])));
        let mut most = 0;
        while !clients.is_finished() {
            most = most.max(server.database.connections(condition));
            thread::sleep(Duration::from_millis(250));
        }
        most
    })
}

fn games(ada: &Client) -> Vec<Match> {
    (0..8).map(|_| ada.create(&hot_seat("orchard"))).collect()
}

fn assert_each_moves_once(ada: &Client, games: &[Match]) {
    eventually("the node is ready", || ada.get("/readyz").status == 200);
    for game in games {
        let keyed = ada.with("idempotency-key", game.id());
        let play = || keyed.post(&game.path("/moves"), &game.some_move().unwrap());
        eventually("the move is stored", || play().status == 200);
        assert_eq!(ada.look(game).seq(), game.seq() + 1);
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_held_lock_is_named_and_leaves_no_session_waiting_behind_it() {
    let server = Server::on(&Database::postgres());
    let ada = server.player("Ada");
    let games = games(&ada);
    let press = || {
        let others = "query NOT LIKE '%LOCK events'";
        let most = most_connections_under_pressure(&ada, &server, others, &games);
        assert!(most <= MAX_CONNECTIONS, "{most}");
        let appends = format!("{WAITS_FOR_A_LOCK} AND query LIKE '%batch of appends%'");
        assert!(server.database.connections(&appends) <= 1);
        ada.get("/readyz").refused(503, "unavailable");
    };
    server.database.during("BEGIN; LOCK events", press).unwrap();
    assert!(server.log().contains("the database is locked"));
    assert_each_moves_once(&ada, &games);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn without_its_synchronous_standby_a_node_acknowledges_nothing_and_piles_nothing_up() {
    let cluster = Cluster::new();
    let server = Server::on(&Database::at(&cluster.start()));
    let ada = server.player("Ada");
    let games = games(&ada);
    let require_standby = |name: &str| {
        let set = format!("ALTER SYSTEM SET synchronous_standby_names = '{name}'");
        server.database.execute(&set).unwrap();
        server.database.execute("SELECT pg_reload_conf(), pg_sleep(0.5)").unwrap();
    };

    require_standby("lost");
    let waiting = most_connections_under_pressure(&ada, &server, "wait_event = 'SyncRep'", &games);
    // One for appends, three for other writes, and one that tells other nodes of the outage.
    assert!((4..=5).contains(&waiting), "{waiting}");
    assert_eq!(ada.look(&games[0]), games[0]);
    ada.get("/readyz").refused(503, "unavailable");
    eventually("the cause is logged", || server.log().contains("synchronous standby"));
    require_standby("");
    assert_each_moves_once(&ada, &games);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_node_that_is_paused_while_it_finishes_a_match_holds_up_no_other() {
    let database = Database::postgres();
    let [paused, other] = [(); 2].map(|()| Server::on(&database));
    let ada = paused.player("Ada");
    let [first, second] = [(); 2].map(|()| ada.create(&hot_seat("orchard")));
    let resign = |at: &Server, game: &Match| {
        ada.at(at).post(&game.path("/resign"), &json!({"seat": 0})).is(200)
    };
    thread::scope(|scope| {
        let pause_it = || {
            let finishing = scope.spawn(|| resign(&paused, &first));
            eventually("it waits for the counter", || database.connections(WAITS_FOR_A_LOCK) == 1);
            (finishing, paused.pause())
        };
        let hold = "BEGIN; SELECT FROM head FOR UPDATE";
        let (finishing, pause) = database.during(hold, pause_it).unwrap();
        resign(&other, &second);
        let published = other.stranger().get("/v1/exports").lines();
        assert_eq!(published.len(), 2, "the paused node's commit needed nothing more from it");
        drop(pause);
        finishing.join().unwrap();
    });
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_start_that_waits_for_a_migration_says_so_and_can_be_stopped() {
    let database = Database::postgres();
    let log = tempfile::NamedTempFile::new().unwrap();
    let has_said = |words| std::fs::read_to_string(log.path()).unwrap().contains(words);
    thread::scope(|scope| {
        let start_two = || {
            let mut command =
                kharman(&["--listen", "127.0.0.1:0", "--database-url", &database.url]);
            let mut impatient = command.stderr(log.reopen().unwrap()).spawn().unwrap();
            let patient = scope.spawn(|| Server::on(&database));
            eventually("it says why it waits", || has_said("waiting for another session's lock"));
            kill_process(Pid::from_child(&impatient), Signal::TERM).unwrap();
            assert!(impatient.wait().unwrap().success() && has_said("stopped"));
            patient
        };
        let patient = database
            .during("SELECT pg_advisory_lock(hashtext('kharman migration'))", start_two)
            .unwrap();
        patient.join().unwrap().player("Ada");
    });
}
