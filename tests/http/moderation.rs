//! The operator renames and suspends players.

use crate::support::*;

#[test]
fn only_the_operator_renames_another_player_and_never_an_erased_one() {
    let server = Server::start();
    let (ada, operator) = (server.player("Ada"), server.operator());
    let game = ada.create(&hot_seat("orchard"));
    let (path, request) = (format!("/v1/players/{}", ada.id), r#"{"name": "Ava"}"#);
    server.stranger().send("PATCH", &path, request).refused(401, "unauthorized");
    ada.send("PATCH", &path, request).refused(403, "forbidden");
    operator.send("PATCH", "/v1/players/nobody", request).refused(404, "not_found");
    operator.send("PATCH", &path, r#"{"name": "\u202eAva", "suspended": true}"#).blames("name");

    let profile = operator.send("PATCH", &path, request).is(200);
    assert_eq!(profile, json!({"id": ada.id, "name": "Ava", "ratings": []}));
    assert_eq!(ada.step(&game)["seats"][0]["name"], "Ava");
    ada.send("DELETE", "/v1/players/me", "").is(204);
    operator.send("PATCH", &path, request).refused(422, "invalid_request");
}

fn suspend_and_reinstate(here: &Server, there: &Server) {
    let (operator, [ada, bijan]) = (here.operator(), ["Ada", "Bijan"].map(|it| there.player(it)));
    let (open, board) = (seats("orchard", &["me", "open"]), "/v1/leaderboards/orchard");
    ada.beat(&bijan);
    let live = ada.create(&open);
    bijan.ask("join", &live).is(200);
    let invited = bijan.create(&seats("orchard", &["me", &ada.id]));
    let mut stream = Stream::open(&ada, &live.path("/stream?after=3"));

    let suspending = operator.with("idempotency-key", "suspend");
    assert_eq!(suspending.suspend(&ada, true).is(200)["suspended"], true);
    ada.post("/v1/matches", &open).refused(403, "forbidden");
    assert_eq!(stream.events().next().unwrap()["data"]["type"], "seat_forfeited");
    assert_eq!(ada.look(&live)["result"]["ranks"], json!([2, 1]));
    assert_eq!(bijan.look(&invited)["abort_reason"], "withdrawn");
    assert_eq!(bijan.get(&format!("/v1/players/{}", ada.id)).is(200)["suspended"], true);
    let leaders = bijan.items(board);
    assert_eq!((each(&leaders, "/player"), &leaders[0]["rank"]), (json!([bijan.id]), &json!(1)));
    bijan.post("/v1/matches", &seats("orchard", &["me", &ada.id])).blames("seats[1].player");

    assert_eq!(operator.suspend(&ada, false).is(200).get("suspended"), None);
    let again = bijan.challenge(&ada);
    suspending.suspend(&ada, true).is(200);
    assert_eq!(ada.look(&again)["status"], "playing");
    assert_eq!(each(&bijan.items(board), "/player"), json!([ada.id, bijan.id]));
}

#[test]
fn a_suspended_player_forfeits_only_reads_and_is_off_the_leaderboards_until_reinstated() {
    let server = Server::start();
    suspend_and_reinstate(&server, &server);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_suspension_holds_on_another_node() {
    let [here, there] = Server::pair();
    suspend_and_reinstate(&here, &there);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_node_that_has_heard_nothing_refuses_a_suspended_player_and_serves_a_reinstated_one() {
    let [here, there] = Server::pair();
    let (ada, request) = (there.player("Ada"), seats("orchard", &["open", "open"]));
    for _ in 0..2 {
        ada.create(&request);
        here.operator().suspend(&ada, true).is(200);
        ada.post("/v1/matches", &request).refused(403, "forbidden");
        here.operator().suspend(&ada, false).is(200);
    }
}

#[test]
fn a_suspension_that_a_crash_cut_short_is_carried_out_after_the_restart() {
    let mut server = Server::start();
    let (ada, operator) = (server.player("Ada"), server.operator());
    let games = [(); 3].map(|()| ada.create(&seats("orchard", &["me", "easy"])));
    // Without its listings the suspension finds no seat, as if the node had died on the way.
    let hide = "CREATE TABLE hidden AS SELECT * FROM members; DELETE FROM members";
    server.database.execute(hide).unwrap();
    operator.suspend(&ada, true).is(200);
    server.kill();
    server.database.execute("INSERT INTO members SELECT * FROM hidden").unwrap();
    server.restart();
    eventually("all are forfeited", || games.iter().all(|game| ada.look(game).is_over()));
}
