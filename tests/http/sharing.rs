//! One caller cannot hurt another. The tests stand in for a proxy, and so choose their addresses.

use std::io::{BufRead, BufReader, Write};
use std::net::{Shutdown, TcpStream};
use std::process::Command;
use std::sync::Arc;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::support::*;

const CROWD: &str = "192.0.2.1";
const ELSEWHERE: &str = "198.51.100.1";

fn node(rate: &str) -> Server {
    node_on(&Database::fresh(), rate)
}

fn node_on(database: &Arc<Database>, rate: &str) -> Server {
    let files = getrlimit(Resource::Nofile);
    setrlimit(Resource::Nofile, Rlimit { current: files.maximum, ..files }).unwrap();
    Server::by(kharman(&["--rate-limit", rate, "--trusted-proxy", "127.0.0.1"]), database)
}

/// Replaces a node without limits, on which things were set up, with one that allows very little.
fn tighten(mut free: Server) -> Server {
    free.kill();
    node_on(&free.database, "1")
}

fn from(address: &str, client: &Client) -> Client {
    client.with("x-forwarded-for", address)
}

/// A request's head, still open for more headers.
fn head(request: &str, address: &str, player: &Client) -> String {
    let token = &player.token;
    format!(
        "{request} HTTP/1.1\r\nHost: x\r\nX-Forwarded-For: {address}\r\n\
        Authorization: Bearer {token}\r\n"
    )
}

/// Starts a POST whose body never ends.
fn stall(server: &Server, path: &str, address: &str, player: &Client) -> TcpStream {
    server.dial(&(head(&format!("POST {path}"), address, player) + "Content-Length: 9\r\n\r\n{"))
}

fn status(socket: &TcpStream) -> String {
    let line = BufReader::new(socket).lines().next().unwrap().unwrap();
    line.split(' ').nth(1).unwrap().to_owned()
}

fn shed(server: &Server, limit: &str) -> u64 {
    server.metric(&format!("shed_total{{limit=\"{limit}\"}}"))
}

