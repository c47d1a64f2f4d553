//! Rematches, and deadlines to join a player's own match.

use crate::support::*;

fn resigned(host: &Client, guest: &Client, terms: &Value) -> Match {
    let game = host.create_with(seats("orchard", &["me", &guest.id]), terms);
    guest.ask("join", &game).is(200);
    Match(guest.ask("resign", &game).is(200))
}

#[test]
fn every_player_gets_the_same_rematch_with_the_seats_moved_on_and_a_fresh_deal() {
    let nodes = Server::nodes();
    let [ada, bijan] = ["Ada", "Bijan"].map(|name| nodes[0].player(name));
    let terms = json!({"seed": SEED, "visibility": "private", "clock": {"seconds_per_move": 90}});
    let old = resigned(&ada, &bijan, &terms);
    let entropy = json!({"entropy": SEED});
    let first = Match(ada.post(&old.path("/rematch"), &entropy).is(200));
    assert_eq!(each(list(&first["seats"]), "/player"), json!([bijan.id, ada.id]));
    assert_eq!(each(list(&first["seats"]), "/kind"), json!(["invited", "player"]));
    assert_eq!((&first["seeded"], &first["visibility"]), (&json!(false), &json!("private")));
    assert!(first["clock"] == old["clock"] && first["join_by"].is_string());
    assert_eq!(ada.ask("rematch", &old).is(200), first.0);
    assert_eq!(bijan.look(&old)["rematch"], first["id"]);

    let second = bijan.at(nodes.last().unwrap()).post(&old.path("/rematch"), &entropy).is(200);
    assert_eq!((&second["id"], &second["status"]), (&first["id"], &json!("playing")));
    assert_eq!(each(&ada.events(&first)[1..3], "/data/entropy"), json!([null, SEED]));
}

#[test]
fn players_who_ask_at_once_on_different_nodes_start_one_rematch() {
    let nodes = Server::nodes();
    let players = ["Ada", "Bijan"].map(|name| nodes[0].player(name));
    for _ in 0..5 {
        let old = resigned(&players[0], &players[1], &json!({}));
        let ask = |it: usize| players[it % 2].at(&nodes[it / 2 % nodes.len()]).ask("rematch", &old);
        let ids = at_once(4, |index| ask(index).is(200)["id"].take());
        assert!(ids.iter().all(|id| *id == ids[0]), "{ids:?}");
        assert_eq!(players[0].look(&Match(json!({"id": ids[0]})))["status"], "playing");
    }
    assert_eq!(players[0].items("/v1/matches").len(), 10);
}

#[test]
fn a_rematch_against_bots_or_oneself_starts_at_once() {
    let server = Server::start();
    let ada = server.player("Ada");
    let old = ada.create(&seats("orchard", &["me", "me", "easy"]));
    server.operator().ask("abort", &old).is(200);
    let rematch = ada.ask("rematch", &old).is(200);
    assert_eq!(each(list(&rematch["seats"]), "/kind"), json!(["bot", "player", "player"]));
    assert_eq!(rematch["status"], "playing");
}

#[test]
fn a_rematch_is_refused_to_strangers_during_play_and_against_whoever_cannot_or_will_not_play() {
    let server = Server::start();
    let ada = server.player("Ada");
    ada.ask("rematch", &ada.create(&hot_seat("orchard"))).refused(409, "match_not_over");
    let guests = ["Blocking", "Suspended", "Erased"].map(|name| server.player(name));
    let games = guests.each_ref().map(|guest| resigned(&ada, guest, &json!({})));
    guests[1].ask("rematch", &games[0]).refused(403, "not_your_seat");
    let keyed = ada.with("idempotency-key", "taken");
    keyed.create(&hot_seat("orchard"));
    keyed.ask("rematch", &games[0]).refused(422, "idempotency_key_reused");

    guests[0].send("PUT", &format!("/v1/players/me/blocks/{}", ada.id), "").is(204);
    let suspension = r#"{"suspended": true}"#;
    server.operator().send("PATCH", &format!("/v1/players/{}", guests[1].id), suspension).is(200);
    guests[2].send("DELETE", "/v1/players/me", "").is(204);
    for game in &games {
        ada.ask("rematch", game).refused(403, "forbidden");
        assert_eq!(ada.look(game).get("rematch"), None);
    }
}

#[test]
fn with_join_within_a_decline_or_the_deadline_aborts_a_players_own_match() {
    let server = Server::start();
    let [ada, bijan, cyrus] = ["Ada", "Bijan", "Cyrus"].map(|name| server.player(name));
    let table = seats("orchard", &["me", &bijan.id, "open"]);
    let game = ada.create_with(table.clone(), &json!({"join_within": 600}));
    cyrus.ask("join", &game).is(200);
    let after_a_stranger = cyrus.ask("leave", &game).is(200);
    assert_eq!(
        (&after_a_stranger["status"], &after_a_stranger["join_by"]),
        (&json!("open"), &game["join_by"])
    );
    assert_eq!(bijan.ask("leave", &game).is(200)["abort_reason"], "declined");

    let private = json!({"join_within": 600, "visibility": "private"});
    let private = ada.create_with(seats("orchard", &["me", &bijan.id]), &private);
    assert_eq!(bijan.ask("leave", &private).is(200)["abort_reason"], "declined");

    let started = ada.create_with(hot_seat("orchard"), &json!({"join_within": 1}));
    let late = ada.create_with(table, &json!({"join_within": 1}));
    let aborted = ada.finish(&late);
    assert!(text(&aborted["updated_at"]) >= text(&late["join_by"]));
    assert_eq!(
        (&aborted["abort_reason"], &ada.look(&started)["status"]),
        (&json!("no_show"), &json!("playing"))
    );
}

