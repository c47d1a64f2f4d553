//! What holds for every route: the document, CORS, caching and problems.

use crate::support::*;

#[test]
fn the_committed_documents_are_the_ones_that_the_code_generates() {
    let server = Server::start();
    for (file, command) in
        [("openapi.json", &["openapi"][..]), ("openapi-3.0.json", &["openapi", "--downgrade"])]
    {
        let committed = read(&format!("openapi/{file}"));
        let printed = Run::of(&mut kharman(command)).ends(0, "").output;
        assert!(printed == committed, "run `cargo run -- {} > openapi/{file}`", command.join(" "));
        assert!(server.stranger().get(&format!("/{file}")).text == committed);
    }
}

/// Routes can be registered only together with their description, so this checks the reverse.
#[test]
fn every_operation_in_the_document_is_served() {
    let server = Server::start();
    for (template, operations) in SPEC.document["paths"].as_object().unwrap() {
        for method in operations.as_object().unwrap().keys().map(|it| it.to_uppercase()) {
            let ada = server.player("Ada");
            let over = ada.create(&seats("orchard", &["me", "easy"]));
            ada.ask("resign", &over).is(200);
            let seek = ada.post("/v1/seeks", &json!({"game": "villagers", "players": 5})).is(201);
            let cup = ada.organise(&json!({}), &[&ada]);
            let id = match template.split('/').nth(2) {
                Some("players") => &ada.id,
                Some("seeks") => text(&seek["id"]),
                Some("tournaments") => text(&cup["id"]),
                _ => over.id(),
            };
            let path = template.replace("{id}", id).replace("{game}", "orchard");
            let path = path.replace("{path}", "index.html").replace("{player}", &ada.id);
            let path = path.replace("{user}", "u42");
            if ["/v1/players/me/stream", "/v1/activity/stream"].contains(&&*path) {
                // It has no end to wait for.
                Stream::open(&ada, &path);
                continue;
            }
            let status = ada.send(&method, &path, "").status;
            assert!(![404, 405].contains(&status) && status < 500, "{method} {path}: {status}");
        }
    }
}

#[test]
fn the_docs_page_loads_nothing_from_elsewhere() {
    let server = Server::start();
    let anyone = server.stranger();
    assert_eq!(anyone.get("/docs").header("location"), "docs/");
    let page = anyone.get("/docs/").text;
    let links = ["src=\"", "href=\""].into_iter().flat_map(|it| page.split(it).skip(1));
    let links: Vec<_> = links.map(|rest| rest.split('"').next().unwrap()).collect();
    assert!(links.len() > 3);
    for link in links {
        anyone.get(&format!("/docs/{}", link.trim_start_matches("./"))).is(200);
    }
    assert!(anyone.get("/docs/swagger-initializer.js").text.contains("\"validatorUrl\": \"none\""));
}

#[test]
fn unknown_routes_and_methods_get_problems() {
    let server = Server::start();
    let anyone = server.stranger();
    for path in
        ["/v2/games", "/v1/nothing", "/v1/matches/not-an-id", "/assets/none.js", "/docs/none"]
    {
        anyone.get(path).refused(404, "not_found");
    }
    let answer = anyone.send("DELETE", "/v1/games", "");
    answer.refused(405, "method_not_allowed");
    assert_eq!(answer.header("content-type"), "application/problem+json");
    assert_eq!(answer.header("allow"), "GET, HEAD");
    assert!(answer.header("access-control-expose-headers").contains("Allow"));
    assert_eq!(anyone.send("DELETE", "/v1/matches/any/stream", "").header("allow"), "GET");
    let picky = anyone.with("accept-encoding", "br, identity;q=0");
    picky.get("/v1/exports").refused(406, "not_acceptable");
}

#[test]
fn any_origin_may_call_without_cookies() {
    let server = Server::start();
    let page = server.stranger().with("origin", "https://example.org");
    let preflight = page.send("OPTIONS", "/v1/matches", "");
    preflight.is(204);
    assert!(preflight.header("access-control-allow-methods").contains("PUT"));
    for header in
        ["Authorization", "Content-Encoding", "Content-Type", "Idempotency-Key", "Last-Event-ID"]
    {
        assert!(preflight.header("access-control-allow-headers").contains(header));
    }
    for answer in [preflight, page.get("/v1/games"), page.get("/v1/players/me")] {
        assert_eq!(answer.header("access-control-allow-origin"), "*");
        assert_eq!(answer.header("access-control-allow-credentials"), "");
        assert!(answer.header("access-control-expose-headers").contains("Retry-After"));
    }
}

#[test]
fn an_etag_covers_the_body_as_one_viewer_is_sent_it() {
    let server = Server::start();
    let ada = server.player("Ada");
    let game = ada.create(&hot_seat("orchard"));
    let first = ada.get(&game.path(""));
    assert_eq!(first.header("cache-control"), "private, no-cache");
    assert_eq!(first.header("vary"), "Authorization");
    let holding = |client: &Client| client.with("if-none-match", first.header("etag"));
    holding(&ada).get(&game.path("")).is(304);
    holding(&server.stranger()).get(&game.path("")).is(200);
    assert_eq!(ada.send("HEAD", &game.path(""), "").header("etag"), first.header("etag"));
    ada.send("PATCH", "/v1/players/me", r#"{"name": "Ava"}"#).is(200);
    holding(&ada).get(&game.path("")).is(200);
}

#[test]
fn a_stream_refuses_head_however_its_path_is_spelled() {
    let server = Server::start();
    let game = server.player("Ada").create(&hot_seat("orchard"));
    for path in ["/stream", "/strea%6D"] {
        let answer = server.stranger().open("HEAD", &game.path(path), &[]).unwrap();
        assert_eq!(answer.status(), 405, "{path}");
    }
}

#[test]
fn metrics_count_by_route_and_never_by_what_a_client_sent() {
    let server = Server::start();
    let ada = server.player("Ada");
    let game = ada.step(&ada.create(&hot_seat("orchard")));
    ada.get("/v1/made-up").is(404);
    server.raw("INVENTED /healthz HTTP/1.1\r\nHost: x\r\nConnection: close\r\n\r\n");
    let metrics = ada.get("/metrics").text;
    assert!(metrics.contains("/v1/matches/{id}/moves"));
    assert!([game.id(), "made-up", "INVENTED"].iter().all(|it| !metrics.contains(it)));
    assert!(metrics.contains("kharman_http_request_duration_seconds_bucket"));
    let names = ["appends_total", "append_batch_size_count", "append_conflicts_total"];
    assert_eq!(names.map(|name| server.metric(name)), [2, 2, 0]);
    assert_eq!(["open_streams", "due_matches"].map(|name| server.metric(name)), [0, 0]);
}

#[test]
fn a_connection_that_cannot_carry_on_is_closed_and_says_so() {
    let server = Server::start();
    for rest in [
        "Connection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c\r\n\r\n",
        "Transfer-Encoding: chunked\r\n\r\n1\r\nx\r\n",
    ] {
        let answer = server.raw(&format!("GET /healthz HTTP/1.1\r\nHost: x\r\n{rest}"));
        assert!(answer.starts_with("HTTP/1.1 200") && answer.contains("connection: close"));
    }
}
