//! Readers of every feed, who change nodes at each reconnection and must miss nothing.

use std::collections::BTreeMap;
use std::sync::OnceLock;
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::support::*;

/// How long a follower stays on one connection.
const STAY: Duration = Duration::from_secs(2);

/// The `head` of each match, by its id.
type Heads = BTreeMap<String, Value>;

/// What one player has played.
#[derive(Default)]
pub(super) struct Career {
    /// The ids of their matches so far.
    pub(super) begun: Mutex<Vec<String>>,
    /// How all of them ended, once the player has stopped, and when that was.
    ended: OnceLock<(Heads, Instant)>,
}

impl Career {
    pub(super) fn end<'a>(&self, matches: impl Iterator<Item = &'a Match>) {
        let heads = matches.map(|it| (it.id().to_owned(), it["head"].clone())).collect();
        self.ended.get_or_init(|| (heads, Instant::now()));
    }

    /// Has `read` take from each node in turn, until it has seen the end of every match.
    fn follow(&self, player: &[Client; 2], feed: &str, mut read: impl FnMut(Client, &mut Heads)) {
        let mut seen = Heads::new();
        for node in player.iter().cycle() {
            if let Some((heads, since)) = self.ended.get() {
                let missed = heads.iter().find(|(id, head)| seen.get(*id) != Some(head));
                let Some(missed) = missed else { return };
                assert!(since.elapsed() < PATIENCE, "{feed} has missed {missed:?}");
            }
            read(node.impatient(STAY), &mut seen);
            thread::sleep(Duration::from_millis(20));
        }
    }

    pub(super) fn stream_changes(&self, player: &[Client; 2], mut cursor: String) {
        self.follow(player, "the stream of changes", |node, seen| {
            let node = node.with("last-event-id", &cursor);
            let Some(mut stream) = Stream::attempt(&node, "/v1/players/me/stream") else { return };
            while let Some((_, game)) = stream.next() {
                seen.insert(text(&game["id"]).to_owned(), game["head"].clone());
                cursor.clone_from(&stream.last_id);
            }
        });
    }

    pub(super) fn poll_changes(&self, player: &[Client; 2], mut cursor: String) {
        self.follow(player, "the long poll", |node, seen| {
            let Some(page) = get(&node, &format!("/v1/players/me/changes?wait=1&cursor={cursor}"))
            else {
                return;
            };
            let page = page.is(200);
            seen.extend(
                list(&page["items"])
                    .iter()
                    .map(|it| (text(&it["id"]).to_owned(), it["head"].clone())),
            );
            text(&page["cursor"]).clone_into(&mut cursor);
        });
    }

    pub(super) fn stream_matches(&self, player: &[Client; 2]) {
        let mut seq = 0;
        self.follow(player, "a match's stream", |node, seen| {
            let Some(id) = self.begun.lock().get(seen.len()).cloned() else { return };
            let path = format!("/v1/matches/{id}/stream?after={seq}");
            for event in Stream::attempt(&node, &path).iter_mut().flat_map(Stream::events) {
                seq += 1;
                assert_eq!(event["seq"], seq, "match {id}");
                if event["data"]["type"] == "match_finished" {
                    seen.insert(id.clone(), event["hash"].clone());
                    seq = 0;
                }
            }
        });
    }

    pub(super) fn download_exports(&self, player: &[Client; 2]) {
        let mut cursor = String::new();
        self.follow(player, "the bulk export", |node, seen| {
            let path = format!("/v1/exports?player={}&limit=4&cursor={cursor}", node.id);
            for export in get(&node, &path).iter().flat_map(Answer::lines) {
                let head = list(&export["events"]).last().unwrap()["hash"].clone();
                assert_eq!(
                    seen.insert(text(&export["id"]).to_owned(), head),
                    None,
                    "it came twice"
                );
                text(&export["cursor"]).clone_into(&mut cursor);
            }
        });
    }
}

fn get(node: &Client, path: &str) -> Option<Answer> {
    node.attempt("GET", path, b"").ok().filter(|answer| answer.status != 503)
}
