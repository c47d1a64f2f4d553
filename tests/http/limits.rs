//! What one caller may ask of a node.

use crate::support::*;

fn limited(flags: &[&str]) -> Server {
    Server::by(kharman(flags), &Database::fresh())
}

/// The first refusal of a request that is repeated without pause.
fn refusal(mut request: impl FnMut(usize) -> Answer) -> Option<Answer> {
    (0..40).map(&mut request).find(|answer| answer.status == 429)
}

#[test]
fn each_player_has_an_allowance_of_their_own_which_comes_back() {
    let server = limited(&["--rate-limit", "1"]);
    let [ada, bijan] = ["Ada", "Bijan"].map(|name| server.player(name));
    let refused = refusal(|_| ada.get("/v1/keys")).unwrap();
    refused.refused(429, "rate_limited");
    assert_eq!(refused.header("retry-after"), "1");
    bijan.get("/v1/keys").is(200);
    ada.get("/healthz").is(200);
    eventually("the allowance is back", || ada.get("/v1/keys").status == 200);
    assert!(refusal(|attempt| ada.bearing(&attempt.to_string()).get("/v1/keys")).is_some());
}

#[test]
fn creating_players_has_a_stricter_limit_which_is_on_by_default() {
    let mut with_defaults = std::process::Command::new("env");
    with_defaults.args(["-u", "KHARMAN_RATE_LIMIT", env!("CARGO_BIN_EXE_kharman")]);
    let server = Server::by(with_defaults, &Database::fresh());
    let ada = server.player("Ada");
    let mut answers = (0..400).map(|_| ada.post("/v1/players", &json!({"name": "Puppet"})));
    let refused = answers.find(|answer| answer.status != 201).unwrap();
    assert!(text(&refused.refused(429, "rate_limited")["detail"]).contains("new players"));
}

#[test]
fn a_forwarded_address_counts_only_from_a_trusted_proxy() {
    let claim = |server: &Server, hops: &dyn Fn(usize) -> String| {
        refusal(|it| server.stranger().with("x-forwarded-for", &hops(it)).get("/v1/keys"))
    };
    let exposed = limited(&["--rate-limit", "1"]);
    assert!(claim(&exposed, &|it| format!("192.0.2.{it}")).is_some());
    let proxied = limited(&["--rate-limit", "1", "--trusted-proxy", "127.0.0.0/8"]);
    assert!(claim(&proxied, &|it| format!("192.0.2.{it}")).is_none());
    assert!(claim(&proxied, &|it| format!("192.0.2.{it}, 198.51.100.1")).is_some());
}

#[test]
fn the_addresses_of_one_ipv6_subscriber_share_an_allowance() {
    let server = limited(&["--rate-limit", "1", "--trusted-proxy", "127.0.0.0/8"]);
    let ask = |address: String| server.stranger().with("x-forwarded-for", &address).get("/v1/keys");
    assert!(refusal(|it| ask(format!("2001:db8:0:{it:x}::1"))).is_none());
    assert!(refusal(|it| ask(format!("2001:db8:1:0:{it:x}::1"))).is_some());
}

#[test]
fn one_caller_can_hold_only_so_many_streams() {
    let server = limited(&["--rate-limit", "100000"]);
    let ada = server.player("Ada");
    let path = ada.create(&hot_seat("orchard")).path("/stream?after=2");
    let open: Vec<_> = (0..256).map(|_| Stream::open(&ada, &path)).collect();
    ada.get(&path).refused(429, "rate_limited");
    let _another_callers = Stream::open(&server.stranger(), &path);
    assert_eq!(server.metric("open_streams"), open.len() as u64 + 1);
}

#[test]
fn slow_clients_time_out() {
    let server = Server::start();
    let requests = [
        "GET /healthz HTTP/1.1\r\nHost: x\r\n",
        "POST /v1/players HTTP/1.1\r\nHost: x\r\nContent-Length: 20\r\n\r\n{",
        "POST /v1/players HTTP/1.1\r\nHost: x\r\nTransfer-Encoding: chunked\r\n\r\n1\r\n{\r\n",
    ];
    for answer in at_once(requests.len(), |index| server.raw(requests[index])) {
        assert!(answer.starts_with("HTTP/1.1 408"), "{answer}");
    }
}

#[test]
fn overload_gets_a_503_instead_of_a_queue() {
    let server = Server::start();
    let request = "POST /v1/verifications HTTP/1.1\r\nHost: x\r\nContent-Length: 99\r\n\r\n{";
    let mut under_way = Vec::new();
    eventually("the node is full", || {
        under_way.push(server.dial(request));
        server.stranger().send("POST", "/v1/verifications", "").status == 503
    });
    server.stranger().get("/v1/games").is(200);
    drop(under_way);
    eventually("it has room", || {
        server.stranger().send("POST", "/v1/verifications", "").status == 422
    });
}

#[test]
fn one_caller_cannot_take_all_the_places() {
    let server = limited(&["--rate-limit", "100000"]);
    let ada = server.player("Ada");
    for (path, count, gauge, share) in [
        ("/v1/verifications", 8, "open_verifications", 2),
        ("/v1/players", 256, "open_requests", 256),
    ] {
        let request = format!("POST {path} HTTP/1.1\r\nHost: x\r\nContent-Length: 99\r\n\r\n{{");
        let _stalled: Vec<_> = (0..count).map(|_| server.dial(&request)).collect();
        // A request sent before they are all in could take the place of the last one.
        eventually("they are counted", || server.metric(gauge) == share);
        server.stranger().send("POST", path, "").refused(429, "rate_limited");
        ada.send("POST", path, "").refused(422, "invalid_request");
    }
}
