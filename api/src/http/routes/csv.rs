//! Figures as CSV that a spreadsheet opens properly.

use kharman_domain::app::Ranked;
use kharman_domain::bot::Share;
use kharman_domain::stats::{LeftOut, Stats};
use kharman_domain::tournament::Standing;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Format {
    Json,
    Csv,
}

pub(crate) const MEDIA_TYPE: &str = "text/csv; charset=utf-8";

/// Without it, spreadsheets read Persian in the system's own code page.
const BYTE_ORDER_MARK: &str = "\u{feff}";

/// A row of a game's statistics. `table` says what it is about.
#[derive(Default)]
struct Figure {
    table: &'static str,
    key: String,
    samples: u64,
    total: Option<i64>,
    mean: Option<f64>,
    /// With what chance would give.
    share: Option<(Share, f64)>,
    kind: &'static str,
}

/// All of a game's statistics in one table.
pub(crate) fn of_stats(stats: &Stats) -> Vec<u8> {
    let count = |table, key: &dyn ToString, samples| Figure {
        table,
        key: key.to_string(),
        samples,
        ..Figure::default()
    };
    let mut rows = vec![
        count("matches", &stats.game, stats.matches),
        count("rules_version", &stats.rules_version, stats.matches),
    ];
    rows.extend(stats.editions.iter().map(|it| count("edition", &it.rules_version, it.matches)));
    let LeftOut { seeded, suspended, forfeit } = stats.left_out;
    let reasons = [("seeded", seeded), ("suspended", suspended), ("forfeit", forfeit)];
    rows.extend(reasons.map(|(reason, matches)| count("left_out", &reason, matches)));
    rows.push(count("pending", &"", stats.pending));
    rows.extend(stats.seats.iter().map(|it| Figure {
        mean: Some(it.mean_score),
        share: Some((it.share, it.chance)),
        ..count("seat", &it.seat, it.matches)
    }));
    rows.extend(stats.scores.iter().map(|it| count("score", &it.value, it.count)));
    rows.extend(stats.lengths.iter().map(|it| count("length", &it.value, it.count)));
    rows.extend(stats.sources.iter().map(|it| Figure {
        total: Some(it.total),
        mean: Some(it.mean),
        ..count("source", &it.source, it.seats)
    }));
    rows.extend(stats.cards.iter().map(|it| Figure {
        total: Some(it.acquired),
        share: Some((it.share, it.chance)),
        kind: it.kind,
        ..count("card", &it.card, it.owners)
    }));
    rows.extend(stats.cards.iter().map(|it| Figure {
        total: Some(it.played),
        share: Some((it.when_played.share, it.when_played.chance)),
        kind: it.kind,
        ..count("played", &it.card, it.when_played.owners)
    }));
    let cells = rows.into_iter().map(|Figure { table, key, samples, total, mean, share, kind }| {
        // A spreadsheet would take the share of nobody for a true 0.
        let [wins, low, high, chance] = match share {
            Some((it, chance)) if samples > 0 => [it.win_share, it.low, it.high, chance].map(Some),
            _ => [None; 4],
        };
        (table, key, samples, total, mean, wins, low, high, chance, kind)
    });
    let header =
        ["table", "key", "samples", "total", "mean", "win_share", "low", "high", "chance", "kind"];
    write(header, cells)
}

pub(crate) fn of_leaders(leaders: &[Ranked]) -> Vec<u8> {
    let rows = leaders.iter().map(|Ranked { rank, player, name, rating: it, .. }| {
        let name = name.as_ref().map(|name| as_text(name.as_str()));
        (rank, player.to_string(), name, it.rating, it.mu, it.sigma, it.matches, it.wins)
    });
    write(["rank", "player", "name", "rating", "mu", "sigma", "matches", "wins"], rows)
}

pub(crate) fn of_standings(standings: &[Standing]) -> Vec<u8> {
    let rows = standings.iter().map(|it| {
        let name = it.name.as_ref().map(|name| as_text(name.as_str()));
        let [points, tie_break] = [it.points, it.tie_break].map(|points| points.to_string());
        (it.rank, it.entrant, it.player, name, it.level, points, tie_break, it.withdrawn)
    });
    write(["rank", "entrant", "player", "name", "level", "points", "tie_break", "withdrawn"], rows)
}

/// Where a spreadsheet may end a cell: many locales split at semicolons, whatever the file means.
const SEPARATORS: [char; 5] = [',', ';', '|', '\u{2028}', '\u{2029}'];

const FORMULA_SIGNS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

/// A user's text as one cell, no part of which runs as a formula, wherever the line is split.
fn as_text(text: &str) -> String {
    let guard = |part: &str| {
        let bare = part.trim_start_matches(|it: char| it.is_whitespace() || it == '"');
        format!("{}{part}", if bare.starts_with(FORMULA_SIGNS) { "'" } else { "" })
    };
    let guarded: String = text.split_inclusive(SEPARATORS).map(guard).collect();
    if guarded.contains(SEPARATORS) || guarded.contains('"') {
        return format!("\"{}\"", guarded.replace('"', "\"\""));
    }
    guarded
}

/// Writes cells as they are, so any that a user wrote must have been through [`as_text`]. The
/// writer itself would not quote a semicolon.
fn write<const N: usize>(
    header: [&str; N],
    mut rows: impl Iterator<Item = impl Serialize>,
) -> Vec<u8> {
    let mut writer = csv::WriterBuilder::new()
        .quote_style(csv::QuoteStyle::Never)
        .terminator(csv::Terminator::CRLF)
        .from_writer(Vec::from(BYTE_ORDER_MARK));
    // Rows of one length, written to memory, cannot fail.
    writer.write_record(header).and_then(|()| rows.try_for_each(|row| writer.serialize(row))).ok();
    writer.into_inner().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_part_of_a_name_is_a_formula_wherever_the_line_is_split() {
        for (name, cell) in [
            ("Anne-Marie + 1", "Anne-Marie + 1"),
            (" =1+1", "' =1+1"),
            ("x;=6*7;y", r#""x;'=6*7;y""#),
            (r#"x;"@A1""#, r#""x;'""@A1""""#),
            ("a, +1|－2", r#""a,' +1|'－2""#),
            ("a\u{2028}=1", "\"a\u{2028}'=1\""),
        ] {
            assert_eq!(as_text(name), cell);
        }
    }
}
