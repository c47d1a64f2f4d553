//! Auditing every match in a database.

use std::io::Write;

use kharman_domain::app::{RepairStore, StoredMatch};
use rayon::prelude::*;

use crate::cli::maintain::DatabaseUrl;
use crate::cli::{Verdict, matches, progress};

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
    store.close().await;
    let audited = matches(bar.position());
    drop(bar);
    if lost > 0 {
        writeln!(out, "invalid: the finishing order has lost {}", matches(lost.unsigned_abs()))?;
    }
    if flawed > 0 || lost > 0 {
        writeln!(out, "invalid: {flawed} of {audited}")?;
        return Ok(Verdict::Flawed);
    }
    writeln!(out, "valid: {audited}")?;
    Ok(Verdict::Sound)
}
