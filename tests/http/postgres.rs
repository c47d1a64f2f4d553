//! PostgreSQL as operators really set it up.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::support::*;

fn refuses_to_start(url: &str, saying: &str) -> Run {
    Database::at(url).run(&["serve", "--listen", "127.0.0.1:0"]).ends(2, saying)
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_readers_role_and_a_standby_can_be_audited_and_backed_up() {
    let cluster = Cluster::new();
    let database = Database::at(&cluster.start());
    Server::on(&database).player("Ada").create(&hot_seat("orchard"));
    let read = |database: &Database| {
        database.run(&["audit"]).ends(0, "valid: 1 match");
        let [backup, copy] = [(); 2].map(|()| Database::sqlite());
        database.run(&["backup", backup.file().to_str().unwrap()]).ends(0, "backed up");
        database.run(&["copy", "--to", &copy.url]).ends(0, "copied");
        for written in [backup, copy] {
            written.run(&["audit"]).ends(0, "valid: 1 match");
        }
    };
    database.execute("CREATE ROLE reader LOGIN IN ROLE pg_read_all_data").unwrap();
    read(&Database::at(&database.url.replace("kharman@", "reader@")));

    database.execute("CHECKPOINT").unwrap();
    cluster.crash();
    fs::write(cluster.data().join("standby.signal"), "").unwrap();
    cluster.start();
    assert_eq!(database.texts("SELECT pg_is_in_recovery()::TEXT"), ["true"]);
    read(&database);
    refuses_to_start(&database.url, "takes no writes");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_url_that_asks_for_protection_gets_it_or_is_refused() {
    let [cluster, stranger] = [(); 2].map(|()| Cluster::new());
    let url = cluster.start();
    stranger.start();
    let trusting =
        |it: &Cluster| format!("{url}?sslmode=require&sslrootcert={}", it.certificate().display());
    refuses_to_start(&trusting(&stranger), "certificate");
    Server::on(&Database::at(&trusting(&cluster))).player("Ada");
    let (own, strange) = (cluster.certificate(), stranger.certificate());
    refuses_to_start(&format!("{url}?sslrootcert={}", strange.display()), "certificate");
    refuses_to_start(&format!("{url}?sslrootcert=system"), "certificate");
    let misnamed = url.replace("127.0.0.1", "localhost");
    let by_authority = format!("?sslmode=verify-ca&sslrootcert={}", own.display());
    refuses_to_start(&format!("{misnamed}{by_authority}"), "not valid for name");

    let home = tempfile::tempdir().unwrap();
    let audit = |query: &str, name: &str, value: &str| {
        let mut command = kharman(&["audit", "--database-url", &format!("{url}{query}")]);
        Run::of(command.env("HOME", home.path()).env(name, value))
    };
    audit("", "PGSSLMODE", "verify_full").ends(2, "PGSSLMODE");
    audit("", "PGCHANNELBINDING", "require").ends(2, "PGCHANNELBINDING");
    audit("", "PGSSLROOTCERT", "system").ends(2, "UnknownIssuer");
    fs::create_dir(home.path().join(".postgresql")).unwrap();
    for (root, code, saying) in [(&strange, 2, "certificate"), (&own, 0, "valid")] {
        fs::copy(root, home.path().join(".postgresql/root.crt")).unwrap();
        audit("?sslmode=require", "PGSSLMODE", "").ends(code, saying);
    }

    // Both the server and the file of the node's authority get another certificate.
    let authority = home.path().join(".postgresql/root.crt");
    let node = Server::on(&Database::at(&format!("{url}?sslrootcert={}", authority.display())));
    cluster.crash();
    for file in ["server.crt", "server.key"] {
        fs::write(cluster.data().join(file), fs::read(stranger.data().join(file)).unwrap())
            .unwrap();
    }
    fs::copy(&strange, &authority).unwrap();
    cluster.start();
    eventually("the node trusts the new one", || node.stranger().get("/readyz").status == 200);

    let unknown = refuses_to_start(&format!("{url}?passwd=hunter2"), "`passwd`");
    assert!(!unknown.output.contains("hunter2"));

    let without_tls = Pooler::to(&Database::at(&url));
    let url = &without_tls.database.url;
    refuses_to_start(&format!("{url}?ssl=true"), "does not support TLS");
    refuses_to_start(&format!("{url}?channel_binding=require"), "`channel_binding`");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_password_is_read_as_psql_reads_it_and_is_never_logged() {
    let cluster = Cluster::new();
    let url = cluster.start();
    Database::at(&url).execute("ALTER ROLE kharman PASSWORD 'hunter+2'").unwrap();
    cluster.crash();
    fs::write(cluster.data().join("pg_hba.conf"), "hostssl all all all md5").unwrap();
    cluster.start();
    Server::on(&Database::at(&format!("{url}?sslmode=allow&password=hunter+2"))).player("Ada");

    let passwords = tempfile::NamedTempFile::new().unwrap();
    fs::write(&passwords, "*:*:*:kharman;hunter+2\n*:*:*:kharman:hunter+2\n").unwrap();
    fs::set_permissions(&passwords, PermissionsExt::from_mode(0o600)).unwrap();
    let mut command = kharman(&[]);
    command.env("PGPASSFILE", passwords.path());
    let mut server = Server::by(command, &Database::at(&url));
    server.stop();
    assert!(server.log().contains("stopped") && !server.log().contains("hunter"));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_node_is_not_ready_while_its_database_is_a_standby_or_read_only() {
    let cluster = Cluster::new();
    let database = Database::at(&cluster.start());
    let server = Server::on(&database);
    let readiness = || server.stranger().get("/readyz").status;
    database.execute("CHECKPOINT").unwrap();
    cluster.crash();
    fs::write(cluster.data().join("standby.signal"), "").unwrap();
    cluster.start();
    eventually("the node has met the standby", || {
        assert_eq!(readiness(), 503);
        server.log().contains("it is a standby")
    });
    database.execute("SELECT pg_promote()").unwrap();
    eventually("it is ready again", || readiness() == 200);

    for (setting, status) in [("on", 503), ("off", 200)] {
        let set = format!("ALTER SYSTEM SET default_transaction_read_only = {setting}");
        database.execute(&set).and_then(|()| database.execute("SELECT pg_reload_conf()")).unwrap();
        eventually("the probe shows it", || readiness() == status);
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_retry_is_no_error_in_the_log_of_postgresql() {
    let cluster = Cluster::new();
    let database = Database::at(&cluster.start());
    let nodes = [Server::on(&database), Server::on(&database)];
    let [ada, bijan] = ["Ada", "Bijan"].map(|name| nodes[0].player(name));
    let repeat = |player: &Client, key: &str, path: &str, request: &Value| {
        let send = |node| player.at(node).with("idempotency-key", key).post(path, request);
        let answers = [&nodes[0], &nodes[0], &nodes[1]].map(send);
        assert!(answers.iter().all(|it| it.status < 300 && it.text == answers[0].text), "{path}");
        Match(answers[0].json())
    };
    let game = repeat(&ada, "create", "/v1/matches", &seats("orchard", &["me", "open", "open"]));
    // A second seat is free, and the same move is legal again, so these repeats reach the writer.
    repeat(&bijan, "join", &game.path("/join"), &json!({}));
    let pass = json!({"seat": 0, "move": {"type": "orchard.end_turn"}});
    let until_it_is_legal = |mut game: Match| {
        while game["seat"] != 0 || !list(&game["legal_moves"]).contains(&pass["move"]) {
            game = ada.look(&ada.step(&game));
        }
        game
    };
    let game = until_it_is_legal(ada.create_with(hot_seat("orchard"), &json!({"seed": SEED})));
    let first = ada.with("idempotency-key", "move").post(&game.path("/moves"), &pass).is(200);
    until_it_is_legal(ada.look(&game));
    assert_eq!(repeat(&ada, "move", &game.path("/moves"), &pass)["head"], first["head"]);
    repeat(&ada, "token", "/v1/players/me/tokens", &json!({"name": "Phone", "scope": "read"}));
    let log = fs::read_to_string(cluster.data().with_file_name("log")).unwrap();
    assert!(log.contains("ready to accept") && !log.contains("ERROR"), "{log}");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn nodes_work_through_a_stock_pgbouncer() {
    let pooler = Pooler::to(&Database::postgres());
    let mut server = Server::on(&pooler.database);
    let ada = server.player("Ada");
    let game = ada.step(&ada.create(&hot_seat("orchard")));
    // The new process is handed the sessions of the old.
    server.restart();
    let other = Server::on(&pooler.database);
    let mut stream = Stream::open(&ada.at(&other), &game.path("/stream?after=3"));
    assert_eq!(ada.step(&game)["head"], stream.batch().1["head"]);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_database_that_cannot_hold_every_name_is_refused_at_start() {
    let encoded =
        |name| Database::postgres_with(&format!("TEMPLATE template0 LOCALE 'C' ENCODING {name}"));
    let western = encoded("WIN1252");
    refuses_to_start(&western.url, "WIN1252");
    Server::start().database.run(&["copy", "--to", &western.url]).ends(2, "UTF8");

    let roya = Server::on(&encoded("SQL_ASCII"));
    assert_eq!(roya.player("رویا").create(&hot_seat("orchard"))["seats"][0]["name"], "رویا");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn lone_moves_are_not_planned_anew() {
    let server = Server::on(&Database::postgres());
    // Only its own session can see how a statement was planned.
    let refuse_replanning = "CREATE FUNCTION replanned() RETURNS BOOLEAN LANGUAGE sql
            AS 'SELECT bool_or(custom_plans > 5) FROM pg_prepared_statements';
        ALTER TABLE events ADD CHECK (NOT replanned())";
    server.database.execute(refuse_replanning).unwrap();
    let ada = server.player("Ada");
    let game = (0..10).fold(ada.create(&hot_seat("orchard")), |game, _| ada.step(&game));
    assert_eq!(game.seq(), 12);
}