#[test]
fn a_rematch_that_was_declined_or_withdrawn_is_offered_again_and_reaches_the_others() {
    let server = Server::start();
    let [ada, bijan] = ["Ada", "Bijan"].map(|name| server.player(name));
    let old = resigned(&ada, &bijan, &json!({}));
    let mut offers = Vec::new();
    for (host, guest, leaver) in
        [(&ada, &bijan, &bijan), (&bijan, &ada, &bijan), (&ada, &bijan, &ada)]
    {
        let cursor = guest.get("/v1/players/me/changes").is(200)["cursor"].take();
        let offer = Match(host.ask("rematch", &old).is(200));
        assert!(offer["status"] == "open" && !offers.contains(&offer["id"]));
        let news = guest.items(&format!("/v1/players/me/changes?cursor={}", text(&cursor)));
        let told = |of: &Match| news.iter().find(|it| it["id"] == of["id"]).unwrap();
        assert_eq!(
            (&told(&old)["rematch"], &told(&offer)["status"]),
            (&offer["id"], &offer["status"])
        );
        assert_eq!(guest.items("/v1/matches?invited=true")[0]["offered_by"], *host.id);
        leaver.ask("leave", &offer).is(200);
        offers.push(offer["id"].clone());
    }
    let players = [&ada, &bijan];
    let ids = at_once(2, |at| players[at].ask("rematch", &old).is(200)["id"].take());
    assert_eq!(
        (&ids[0], &ada.look(&Match(json!({"id": ids[1]})))["status"]),
        (&ids[1], &json!("playing"))
    );
}

#[test]
fn a_refused_request_or_a_late_retry_offers_no_rematch() {
    let server = Server::start();
    let [ada, bijan] = ["Ada", "Bijan"].map(|name| server.player(name));
    let (old, keyed) = (resigned(&ada, &bijan, &json!({})), ada.with("idempotency-key", "again"));
    ada.post(&old.path("/rematch"), &json!({"signing_key": "0".repeat(64)})).blames("signing_key");
    assert_eq!(ada.look(&old).get("rematch"), None);

    let offer = Match(ada.ask("rematch", &old).is(200));
    keyed.ask("rematch", &old).is(200);
    bijan.ask("leave", &offer).is(200);
    assert_eq!(keyed.ask("rematch", &old).is(200), offer.0);
    assert_eq!(ada.look(&old)["rematch"], offer["id"]);
}

#[test]
fn a_rematch_spends_the_limits_of_whoever_offers_it_and_a_block_declines_it() {
    let server = Server::start();
    let [pest, ada] = ["Pest", "Ada"].map(|name| server.player(name));
    let aborted =
        |kinds: &[&str]| Match(pest.ask("abort", &pest.create(&seats("orchard", kinds))).is(200));
    let (with_bot, without) = (["me", "easy", &ada.id], ["me", &ada.id]);
    let [one_more, another] = [&with_bot[..], &without].map(aborted);
    let old = at_once(10, |_| [(); 10].map(|()| aborted(&with_bot)));
    at_once(10, |at| old[at].each_ref().map(|it| pest.ask("rematch", it).is(200)));
    for (refused, saying) in [(&one_more, "bots"), (&another, "invitations")] {
        let problem = pest.ask("rematch", refused).refused(429, "rate_limited");
        assert!(text(&problem["detail"]).contains(saying), "{problem}");
    }
    pest.post("/v1/matches", &seats("orchard", &without)).refused(429, "rate_limited");

    // Nor does accepting one make it the guest's.
    let accepted = Match(ada.ask("rematch", &old[0][0]).is(200));
    assert_eq!(server.database.count(&format!("listings WHERE bots_for = '{}'", pest.id)), 100);
    ada.create(&seats("orchard", &["me", "easy"]));

    pest.create(&seats("orchard", &["me", &ada.id, &ada.id]));
    let friend = server.player("Bijan").create(&seats("orchard", &without));
    ada.send("PUT", &format!("/v1/players/me/blocks/{}", pest.id), "").is(204);
    assert_eq!(each(&ada.items("/v1/matches?invited=true"), "/id"), json!([friend.id()]));
    assert_eq!(ada.look(&accepted)["status"], "playing");
}

#[test]
fn a_rematch_with_bots_counts_among_its_players_matches_with_bots() {
    let server = Server::start();
    let (ada, table) = (server.player("Ada"), seats("orchard", &["me", "easy"]));
    let over = [(); 2].map(|()| Match(ada.ask("resign", &ada.create(&table)).is(200)));
    at_once(9, |_| [(); 11].map(|()| ada.create(&table)));
    ada.ask("rematch", &over[0]).is(200);
    ada.ask("rematch", &over[1]).refused(429, "rate_limited");
    ada.post("/v1/matches", &table).refused(429, "rate_limited");
}
