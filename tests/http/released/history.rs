//! Bringing a server to hold every kind of record, for a release's fixtures.

use std::collections::BTreeMap;
use std::sync::Arc;

use kharman_domain::registry::GameId;

use super::expected::{Retry, create_keyed};
use crate::support::*;

const TOKENS: &str = "/v1/players/me/tokens";

/// An open, a live, a forfeited, an aborted, a finished and a forked match of a game. Those that
/// start are of its latest edition, since earlier fixtures have the others.
pub(super) fn play_all_kinds(
    server: &Server,
    [roya, bijan]: &[Client; 2],
    game: &str,
) -> [Match; 6] {
    let version = game.parse::<GameId>().unwrap().about().rules_versions().last();
    let create = |names: &[&str], terms: &Value| {
        let mut request = seats(game, names);
        request["rules_version"] = json!(version);
        roya.create_with(request, terms)
    };
    let started = |terms: &Value| {
        let created = create(&["me", "open"], terms);
        bijan.post(&created.path("/join"), &json!({"entropy": SEED})).is(200);
        roya.step(&created)
    };
    let open = create_keyed(roya, game);
    let live = create(&["me"; 3], &json!({"visibility": "private"}));
    let live = (0..6).fold(live, |game, _| roya.step(&game));
    let forfeited = Match(bijan.ask("resign", &started(&json!({"rated": true}))).is(200));
    let aborted = started(&json!({"seed": SEED, "visibility": "unlisted"}));
    let aborted = Match(server.operator().ask("abort", &aborted).is(200));
    let finished = roya.finish(&create(&["me", "medium"], &json!({})));
    let fork = json!({"at": 8, "seats": hot_seat(game)["seats"]});
    let forked = Match(roya.post(&finished.path("/forks"), &fork).is(201));
    [open, live, forfeited, aborted, finished, forked]
}

/// The ends and events that no game has a part in.
pub(super) fn end_in_other_ways([roya, bijan]: &[Client; 2]) -> [Match; 3] {
    let invitation = seats("orchard", &["me", &bijan.id]);
    let open = roya.create(&seats("orchard", &["me", "open", "open"]));
    bijan.ask("join", &open).is(200);
    let left = Match(bijan.ask("leave", &open).is(200));
    let called_off = Match(roya.ask("abort", &left).is(200));
    let private = roya.create_with(invitation, &json!({"visibility": "private"}));
    let declined = Match(bijan.ask("leave", &private).is(200));
    let clock = json!({"clock": {"seconds_per_move": 1}});
    let timed = roya.create_with(seats("orchard", &["me", "easy"]), &clock);
    [called_off, declined, bijan.finish(&bijan.look(&timed))]
}

/// Tokens of each scope, a revoked one, and those of a suspended and an erased player, each with
/// how it must be answered. The suspended player is blocked too.
pub(super) fn issue_tokens(server: &Server, roya: &Client) -> BTreeMap<String, [u16; 3]> {
    let issue = |scope| roya.post(TOKENS, &json!({"name": scope, "scope": scope})).is(201);
    let [read, play, full, revoked] = ["read", "play", "full", "full"].map(issue);
    roya.send("DELETE", &format!("{TOKENS}/{}", text(&revoked["id"])), "").is(204);
    let [suspended, erased] = ["Suspended", "Erased"].map(|name| server.player(name));
    for player in [&suspended, &erased] {
        player.beat(roya);
    }
    roya.send("PUT", &format!("/v1/players/me/blocks/{}", suspended.id), "").is(204);
    server.operator().suspend(&suspended, true).is(200);
    erased.send("DELETE", "/v1/players/me", "").is(204);
    let token = |made: Value| text(&made["token"]).to_owned();
    BTreeMap::from([
        (token(read), [200, 403, 403]),
        (token(play), [200, 422, 403]),
        (token(full), [200, 422, 404]),
        (token(revoked), [401; 3]),
        (suspended.token, [200, 403, 403]),
        (erased.token, [401; 3]),
    ])
}

/// A move, a token, a waiting seek and an open tournament, each made with a retry key.
pub(super) fn make_with_keys(roya: &Client) -> [Retry; 4] {
    let game = roya.create(&hot_seat("orchard"));
    let seek = json!({"game": "villagers", "rules_version": 2, "players": 5, "expires_in": 86_400});
    [
        Retry::first(roya, &game.path("/moves"), game.some_move().unwrap()),
        Retry::first(roya, TOKENS, json!({"name": "Keyed", "scope": "read"})),
        Retry::first(roya, "/v1/seeks", seek),
        Retry::first(roya, "/v1/tournaments", Cup::request(&json!({}))),
    ]
}

