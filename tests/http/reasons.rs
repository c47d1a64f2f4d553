//! A log gives the true reason for each forfeit and abort.

use crate::support::*;

/// The data of a verified export's last `count` events.
#[track_caller]
fn ending(player: &Client, game: &Match, count: usize) -> Value {
    let export = player.export(game);
    Run::fed(&["verify", "-"], export.to_string()).ends(0, "valid: 1 match");
    assert_eq!(
        (&export["version"], &export["events"][0]["data"]["version"]),
        (&json!(2), &json!(2))
    );
    let events = list(&export["events"]);
    each(&events[events.len() - count..], "/data")
}

fn told(player: &Client, game: &Match, language: &str) -> String {
    each(&player.items(&game.path(&format!("/events?lang={language}"))), "/text").to_string()
}

fn rated(host: &Client, guest: &Client) -> Match {
    let game = host.create_with(seats("orchard", &["me", "open"]), &json!({"rated": true}));
    Match(guest.ask("join", &game).is(200))
}

#[test]
fn a_suspension_is_no_resignation_and_changes_no_figure() {
    let server = Server::start();
    let [ada, bijan] = ["Ada", "Bijan"].map(|name| server.player(name));
    let game = rated(&ada, &bijan);
    ada.step(&game);
    server.operator().suspend(&bijan, true).is(200);
    server.operator().suspend(&bijan, false).is(200);
    let forfeit = json!({"type": "seat_forfeited", "seat": 1, "reason": "suspended"});
    assert_eq!(ending(&ada, &game, 2)[0], forfeit);
    assert_eq!(ada.look(&game)["seats"][1]["forfeit_reason"], "suspended");
    assert!(told(&ada, &game, "en").contains("The operator suspends the player in seat 1"));
    assert!(told(&ada, &game, "fa").contains("تعلیق"));
    Run::fed(&["decisions", "-"], ada.export(&game).to_string())
        .ends(0, r#""forfeits":"[null,\"suspended\"]""#);

    // A later match shows that the first has been counted as nothing.
    ada.beat(&bijan);
    let left_out = json!({"seeded": 0, "suspended": 1, "forfeit": 1});
    assert_eq!(ada.get("/v1/stats/orchard").is(200)["left_out"], left_out);
    let ratings = bijan.get("/v1/players/me").is(200)["ratings"].clone();
    assert_eq!(each(list(&ratings), "/matches"), json!([1]));
    let records = ada.get(&format!("/v1/players/{}/records/orchard", ada.id)).is(200);
    assert_eq!(records["people"], json!({"matches": 1, "wins": 1}));
}

#[test]
fn an_erasure_forfeits_seats_in_play_and_calls_off_those_that_were_kept() {
    let server = Server::start();
    let [ada, bijan] = ["Ada", "Bijan"].map(|name| server.player(name));
    let playing = rated(&ada, &bijan);
    let open = ada.create(&seats("orchard", &["me", &bijan.id, &bijan.id]));
    assert_eq!(bijan.send("DELETE", "/v1/players/me", "").status, 204);
    assert_eq!(ending(&ada, &playing, 2)[0]["reason"], "erased");
    let left = json!({"type": "player_left", "seat": 1, "player": bijan.id});
    assert_eq!(
        ending(&ada, &open, 2),
        json!([left, {"type": "match_aborted", "reason": "withdrawn"}])
    );
}

#[test]
fn a_seat_that_was_kept_opens_to_no_stranger() {
    let server = Server::start();
    let [ada, bijan, eve] = ["Ada", "Bijan", "Eve"].map(|name| server.player(name));
    for visibility in ["public", "unlisted", "private"] {
        let terms = json!({"visibility": visibility});
        let game = ada.create_with(seats("orchard", &["me", &bijan.id]), &terms);
        assert_eq!(bijan.ask("leave", &game).is(200)["abort_reason"], "declined");
        assert_ne!(eve.ask("join", &game).status, 200);
        let left = json!({"type": "player_left", "seat": 1, "player": bijan.id});
        let abort = json!({"type": "match_aborted", "reason": "declined"});
        assert_eq!(ending(&bijan, &game, 2), json!([left, abort]));
    }
}

#[test]
fn a_missed_time_to_join_is_a_no_show_and_a_rematch_names_its_match() {
    let server = Server::start();
    let [ada, bijan] = ["Ada", "Bijan"].map(|name| server.player(name));
    let game = ada.create_with(seats("orchard", &["me", &bijan.id]), &json!({"join_within": 1}));
    eventually("the match is off", || ada.look(&game).is_over());
    assert_eq!(ending(&ada, &game, 1), json!([{"type": "match_aborted", "reason": "no_show"}]));
    assert_eq!(ada.events(&game)[0]["data"]["join_by"], game["join_by"]);
    assert!(told(&ada, &game, "en").contains("Not everyone joins in time"));

    let rematch = Match(ada.ask("rematch", &game).is(200));
    assert_eq!(ada.events(&rematch)[0]["data"]["rematch_of"], game.id());
}

#[test]
fn a_table_names_its_tournament_which_calls_it_off() {
    let server = Server::start();
    let [ada, bijan] = ["Ada", "Bijan"].map(|name| server.player(name));
    let cup = ada.organise(&json!({}), &[&ada, &bijan]);
    ada.tell("start", &cup).is(200);
    eventually("a table waits", || !ada.items("/v1/matches?invited=true").is_empty());
    let table = Match(ada.items("/v1/matches?invited=true").remove(0));
    ada.tell("abort", &cup).is(200);
    eventually("the table is off", || ada.look(&table).is_over());
    assert_eq!(ending(&ada, &table, 1)[0]["reason"], "tournament");
    assert_eq!(ada.export(&table)["events"][0]["data"]["tournament"], cup["id"]);
}
