//! A player's changes, by long poll and as a stream.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::thread;

use kharman_domain::game::Dice;
use parking_lot::Mutex;

use crate::support::*;

const CHANGES: &str = "/v1/players/me/changes";
const STREAM: &str = "/v1/players/me/stream";

/// A client that keeps its cursor.
struct Reader {
    player: Client,
    cursor: String,
}

impl Reader {
    fn new(player: &Client) -> Self {
        Self { player: player.clone(), cursor: String::new() }
    }

    fn page(&mut self, query: &str) -> Vec<Value> {
        let page = self.player.get(&format!("{CHANGES}?cursor={}&{query}", self.cursor)).is(200);
        text(&page["cursor"]).clone_into(&mut self.cursor);
        list(&page["items"]).to_vec()
    }

    fn ids(&mut self) -> Value {
        each(&self.page(""), "/id")
    }
}

#[test]
fn without_a_cursor_come_the_live_matches_and_with_one_only_what_has_changed() {
    let server = Server::start();
    let [ada, bijan] = ["Ada", "Bijan"].map(|name| server.player(name));
    ada.play_briefly(&json!({}));
    let private = ada.create_with(hot_seat("orchard"), &json!({"visibility": "private"}));
    let invitation = bijan.create(&seats("orchard", &["me", &ada.id]));
    let lobby = bijan.create(&seats("orchard", &["me", "open", "open"]));
    let only_created = ada.create(&seats("orchard", &["open", "open"]));
    bijan.create(&hot_seat("orchard"));

    let mut reader = Reader::new(&ada);
    assert_eq!(reader.page(""), [ada.look(&private).0, ada.look(&invitation).0]);
    bijan.ask("join", &only_created).is(200);
    assert_eq!(reader.ids(), json!([]));

    ada.step(&ada.step(&private));
    assert_eq!(reader.page(""), [ada.look(&private).0]);
    ada.ask("leave", &invitation).is(200);
    ada.ask("join", &lobby).is(200);
    ada.ask("leave", &lobby).is(200);
    ada.post(&private.path("/resign"), &json!({"seat": 0})).is(200);
    let ended = reader.page("");
    assert_eq!(each(&ended, "/status"), json!(["finished", "aborted", "open"]));
    assert_eq!(ended[2]["seats"][1]["kind"], "open");
    server.player("Cyrus").ask("join", &lobby).is(200);
    assert_eq!(reader.ids(), json!([]), "a match that she has left is no longer hers");
}

#[test]
fn a_match_that_changes_between_two_pages_comes_again() {
    let server = Server::start();
    let ada = server.player("Ada");
    let games = [(); 3].map(|()| ada.create(&hot_seat("orchard")));
    let mut reader = Reader::new(&ada);
    assert_eq!(reader.page("limit=2"), [games[0].0.clone(), games[1].0.clone()]);
    let moved = ada.step(&games[0]);
    assert_eq!(reader.ids(), json!([games[2].id()]));
    assert_eq!(each(&reader.page(""), "/head"), json!([moved["head"]]));
    assert_eq!(reader.ids(), json!([]));
}

#[test]
fn a_change_to_an_earlier_page_is_not_lost_behind_a_later_change_to_the_next() {
    let server = Server::start();
    let ada = server.player("Ada");
    let games = [(); 3].map(|()| ada.create(&hot_seat("orchard")));
    let mut reader = Reader::new(&ada);
    assert_eq!(reader.page("limit=2").len(), 2);
    let [earlier, later] = [&games[0], &games[2]].map(|game| ada.step(game));
    assert_eq!(each(&reader.page(""), "/head"), json!([later["head"]]));
    assert_eq!(reader.page("").first(), Some(&earlier.0));
}

#[test]
fn a_long_poll_after_a_full_page_finds_what_changed_before_it_began() {
    let server = Server::start();
    let ada = server.player("Ada");
    let game = ada.create(&hot_seat("orchard"));
    let mut reader = Reader::new(&ada);
    assert_eq!(reader.page("limit=1").len(), 1);
    let moved = ada.step(&game);
    assert_eq!(reader.page("wait=5"), [moved.0]);
}

#[test]
fn a_match_that_ended_before_the_first_page_never_comes() {
    let server = Server::start();
    let [ada, bijan] = ["Ada", "Bijan"].map(|name| server.player(name));
    ada.beat(&bijan);
    let mut reader = Reader::new(&ada);
    assert_eq!([reader.ids(), reader.ids()], [json!([]), json!([])]);
}

