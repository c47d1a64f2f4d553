//! A game's published leaderboard, held against the recount.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use anyhow::ensure;
use kharman_domain::player::PlayerId;
use kharman_domain::registry::GameId;
use kharman_domain::stats::{Rating, Recount};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use ureq::http::StatusCode;

use super::figures::{Report, is_near};
use super::finding::Finding;
use crate::cli::printable;
use crate::cli::remote::{Refusal, Remote};

/// The most lines that a server gives.
const LINES: usize = 1000;

pub(super) struct Leaderboard {
    game: GameId,
    method: Option<String>,
    lines: Vec<Line>,
    /// The fewest players that it leaves out at a place where all its lines are right.
    left_out: Option<Vec<PlayerId>>,
}

#[derive(Serialize, Deserialize)]
struct Line {
    rank: usize,
    player: PlayerId,
    #[serde(flatten)]
    rating: Rating,
}

#[derive(Deserialize)]
struct Published {
    method: Option<String>,
    items: Vec<Line>,
}

/// A server that does not know the game has rated nobody, by any method.
impl Default for Published {
    fn default() -> Self {
        Self { method: Some(Rating::METHOD.to_owned()), items: Vec::new() }
    }
}

#[derive(Default, Deserialize)]
struct Profile {
    #[serde(default)]
    suspended: bool,
}

impl Leaderboard {
    pub(super) const fn of(game: GameId) -> Self {
        Self { game, method: None, lines: Vec::new(), left_out: None }
    }

    fn first_false_line(&self, recount: &Recount) -> Option<&Line> {
        let is_true = |Line { player, rating: theirs, .. }: &Line| {
            recount.rating(self.game, *player).is_some_and(|ours| {
                (ours.matches, ours.wins) == (theirs.matches, theirs.wins)
                    && is_near(ours.rating, theirs.rating)
                    && is_near(ours.mu, theirs.mu)
                    && is_near(ours.sigma, theirs.sigma)
            })
        };
        self.lines.iter().find(|line| !is_true(line))
    }

    /// The first line that repeats a player or has the wrong rank. Equal ratings share one.
    fn first_misplaced_line(&self) -> Option<&Line> {
        let mut seen = BTreeSet::new();
        self.lines.iter().enumerate().find_map(|(index, line)| {
            let above = self.lines[..index].last();
            let rank =
                match above.map(|it| (it.rank, it.rating.rating.total_cmp(&line.rating.rating))) {
                    Some((_, Ordering::Less)) => None,
                    Some((shared, Ordering::Equal)) => Some(shared),
                    _ => Some(index + 1),
                };
            (rank != Some(line.rank) || !seen.insert(line.player)).then_some(line)
        })
    }

    /// The players who are good enough for a line and have none, the best first.
    fn missing_players(&self, recount: &Recount) -> Vec<PlayerId> {
        let listed: BTreeSet<_> = self.lines.iter().map(|line| line.player).collect();
        let bar = self.lines.get(LINES - 1).map(|last| last.rating.rating);
        let clears = |it: f64| bar.is_none_or(|bar| it > bar && !is_near(it, bar));
        let leaders =
            recount.leaders(self.game).into_iter().take_while(|(_, it)| clears(it.rating));
        leaders.map(|(player, _)| player).filter(|player| !listed.contains(player)).collect()
    }

    fn fault(
        &self,
        remote: &Remote,
        recount: &Recount,
        suspended: &mut BTreeSet<PlayerId>,
    ) -> anyhow::Result<Option<String>> {
        let Some(left_out) = &self.left_out else {
            return Ok(self.first_false_line(recount).map(|Line { player, rating, .. }| {
                let ours = recount.rating(self.game, *player).map_or("none".to_owned(), describe);
                format!("player {player} has {}, and the matches give {ours}", describe(*rating))
            }));
        };
        if let Some(Line { player, rank, .. }) = self.first_misplaced_line() {
            return Ok(Some(format!("player {player} is out of place at rank {rank}")));
        }
        for player in left_out {
            if !read_or_default::<Profile>(remote, &format!("/v1/players/{player}"))?.suspended {
                return Ok(Some(format!("player {player} is left out, and is not suspended")));
            }
        }
        suspended.extend(left_out);
        Ok(None)
    }
}

impl Report for Leaderboard {
    fn read(&mut self, remote: &Remote) -> anyhow::Result<()> {
        let path = format!("/v1/leaderboards/{}?limit={LINES}", self.game);
        let Published { method, items } = read_or_default(remote, &path)?;
        ensure!(items.len() <= LINES, "GET {path}: the answer has {} lines", items.len());
        (self.method, self.lines, self.left_out) = (method, items, None);
        Ok(())
    }

    fn obstacle(&self) -> Option<String> {
        match self.method.as_deref() {
            Some(Rating::METHOD) => None,
            Some(other) => Some(format!(
                "its ratings are by the method {}, and this build knows {}; upgrade Kharman",
                printable(format_args!("{other:.40}")),
                Rating::METHOD
            )),
            None => Some(
                "its ratings name no method: it runs an earlier release, or is counting them anew"
                    .to_owned(),
            ),
        }
    }

    fn observe(&mut self, recount: &Recount) {
        let fewest = self.left_out.as_ref().map_or(usize::MAX, Vec::len);
        if fewest > 0 && self.first_false_line(recount).is_none() {
            let missing = self.missing_players(recount);
            if missing.len() < fewest {
                self.left_out = Some(missing);
            }
        }
    }

    fn dispute(
        &self,
        remote: &Remote,
        recount: &Recount,
        suspended: &mut BTreeSet<PlayerId>,
    ) -> anyhow::Result<Option<Finding>> {
        let Some(fault) = self.fault(remote, recount, suspended)? else { return Ok(None) };
        let game = self.game;
        Finding::of(format_args!("the leaderboard of {game}: {fault}"))
            .with_json(&format!("published-leaderboard-{game}"), &self.lines)?
            .with_json(&format!("recounted-ratings-{game}"), &recount.leaders(game))
            .map(Some)
    }

    fn lag(&self, recount: &Recount) -> u64 {
        let ours = recount.leaders(self.game).into_iter().take(LINES).map(|(_, it)| it.matches);
        let theirs = self.lines.iter().map(|line| line.rating.matches);
        ours.map(u64::from).sum::<u64>().abs_diff(theirs.map(u64::from).sum())
    }
}

/// A server need not know every game of this build, or every player that its matches name.
fn read_or_default<T>(remote: &Remote, path: &str) -> anyhow::Result<T>
where
    T: Default + DeserializeOwned,
{
    match remote.json(path) {
        Err(error) if Refusal::within(&error, StatusCode::NOT_FOUND).is_some() => Ok(T::default()),
        answer => answer,
    }
}

fn describe(Rating { rating, mu, sigma, matches, wins }: Rating) -> String {
    format!("the rating {rating:.7} (mu {mu:.7}, sigma {sigma:.7}, {wins} wins in {matches})")
}
