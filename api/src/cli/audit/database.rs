//! Auditing every match and tournament in a database.

use std::io::Write;

use kharman_domain::app::{RepairStore, StoredMatch};
use kharman_infra::SqlStore;
use rayon::prelude::*;

use crate::cli::maintain::DatabaseUrl;
use crate::cli::{Verdict, matches, progress, tournaments};

pub(super) async fn audit(url: &DatabaseUrl, out: &mut impl Write) -> anyhow::Result<Verdict> {
    let store = url.open_read_only().await?;
    let bar = progress(Some(store.count().await?), "the matches");
    let (mut after, mut flawed) = (None, 0);
    while let page @ [.., last] = &*store.stored_matches(after).await? {
        let flaw = |it: &StoredMatch| Some((it.log.id, it.audit().err()?));
        for (id, flaw) in page.par_iter().filter_map(flaw).collect::<Vec<_>>() {
            bar.suspend(|| writeln!(out, "invalid: match {id}: {flaw}"))?;
            flawed += 1;
        }
        bar.inc(page.len() as u64);
        after = Some(last.log.id);
    }
    let lost = store.lost_places().await?;
    let audited = matches(bar.position());
    drop(bar);
    if lost > 0 {
        writeln!(out, "invalid: the finishing order has lost {}", matches(lost.unsigned_abs()))?;
    }
    let are_sound = flawed == 0 && lost == 0;
    if are_sound {
        writeln!(out, "valid: {audited}")?;
    } else {
        writeln!(out, "invalid: {flawed} of {audited}")?;
    }
    let verdict = audit_tournaments(&store, out).await?;
    store.close().await;
    Ok(if are_sound { verdict } else { Verdict::Flawed })
}

async fn audit_tournaments(store: &SqlStore, out: &mut impl Write) -> anyhow::Result<Verdict> {
    let ids = store.tournament_ids().await?;
    let (bar, mut flawed) = (progress(Some(ids.len() as u64), "the tournaments"), 0);
    for &id in &ids {
        if let Err(flaw) = store.stored_tournament(id).await?.audit(store).await? {
            bar.suspend(|| writeln!(out, "invalid: tournament {id}: {flaw}"))?;
            flawed += 1;
        }
        bar.inc(1);
    }
    drop(bar);
    if flawed > 0 {
        writeln!(out, "invalid: {flawed} of {}", tournaments(ids.len()))?;
        return Ok(Verdict::Flawed);
    }
    if !ids.is_empty() {
        writeln!(out, "valid: {}", tournaments(ids.len()))?;
    }
    Ok(Verdict::Sound)
}