/// A failover that loses the last writes leaves such cursors behind.
#[test]
fn a_cursor_that_is_ahead_of_the_database_says_to_start_again() {
    let server = Server::start();
    let mut reader = Reader::new(&server.player("Ada"));
    reader.page("");
    let (_, tag) = reader.cursor.split_once('.').unwrap();
    reader.player.get(&format!("{CHANGES}?cursor=ffffffffffff.{tag}")).blames("cursor");
}

#[test]
fn a_long_poll_and_a_stream_are_woken_on_any_node_and_resume_after_a_crash() {
    let mut nodes = Server::nodes();
    let [ada, bijan] = ["Ada", "Bijan"].map(|name| nodes[0].player(name));
    let far = ada.at(nodes.last().unwrap());
    let mut reader = Reader::new(&far);
    assert_eq!(reader.ids(), json!([]));
    let mut stream = Stream::open(&far, STREAM);
    let invitation = thread::scope(|scope| {
        let poll = scope.spawn(|| reader.page("wait=30"));
        eventually("it waits", || nodes.last().unwrap().metric("open_streams") == 2);
        let invitation = bijan.create(&seats("orchard", &["me", &ada.id]));
        assert_eq!(each(&poll.join().unwrap(), "/id"), json!([invitation.id()]));
        invitation
    });
    assert_eq!(stream.batch().1["id"], invitation["id"]);

    nodes.iter_mut().for_each(Server::restart);
    bijan.ask("abort", &invitation).is(200);
    let mut resumed = Stream::open(&far.with("last-event-id", &stream.last_id), STREAM);
    assert_eq!(resumed.batch().1["status"], "aborted");
    ada.replace_token();
    assert_eq!(resumed.next(), None);
}

#[test]
fn a_stream_shows_each_move_in_order_with_the_cursor_after_it() {
    let server = Server::on(&Database::sqlite());
    let [ada, bijan] = ["Ada", "Bijan"].map(|name| server.player(name));
    let mut game = ada.create(&seats("villagers", &["me", "open"]));
    bijan.ask("join", &game).is(200);
    let mut stream = Stream::open(&bijan, STREAM);
    stream.batch();
    let first_cursor = stream.last_id.clone();
    for _ in 0..6 {
        let mover = if ada.look(&game).some_move().is_some() { &ada } else { &bijan };
        game = mover.step(&mover.look(&game));
        assert_eq!(stream.batch().1, bijan.look(&game).0);
    }
    let mut reader = Reader { player: bijan.clone(), cursor: first_cursor };
    assert_eq!(reader.page(""), [bijan.look(&game).0]);

    reader.cursor.clone_from(&stream.last_id);
    assert_eq!(reader.ids(), json!([]));
}

#[test]
fn a_stream_leaves_out_only_the_answers_that_its_own_client_has_had() {
    let server = Server::start();
    let [ada, bijan] = ["Ada", "Bijan"].map(|name| server.player(name));
    let game = ada.create(&seats("orchard", &["me", &bijan.id]));
    let marker = ada.create(&hot_seat("villagers"));
    bijan.ask("join", &game).is(200);
    let open = |player: &Client, client: &str| {
        let mut stream = Stream::open(player, &format!("{STREAM}?client={client}"));
        // The cursors within the first pass start with an underscore.
        while stream.last_id.is_empty() || stream.last_id.starts_with('_') {
            stream.batch();
        }
        stream
    };
    let [mut own, mut other, mut rival] = [open(&ada, "a"), open(&ada, "b"), open(&bijan, "a")];
    let before = own.last_id.clone();
    let play =
        |at: &Match| Match(ada.post(&at.path("/moves?client=a"), &at.some_move().unwrap()).is(200));

    let moved = play(&ada.look(&game));
    assert_eq!(other.batch().1, moved.0);
    assert_eq!(rival.batch().1, bijan.look(&game).0);
    let mut resumed =
        Stream::open(&ada.with("last-event-id", &before), &format!("{STREAM}?client=a"));
    assert_eq!(resumed.batch().1, moved.0, "catching up leaves nothing out");

    // With two seats in one hand, the stream shows the seat that is to move, and the answer does not.
    let mut answer = play(&marker);
    while answer.some_move().is_some() {
        answer = play(&answer);
    }
    let shown = own.batch().1;
    assert_eq!((&shown["id"], &shown["seq"]), (&answer["id"], &answer["seq"]));
    assert_ne!(shown["seat"], answer["seat"]);
}

