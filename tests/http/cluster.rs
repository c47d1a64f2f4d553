//! Several nodes on one PostgreSQL. Races between nodes are in `races`.

use std::thread;
use std::time::Duration;

use crate::support::*;

#[test]
#[ignore = "needs PostgreSQL"]
fn nodes_that_start_together_migrate_safely_and_share_one_signing_key() {
    let database = Database::postgres();
    let keys = at_once(4, |_| Server::on(&database).stranger().items("/v1/keys"));
    assert!(keys.iter().all(|it| it.len() == 1 && *it == keys[0]));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_node_never_answers_or_refuses_from_a_stale_copy() {
    let nodes = Server::pair();
    let ada = nodes[0].player("Ada");
    let ada = nodes.each_ref().map(|node| ada.at(node));
    let mut game = ada[0].create(&hot_seat("orchard"));
    for (turn, (here, there)) in [(&ada[0], &ada[1]), (&ada[1], &ada[0])].iter().cycle().enumerate()
    {
        let request = game.some_move().unwrap();
        let answer = Match(here.post(&game.path("/moves"), &request).is(200));
        if answer.is_over() {
            break;
        }
        // The other node next meets its stale copy in a read, a repeat or a new move.
        match turn % 3 {
            0 => assert_eq!(there.look(&game)["head"], answer["head"]),
            1 => drop(there.post(&game.path("/moves"), &request).refused(409, "stale_seq")),
            _ => {}
        }
        game = here.look(&game);
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_move_reaches_the_other_nodes_stream_and_long_poll_by_a_wake_up() {
    let [here, there] = Server::pair();
    let ada = here.player("Ada");
    let mut game = ada.create(&hot_seat("orchard"));
    eventually("both nodes listen", || here.database.connections("query LIKE 'LISTEN%'") == 2);
    // With this the periodic recheck finds nothing, so only a wake-up can deliver.
    let blind =
        "CREATE FUNCTION hold() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END';
        CREATE TRIGGER hold BEFORE INSERT ON progress FOR EACH ROW EXECUTE FUNCTION hold();
        DELETE FROM progress";
    here.database.execute(blind).unwrap();

    let mut stream = Stream::open(&ada.at(&there), &game.path("/stream?after=2"));
    for _ in 0..10 {
        game = ada.step(&game);
        assert_eq!(stream.batch().1["head"], game["head"]);
    }
    let path = game.path(&format!("?after={}&wait=30", game.seq()));
    thread::scope(|scope| {
        let poll = scope.spawn(|| ada.at(&there).get(&path));
        eventually("it waits", || there.metric("open_streams") == 2);
        assert_eq!(ada.step(&game)["head"], poll.join().unwrap().is(200)["head"]);
    });
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_new_name_or_token_counts_on_every_node_at_once() {
    let [here, there] = Server::pair();
    let old = here.player("Ada");
    let mut game = old.at(&there).create(&hot_seat("orchard"));
    old.send("PATCH", "/v1/players/me", r#"{"name": "Ava"}"#).is(200);
    assert_eq!(old.at(&there).step(&game)["seats"][0]["name"], "Ava");
    game = old.look(&game);

    let mut ada = old;
    let requests = [game.some_move().unwrap(), json!({"move": "malformed"})];
    for request in &requests {
        ada.at(&there).look(&game);
        let new = ada.replace_token();
        ada.at(&there).post(&game.path("/moves"), request).refused(401, "unauthorized");
        ada = new;
    }
    assert_eq!(ada.at(&there).look(&game), game);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn another_node_takes_over_the_bots_and_deadlines_of_one_that_died() {
    let [mut dying, surviving] = Server::pair();
    let ada = dying.player("Ada");
    let clock = json!({"clock": {"seconds_per_move": 1}});
    let timed = ada.create_with(seats("orchard", &["me", "easy"]), &clock);
    let all_bots = ada.create(&bots("keyflower"));
    dying.kill();
    let watcher = surviving.stranger();
    assert_eq!(watcher.finish(&watcher.look(&timed))["result"]["reason"], "forfeit");
    assert_eq!(watcher.finish(&all_bots)["result"]["reason"], "completed");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn four_nodes_play_together_and_leave_one_log_without_gaps() {
    let database = Database::postgres();
    Load::survives(&mut [(); 4].map(|()| Server::on(&database)), |_, load| load.await_moves());
    let has_no_gap = "head WHERE position = (SELECT count(*) FROM commits WHERE position > 0)";
    assert_eq!(database.count(has_no_gap), 1);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn killing_nodes_and_postgresql_under_load_loses_and_doubles_nothing() {
    let cluster = Cluster::new();
    let database = Database::at(&cluster.start());
    Load::survives(&mut [Server::on(&database), Server::on(&database)], |nodes, load| {
        for node in [0, 1, 0, 1] {
            nodes[node].restart();
            load.await_moves();
        }
        let ada = nodes[0].player("Ada");
        let game = ada.create(&hot_seat("orchard"));
        let mut stream = Stream::open(&ada.at(&nodes[1]), &game.path("/stream?after=2"));

        cluster.crash();
        load.await_503();
        for node in &*nodes {
            node.stranger().get("/readyz").refused(503, "unavailable");
            node.stranger().get("/healthz").is(200);
        }
        cluster.start();
        for node in &*nodes {
            eventually("it is ready", || node.stranger().get("/readyz").status == 200);
        }
        load.await_moves();
        let (keyed, request) = (ada.with("idempotency-key", "after"), game.some_move().unwrap());
        eventually("a move is made", || keyed.post(&game.path("/moves"), &request).status == 200);
        assert_eq!(each(&stream.batch().0, "/seq"), json!([3]));
    });
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_failover_that_loses_moves_closes_streams_and_new_ones_follow_what_is_left() {
    let [here, there] = Server::pair();
    let ada = here.player("Ada");
    let kept = ada.create(&hot_seat("orchard"));
    let position = here.database.position();
    let lost = ada.step(&ada.step(&kept));
    let mut streams = [&here, &there].map(|it| Stream::open(&ada.at(it), &kept.path("/stream")));
    for stream in &mut streams {
        assert_eq!(stream.batch().1["head"], lost["head"]);
    }
    here.database
        .go_back_to(&position, "DELETE FROM events WHERE seq > 2; UPDATE progress SET seq = 2");

    let mut stream = Stream::open(&ada, &kept.path("/stream"));
    assert_eq!(stream.batch().1["head"], kept["head"]);
    assert_eq!(streams.map(Iterator::count), [0, 0]);
    let next = ada.step(&kept);
    let (events, snapshot) = stream.batch();
    assert_eq!((each(&events, "/seq"), &snapshot["head"]), (json!([3]), &next["head"]));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_token_that_is_revoked_after_a_failover_loses_its_stream_on_every_node() {
    let [here, there] = Server::pair();
    let ada = here.player("Ada");
    let game = ada.create(&hot_seat("orchard"));
    let position = here.database.position();
    ada.send("PATCH", "/v1/players/me", r#"{"name": "Ava"}"#).is(200);
    let stream = Stream::open(&ada.at(&there), &game.path("/stream?after=2"));
    here.database.go_back_to(&position, "UPDATE players SET name = 'Ada'");

    ada.replace_token().step(&game);
    assert_eq!(stream.take(1).count(), 0);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_match_that_is_created_during_a_rebuild_stays_in_its_players_lists() {
    let server = Server::on(&Database::postgres());
    let (database, ada) = (&server.database, server.player("Ada"));
    let earlier = ada.create(&hot_seat("orchard"));
    let waiting = || database.connections("wait_event_type = 'Lock'");
    let later = thread::scope(|scope| {
        let overlap = || {
            scope.spawn(|| drop(database.run(&["rebuild"]).ends(0, "rebuilt")));
            eventually("the rebuild waits", || waiting() == 1);
            let creating = scope.spawn(|| ada.create(&hot_seat("orchard")));
            eventually("they overlap", || creating.is_finished() || waiting() == 2);
            creating
        };
        database.during("BEGIN; SELECT FROM listings FOR UPDATE", overlap).unwrap().join().unwrap()
    });
    let listed = each(&ada.items("/v1/matches?my_turn=true"), "/id");
    assert_eq!(listed, json!([later.id(), earlier.id()]));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn clients_that_hang_up_at_any_moment_leave_no_connection_inside_a_transaction() {
    let server = Server::on(&Database::postgres());
    let ada = server.player("Ada");
    let creation = hot_seat("orchard").to_string();
    let requests = [
        ("POST /v1/matches", &*creation),
        ("POST /v1/players", r#"{"name": "Gone"}"#),
        ("PATCH /v1/players/me", r#"{"name": "Ava"}"#),
        ("GET /v1/stats/orchard", ""),
    ];
    at_once(8, |client| {
        for round in 0..60 {
            let (line, body) = requests[(client + round) % requests.len()];
            let socket = server.dial(&format!(
                "{line} HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {}\r\n\
                 Content-Type: application/json\r\nContent-Length: {}\r\n\r\n{body}",
                ada.token,
                body.len(),
            ));
            // A reset, unlike an orderly close, makes the server drop the request where it stands.
            socket2::SockRef::from(&socket).set_linger(Some(Duration::ZERO)).unwrap();
            thread::sleep(Duration::from_micros((round * 97 + client * 13) as u64));
        }
    });
    ada.step(&ada.create(&hot_seat("orchard")));
    let stuck = "state LIKE 'idle in transaction%' AND now() - state_change > interval '2 seconds'";
    thread::sleep(Duration::from_secs(3));
    assert_eq!(server.database.connections(stuck), 0);
    server.database.run(&["audit"]).ends(0, "valid");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn the_connection_to_postgresql_can_be_encrypted_and_verified() {
    let cluster = Cluster::new();
    let url = format!("{}?sslmode=verify-full", cluster.start());
    Database::at(&url).run(&["serve", "--listen", "127.0.0.1:0"]).ends(2, "certificate");
    let database = Database::at(&format!("{url}&sslrootcert={}", cluster.certificate().display()));
    let server = Server::on(&database);
    server.player("Ada");
    assert!(database.connections("ssl") > 0);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn no_part_of_the_database_url_is_logged() {
    let url = format!("{}?sslpassword=hunter2", Database::postgres().url);
    let mut server = Server::on(&Database::at(&url));
    server.stop();
    assert!(server.log().contains("stopped") && !server.log().contains("hunter2"));
}
