//! Players who keep playing while a test breaks things, and who remember what was acknowledged.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::thread;
use std::time::Duration;

use super::{Client, Match, Server, Value, eventually, hot_seat, json};

const PLAYERS: usize = 8;

#[derive(Default)]
pub(crate) struct Load {
    requests: AtomicUsize,
    moves: AtomicUsize,
    unavailable: AtomicUsize,
    stopping: AtomicBool,
}

/// A match's last acknowledged state, and every move that led there.
pub(crate) struct Receipt {
    last: Match,
    moves: Vec<Value>,
}

impl Load {
    /// Runs `chaos` under load on all `nodes`, and then requires the first of them to hold each
    /// acknowledged match and move exactly once.
    pub(crate) fn survives(nodes: &mut [Server], chaos: impl FnOnce(&mut [Server], &Self)) {
        let at_every_node = |player: Client| nodes.iter().map(|node| player.at(node)).collect();
        let players: Vec<Vec<_>> =
            (0..PLAYERS).map(|_| at_every_node(nodes[0].player("Busy"))).collect();
        let load = Self::default();
        let receipts: Vec<_> = thread::scope(|scope| {
            let threads: Vec<_> = players.iter().map(|it| scope.spawn(|| load.play(it))).collect();
            let stop = Stop(&load);
            load.await_moves();
            chaos(nodes, &load);
            load.await_moves();
            drop(stop);
            threads.into_iter().map(|thread| thread.join().unwrap()).collect()
        });

        for (player, receipts) in players.iter().map(|at| &at[0]).zip(receipts) {
            let listed = player.items(&format!("/v1/matches?limit=200&player={}", player.id));
            assert_eq!(listed.len(), receipts.len());
            for Receipt { last, moves } in receipts {
                let events = player.events(&last);
                let stored = events.iter().filter_map(|event| event["data"].get("move"));
                assert_eq!(stored.cloned().collect::<Vec<_>>(), moves);
                assert_eq!(events.last().unwrap()["hash"], last["head"]);
            }
        }
        nodes[0].database.run(&["audit"]).ends(0, "valid");
    }

    /// Waits until a good many more moves have been acknowledged.
    pub(crate) fn await_moves(&self) {
        let enough = self.moves.load(SeqCst) + 100;
        eventually("moves are made", || self.moves.load(SeqCst) >= enough);
    }

    pub(crate) fn await_503(&self) {
        eventually("a client gets 503", || self.unavailable.load(SeqCst) > 0);
    }

    fn play(&self, player: &[Client]) -> Vec<Receipt> {
        let mut receipts = Vec::new();
        while !self.stopping.load(SeqCst) {
            let mut last = self.insist(player, "POST", "/v1/matches", &hot_seat("orchard"));
            let mut moves = Vec::new();
            while !last.is_over() && !self.stopping.load(SeqCst) {
                let Some(request) = last.some_move() else {
                    last = self.insist(player, "GET", &last.path(""), &json!({}));
                    continue;
                };
                last = self.insist(player, "POST", &last.path("/moves"), &request);
                moves.push(request["move"].clone());
                self.moves.fetch_add(1, SeqCst);
            }
            receipts.push(Receipt { last, moves });
        }
        receipts
    }

    /// Retries as a good client does: with one key, and on any node.
    fn insist(&self, player: &[Client], method: &str, path: &str, body: &Value) -> Match {
        let key = self.requests.fetch_add(1, SeqCst);
        let mut nodes = player.iter().cycle().skip(key % player.len());
        let mut success = None;
        eventually("a request is answered", || {
            let client = nodes.next().unwrap().with("idempotency-key", &key.to_string());
            match client.attempt(method, path, body.to_string().as_bytes()) {
                Ok(answer) if answer.status == 503 => {
                    assert!(!answer.header("retry-after").is_empty());
                    self.unavailable.fetch_add(1, SeqCst);
                    thread::sleep(Duration::from_millis(50));
                }
                Ok(answer) => {
                    assert!(answer.status < 300, "{answer:?}");
                    success = Some(Match(answer.json()));
                }
                Err(_) => {}
            }
            success.is_some()
        });
        success.unwrap()
    }
}

/// Stops the players, also when the test panics.
struct Stop<'a>(&'a Load);

impl Drop for Stop<'_> {
    fn drop(&mut self) {
        self.0.stopping.store(true, SeqCst);
    }
}