#[test]
fn a_stream_misses_nothing_of_a_burst_in_many_matches() {
    let server = Server::start();
    let ada = server.player("Ada");
    let mut stream = Stream::open(&ada, STREAM);
    let latest = at_once(40, |_| ada.step(&ada.step(&ada.create(&hot_seat("orchard")))));
    let mut owed: BTreeMap<_, _> = latest.iter().map(|game| (game.id(), game.seq())).collect();
    let mut seen = BTreeMap::new();
    while !owed.is_empty() {
        let game = Match(stream.batch().1);
        let before = seen.insert(game.id().to_owned(), game.seq());
        assert!(before <= Some(game.seq()), "{} went back from {before:?}", game.id());
        owed.retain(|&id, &mut seq| (id, seq) != (game.id(), game.seq()));
    }
    assert_eq!(seen.len(), 40);
}

#[test]
fn text_that_is_no_cursor_says_to_start_again() {
    let server = Server::start();
    let ada = server.player("Ada");
    for cursor in ["3fa2c81b77e0_1f", "12", "%D9%85"] {
        let refusal = ada.get(&format!("{CHANGES}?cursor={cursor}"));
        refusal.blames("cursor");
        assert!(refusal.text.contains("start again"), "{refusal:?}");
    }
    ada.with("last-event-id", "12").get(STREAM).blames("Last-Event-ID");
    server.operator().get(CHANGES).refused(403, "forbidden");
}

/// Plays, has `save` copy the database's files, plays on, and has `put_back` restore them.
fn a_cursor_from_after_the_copy_is_refused(
    mut server: Server,
    save: impl Fn(),
    put_back: impl Fn(),
) {
    let ada = server.player("Ada");
    let game = ada.create(&hot_seat("orchard"));
    let mut early = Reader::new(&ada);
    early.page("");
    server.stop();
    save();
    server.restart();
    ada.step(&game);
    let mut late = Reader::new(&ada);
    late.page("");
    server.stop();
    put_back();
    server.restart();
    let moved = (0..4).fold(game, |game, _| ada.step(&game));

    let refusal = ada.get(&format!("{CHANGES}?cursor={}", late.cursor));
    refusal.blames("cursor");
    assert!(refusal.text.contains("start again"), "{refusal:?}");
    assert_eq!(each(&early.page(""), "/head"), json!([moved["head"]]));
}

