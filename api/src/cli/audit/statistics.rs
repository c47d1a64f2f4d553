//! A game's published statistics, held against the recount.

use std::collections::BTreeSet;

use kharman_domain::game::RulesVersion;
use kharman_domain::player::PlayerId;
use kharman_domain::registry::GameId;
use kharman_domain::stats::Recount;
use serde_json::{Map, Value, json};
use ureq::http::StatusCode;

use super::figures::{Report, is_near};
use super::finding::Finding;
use crate::cli::remote::{Refusal, Remote};

pub(super) struct Statistics {
    game: GameId,
    version: RulesVersion,
    published: Value,
    has_agreed: bool,
}

impl Statistics {
    pub(super) const fn of(game: GameId, version: RulesVersion) -> Self {
        Self { game, version, published: Value::Null, has_agreed: false }
    }

    fn recounted(&self, recount: &Recount) -> Value {
        let mut figures = json!(recount.stats(self.game, self.version));
        // Each edition is judged by its own figures. The server reads the counts in `editions` one
        // after another, so they need not all be of one moment.
        if let Some(fields) = figures.as_object_mut() {
            fields.remove("editions");
            // This tells of the server, and not of the matches.
            fields.remove("pending");
        }
        figures
    }
}

impl Report for Statistics {
    fn read(&mut self, remote: &Remote) -> anyhow::Result<()> {
        let path = format!("/v1/stats/{}?rules_version={}", self.game, self.version);
        let unknown = [StatusCode::NOT_FOUND, StatusCode::UNPROCESSABLE_ENTITY];
        self.has_agreed = false;
        self.published = match remote.json(&path) {
            // A server that is older than this build lacks its newest games and rules.
            Err(error) if unknown.iter().any(|&it| Refusal::within(&error, it).is_some()) => {
                self.recounted(&Recount::default())
            }
            answer => answer?,
        };
        Ok(())
    }

    fn obstacle(&self) -> Option<String> {
        let is_older = self.published["matches"].is_u64() && self.published["left_out"].is_null();
        is_older.then(|| "its statistics are of an older release, and were not checked".to_owned())
    }

    fn observe(&mut self, recount: &Recount) {
        if !self.has_agreed && self.lag(recount) == 0 {
            self.has_agreed = difference(&self.recounted(recount), &self.published).is_none();
        }
    }

    fn dispute(
        &self,
        _: &Remote,
        recount: &Recount,
        _: &mut BTreeSet<PlayerId>,
    ) -> anyhow::Result<Option<Finding>> {
        let (Self { game, version, published, .. }, recounted) = (self, self.recounted(recount));
        let Some(fault) = difference(&recounted, published).filter(|_| !self.has_agreed) else {
            return Ok(None);
        };
        // Indenting what a server has nested deeply would multiply its size.
        Finding::of(format_args!("the statistics of {game}, rules version {version}: {fault}"))
            .with(format!("published-stats-{game}-{version}.json"), Some(published.to_string()))
            .with_json(&format!("recounted-stats-{game}-{version}"), &recounted)
            .map(Some)
    }

    fn lag(&self, recount: &Recount) -> u64 {
        let left_out = self.published["left_out"].as_object().into_iter().flat_map(Map::values);
        let counts = left_out.chain([&self.published["matches"]]).filter_map(Value::as_u64);
        let published = counts.fold(0, u64::saturating_add);
        recount.matches(self.game, self.version).abs_diff(published)
    }
}

/// The path to the first value that differs, and how. A newer server may publish more fields.
fn difference(ours: &Value, theirs: &Value) -> Option<String> {
    match (ours, theirs) {
        (Value::Object(ours), Value::Object(_)) => {
            let field = |(name, ours)| Some(format!(".{name}{}", difference(ours, &theirs[name])?));
            ours.get_key_value("matches").into_iter().chain(ours).find_map(field)
        }
        (Value::Array(ours), Value::Array(theirs)) if ours.len() == theirs.len() => {
            let item = |(at, (ours, theirs))| Some(format!("[{at}]{}", difference(ours, theirs)?));
            ours.iter().zip(theirs).enumerate().find_map(item)
        }
        (Value::Array(ours), Value::Array(theirs)) => {
            Some(format!(" has {} items, and the matches give {}", theirs.len(), ours.len()))
        }
        _ if ours.as_f64().zip(theirs.as_f64()).is_some_and(|(a, b)| is_near(a, b)) => None,
        _ => (ours != theirs).then(|| format!(" is {theirs}, and the matches give {ours}")),
    }
}
