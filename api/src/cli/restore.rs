//! `kharman restore`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Context;
use clap::Args;
use kharman_domain::app::{Salvage, Salvaged};
use kharman_infra::Restoration;

use super::maintain::check_is_no_url;
use super::{Verdict, progress};
use crate::node::environment;

/// The most ids that are listed of each kind that could not be read.
const MAX_LISTED: usize = 100;

const REHEARSAL: &str = "\
This is a rehearsal. It has a new signing key, and no tokens, unfinished matches or unfinished
tournaments. `kharman token` lets you in as a player.";
const UNDONE: &str = "\
This database is now the server, so never start a node on the old one again.
Undone are all moves, matches, tournaments, new players, renamings and blocks since the backup.
Announce the restore: an auditor who saw a lost match will find it missing.";
const COMES_BACK: &str = "\
Also undone are all revocations, erasures and suspensions since the backup: revoked tokens work
again and newer ones do not, and erased and suspended players are back. Matches that have ended
since are live again, although their deals are known. If the old database can still be read, even in
part, restore again into an empty one with `--after URL`.";

#[derive(Args)]
pub(super) struct Restore {
    /// A file that `kharman backup` wrote, in this release or an earlier one
    backup: PathBuf,
    /// The database to fill, which must hold no data
    #[arg(long, env = "KHARMAN_TO", hide_env_values = true, value_name = "URL")]
    to: String,
    /// The old database, from which later revocations, erasures and suspensions are taken; matches that are over there are aborted
    #[arg(long, env = "KHARMAN_AFTER", hide_env_values = true, value_name = "URL")]
    after: Option<String>,
    /// Make a copy for a drill or for staging: a new signing key, no tokens and no unfinished matches
    #[arg(long)]
    rehearsal: bool,
}

impl Restore {
    pub(super) async fn run(self, out: &mut impl Write) -> anyhow::Result<Verdict> {
        check_is_no_url(&self.backup)?;
        let restoration = Restoration::begin(&self.backup, &self.to).await;
        let mut restoration = restoration.context("cannot restore")?;
        let last_change = restoration.last_change().await?;
        let salvaged = match &self.after {
            Some(url) => Some(salvage(&mut restoration, url).await.context("--after")?),
            None => None,
        };
        if self.rehearsal {
            restoration.make_rehearsal().await.context("cannot restore")?;
        }
        let bar = progress(None, "rows");
        let now = environment().clock.now().into();
        restoration.finish(now, |page| bar.inc(page as u64)).await.context("cannot restore")?;
        drop(bar);

        let age = last_change.map(|at| format!(", whose last event is of {at}"));
        writeln!(out, "restored {}{}", self.backup.display(), age.unwrap_or_default())?;
        writeln!(out, "{}", if self.rehearsal { REHEARSAL } else { UNDONE })?;
        match salvaged {
            Some(salvaged) => return Ok(report(&salvaged, out)?),
            None if self.rehearsal => {}
            None => writeln!(out, "{COMES_BACK}")?,
        }
        Ok(Verdict::Sound)
    }
}

async fn salvage(restoration: &mut Restoration, url: &str) -> anyhow::Result<Salvaged> {
    let (players, live) = (restoration.players().await?, restoration.live_matches().await?);
    let original = restoration.open_original(url).await?;
    let salvage =
        Salvage { restored: restoration.draft(), original: &original, environment: environment() };
    let salvaged = salvage.run(&players, &live).await;
    original.close().await;
    Ok(salvaged?)
}

fn report(salvaged: &Salvaged, out: &mut impl Write) -> io::Result<Verdict> {
    writeln!(out, "Taken from the old database:")?;
    for (what, count) in [
        ("revoked tokens", salvaged.revoked_tokens),
        ("new tokens", salvaged.issued_tokens),
        ("erased players", salvaged.erased_players),
        ("suspended players", salvaged.suspended_players),
        ("matches aborted, because their deals are known", salvaged.aborted_matches),
    ] {
        writeln!(out, "  {what}: {count}")?;
    }
    let Salvaged { unread_players: players, unread_matches: matches, .. } = salvaged;
    list_unread("players, whose revoked tokens may work again", players, out)?;
    list_unread("live matches, whose deals may be known", matches, out)?;
    if salvaged.has_unread_apps {
        writeln!(out, "Unreadable are the apps, so replace their tokens and webhooks' secrets.")?;
    }
    let is_whole = players.is_empty() && matches.is_empty() && !salvaged.has_unread_apps;
    Ok(if is_whole { Verdict::Sound } else { Verdict::Flawed })
}

fn list_unread(what: &str, ids: &[impl std::fmt::Display], out: &mut impl Write) -> io::Result<()> {
    if !ids.is_empty() {
        writeln!(out, "Unreadable, and so left as in the backup, are {what}: {}", ids.len())?;
    }
    ids.iter().take(MAX_LISTED).try_for_each(|id| writeln!(out, "  {id}"))
}