#[test]
fn a_cursor_is_refused_after_a_copied_file_is_put_back() {
    let (database, copy) = (Database::sqlite(), Database::sqlite());
    let copy_file = |from: &Database, to: &Database| _ = fs::copy(from.file(), to.file()).unwrap();
    let (save, put_back) = (|| copy_file(&database, &copy), || copy_file(&copy, &database));
    a_cursor_from_after_the_copy_is_refused(Server::on(&database), save, put_back);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_cursor_is_refused_after_a_base_backup_is_put_back() {
    let cluster = Cluster::new();
    let while_down = |script: &str| {
        cluster.crash();
        Run::of(Command::new("sh").args(["-c", script]).current_dir(cluster.data().join("..")))
            .ends(0, "");
        cluster.start();
    };
    let (save, put_back) =
        (|| while_down("cp -a data copy"), || while_down("rm -r data && mv copy data"));
    a_cursor_from_after_the_copy_is_refused(
        Server::on(&Database::at(&cluster.start())),
        save,
        put_back,
    );
}

/// Has `relocate` move the database while a reader is away and one of their matches ends.
fn cursors_work_on(mut server: Server, relocate: impl Fn(&Database) -> Arc<Database>) {
    let [ada, bijan] = ["Ada", "Bijan"].map(|name| server.player(name));
    ada.beat(&bijan);
    let [ending, _quiet] = [(); 2].map(|()| ada.create(&hot_seat("orchard")));
    let mut reader = Reader::new(&ada);
    reader.page("");
    server.operator().ask("abort", &ending).is(200);
    server.stop();
    let moved = Server::on(&relocate(&server.database));
    reader.player = ada.at(&moved);
    assert_eq!([reader.ids(), reader.ids()], [json!([ending.id()]), json!([])]);
}

#[test]
fn cursors_work_on_in_a_copy_that_has_lost_nothing() {
    cursors_work_on(Server::start(), |old| {
        let new = Database::sqlite();
        old.run(&["copy", "--to", &new.url]).ends(0, "copied");
        new
    });
}

#[test]
#[ignore = "needs PostgreSQL"]
fn cursors_work_on_after_a_dump_into_another_cluster() {
    let cluster = Cluster::new();
    cursors_work_on(Server::on(&Database::postgres()), |old| {
        let new = Database::at(&cluster.start());
        let script = r#"pg_dump "$0" | psql --quiet --set ON_ERROR_STOP=1 "$1""#;
        Run::of(Command::new("sh").args(["-c", script, &old.url, &new.url])).ends(0, "");
        new
    });
}

#[test]
#[ignore = "needs PostgreSQL"]
fn feeds_work_for_a_role_that_may_not_ask_about_the_write_ahead_log() {
    let cluster = Cluster::new();
    let admin = Database::at(&cluster.start());
    let restrict = "CREATE ROLE plain LOGIN; GRANT ALL ON SCHEMA public TO plain;
        REVOKE ALL ON FUNCTION pg_current_wal_lsn, pg_control_system, pg_current_snapshot FROM PUBLIC";
    admin.execute(restrict).unwrap();
    let server = Server::on(&Database::at(&admin.url.replace("kharman@", "plain@")));
    let ada = server.player("Ada");
    let mut stream = Stream::open(&ada, STREAM);
    let game = ada.create(&hot_seat("orchard"));
    assert_eq!(stream.batch().1["id"], game["id"]);
    assert_eq!(Reader::new(&ada).ids(), json!([game.id()]));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_move_comes_once_however_many_other_transactions_are_open() {
    fn beside_open_transactions(database: &Database, count: usize, job: &mut dyn FnMut()) {
        match count {
            0 => job(),
            _ => database
                .during("BEGIN; SELECT pg_current_xact_id()", || {
                    beside_open_transactions(database, count - 1, job);
                })
                .unwrap(),
        }
    }
    let server = Server::on(&Database::postgres());
    let ada = server.player("Ada");
    let game = ada.create(&hot_seat("orchard"));
    let mut reader = Reader::new(&ada);
    reader.page("");
    beside_open_transactions(&server.database, 65, &mut || {
        ada.step(&game);
        assert_eq!([reader.ids(), reader.ids()], [json!([game.id()]), json!([])]);
    });
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_change_whose_wake_up_is_lost_still_reaches_a_stream() {
    let server = Server::on(&Database::postgres());
    let ada = server.player("Ada");
    let game = ada.create(&hot_seat("orchard"));
    let mut stream = Stream::open(&ada, STREAM);
    stream.batch();
    // A command sends no wake-up.
    server.database.run(&["rebuild"]).ends(0, "rebuilt");
    assert_eq!(stream.batch().1["id"], game["id"]);
}

/// One random act of a player, on a random node, in one of the matches so far or in a new one.
fn act(me: &Client, others: &[Client], games: &mut Vec<Match>, dice: &mut Dice) {
    let guest = &others[dice.below(others.len())];
    let game = games.get(dice.below(games.len() + 1)).map(|game| me.look(game));
    match (game, dice.below(6)) {
        (None, luck) => {
            let visibility = ["public", "private"][luck % 2];
            let terms = json!({"visibility": visibility});
            games.push(me.create_with(seats("orchard", &["me", &guest.id]), &terms));
        }
        (Some(game), 0) => drop(guest.ask("leave", &game)),
        (Some(game), 1) => drop(guest.ask("resign", &game)),
        (Some(game), _) => match game.some_move() {
            Some(request) => drop(me.post(&game.path("/moves"), &request)),
            None => drop(guest.ask("join", &game)),
        },
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn through_late_commits_and_lost_answers_each_player_gets_every_latest_state_and_only_their_own() {
    let database = Database::postgres();
    let nodes = [Server::on(&database), Server::on(&database)];
    let dawdle = "CREATE FUNCTION dawdle() RETURNS trigger LANGUAGE plpgsql
            AS 'BEGIN PERFORM pg_sleep(get_byte(NEW.hash, 0) % 4 * 0.008); RETURN NULL; END';
        CREATE TRIGGER dawdle AFTER INSERT ON events FOR EACH ROW EXECUTE FUNCTION dawdle()";
    database.execute(dawdle).unwrap();
    let players = ["Ada", "Bijan", "Cyrus"].map(|name| nodes[0].player(name));
    let is_over = AtomicBool::new(false);

    let read = |index: usize| {
        let (mut reader, mut dice) = (Reader::new(&players[index]), Dice::new(index as u64));
        let mut seen = BTreeMap::new();
        loop {
            let was_over = is_over.load(SeqCst);
            reader.player = reader.player.at(&nodes[dice.below(2)]);
            let before = reader.cursor.clone();
            let items = reader.page(&format!("limit={}", 1 + dice.roll() % 4));
            if !before.is_empty() && dice.below(5) == 0 {
                reader.cursor = before;
                continue;
            }
            // One empty page may only end a pass, so it takes an unchanged cursor.
            if was_over && items.is_empty() && reader.cursor == before {
                return seen;
            }
            for item in items {
                let (game, seq) = (Match(item.clone()), item["seq"].clone());
                let own = reader.player.get(&game.path(&format!("?at={seq}"))).is(200);
                assert_eq!((&item["seat"], &item["view"]), (&own["seat"], &own["view"]));
                seen.insert(game.id().to_owned(), game.seq());
            }
        }
    };
    let write = |index: usize| {
        let (mut games, mut dice) = (Vec::new(), Dice::new(100 + index as u64));
        let all = players.each_ref().map(|player| player.at(&nodes[index % 2]));
        (0..60).for_each(|_| act(&all[index % 3], &all, &mut games, &mut dice));
        games
    };
    let (seen, games) = thread::scope(|scope| {
        let readers = scope.spawn(|| at_once(3, read));
        let games = scope.spawn(|| at_once(6, write).concat()).join();
        is_over.store(true, SeqCst);
        (readers.join().unwrap(), games.unwrap())
    });

    let mut departures = 0;
    for (player, seen) in players.iter().zip(seen) {
        let mut own = BTreeSet::new();
        for game in &games {
            let events = nodes[0].operator().events(game);
            let names = |event: &&Value| event["data"].to_string().contains(&player.id);
            let Some(last) = events.iter().rfind(names) else { continue };
            let has_left = last["data"]["type"] == "player_left"
                && !nodes[0].operator().look(game)["seats"].to_string().contains(&player.id);
            let owed = if has_left { last } else { events.last().unwrap() };
            assert!(seen[game.id()] >= owed["seq"].as_u64().unwrap(), "{}", game.id());
            departures += usize::from(has_left);
            own.insert(game.id());
        }
        assert_eq!(seen.keys().map(String::as_str).collect::<BTreeSet<_>>(), own);
    }
    assert!(departures > 0 && games.len() > 20);
}

/// Does what a match asks of a player, and returns whether it is over. A request that is lost with
/// the server leaves the match unchanged, and so is made again on the next connection.
fn attend(player: &Client, game: &Match) -> Result<bool, ureq::Error> {
    let is_mine = |seat: &&Value| seat["player"] == *player.id && seat["kind"] == "invited";
    if game["status"] == "open" && list(&game["seats"]).iter().any(|seat| is_mine(&seat)) {
        player.attempt("POST", &game.path("/join"), b"")?;
    } else if game.some_move().is_some() && game.seq() > 6 {
        player.attempt("POST", &game.path("/resign"), b"")?;
    } else if let Some(request) = game.some_move() {
        player.attempt("POST", &game.path("/moves"), request.to_string().as_bytes())?;
    }
    Ok(game.is_over())
}

/// Plays on one stream until so many matches are over, reconnecting as it must.
fn play_by_feed(player: &Client, matches: usize, over: &Mutex<BTreeSet<String>>) {
    let mut cursor = String::new();
    while over.lock().len() < matches {
        let Some(mut stream) = Stream::attempt(&player.with("last-event-id", &cursor), STREAM)
        else {
            continue;
        };
        while over.lock().len() < matches
            && let Some((_, game)) = stream.next()
            && let Ok(is_over) = attend(player, &Match(game.clone()))
        {
            cursor.clone_from(&stream.last_id);
            over.lock().extend(is_over.then(|| text(&game["id"]).to_owned()));
        }
    }
}

#[test]
fn programs_with_one_connection_each_play_200_matches_at_once_through_a_crash() {
    let mut server = Server::start();
    let players = ["Ada", "Bijan"].map(|name| server.player(name));
    for number in 0..196 {
        let (host, guest) = (&players[number % 2], &players[1 - number % 2]);
        let game = host.create(&seats("orchard", &["me", &guest.id]));
        if number >= 80 {
            guest.ask("join", &game).is(200);
        }
    }
    for player in players.iter().cycle().take(8) {
        player.post("/v1/seeks", &json!({"game": "orchard", "join_within": 600})).is(201);
    }
    let over = [(); 2].map(|()| Mutex::default());
    thread::scope(|scope| {
        for (player, over) in players.iter().zip(&over) {
            scope.spawn(move || play_by_feed(player, 200, over));
        }
        eventually("they play", || server.metric("appends_total") > 600);
        server.restart();
    });
    let finished = players[0].items("/v1/matches?status=finished&limit=200");
    assert_eq!(finished.len(), 200);
}
