//! Tournaments that run themselves.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::thread;

use kharman_domain::time::Timestamp;

use crate::support::*;

#[test]
fn a_round_robin_of_a_player_and_bots_runs_by_itself_on_any_node() {
    let nodes = Server::nodes();
    let (club, ada) = (nodes[0].player("Club"), nodes[0].player("=Ada"));
    let cup = club.organise(&json!({"bots": ["easy", "medium"], "rated": true}), &[&ada]);
    assert_eq!(
        (&cup["status"], &cup["entrants"], &cup["capacity"]),
        (&json!("open"), &json!(3), &json!(64))
    );
    assert_eq!(club.tell("start", &cup).is(200)["round_count"], 3);

    let (ada, mut played) = (ada.at(nodes.last().unwrap()), 0);
    eventually("the player has had every table", || {
        for table in ada.items("/v1/players/me/changes").into_iter().map(Match) {
            assert_eq!((&table["tournament"], &table["rated"]), (&cup["id"], &json!(false)));
            let joined = Match(ada.ask("join", &table).is(200));
            assert_eq!(
                [&joined["tournament"], &ada.finish(&joined)["tournament"]],
                [&cup["id"]; 2]
            );
            played += 1;
        }
        played == 4
    });
    let cup = ada.await_finish(&cup);
    let points = list(&cup["standings"]).iter().map(|it| it["points"].as_f64().unwrap());
    assert_eq!((cup.tables().len(), json!(points.sum::<f64>())), (6, json!(6.0)));
    assert!(ada.prove(&cup).starts_with("valid: 6 matches"));

    let csv = ada.get(&cup.path("?format=csv")).text;
    assert!(
        csv.starts_with("\u{feff}rank,entrant,player,name,level,points,tie_break,withdrawn\r\n1,")
    );
    assert!(
        csv.contains(&format!(",2,{},'=Ada,,", ada.id)) && csv.contains(",1,,,medium,"),
        "{csv}"
    );
    let events = ada.items(&cup.path("/events?after=1&limit=3"));
    assert_eq!(each(&events, "/data/type"), json!(["entrant_joined", "started", "round_paired"]));
    assert_eq!(each(&ada.items("/v1/tournaments?status=finished"), "/head"), json!([cup["head"]]));
}

#[test]
fn whoever_joins_wins_a_table_that_never_starts_and_so_does_whoever_is_declined() {
    let server = Server::start();
    let [ada, bijan] = ["Ada", "Bijan"].map(|name| server.player(name));
    let cup = ada.organise(&json!({"legs": 3, "join_within": 4}), &[&ada, &bijan]);
    let cup = Cup(ada.tell("start", &cup).is(200));
    let tables = cup.matches();
    ada.ask("join", &tables[0]).is(200);
    bijan.ask("leave", &tables[1]).is(200);

    let cup = ada.await_finish(&cup);
    assert_eq!(each(&cup.tables(), "/ending/outcome"), json!(["walkover", "walkover", "void"]));
    assert_eq!(
        [&ada, &bijan].map(|it| cup.standing(it)["points"].clone()),
        [json!(2.0), json!(0.0)]
    );
    let notes = ada.prove(&cup);
    assert!(
        notes.contains(&format!(
            "walkover, on the operator's word: round 1, match {}",
            tables[0].id()
        ))
    );
    assert!(notes.contains(&format!(
        "no result, on the operator's word: round 1, match {}",
        tables[2].id()
    )));
}

