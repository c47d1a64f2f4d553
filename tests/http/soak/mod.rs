//! Two nodes on one PostgreSQL, through a long run of seeded faults, with followers of every feed.
//!
//! `KHARMAN_SOAK_FAULTS` says how many, and `KHARMAN_SOAK_SEED` which.

mod followers;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use std::time::{Duration, Instant};
use std::{env, thread};

use sha2::{Digest, Sha256};

use self::followers::Career;
use crate::support::*;

const PLAYERS: usize = 6;
const CLOCK: Duration = Duration::from_secs(3);
/// A player who has had no answer for this long asks the other node.
const PLAYERS_PATIENCE: Duration = Duration::from_millis(400);
const THOUGHT: Duration = Duration::from_millis(25);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fault {
    KillNode,
    KillBothNodes,
    PauseNode,
    PauseBothNodes,
    CutConnections,
    SilenceConnections,
    FreezeNetwork,
    EndSessions,
    LockEvents,
    CrashDatabase,
}

/// How many in a hundred faults are of each kind.
const FAULTS: [(Fault, usize); 10] = [
    (Fault::KillNode, 24),
    (Fault::KillBothNodes, 5),
    (Fault::PauseNode, 20),
    (Fault::PauseBothNodes, 8),
    (Fault::CutConnections, 12),
    (Fault::SilenceConnections, 1),
    (Fault::FreezeNetwork, 10),
    (Fault::EndSessions, 8),
    (Fault::LockEvents, 8),
    (Fault::CrashDatabase, 4),
];

struct Site {
    nodes: [Server; 2],
    proxies: [Proxy; 2],
    database: Arc<Database>,
    cluster: Cluster,
}

impl Site {
    fn new() -> Self {
        let cluster = Cluster::new();
        let database = Database::at(&cluster.start());
        let proxies = [(); 2].map(|()| Proxy::to(&database));
        let node = |proxy: &Proxy| Server::by(kharman(&["--log", "warn"]), &proxy.database);
        Self { nodes: proxies.each_ref().map(node), proxies, database, cluster }
    }

    /// Does the harm, and takes it back after `length`.
    fn suffer(&mut self, fault: Fault, node: usize, length: Duration) {
        fn hold<T>(_harm: T, length: Duration) {
            thread::sleep(length);
        }
        match fault {
            Fault::KillNode => {
                self.nodes[node].kill();
                thread::sleep(length);
                self.nodes[node].restart();
            }
            Fault::KillBothNodes => {
                self.nodes.iter_mut().for_each(Server::kill);
                thread::sleep(length);
                self.nodes.iter_mut().for_each(Server::restart);
            }
            Fault::PauseNode => hold(self.nodes[node].pause(), length),
            Fault::PauseBothNodes => hold(self.nodes.each_ref().map(Server::pause), length),
            Fault::CutConnections => self.proxies[node].cut(),
            Fault::SilenceConnections => self.proxies[node].silence(),
            Fault::FreezeNetwork => hold(self.proxies.each_ref().map(Proxy::freeze), length),
            Fault::EndSessions => {
                let end = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity
                    WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()";
                self.database.execute(end).unwrap();
            }
            Fault::LockEvents => {
                self.database.during("BEGIN; LOCK events", || thread::sleep(length)).unwrap();
            }
            Fault::CrashDatabase => {
                self.cluster.crash();
                thread::sleep(length);
                self.cluster.start();
            }
        }
    }
}

/// Fault `number` of a run, its node and its length. One in twenty outlasts a clock.
fn draw(seed: u64, number: u64) -> (Fault, usize, Duration) {
    let hash = Sha256::digest(format!("{seed} {number}"));
    let roll = |index: usize| u16::from_be_bytes([hash[2 * index], hash[2 * index + 1]]);
    let mut kinds = FAULTS.iter().flat_map(|&(fault, share)| vec![fault; share]);
    let base = if roll(2) % 20 == 0 { CLOCK } else { Duration::ZERO };
    let length = base + Duration::from_millis((roll(3) % 300).into());
    (kinds.nth((roll(0) % 100).into()).unwrap(), (roll(1) % 2).into(), length)
}

/// A match as it was last acknowledged, and every move that led there.
struct Receipt {
    last: Match,
    moves: Vec<Value>,
}

#[derive(Default)]
struct Players {
    requests: AtomicU64,
    moves: AtomicU64,
    are_stopping: AtomicBool,
}

impl Players {
    /// Plays timed matches, always promptly, and finishes the last one.
    fn play(&self, player: &[Client; 2], career: &Career) -> Vec<Receipt> {
        let mut receipts = Vec::new();
        while !self.are_stopping.load(SeqCst) {
            let mut last = self.insist(player, "/v1/matches", Some(&timed(hot_seat("orchard"))));
            career.begun.lock().push(last.id().to_owned());
            let mut moves = Vec::new();
            while !last.is_over() {
                let Some(mut request) = last.some_move() else {
                    last = self.insist(player, &last.path(""), None);
                    continue;
                };
                // Only its key keeps a repeated move from being played twice.
                request.as_object_mut().unwrap().remove("expected_seq");
                last = self.insist(player, &last.path("/moves"), Some(&request));
                moves.push(request["move"].take());
                self.moves.fetch_add(1, SeqCst);
                thread::sleep(THOUGHT);
            }
            assert_eq!(last["result"]["reason"], "completed", "a prompt player lost: {last:?}");
            receipts.push(Receipt { last, moves });
        }
        receipts
    }

