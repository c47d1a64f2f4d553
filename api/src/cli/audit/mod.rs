//! `kharman audit`: of a database, or of a server from outside.

mod database;
mod figures;
mod finding;
mod leaderboard;
mod leaves;
mod ledger;
mod matches;
mod mirror;
mod statistics;
mod tournament_file;
mod tournament_folder;
mod tournaments;

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::Args;
use kharman_domain::proof::PublicKey;
use kharman_domain::stats::Recount;

use super::maintain::DatabaseUrl;
use super::remote::Remote;
use super::verify::any_case;
use super::{Verdict, block_on};
use finding::Finding;
use mirror::Mirror;

const OUTSIDE: &str = "From outside";

#[derive(Args)]
#[group(skip)]
pub(super) struct Audit {
    #[command(flatten)]
    database: DatabaseUrl,
    /// Audit the server at this address instead, which needs no token
    #[arg(long, value_name = "URL", requires = "mirror", help_heading = OUTSIDE)]
    server: Option<String>,
    /// The folder that keeps its matches, tournaments and last checkpoint from one audit to the next
    #[arg(long, value_name = "DIR", requires = "server", help_heading = OUTSIDE)]
    mirror: Option<PathBuf>,
    /// The public key that must have signed; by default the one that the first audit met
    #[arg(long, value_name = "HEX", value_parser = any_case::<PublicKey>)]
    #[arg(requires = "server", help_heading = OUTSIDE)]
    key: Option<PublicKey>,
    /// Trust only the certificates in this PEM file, and not the public authorities
    #[arg(long, value_name = "FILE", requires = "server", help_heading = OUTSIDE)]
    ca_file: Option<PathBuf>,
    /// The most mebibytes of exports that the mirror may hold
    #[arg(long, value_name = "N", default_value_t = 65_536)]
    #[arg(requires = "server", help_heading = OUTSIDE)]
    max_mib: u32,
}

impl Audit {
    pub(super) fn run(self, out: &mut impl Write) -> anyhow::Result<Verdict> {
        let (Some(url), Some(folder)) = (&self.server, &self.mirror) else {
            return block_on(database::audit(&self.database, out));
        };
        let remote = Remote::new(url, self.ca_file.as_deref())?;
        let mut mirror = Mirror::open(folder, self.key, u64::from(self.max_mib) << 20)?;
        match audit(&remote, &mut mirror, out) {
            Ok(()) => Ok(Verdict::Sound),
            Err(error) => report(&error.downcast()?, folder, out),
        }
    }
}

/// Fails with a [`Finding`] if the server is at fault.
fn audit(remote: &Remote, mirror: &mut Mirror, out: &mut impl Write) -> anyhow::Result<()> {
    matches::recover(mirror)?;
    tournaments::recover(mirror)?;
    let (before, kept) = (mirror.progress.matches, mirror.progress.tournaments.len());
    catch_up(remote, mirror, |_| {})?;
    let suspended = figures::compare(remote, mirror)?;
    tournaments::follow(remote, mirror)?;

    let (all, key) = (mirror.progress.matches, mirror.checkpoint()?.key());
    writeln!(out, "valid: {}, {} new; signed by {key}", super::matches(all), all - before)?;
    if let all @ 1.. = mirror.progress.tournaments.len() {
        writeln!(out, "valid: {}, {} new", super::tournaments(all), all - kept)?;
    }
    if suspended > 0 {
        writeln!(out, "note: players left off a leaderboard as suspended: {suspended}")?;
    }
    Ok(())
}

/// Brings the mirror up to the server's checkpoint, showing `observe` the totals after each match.
fn catch_up(
    remote: &Remote,
    mirror: &mut Mirror,
    observe: impl FnMut(&Recount),
) -> anyhow::Result<()> {
    ledger::follow(remote, mirror)?;
    let outcome = matches::follow(remote, mirror, observe);
    outcome.and(mirror.save())
}

fn report(finding: &Finding, mirror: &Path, out: &mut impl Write) -> anyhow::Result<Verdict> {
    write!(out, "{finding}")?;
    writeln!(out, "the evidence is in {}", finding.save(mirror)?.display())?;
    Ok(Verdict::Flawed)
}
