//! The file `expected.json` of a release's fixtures, and the questions that it holds the answers to.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::support::*;

/// What a release answered about its database.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Expected {
    pub(super) token: String,
    /// Every field that it sent. Later releases may add others, which are not compared.
    fields: BTreeSet<String>,
    /// For each match and event, a digest of the event and the match from every viewpoint.
    pub(super) matches: BTreeMap<String, Vec<String>>,
    pub(super) live: Vec<String>,
    /// Digests of other answers that time does not change, by path.
    pub(super) overviews: BTreeMap<String, String>,
    /// For each game, the match that [`create_keyed`] made.
    pub(super) keyed: BTreeMap<String, String>,
    /// Absent from the first release, which had none of them.
    pub(super) records: Option<Records>,
    /// Absent from the first two releases, which had no apps.
    pub(super) app: Option<AppRecords>,
}

/// What it answered to an app.
#[derive(Serialize, Deserialize)]
pub(super) struct AppRecords {
    pub(super) token: String,
    /// Digests of its answers, by path.
    pub(super) overviews: BTreeMap<String, String>,
}

/// What it answered about the records around matches.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Records {
    /// Further tokens, each with its [`powers`].
    pub(super) tokens: BTreeMap<String, [u16; 3]>,
    pub(super) retries: Vec<Retry>,
    /// For each tournament, a digest of each event.
    pub(super) tournaments: BTreeMap<String, Vec<String>>,
    /// A match whose review had failed, and was still in the queue.
    pub(super) queued_review: String,
}

/// A request that was sent with its path as its retry key.
#[derive(Serialize, Deserialize)]
pub(super) struct Retry {
    pub(super) path: String,
    request: Value,
    /// The `id` of its answer, and any `token` or `seq`.
    pub(super) made: Value,
}

impl Retry {
    pub(super) fn first(player: &Client, path: &str, request: Value) -> Self {
        let retry = Self { path: path.to_owned(), request, made: Value::Null };
        Self { made: retry.send(player), ..retry }
    }

    pub(super) fn send(&self, player: &Client) -> Value {
        let keyed = player.with("idempotency-key", &self.path);
        let status = if self.path.ends_with("/moves") { 200 } else { 201 };
        let answer = keyed.post(&self.path, &self.request).is(status);
        json!({"id": answer["id"], "token": answer["token"], "seq": answer["seq"]})
    }
}

impl Expected {
    /// Has every field of `answers` count in all digests, so it must come before any of them.
    pub(super) fn learn_fields(&mut self, answers: &Value) {
        visit("", answers, &mut |field, _| _ = self.fields.insert(field.to_owned()));
    }

    pub(super) fn digest(&self, answers: &Value) -> String {
        let (mut hasher, mut answers) = (Sha256::new(), answers.clone());
        as_it_was_counted(&mut answers);
        visit("", &answers, &mut |field, leaf| {
            if self.fields.contains(field) {
                hasher.update(format!("{field}={leaf};"));
            }
        });
        hex::encode(&hasher.finalize()[..8])
    }
}

/// The first two releases put huts among the end abilities, and listed no card that was only played.
fn as_it_was_counted(answer: &mut Value) {
    match answer {
        Value::Object(fields) => fields.values_mut().for_each(as_it_was_counted),
        Value::Array(items) => {
            items.retain(|item| item["acquired"] != 0);
            if let Some(hut) = items.pop_if(|item| item["source"] == "hut") {
                add_points(items.last_mut().unwrap(), &hut);
            }
            items.iter_mut().for_each(as_it_was_counted);
        }
        _ => {}
    }
}

fn add_points(source: &mut Value, other: &Value) {
    let number = |value: &Value| i32::try_from(value.as_i64().unwrap()).unwrap();
    if let Some(points) = source.get_mut("points") {
        let sums = list(points).iter().zip(list(&other["points"]));
        *points = sums.map(|(one, other)| number(one) + number(other)).collect();
    } else {
        let total = number(&source["total"]) + number(&other["total"]);
        source["mean"] = json!(f64::from(total) / f64::from(number(&source["seats"]).max(1)));
        source["total"] = json!(total);
    }
}

/// Calls `see` on every leaf, in an order that does not depend on that of the keys.
fn visit(field: &str, value: &Value, see: &mut impl FnMut(&str, &Value)) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| visit(field, item, see)),
        Value::Object(object) => {
            for (key, value) in BTreeMap::from_iter(object) {
                visit(&format!("{field}/{key}"), value, see);
            }
        }
        leaf => see(field, leaf),
    }
}

/// For each event of a match, all that is answered about it.
pub(super) fn answers(server: &Server, id: &str) -> Vec<Value> {
    let operator = server.operator();
    let sights = ["", "&seat=0", "&seat=1", "&reveal=true"];
    let events = sights.map(|it| operator.items(&format!("/v1/matches/{id}/events?after=0{it}")));
    let answer = |index: usize| {
        let path = format!("/v1/matches/{id}?at={}", index + 1);
        let views = sights.map(|it| operator.get(&format!("{path}{it}")).is(200));
        json!({"event": events.each_ref().map(|it| &it[index]), "match": views})
    };
    (0..events[0].len()).map(answer).collect()
}

/// The lines of an answer, as JSON where they are.
pub(super) fn overview(player: &Client, path: &str) -> Value {
    let answer = player.get(path);
    assert_eq!(answer.status, 200, "{path}: {}", answer.text);
    let read = |line: &str| line.parse().unwrap_or_else(|_| json!(line));
    let mut lines: Vec<Value> = answer.text.lines().map(read).collect();
    // A bulk cursor was once its place alone, and now has nine digits after that.
    let exports = lines.iter_mut().filter(|_| path.starts_with("/v1/exports"));
    for cursor in exports.filter_map(|line| line.get_mut("cursor")) {
        *cursor = json!(cursor.as_str().map(|digits| &digits[..digits.len() - 9]));
    }
    lines.into()
}

pub(super) fn create_keyed(player: &Client, game: &str) -> Match {
    player.with("idempotency-key", game).create(&seats(game, &["me", "open"]))
}

/// How a caller is answered who reads, plays and manages. The commands can change nothing.
pub(super) fn powers(caller: &Client) -> [u16; 3] {
    let answers = [
        caller.get("/v1/players/me"),
        caller.post("/v1/matches", &json!({})),
        caller.send("DELETE", &format!("/v1/players/me/tokens/{:032}", 1), ""),
    ];
    answers.map(|answer| answer.status)
}