    /// Asks both nodes in turn, with one key, until one answers.
    fn insist(&self, player: &[Client; 2], path: &str, body: Option<&Value>) -> Match {
        let key = self.requests.fetch_add(1, SeqCst);
        let mut nodes = player.iter().cycle().skip(usize::from(key.is_multiple_of(2)));
        let (method, body) = body.map_or(("GET", String::new()), |it| ("POST", it.to_string()));
        let mut answer = None;
        eventually("a node answers", || {
            let client = nodes.next().unwrap().with("idempotency-key", &key.to_string());
            answer =
                client.attempt(method, path, body.as_bytes()).ok().filter(|it| it.status != 503);
            answer.is_some()
        });
        let answer = answer.unwrap();
        assert!(answer.status < 300, "{method} {path} was refused: {answer:?}");
        Match(answer.json())
    }
}

/// Stops the players and their followers, also when the test panics.
struct Stop<'a>(&'a Players, &'a [Career]);

impl Drop for Stop<'_> {
    fn drop(&mut self) {
        self.0.are_stopping.store(true, SeqCst);
        self.1.iter().for_each(|career| career.end([].iter()));
    }
}

fn timed(mut request: Value) -> Value {
    request["clock"] = json!({"seconds_per_move": CLOCK.as_secs()});
    request
}

fn setting(name: &str, default: u64) -> u64 {
    env::var(name).map_or(default, |value| value.parse().unwrap())
}

#[test]
#[ignore = "needs PostgreSQL, and is too long for CI"]
fn no_fault_loses_or_doubles_a_move_strands_a_match_or_forfeits_a_prompt_player() {
    let (faults, seed) = (setting("KHARMAN_SOAK_FAULTS", 30), setting("KHARMAN_SOAK_SEED", 1));
    let (mut site, players, start) = (Site::new(), Players::default(), Instant::now());
    let register = |_| {
        let player = site.nodes[0].player("Prompt");
        site.nodes.each_ref().map(|node| player.at(node).impatient(PLAYERS_PATIENCE))
    };
    let [host, clients @ ..]: [_; PLAYERS + 1] = std::array::from_fn(register);
    let (mut suffered, mut unattended) = (BTreeMap::<_, u64>::new(), Vec::new());

    let careers: [Career; PLAYERS] = Default::default();
    let receipts = thread::scope(|scope| {
        let stop = Stop(&players, &careers);
        let threads: [_; PLAYERS] = std::array::from_fn(|index| {
            let (player, career, players) = (&clients[index], &careers[index], &players);
            let page = players.insist(player, "/v1/players/me/changes", None);
            let [streamed, polled] = [(); 2].map(|()| text(&page["cursor"]).to_owned());
            scope.spawn(|| career.stream_changes(player, streamed));
            scope.spawn(|| career.poll_changes(player, polled));
            scope.spawn(|| career.stream_matches(player));
            scope.spawn(|| career.download_exports(player));
            scope.spawn(move || players.play(player, career))
        });
        for number in 0..faults {
            // Only the server can end these: by its bots, or by a deadline.
            let request = match number % 20 {
                0 => Some((bots("orchard"), "completed")),
                10 => Some((timed(hot_seat("orchard")), "forfeit")),
                _ => None,
            };
            let create = |(it, end)| (players.insist(&host, "/v1/matches", Some(&it)), end);
            unattended.extend(request.map(create));

            let (fault, node, length) = draw(seed, number);
            site.suffer(fault, node, length);
            *suffered.entry(fault).or_default() += 1;
            let enough = players.moves.load(SeqCst) + 2 * PLAYERS as u64;
            eventually("play goes on", || {
                assert!(
                    !threads.iter().any(thread::ScopedJoinHandle::is_finished),
                    "at {number}, {fault:?}"
                );
                players.moves.load(SeqCst) >= enough
            });
        }
        println!("{:.0?} for {suffered:?}", start.elapsed());
        players.are_stopping.store(true, SeqCst);
        let receipts = threads.map(|thread| thread.join().unwrap());
        for (career, receipts) in careers.iter().zip(&receipts) {
            career.end(receipts.iter().map(|receipt| &receipt.last));
        }
        drop(stop);
        receipts
    });

    for (game, end) in &unattended {
        let look = || players.insist(&host, &game.path(""), None);
        eventually("an unattended match ends", || look().is_over());
        assert_eq!(look()["result"]["reason"], *end);
    }
    let receipts: Vec<_> = receipts.into_iter().flatten().collect();
    for Receipt { last, moves } in &receipts {
        let events = players.insist(&host, &last.path("/events"), None);
        let stored = list(&events["items"]).iter().filter_map(|event| event["data"].get("move"));
        assert!(stored.eq(moves), "match {}", last.id());
        assert_eq!(list(&events["items"]).last().unwrap()["hash"], last["head"]);
    }
    let matches = receipts.len() + unattended.len();
    site.database.run(&["audit"]).ends(0, &format!("valid: {matches} matches"));
    println!("{} moves in {matches} matches", players.moves.into_inner());
}
