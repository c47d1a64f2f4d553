//! Writing to the log of commits.
//!
//! A transaction locks `head` as its very last step, and on PostgreSQL in the same round trip as
//! its commit. Nodes thus commit in turn, yet one that freezes never holds the others up.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::atomic::AtomicI64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{OnceLock, Weak};

use kharman_domain::app::{Head, MAX_CLOCK_SKEW, Place, Position, Tail, Touch};
use kharman_domain::matches::{Digest, MatchId};
use kharman_domain::player::PlayerId;
use kharman_domain::registry::GameId;
use kharman_domain::time::Timestamp;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::sync::Notify;

use crate::sql::db;
use crate::sql::db::{Connection, Param, Row, Statement, damaged, params, sql};

const RAISE_HEAD: &str = "UPDATE head SET position = position + 1, previous_tag = tag, tag = $1,
    last_place = last_place + $2,
    last_account_change = CASE $3 WHEN 1 THEN position + 1 ELSE last_account_change END,
    outage = CASE WHEN $4 NOT BETWEEN outage - $5 AND outage THEN $4 ELSE outage END,
    outage_position = CASE WHEN $4 IS NULL THEN outage_position ELSE position + 1 END";
const ADD_COMMIT: &str = "INSERT INTO commits SELECT position, tag, $1 FROM head";
const ADD_DEPARTURE: &str = "INSERT OR REPLACE INTO departures SELECT $1, $2, position FROM head";
const ADD_FINISH: &str =
    "INSERT INTO finishes (place, match_id, game) SELECT last_place - $3, $1, $2 FROM head";

/// An item of `commits.touched`. This is a stored format: variants may only be added, at the end.
#[derive(Serialize, Deserialize)]
enum Touched<'a> {
    Match([u8; 16], i64, Vec<[u8; 16]>, Option<Cow<'a, Digest>>),
    Tournament([u8; 16], i64),
    Seeks([u8; 16]),
    Account([u8; 16]),
    Outage(i64),
    App([u8; 16]),
    Webhooks,
}

/// What one transaction adds to the log.
#[derive(Default)]
pub(crate) struct Entry {
    pub(crate) tag: i64,
    pub(crate) touches: Vec<Touch>,
    /// Matches that a player's changes must show, although they are not live for that player.
    pub(crate) departures: Vec<(PlayerId, MatchId)>,
    /// Matches that take the next places in the finishing order.
    pub(crate) finishes: Vec<(MatchId, GameId)>,
    pub(crate) outage: Option<Timestamp>,
}

impl Entry {
    /// The arguments of PostgreSQL's `record_commit`.
    pub(crate) fn arguments(&self) -> db::Result<[Param; 8]> {
        fn list<R, T: ToString>(rows: &[R], column: impl Fn(&R) -> T) -> String {
            rows.iter().map(|row| column(row).to_string()).collect::<Vec<_>>().join(",")
        }
        let Self { tag, departures, finishes, outage, .. } = self;
        let (players, matches) = (list(departures, |it| it.0), list(departures, |it| it.1));
        let (finished, games) = (list(finishes, |it| it.0), list(finishes, |it| it.1));
        let (touched, changes_account) = (self.touched()?, self.changes_account());
        Ok(params![*tag, touched, changes_account, *outage, players, matches, finished, games])
    }

    /// What does the work of `record_commit` on SQLite. The last statement gives the new head.
    pub(crate) fn sqlite_statements(&self) -> db::Result<Vec<Statement>> {
        let count = self.finishes.len();
        let head = params![self.tag, count, self.changes_account(), self.outage, MAX_CLOCK_SKEW];
        let mut statements = vec![sql(RAISE_HEAD, head), sql(ADD_COMMIT, params![self.touched()?])];
        statements.extend(
            self.departures.iter().map(|&(player, id)| sql(ADD_DEPARTURE, params![player, id])),
        );
        for (followed_by, &(id, game)) in self.finishes.iter().rev().enumerate().rev() {
            statements.push(sql(ADD_FINISH, params![id, game, followed_by]));
        }
        statements.push(sql("SELECT * FROM head", []));
        Ok(statements)
    }

    fn changes_account(&self) -> bool {
        self.touches.iter().any(|touch| matches!(touch, Touch::Account(_) | Touch::App(_)))
    }

    fn touched(&self) -> db::Result<Vec<u8>> {
        let stored = self.touches.iter().map(|touch| match touch {
            Touch::Match(it) => Touched::Match(
                *it.id.as_bytes(),
                it.seq.into(),
                it.players.iter().map(|it| *it.as_bytes()).collect(),
                it.digest.as_deref().map(Cow::Borrowed),
            ),
            Touch::Tournament(id, seq) => Touched::Tournament(*id.as_bytes(), (*seq).into()),
            Touch::Seeks(player) => Touched::Seeks(*player.as_bytes()),
            Touch::Account(player) => Touched::Account(*player.as_bytes()),
            Touch::App(app) => Touched::App(*app.as_bytes()),
            Touch::Webhooks => Touched::Webhooks,
        });
        let outage = self.outage.map(|at| Touched::Outage(at.millis()));
        let touched: Vec<_> = stored.chain(outage).collect();
        Ok(postcard::to_stdvec(&touched).map_err(std::io::Error::other)?)
    }
}