#[test]
fn a_ruling_sets_what_a_table_counts_for_and_leaves_the_match_alone() {
    let server = Server::start();
    let [club, ada, bijan] = ["Club", "Ada", "Bijan"].map(|name| server.player(name));
    let cup = club.organise(&json!({"legs": 1, "bots": ["easy"]}), &[&club, &ada, &bijan]);
    let cup = Cup(club.tell("start", &cup).is(200));
    let mut tables = cup.matches();
    tables.sort_by_key(|table| !club.look(table)["seats"].to_string().contains(&club.id));
    let rule = |by: &Client, table: &Match, points| {
        by.post(
            &cup.path("/rulings"),
            &json!({"match": table.id(), "points": points, "reason": "Power cut"}),
        )
    };
    rule(&ada, &tables[1], json!([1, 0])).refused(403, "forbidden");
    assert!(
        rule(&club, &tables[0], json!([1, 0]))
            .refused(403, "forbidden")
            .to_string()
            .contains("own table")
    );
    rule(&club, &tables[1], json!([1, 1])).blames("points");
    rule(&club, &tables[1], json!([0.25, 0])).blames("points");
    rule(&club, &ada.play_briefly(&json!({})), json!([1, 0])).blames("match");

    rule(&club, &tables[1], json!([1, 0])).is(200);
    rule(&club, &tables[1], json!([0.5, 0.5])).is(200);
    let ruled = Cup(rule(&server.operator(), &tables[0], json!([0, 0])).is(200));
    assert_eq!(each(list(&ruled["standings"]), "/points"), json!([0.5, 0.5, 0.0, 0.0]));
    assert_eq!(
        (list(&ruled["rounds"]).len(), &club.look(&tables[1])["status"]),
        (2, &json!("open"))
    );

    club.tell("abort", &cup).is(200);
    rule(&club, &tables[1], json!([1, 0])).refused(409, "match_not_playing");
    eventually("open tables are called off", || server.database.count("tournament_tables") == 0);
    assert!(ruled.matches().iter().all(|table| club.look(table)["status"] == "aborted"));
    let notes = club.prove(&cup);
    assert!(
        notes.starts_with("valid: 4 matches") && notes.contains("ruling, on the operator's word")
    );
    assert!(notes.contains(&format!(
        "organiser's word: round 1, match {}: 0.5 to 0.5: Power cut",
        tables[1].id()
    )));
}

#[test]
fn those_who_leave_or_are_erased_or_suspended_are_withdrawn() {
    let server = Server::start();
    let [ada, bijan, cyrus, dara, early] =
        ["Ada", "Bijan", "Cyrus", "Dara", "Early"].map(|it| server.player(it));
    // A table that was paired as its player went can only lapse.
    let cup = ada.organise(&json!({"join_within": 4}), &[&early, &ada, &bijan, &cyrus, &dara]);
    early.send("DELETE", "/v1/players/me", "").is(204);
    assert_eq!(ada.tell("start", &cup).is(200)["entrants"], 4);
    bijan.tell("leave", &cup).is(200);
    cyrus.send("DELETE", "/v1/players/me", "").is(204);
    server.operator().suspend(&dara, true).is(200);
    let cup = ada.await_finish(&cup);
    let reasons = [&bijan, &cyrus, &dara].map(|it| cup.standing(it)["withdrawn"].clone());
    assert_eq!(json!(reasons), json!(["left", "removed", "removed"]));
    assert_eq!((&cup.standing(&ada)["rank"], cup.standing(&cyrus).get("name")), (&json!(1), None));
    assert!(ada.prove(&cup).contains(", withdrawn, counts for nobody"));
}

#[test]
fn a_request_that_cannot_be_met_says_why_and_changes_nothing() {
    let server = Server::start();
    let [club, ada, pest] = ["Club", "Ada", "Pest"].map(|name| server.player(name));
    for (terms, field) in [
        (json!({"name": "x".repeat(101)}), "name"),
        (json!({"name": "a\u{202e}b"}), "name"),
        (json!({"rounds": 3}), "rounds"),
        (json!({"format": "swiss", "rounds": 0}), "rounds"),
        (json!({"legs": 0}), "legs"),
        (json!({"appeal_within": 604_801}), "appeal_within"),
        (json!({"bots": vec!["easy"; 65]}), "bots"),
        (json!({"bots": vec!["easy"; 9], "legs": 32}), "bots"),
        (json!({"rules_version": 99}), "rules_version"),
        (json!({"clock": {"seconds_per_move": 0}}), "clock.seconds_per_move"),
    ] {
        club.post("/v1/tournaments", &Cup::request(&terms)).blames(field);
    }
    let cup = club.organise(&json!({"format": "swiss", "rounds": 2}), &[&ada]);
    assert!(
        club.tell("start", &cup)
            .refused(422, "invalid_request")
            .to_string()
            .contains("needs 2 entrants")
    );
    club.send("PUT", &format!("/v1/players/me/blocks/{}", pest.id), "").is(204);
    for (caller, verb) in [(&pest, "join"), (&pest, "leave"), (&ada, "start"), (&ada, "abort")] {
        caller.tell(verb, &cup).refused(403, "forbidden");
    }
    ada.get(&cup.path("/export")).refused(409, "match_not_over");
    assert_eq!(ada.tell("join", &cup).is(200), *cup);
    club.tell("join", &cup).is(200);
    club.tell("start", &cup).blames("rounds");
    for rest in ["", "/events", "/export", "?after=1&wait=30"] {
        ada.get(&format!("/v1/tournaments/nothing{rest}")).refused(404, "not_found");
    }
    assert_eq!(server.database.count("tournament_events"), 3);
}