/// Seeks that were missed, matched, cancelled and left to expire, a rematch, and an invitation with
/// a deadline. Returns the paths of what is settled.
pub(super) fn arrange_matches([roya, bijan]: &[Client; 2]) -> [String; 5] {
    let seek = |player: &Client, expires_in: u32| {
        let terms = json!({"game": "orchard", "join_within": 600, "expires_in": expires_in});
        format!("/v1/seeks/{}", text(&player.post("/v1/seeks", &terms).is(201)["id"]))
    };
    let outcome = |path: &str| roya.get(&format!("{path}?wait=30")).is(200);
    let pair = || {
        let [own, _] = [roya, bijan].map(|player| seek(player, 600));
        (Match(json!({"id": outcome(&own)["match"]})), own)
    };
    let (declined, missed) = pair();
    roya.ask("leave", &declined).is(200);
    let (played, matched) = pair();
    for (player, verb) in [(roya, "join"), (bijan, "join"), (bijan, "resign"), (roya, "rematch")] {
        player.ask(verb, &played).is(200);
    }
    let cancelled = seek(roya, 600);
    roya.send("DELETE", &cancelled, "").is(200);
    let expired = seek(roya, 1);
    assert_eq!(outcome(&expired)["status"], "expired");
    bijan.create_with(seats("orchard", &["me", &roya.id]), &json!({"join_within": 600}));
    [missed, matched, cancelled, expired, played.path("")]
}

/// A Swiss with byes and a time for appeals, a round robin with a ruling and a walkover, and one
/// that was aborted.
pub(super) fn end_tournaments([roya, bijan]: &[Client; 2]) -> [Cup; 3] {
    let terms =
        json!({"format": "swiss", "legs": 1, "bots": ["easy", "medium"], "appeal_within": 1});
    let swiss = roya.organise(&terms, &[bijan]);
    roya.tell("start", &swiss).is(200);
    eventually("the Swiss is over", || {
        let now = Cup(roya.get(&swiss.path("")).is(200));
        for table in now.matches().iter().filter(|table| bijan.ask("join", table).status == 200) {
            bijan.ask("resign", table);
        }
        now["status"] == "finished"
    });

    let league = roya.organise(&json!({"bots": ["easy"]}), &[bijan]);
    let tables = Cup(roya.tell("start", &league).is(200)).matches();
    let ruling = json!({"match": tables[0].id(), "points": [0.5, 0.5], "reason": "توافق"});
    roya.post(&league.path("/rulings"), &ruling).is(200);
    bijan.tell("leave", &league).is(200);
    roya.await_finish(&league);
    eventually("its tables are called off", || tables.iter().all(|it| roya.look(it).is_over()));

    let aborted = roya.organise(&json!({}), &[bijan]);
    roya.tell("abort", &aborted).is(200);
    [swiss, league, aborted]
}

/// A tournament whose tables wait for their players.
pub(super) fn start_tournament([roya, bijan]: &[Client; 2]) -> Cup {
    let terms = json!({"game": "keyflower", "rules_version": 2, "options": {}, "rated": true});
    let cup = Cup(bijan.tell("start", &bijan.organise(&terms, &[roya, bijan])).is(200));
    let is_made = |table: &Match| roya.get(&table.path("")).status == 200;
    eventually("its tables are made", || cup.matches().iter().all(is_made));
    cup
}

/// Kills a server on SQLite when a review has failed, and has not yet left the queue.
pub(super) fn crash_during_review(server: &mut Server, asker: &Client, of: &Match) {
    let database = Arc::clone(&server.database);
    let stall = "CREATE TRIGGER stall BEFORE DELETE ON review_queue
        BEGIN SELECT RAISE(ABORT, 'refused'); END";
    database.execute(stall).unwrap();
    database.refusing_inserts("reviews", || {
        eventually("the review fails", || asker.get(&of.path("/review")).status == 503);
        server.kill();
    });
    database.execute("DROP TRIGGER stall").unwrap();
}

/// A match in which both seats have keys, with a signed move and a signed resignation.
pub(super) fn sign_a_match([roya, bijan]: &[Client; 2]) -> Match {
    let [hers, his] = [1, 2].map(Signer::new);
    let game = roya.create_with(seats("orchard", &["me", "open"]), &hers.terms());
    bijan.post(&game.path("/join"), &his.terms()).is(200);
    let seen = roya.look(&game);
    roya.post(&game.path("/moves"), &hers.request(&seen, &seen["legal_moves"][0])).is(200);
    let seen = bijan.look(&game);
    let resignation = json!({"expected_seq": seen.seq(), "signature": his.sign(&seen, &[])});
    Match(bijan.post(&game.path("/resign"), &resignation).is(200))
}

/// An app with a user, a lent token, a labelled match and a webhook that is paused. Returns it
/// with the paths of what is settled.
pub(super) fn run_an_app(server: &Server) -> (Client, [String; 2]) {
    let app = server.app("Chat");
    let activity = format!("/v1/activity?cursor={}&limit=1", app.cursor());
    let terms = json!({"label": "#games", "visibility": "private"});
    app.user("u42").create_with(hot_seat("orchard"), &terms);
    app.post("/v1/apps/me/users/u42/tokens", &json!({"scope": "read"})).is(201);
    let webhook = json!({"url": "http://localhost/hook", "types": ["match.aborted"]});
    let path = format!(
        "/v1/apps/me/webhooks/{}",
        text(&app.post("/v1/apps/me/webhooks", &webhook).is(201)["id"])
    );
    app.send("PATCH", &path, r#"{"active": false}"#).is(200);
    (app, ["/v1/apps/me/users/u42".to_owned(), activity])
}
