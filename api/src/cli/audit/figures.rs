//! Comparing the statistics and leaderboards that a server publishes with a recount.
//!
//! Matches finish while they are read. So they are read between two checkpoints, and each must equal
//! the recount at some place from the one to the other.

use std::collections::BTreeSet;
use std::thread;
use std::time::Duration;

use anyhow::bail;
use kharman_domain::player::PlayerId;
use kharman_domain::registry::GameId;
use kharman_domain::stats::Recount;

use super::catch_up;
use super::finding::Finding;
use super::leaderboard::Leaderboard;
use super::mirror::Mirror;
use super::statistics::Statistics;
use crate::cli::remote::Remote;

/// A server may still be counting, or have suspended someone just now. It is blamed after this many
/// rounds in which it came no closer.
const IDLE_ROUNDS: u32 = 3;
const MAX_ROUNDS: u32 = 1000;
const PAUSE: Duration = Duration::from_millis(500);

/// Something that a server works out from its matches, and publishes.
pub(super) trait Report {
    /// Reads it from the server, and forgets how any earlier reading compared.
    fn read(&mut self, remote: &Remote) -> anyhow::Result<()>;

    /// Why the reading cannot be judged, if it cannot.
    fn obstacle(&self) -> Option<String> {
        None
    }

    /// Compares the reading with the recount at one place.
    fn observe(&mut self, recount: &Recount);

    /// What is wrong, if it agreed at no place. Adds to `suspended` whom it rightly leaves out.
    fn dispute(
        &self,
        remote: &Remote,
        recount: &Recount,
        suspended: &mut BTreeSet<PlayerId>,
    ) -> anyhow::Result<Option<Finding>>;

    /// About how many results the reading is from the recount.
    fn lag(&self, recount: &Recount) -> u64;
}

/// Returns how many players are left off a leaderboard because they are suspended.
pub(super) fn compare(remote: &Remote, mirror: &mut Mirror) -> anyhow::Result<usize> {
    let mut open = Vec::<Box<dyn Report>>::new();
    for &game in GameId::ALL {
        open.push(Box::new(Leaderboard::of(game)));
        for version in game.about().rules_versions() {
            open.push(Box::new(Statistics::of(game, version)));
        }
    }
    let (mut suspended, mut least_lag, mut idle) = (BTreeSet::new(), u64::MAX, 0);
    let mut obstacle = None;
    for _ in 0..MAX_ROUNDS {
        open.iter_mut().try_for_each(|report| report.read(remote))?;
        obstacle = obstacle.or_else(|| open.iter().find_map(|report| report.obstacle()));
        open.retain(|report| report.obstacle().is_none());
        let mut observe = |recount: &Recount| {
            for report in &mut open {
                report.observe(recount);
            }
        };
        observe(&mirror.progress.recount);
        catch_up(remote, mirror, observe)?;

        let (recount, mut finding, mut lag) = (&mirror.progress.recount, Finding::default(), 0_u64);
        for report in std::mem::take(&mut open) {
            if let Some(fault) = report.dispute(remote, recount, &mut suspended)? {
                lag = lag.saturating_add(report.lag(recount));
                finding.add(fault);
                open.push(report);
            }
        }
        if open.is_empty() {
            if let Some(obstacle) = obstacle {
                bail!("the server's matches hold, but {obstacle}");
            }
            return Ok(suspended.len());
        }
        (idle, least_lag) = if lag < least_lag { (1, lag) } else { (idle + 1, least_lag) };
        if idle == IDLE_ROUNDS {
            bail!(finding.with("checkpoint.txt", Some(mirror.checkpoint()?.to_string())));
        }
        thread::sleep(PAUSE);
    }
    bail!("the server is still counting its statistics and ratings; audit it again later")
}

/// The last digits of a computed number depend on the machine's mathematics library.
pub(super) fn is_near(ours: f64, theirs: f64) -> bool {
    (ours - theirs).abs() <= 1e-7
}