#[test]
fn a_creator_has_only_so_many_tournaments_and_bots_under_way() {
    let server = Server::start();
    let club = server.player("Club");
    let create = |terms| club.post("/v1/tournaments", &Cup::request(&terms));
    let crowded = club.organise(&json!({"bots": vec!["easy"; 8], "legs": 32}), &[]);
    create(json!({"bots": ["easy"]})).refused(429, "rate_limited");
    club.tell("abort", &crowded).is(200);
    let statuses = at_once(40, |_| create(json!({"bots": ["easy"]})).status);
    assert_eq!(statuses.iter().filter(|&&status| status == 201).count(), 32);

    let first = club.get("/v1/tournaments?limit=30&game=orchard").is(200);
    let rest = club.items(&format!("/v1/tournaments?cursor={}", text(&first["next_cursor"])));
    assert_eq!((rest.len(), &rest[2]["id"]), (3, &crowded["id"]));
}

#[test]
fn many_tournaments_that_start_together_create_only_a_few_tables_at_a_time() {
    let server = Server::start();
    let [ada, bijan] = ["Ada", "Bijan"].map(|name| server.player(name));
    let cups = [(); 16].map(|()| ada.organise(&json!({"legs": 32}), &[&ada, &bijan]));
    at_once(cups.len(), |number| ada.tell("start", &cups[number]).is(200));
    assert_eq!(server.database.count("secrets"), 16 * 32);
    let commits_of_at_most =
        |size| server.metric(&format!(r#"append_batch_size_bucket{{le="{size}"}}"#));
    assert_eq!(commits_of_at_most("8.0"), commits_of_at_most("+Inf"));
}

#[test]
fn a_retry_gets_the_first_answer_again() {
    let server = Server::start();
    let [club, ada] = ["Club", "Ada"].map(|name| server.player(name));
    let keyed = |client: &Client, key| client.with("idempotency-key", key);
    let cup = keyed(&club, "create").organise(&json!({"bots": ["easy"]}), &[]);
    let joined = keyed(&ada, "join").tell("join", &cup).is(200);
    club.tell("join", &cup).is(200);
    assert_eq!(keyed(&ada, "join").tell("join", &cup).is(200), joined);
    let started = keyed(&club, "start").tell("start", &cup).is(200);
    assert_eq!(keyed(&club, "start").tell("start", &cup).is(200), started);
    assert_eq!(keyed(&club, "create").organise(&json!({"bots": ["easy"]}), &[]), cup);
    keyed(&club, "start").tell("abort", &cup).refused(422, "idempotency_key_reused");
    club.tell("start", &cup).refused(409, "match_not_open");
}

#[test]
fn a_retry_of_a_request_that_changed_nothing_changes_nothing_later() {
    let server = Server::start();
    let [club, ada] = ["Club", "Ada"].map(|name| server.player(name));
    let (cup, keyed) = (club.organise(&json!({}), &[&ada]), ada.with("idempotency-key", "again"));
    assert_eq!(keyed.tell("join", &cup).is(200), *cup);
    let left = ada.tell("leave", &cup).is(200);
    assert_eq!(keyed.tell("join", &cup).is(200), *cup);
    assert_eq!((&ada.get(&cup.path("")).is(200), &left["entrants"]), (&left, &json!(0)));
}

#[test]
fn an_entrant_who_is_removed_loses_their_open_tables_and_cannot_enter_again() {
    let server = Server::start();
    let [club, ada, bijan, pest] = ["Club", "Ada", "Bijan", "Pest"].map(|it| server.player(it));
    let cup = club.organise(&json!({}), &[&pest, &ada, &bijan]);
    let remove =
        |by: &Client, id: &str| by.send("DELETE", &cup.path(&format!("/entrants/{id}")), "");
    remove(&ada, &pest.id).refused(403, "forbidden");
    for nobody in [&club.id, "nonsense"] {
        remove(&club, nobody).refused(404, "not_found");
    }
    let without = remove(&club, &pest.id).is(200);
    assert_eq!((&without["entrants"], &remove(&club, &pest.id).is(200)), (&json!(2), &without));
    assert!(pest.tell("join", &cup).refused(403, "forbidden").to_string().contains("were removed"));

    club.tell("start", &cup).is(200);
    remove(&server.operator(), &bijan.id).is(200);
    let cup = club.await_finish(&cup);
    assert_eq!(
        [&cup.standing(&ada)["points"], &cup.standing(&bijan)["withdrawn"]],
        [&json!(2.0), &json!("expelled")]
    );
    assert!(club.prove(&cup).contains(&format!("{}, expelled", bijan.id)));
}

#[test]
fn a_table_in_play_is_not_waited_for_once_both_have_left() {
    let server = Server::start();
    let [ada, bijan] = ["Ada", "Bijan"].map(|name| server.player(name));
    let cup = ada.organise(&json!({"legs": 1}), &[&ada, &bijan]);
    let table = Cup(ada.tell("start", &cup).is(200)).matches().remove(0);
    for player in [&ada, &bijan] {
        player.ask("join", &table).is(200);
    }
    assert_eq!(ada.tell("leave", &cup).is(200)["status"], "playing");
    assert_eq!(bijan.tell("leave", &cup).is(200)["status"], "finished");
    assert!(ada.prove(&cup).starts_with("valid: 0 matches"));
    assert_eq!(ada.ask("resign", &table).is(200)["status"], "finished");
    assert!(ada.prove(&cup).starts_with("valid: 1 match"));
}

#[test]
fn rulings_are_taken_after_the_last_table_until_the_appeals_end() {
    let server = Server::start();
    let club = server.player("Club");
    let [brief, long] = [1, 600].map(|seconds| {
        let terms = json!({"legs": 1, "bots": ["easy", "easy"], "appeal_within": seconds});
        let cup = club.organise(&terms, &[]);
        club.tell("finish", &cup).refused(409, "match_not_over");
        Cup(club.tell("start", &cup).is(200))
    });
    let events = club.items(&club.await_finish(&brief).path("/events?after=4"));
    let [opened, ended] = [0, 1].map(|at| text(&events[at]["at"]).parse::<Timestamp>().unwrap());
    assert_eq!(each(&events, "/data/type"), json!(["appeals_opened", "finished"]));
    assert!(ended.millis() >= opened.millis() + 1000);

    let cup = club.follow_until(&long, |now| now["appeal_by"].is_string());
    club.get(&cup.path("/export")).refused(409, "match_not_over");
    let ruling = json!({"match": cup.matches()[0].id(), "points": [0, 0], "reason": "Fixed"});
    assert_eq!(club.post(&cup.path("/rulings"), &ruling).is(200)["appeal_by"], cup["appeal_by"]);
    server.player("Ada").tell("finish", &cup).refused(403, "forbidden");
    let standings = club.tell("finish", &cup).is(200)["standings"].take();
    assert_eq!(each(list(&standings), "/points"), json!([0.0, 0.0]));
    club.post(&cup.path("/rulings"), &ruling).refused(409, "match_not_playing");
    assert!(club.prove(&cup).contains("0 to 0: Fixed"));
}

#[test]
fn a_damaged_table_holds_its_round_only_until_a_ruling() {
    let mut server = Server::start();
    let [club, ada] = ["Club", "Ada"].map(|name| server.player(name));
    let cup = club.organise(&json!({"legs": 1, "bots": ["easy"]}), &[&ada]);
    let table = Cup(club.tell("start", &cup).is(200)).matches().remove(0);
    server.kill();
    server
        .database
        .tamper("UPDATE events SET data = '{}'; UPDATE tournament_tables SET stage = 'ended';");
    server.restart();
    let ruling = json!({"match": table.id(), "points": [0.5, 0.5], "reason": "Lost"});
    assert_eq!(club.post(&cup.path("/rulings"), &ruling).is(200)["status"], "finished");
    eventually("it is let go", || server.database.count("tournament_tables") == 0);
    assert!(club.prove(&cup).starts_with("valid: 0 matches"));
}

#[test]
fn tables_that_a_crash_left_unmade_are_made_later_with_all_their_time_to_join() {
    let mut server = Server::start();
    let [club, ada] = ["Club", "Ada"].map(|name| server.player(name));
    let cup = club.organise(&json!({"bots": ["easy"]}), &[&ada]);
    let tables = Cup(club.tell("start", &cup).is(200)).matches();
    server.kill();
    server.database.lose_matches();
    let damage =
        format!("UPDATE arrangements SET plan = '' WHERE match_id = '{}';", tables[1].id());
    let delay = "UPDATE arrangements SET join_by = 1, due = 1; UPDATE tournament_tables SET stage = 'planned';";
    server.database.tamper(&(damage + delay));
    server.restart();

    let (_, table) = Stream::open(&ada, "/v1/players/me/stream").batch();
    let [created_at, join_by] =
        ["created_at", "join_by"].map(|it| text(&table[it]).parse::<Timestamp>().unwrap());
    assert_eq!((&table["id"], join_by.millis() - created_at.millis()), (&tables[0]["id"], 600_000));
    assert_eq!(club.get(&cup.path("")).is(200)["status"], "playing");
}

#[test]
fn bots_do_not_play_on_among_themselves_after_an_abort() {
    let server = Server::start();
    let club = server.player("Club");
    let terms = json!({"game": "villagers", "options": {}, "bots": vec!["hard"; 16]});
    let cup = club.organise(&terms, &[]);
    club.tell("start", &cup).is(200);
    let tables = Cup(club.tell("abort", &cup).is(200)).matches();
    eventually("every table is over", || server.database.count("tournament_tables") == 0);
    assert!(tables.iter().any(|table| club.look(table)["status"] == "aborted"));
}

/// A program that knows nothing of tournaments: it accepts invitations, and resigns after two moves.
fn keep_playing(player: &[Client], steps: &AtomicUsize, is_over: &AtomicBool) {
    let mut cursor = String::new();
    while !is_over.load(SeqCst) {
        let page =
            insist(player, "GET", &format!("/v1/players/me/changes?wait=1&cursor={cursor}"), "")
                .is(200);
        text(&page["cursor"]).clone_into(&mut cursor);
        for table in list(&page["items"]).iter().cloned().map(Match) {
            let is_invited =
                |seat: &Value| seat["kind"] == "invited" && seat["player"] == *player[0].id;
            let (verb, body) = match table.some_move() {
                Some(_) if table.seq() > 5 => ("/resign", String::new()),
                Some(request) => ("/moves", request.to_string()),
                None if list(&table["seats"]).iter().any(is_invited) => ("/join", String::new()),
                None => continue,
            };
            insist(player, "POST", &table.path(verb), &body);
            steps.fetch_add(1, SeqCst);
        }
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_swiss_of_64_programs_ends_rightly_on_two_nodes_that_are_killed() {
    let mut nodes = Server::pair();
    let club = nodes[0].player("Club");
    let players: Vec<_> = (0..64).map(|_| nodes[0].player("Program")).collect();
    let cup = club.organise(&json!({"format": "swiss", "rated": true}), &Vec::from_iter(&players));
    let at_both = |(index, player): (usize, &Client)| {
        [index % 2, 1 - index % 2].map(|it| player.at(&nodes[it]))
    };
    let players: Vec<_> = players.iter().enumerate().map(at_both).collect();
    let (steps, is_over, database) =
        (AtomicUsize::new(0), AtomicBool::new(false), nodes[0].database.clone());

    let mut kills = 0;
    thread::scope(|scope| {
        let _stop = Raise(&is_over);
        for player in &players {
            scope.spawn(|| keep_playing(player, &steps, &is_over));
        }
        club.tell("start", &cup).is(200);
        let mut rounds = 1;
        while database.count("tournaments WHERE status = 'playing'") == 1 {
            // Also as soon as a round is paired, when its matches are still to be created.
            let (enough, paired) = (steps.load(SeqCst) + 200, rounds);
            eventually("play goes on", || {
                rounds = database.count(
                    "tournament_events WHERE data LIKE '%round_paired%' OR data LIKE '%finished%'",
                );
                rounds > paired || steps.load(SeqCst) > enough
            });
            nodes[kills % 2].restart();
            kills += 1;
        }
    });

    let cup = club.await_finish(&cup);
    let tables = cup.tables();
    assert!(kills >= 6 && tables.iter().all(|it| it["ending"]["outcome"] == "played"), "{kills}");
    let seatings: BTreeSet<_> = tables.iter().map(|it| it["entrants"].to_string()).collect();
    assert_eq!((seatings.len(), database.count("listings")), (384, 384));
    assert!(club.prove(&cup).starts_with("valid: 384 matches"));
    database.run(&["audit"]).ends(0, "valid: 384 matches");
}

/// Raises a flag when it is dropped, also when the test panics.
struct Raise<'a>(&'a AtomicBool);

impl Drop for Raise<'_> {
    fn drop(&mut self) {
        self.0.store(true, SeqCst);
    }
}
