//! Checking that the server's ledger has only grown since the last audit.

use anyhow::{bail, ensure};
use kharman_domain::json;
use kharman_domain::matches::MatchId;
use kharman_domain::proof::{self, Checkpoint, Frontier, Leaf, NotACheckpoint};
use serde::Deserialize;

use super::finding::Finding;
use super::leaves::Leaves;
use super::mirror::{Mirror, SMALLEST_EXPORT};
use crate::cli::remote::{Remote, SMALL};
use crate::cli::{matches, progress};
use crate::text::EXPORT_LIMIT;

const PAGE: u64 = 1000;
const OFFERED: &str = "offered-checkpoint.txt";

#[derive(Deserialize)]
struct Page {
    items: Vec<Leaf>,
}

/// Moves the mirror on to the server's checkpoint, if its tree extends the one that was kept.
pub(super) fn follow(remote: &Remote, mirror: &mut Mirror) -> anyhow::Result<()> {
    let offered = fetch_checkpoint(remote, mirror)?;
    if mirror.kept.as_ref() == Some(&offered) {
        return Ok(());
    }
    let mut tree = mirror.progress.tree.clone();
    let new = tree.size()..offered.size();
    extend(remote, &mut mirror.leaves, &mut tree, offered.size())?;
    if !offered.is_of(&tree) {
        bail!(explain(remote, mirror, &offered)?);
    }
    if let Some((first, second)) = mirror.leaves.find_repeat(new)? {
        let id = mirror.leaves.get(first)?.id;
        let finding = Finding::at(second, format!("match {id} already has place {}", first + 1))
            .with_json("first-entry", &mirror.leaves.entry(&offered, first)?)?
            .with_json("second-entry", &mirror.leaves.entry(&offered, second)?)?;
        bail!(finding);
    }
    mirror.keep(offered, tree)
}

/// The server's checkpoint, by the pinned key. The first one that is met pins its own.
fn fetch_checkpoint(remote: &Remote, mirror: &mut Mirror) -> anyhow::Result<Checkpoint> {
    let note = remote.bytes("/v1/ledger/checkpoint", SMALL)?;
    let finding = |fault: &str| Finding::of(fault).with(OFFERED, Some(&*note));
    let offered = match String::from_utf8_lossy(&note).parse::<Checkpoint>() {
        Ok(offered) => offered,
        Err(why @ NotACheckpoint::Unsigned) => bail!(finding(&why.to_string())),
        Err(why) => bail!("GET /v1/ledger/checkpoint: {why}"),
    };
    let (key, size) = (offered.key(), offered.size());
    if let Some(expected) = mirror.key.filter(|&expected| expected != key) {
        bail!(finding(&format!("the checkpoint is signed by {key}, not by {expected}")));
    }
    let fits = size <= mirror.most_bytes / SMALLEST_EXPORT;
    ensure!(fits, "the ledger's {} cannot fit in the mirror; raise --max-mib", matches(size));
    if mirror.kept.is_none() {
        mirror.pin(key)?;
    }
    Ok(offered)
}

/// Adds the server's next leaves to a tree and its file, up to `size` or until they run out.
fn extend(
    remote: &Remote,
    leaves: &mut Leaves,
    tree: &mut Frontier,
    size: u64,
) -> anyhow::Result<()> {
    let bar = progress(Some(size.saturating_sub(tree.size())), "the ledger");
    while tree.size() < size {
        let (from, limit) = (tree.size(), PAGE.min(size - tree.size()));
        let Page { items } =
            remote.json(&format!("/v1/ledger/leaves?from={from}&limit={limit}"))?;
        if items.len() as u64 != limit {
            break;
        }
        leaves.append(&items)?;
        for leaf in &items {
            tree.push(leaf);
        }
        bar.inc(limit);
    }
    Ok(())
}

/// Finds the first place at which a checkpoint parts from the kept one.
fn explain(remote: &Remote, mirror: &mut Mirror, offered: &Checkpoint) -> anyhow::Result<Finding> {
    let (mut theirs, mut tree) = (mirror.scratch()?, Frontier::default());
    // A checkpoint that is no larger than the kept one is at fault whatever leaves the server gives.
    let fetched = extend(remote, &mut theirs, &mut tree, offered.size());
    let shared = 0..tree.size().min(mirror.progress.tree.size());
    let mut index = 0;
    for (ours, theirs) in mirror.leaves.read(shared.clone())?.zip(theirs.read(shared.clone())?) {
        if ours? != theirs? {
            break;
        }
        index += 1;
    }

    let is_signed = offered.is_of(&tree);
    let finding = if index < shared.end {
        let (was, now) = (mirror.leaves.get(index)?.id, theirs.get(index)?.id);
        let change =
            if was == now { "another ending of it".into() } else { format!("match {now}") };
        let fault = format!("the ledger had match {was}, and now has {change}");
        let finding = Finding::at(index, fault).with("offered-export.json", export(remote, was));
        let finding = with_kept(finding, mirror, index)?;
        let entry = is_signed.then(|| theirs.entry(offered, index)).transpose()?;
        entry.iter().try_fold(finding, |finding, it| finding.with_json("offered-entry", it))?
    } else if offered.size() < mirror.progress.tree.size() {
        let lost = mirror.leaves.get(offered.size())?.id;
        let fault = format!("the ledger had match {lost}, and now ends before it");
        with_kept(Finding::at(offered.size(), fault), mirror, offered.size())?
    } else if mirror.kept.as_ref().is_some_and(|kept| kept.size() == offered.size()) {
        Finding::of(format!("the server has signed two ledgers of {}", matches(offered.size())))
    } else {
        fetched?;
        ensure!(!is_signed, "the server's leaves changed while they were read; audit it again");
        Finding::of("the server does not give the leaves of the checkpoint that it signed")
    };
    let kept = mirror.kept.as_ref().map(Checkpoint::to_string);
    Ok(finding.with("kept-checkpoint.txt", kept).with(OFFERED, Some(offered.to_string())))
}

/// Adds what the server signed earlier about the match at `index`.
fn with_kept(finding: Finding, mirror: &mut Mirror, index: u64) -> anyhow::Result<Finding> {
    let entry = mirror.leaves.entry(&mirror.checkpoint()?, index)?;
    finding.with("kept-export.json", mirror.export(index)?).with_json("kept-entry", &entry)
}

/// A valid export of a match, if the server still gives one.
fn export(remote: &Remote, id: MatchId) -> Option<Vec<u8>> {
    let text = remote.bytes(&format!("/v1/matches/{id}/export"), EXPORT_LIMIT).ok()?;
    proof::verify(&json::parse(&text).ok()?, None).is_ok().then_some(text)
}