#[test]
fn a_crowd_of_unfinished_bodies_keeps_out_no_player_and_no_operator() {
    let mut server = node("100000");
    let [ada, neighbour] = ["Ada", "Neighbour"].map(|name| server.player(name));
    let game = ada.create(&hot_seat("orchard"));
    let crowd: Vec<_> = (0..17).map(|_| server.player("Puppet")).collect();
    for puppet in &crowd {
        // Or else all its requests would first wait to have its token looked up.
        puppet.get("/v1/games").is(200);
    }
    let puppets = crowd.iter().cycle().take(17 * 256);
    let _stalled: Vec<_> = puppets.map(|it| stall(&server, "/v1/matches", CROWD, it)).collect();
    eventually("the surplus is turned away", || shed(&server, "requests") >= 256);

    from(ELSEWHERE, &ada).step(&game);
    from(CROWD, &neighbour).look(&game);
    from(CROWD, &server.operator()).ask("abort", &game).is(200);
    assert!(server.metric("open_requests") <= 4096);
    server.stop();
    let log = server.log();
    let warnings = log.lines().filter(|line| line.contains("shedding load"));
    let warnings: Vec<Value> = warnings.map(|line| line.parse().unwrap()).collect();
    assert_eq!(each(&warnings, "/level"), json!(["WARN"]));
    assert_eq!([&warnings[0]["limit"], &warnings[0]["caller"]], ["requests", CROWD]);
    assert!(log.contains(r#""status":429"#) && !log.contains(r#""status":503"#));
}

#[test]
fn the_heaviest_address_gives_up_a_verification_and_only_a_node_full_for_all_is_unavailable() {
    let server = node("100000");
    let verify = |address: &str, client: &Client| {
        from(address, client).send("POST", "/v1/verifications", "")
    };
    let hold = |address: &str, count| {
        let socket = stall(&server, "/v1/verifications", address, &server.player("Holder"));
        eventually("it is counted", || server.metric("open_verifications") == count);
        socket
    };
    let crowd: Vec<_> = (1..=8).map(|count| hold(CROWD, count)).collect();
    verify(CROWD, &server.player("Ninth")).refused(429, "rate_limited");
    verify(ELSEWHERE, &server.stranger()).refused(422, "invalid_request");
    assert_eq!(server.metric("open_verifications"), 7);
    drop(crowd);
    eventually("all are free", || server.metric("open_verifications") == 0);

    let _each_one: Vec<_> = (1..=8).map(|it| hold(&format!("192.0.2.{it}"), it)).collect();
    verify(ELSEWHERE, &server.stranger()).refused(503, "unavailable");
    verify(ELSEWHERE, &server.operator()).refused(422, "invalid_request");
}

#[test]
fn an_evicted_request_is_told_to_slow_down() {
    let server = node("100000");
    let pairs = (0..4).map(|it| (format!("192.0.2.{it}"), server.player("Holder")));
    let pairs: Vec<_> = pairs.collect();
    let hold =
        |(address, holder): &(String, Client)| stall(&server, "/v1/verifications", address, holder);
    let sockets: Vec<_> = pairs.iter().chain(&pairs).map(hold).collect();
    eventually("all are taken", || server.metric("open_verifications") == 8);
    from(ELSEWHERE, &server.stranger()).send("POST", "/v1/verifications", "").is(422);
    let finish = |mut socket: &TcpStream| {
        socket.write_all(b"       }").ok();
        status(socket)
    };
    let mut statuses: Vec<_> = sockets.iter().map(finish).collect();
    statuses.sort();
    assert_eq!(statuses, [["415"; 7].as_slice(), &["429"]].concat());
}

#[test]
fn idle_connections_make_room_for_new_ones_and_cost_no_player_a_stream() {
    let mut few_files = Command::new("sh");
    let script = r#"ulimit -n "$((200 + 8 * $(getconf _NPROCESSORS_ONLN)))" && exec "$0""#;
    few_files.args(["-c", script, env!("CARGO_BIN_EXE_kharman")]);
    let server = Server::by(few_files, &Database::fresh());
    let ada = server.player("Ada");
    let game = ada.create(&hot_seat("orchard"));
    let mut stream = Stream::open(&ada, &game.path("/stream"));
    stream.batch();

    let _idle: Vec<_> = (0..700).map(|_| server.dial("")).collect();
    let moved = server.stranger().bearing(&ada.token).step(&game);
    assert_eq!(stream.batch().1["seq"], moved.seq());
    assert!(shed(&server, "connections") > 0);
    assert!(!server.log().contains("Error accepting"));
}

#[test]
fn a_closed_stream_or_long_poll_gives_its_place_back() {
    let server = node("100000");
    let ada = server.player("Ada");
    let game = ada.create(&hot_seat("orchard"));
    let ask =
        |path| server.dial(&(head(&format!("GET {}", game.path(path)), CROWD, &ada) + "\r\n"));
    for _ in 0..300 {
        let poll = ask("?after=2&wait=30");
        poll.shutdown(Shutdown::Write).unwrap();
        assert_eq!(status(&poll), "200");
        assert_eq!(status(&ask("/stream?after=2")), "200");
    }
    eventually("none is left", || server.metric("open_streams") == 0);
}

#[test]
fn a_client_that_closes_its_half_or_speaks_another_version_gets_its_answer() {
    let server = Server::start();
    for version in ["1.0", "1.1"] {
        let socket = server.dial(&format!("GET /v1/matches HTTP/{version}\r\nHost: x\r\n\r\n"));
        socket.shutdown(Shutdown::Write).unwrap();
        assert_eq!(status(&socket), "200");
    }
    let mut curl = Command::new("curl");
    curl.args(["-si", "--noproxy", "*", "--http2-prior-knowledge"]);
    Run::of(curl.arg(format!("http://{}/v1/keys", server.address()))).ends(0, "HTTP/2 200");
}

/// A frame of HTTP/2, as in section 4.1 of RFC 9113.
fn frame(kind: u8, flags: u8, stream: u32, payload: &[u8]) -> Vec<u8> {
    let length = u32::try_from(payload.len()).unwrap().to_be_bytes();
    [&length[1..], &[kind, flags], &stream.to_be_bytes(), payload].concat()
}

#[test]
fn a_long_poll_that_is_cancelled_in_http_2_frees_its_slot_and_spares_its_neighbour() {
    let server = Server::start();
    let ada = server.player("Ada");
    let game = ada.create(&hot_seat("orchard"));
    // In HPACK: the method GET, the scheme http, and then a path and a host.
    let path = game.path("?after=2&wait=30");
    let length = u8::try_from(path.len()).unwrap();
    let head = [&[0x82, 0x86, 0x04, length], path.as_bytes(), b"\x01\x01x"].concat();
    let mut socket = server.dial("PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n");
    socket.write_all(&frame(4, 0, 0, &[])).unwrap();
    for stream in (1..42).step_by(2) {
        socket.write_all(&frame(1, 5, stream, &head)).unwrap();
    }
    eventually("all are waiting", || server.metric("open_streams") == 21);
    for stream in (3..42).step_by(2) {
        socket.write_all(&frame(3, 0, stream, &8_u32.to_be_bytes())).unwrap();
    }
    // The one that is left is the oldest, so the others have not simply run out of time.
    eventually("one is left", || server.metric("open_streams") == 1);
    let moved = ada.step(&game);
    let mut texts = BufReader::new(socket).split(b'"').map(Result::unwrap);
    assert!(texts.any(|it| it == text(&moved["head"]).as_bytes()));
}

#[test]
fn a_bridge_brings_more_new_tokens_at_once_than_its_address_may_make_requests() {
    let free = Server::start();
    let players = at_once(8, |_| [(); 40].map(|()| free.player("Guest"))).concat();
    let server = tighten(free);
    let ask = |player| server.dial(&(head("GET /v1/games", CROWD, player) + "\r\n"));
    let asking: Vec<_> = players.iter().map(ask).collect();
    assert!(asking.iter().all(|socket| status(socket) == "200"));
}

#[test]
fn after_too_many_bad_tokens_an_address_has_no_unknown_one_looked_up() {
    let free = Server::start();
    let mut tokens = [(); 40].map(|()| free.player("Guest").token).into_iter();
    let server = tighten(free);
    let crowd = from(CROWD, &server.stranger());
    let known = crowd.bearing(&tokens.next().unwrap());
    known.get("/v1/keys").is(200);
    eventually("even a good token is refused unseen", || {
        let unknown = crowd.bearing(&tokens.next().unwrap());
        while crowd.bearing("guess").get("/v1/keys").status == 401 {}
        unknown.get("/v1/keys").status == 429
    });
    known.get("/v1/keys").is(200);
    from(CROWD, &server.operator()).get("/v1/keys").is(200);
    from(ELSEWHERE, &crowd).bearing("guess").get("/v1/keys").refused(401, "unauthorized");
}

#[test]
fn a_forwarded_address_counts_whatever_bytes_stand_before_it() {
    let server = node("1");
    for host in 0..20 {
        let forwarded = format!("X-Forwarded-For: é, 192.0.2.{host}");
        let request = format!("GET /v1/games HTTP/1.1\r\nHost: x\r\n{forwarded}\r\n\r\n");
        assert_eq!(status(&server.dial(&request)), "200");
    }
}

#[test]
fn a_fork_is_charged_to_its_address_by_its_events() {
    let free = Server::start();
    let [ada, puppet, bijan] = ["Ada", "Puppet", "Bijan"].map(|name| free.player(name));
    let parent = ada.finish(&ada.create(&seats("keyflower", &["easy"; 4])));
    let server = tighten(free);
    let fork = |address, player: &Client, at: u64| {
        let request = json!({"at": at, "seats": seats("", &["me"; 4])["seats"]});
        from(address, &player.at(&server)).post(&parent.path("/forks"), &request)
    };
    fork(CROWD, &ada, 1_000_000).blames("at");
    fork(CROWD, &ada, parent.seq() - 2).is(201);
    let refusal = fork(CROWD, &puppet, 2).refused(429, "rate_limited");
    assert!(text(&refusal["detail"]).contains("forked events"));
    from(CROWD, &puppet.at(&server)).create(&hot_seat("orchard"));
    fork(ELSEWHERE, &bijan, 2).is(201);
    fork(ELSEWHERE, &bijan, 2).is(201);
}

#[test]
fn an_export_is_slowed_by_its_lines_and_its_head_alone_makes_only_one_page() {
    let free = Server::start();
    let ada = free.player("Ada");
    for _ in 0..24 {
        ada.ask("resign", &ada.create(&seats("orchard", &["me", "easy"]))).is(200);
    }
    let server = tighten(free);
    let answers = server.raw(
        "HEAD /v1/exports HTTP/1.1\r\nHost: x\r\n\r\n\
        GET /metrics HTTP/1.1\r\nHost: x\r\nConnection: close\r\n\r\n",
    );
    assert!(answers.contains("application/x-ndjson"));
    assert!(answers.contains("kharman_shed_total{limit=\"exported lines\"} 0\n"), "{answers}");
    eventually("an export has had to wait", || {
        assert_eq!(from(CROWD, &server.stranger()).get("/v1/exports").lines().len(), 24);
        shed(&server, "exported lines") > 0
    });
}

#[test]
fn a_node_that_is_full_for_everyone_grants_the_grace_of_an_outage() {
    let server = node("100000");
    let ada = server.player("Ada");
    let game = ada.create_with(hot_seat("orchard"), &json!({"clock": {"seconds_per_move": 30}}));
    let deadline = || server.operator().look(&game)["seats"][0]["deadline"].clone();
    let hold = |it: u16| {
        let [high, low] = it.to_be_bytes();
        let forwarded = format!("X-Forwarded-For: 10.0.{high}.{low}");
        server.dial(&format!(
            "POST /v1/players HTTP/1.1\r\nHost: x\r\n{forwarded}\r\nContent-Length: 9\r\n\r\n"
        ))
    };
    let _each_one: Vec<_> = (0..4096).map(hold).collect();
    eventually("the node is full", || server.metric("open_requests") == 4096);
    let before = deadline();
    eventually("the deadline has moved", || {
        ada.post(&game.path("/moves"), &game.some_move().unwrap()).refused(503, "unavailable");
        text(&deadline()) > text(&before)
    });
}