/// This node's side of the log.
pub(crate) struct Commits {
    /// A random number that tells this node's wake-ups and leases from those of others.
    pub(crate) node: i64,
    /// Counts up from a random number, so that one node's tags are neighbours in their index.
    next_tag: AtomicI64,
    pub(crate) tail: OnceLock<Weak<Tail>>,
    /// The touches of this node's appends by their tag, until the tail has them. They hold the new
    /// states, which the log does not.
    own: Mutex<HashMap<i64, Vec<Touch>>>,
    /// Notified of each commit, of which other nodes are to be told.
    pub(crate) committed: Notify,
}

impl Commits {
    pub(crate) fn new() -> db::Result<Self> {
        let first_tag = (getrandom::u64().map_err(std::io::Error::other)? >> 2).cast_signed();
        let (tail, own, committed) = Default::default();
        Ok(Self { node: first_tag, next_tag: first_tag.into(), tail, own, committed })
    }

    /// A number that no node has used.
    pub(crate) fn next_tag(&self) -> i64 {
        self.next_tag.fetch_add(1, Relaxed)
    }

    /// An entry with a new tag.
    pub(crate) fn entry(&self, touches: impl IntoIterator<Item = Touch>) -> Entry {
        Entry { tag: self.next_tag(), touches: touches.into_iter().collect(), ..Entry::default() }
    }

    /// Commits a transaction with its entry in the log.
    pub(crate) async fn commit(&self, transaction: Connection, entry: Entry) -> db::Result<()> {
        let statements = if transaction.is_postgres() {
            let arguments = entry.arguments()?.map(|it| it.literal()).join(", ");
            vec![Statement::script(format!("SELECT * FROM record_commit({arguments}); COMMIT"))]
        } else {
            entry.sqlite_statements()?.into_iter().chain([sql("COMMIT", [])]).collect()
        };
        self.publish(entry, &transaction.end(statements).await?)
    }

    /// Keeps an entry's touches. Call it before the commit, which the tail may read at once.
    pub(crate) fn expect(&self, entry: &Entry) {
        self.own.lock().insert(entry.tag, entry.touches.clone());
    }

    pub(crate) fn forget(&self, tag: i64) {
        self.own.lock().remove(&tag);
    }

    /// Tells this node's tail and other nodes of a commit, whose statements gave the new `head`.
    pub(crate) fn publish(&self, entry: Entry, head: &[Row]) -> db::Result<()> {
        let row = head.first().ok_or_else(|| damaged("head"))?;
        let head = Self::head(row)?;
        let previous = Position { number: head.position.number - 1, tag: row.get("previous_tag")? };
        let tail = self.tail.get().and_then(Weak::upgrade);
        if tail.is_none_or(|tail| tail.accept(previous, head, entry.touches)) {
            self.forget(entry.tag);
        }
        self.committed.notify_one();
        Ok(())
    }

    pub(crate) fn head(row: &Row) -> db::Result<Head> {
        Ok(Head {
            position: Position { number: row.get("position")?, tag: row.get("tag")? },
            last_place: Place(row.get("last_place")?),
            last_account_change: row.get("last_account_change")?,
            outage: row.time("outage")?,
        })
    }

    /// The touches of the commit with this tag, or `None` if its column cannot be read.
    pub(crate) fn touches(&self, tag: i64, touched: &[u8]) -> Option<Vec<Touch>> {
        let own = self.own.lock().remove(&tag);
        own.or_else(|| Self::decode(touched))
    }

    pub(crate) fn decode(touched: &[u8]) -> Option<Vec<Touch>> {
        let touch = |stored| match stored {
            Touched::Match(id, seq, players, digest) => Some(Touch::of_append(
                id.into(),
                seq.try_into().ok()?,
                players.into_iter().map(PlayerId::from).collect(),
                digest.map(Cow::into_owned),
            )),
            Touched::Tournament(id, seq) => {
                Some(Touch::Tournament(id.into(), seq.try_into().ok()?))
            }
            Touched::Seeks(player) => Some(Touch::Seeks(player.into())),
            Touched::Account(player) => Some(Touch::Account(player.into())),
            Touched::App(app) => Some(Touch::App(app.into())),
            Touched::Webhooks => Some(Touch::Webhooks),
            Touched::Outage(_) => None,
        };
        let stored: Vec<Touched<'_>> = postcard::from_bytes(touched).ok()?;
        Some(stored.into_iter().filter_map(touch).collect())
    }

    /// Drops what was kept for commits that the tail has skipped.
    pub(crate) fn forget_all(&self) {
        self.own.lock().clear();
    }
}
