//! Figures as CSV that a spreadsheet opens properly.

use kharman_domain::app::Ranked;
use kharman_domain::bot::Share;
use kharman_domain::stats::{Bucket, Stats};
use serde::Serialize;

pub(super) const MEDIA_TYPE: &str = "text/csv; charset=utf-8";

/// Without it, spreadsheets read Persian in the system's own code page.
const BYTE_ORDER_MARK: &str = "\u{feff}";

/// All of a game's statistics in one table: `table` says which kind of row each is.
pub(super) fn of_stats(stats: &Stats) -> Vec<u8> {
    let row = |table, key: String, samples, total, mean, share: Option<Share>| {
        let [wins, low, high] =
            share.map_or([None; 3], |it| [it.win_share, it.low, it.high].map(Some));
        (table, key, samples, total, mean, wins, low, high)
    };
    let bucket =
        |table| move |it: &Bucket| row(table, it.value.to_string(), it.count, None, None, None);
    let rows = [row("matches", stats.game.to_string(), stats.matches, None, None, None)]
        .into_iter()
        .chain(stats.seats.iter().map(|it| {
            row("seat", it.seat.to_string(), it.matches, None, Some(it.mean_score), Some(it.share))
        }))
        .chain(stats.scores.iter().map(bucket("score")))
        .chain(stats.lengths.iter().map(bucket("length")))
        .chain(stats.sources.iter().map(|it| {
            row("source", it.source.to_owned(), it.seats, Some(it.total), Some(it.mean), None)
        }))
        .chain(stats.cards.iter().map(|it| {
            row("card", it.card.clone(), it.owners, Some(it.acquired), None, Some(it.share))
        }));
    write(["table", "key", "samples", "total", "mean", "win_share", "low", "high"], rows)
}

pub(super) fn of_leaders(leaders: &[Ranked]) -> Vec<u8> {
    let rows = leaders.iter().map(|Ranked { rank, player, name, rating: it, .. }| {
        let name = name.as_ref().map(|name| as_text(name.as_str()));
        (rank, player.to_string(), name, it.rating, it.mu, it.sigma, it.matches, it.wins)
    });
    write(["rank", "player", "name", "rating", "mu", "sigma", "matches", "wins"], rows)
}

/// Keeps a spreadsheet from running a name as a formula.
fn as_text(name: &str) -> String {
    let is_formula = name.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    format!("{}{name}", if is_formula { "'" } else { "" })
}

fn write(header: [&str; 8], mut rows: impl Iterator<Item = impl Serialize>) -> Vec<u8> {
    let mut writer = csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .from_writer(Vec::from(BYTE_ORDER_MARK));
    // Rows of one length, written to memory, cannot fail.
    writer.write_record(header).and_then(|()| rows.try_for_each(|row| writer.serialize(row))).ok();
    writer.into_inner().unwrap_or_default()
}
