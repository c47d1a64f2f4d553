//! What `kharman verify` tells of a tournament.

use std::io::{self, Write};

use kharman_domain::tournament::{Authority, Outcome, Standing, View, Withdrawal};

use super::printable;

/// The standings, and all that they rest on which no match proves.
pub(super) fn tell(tournament: &View, out: &mut impl Write) -> io::Result<()> {
    let View { summary, rounds, standings, .. } = tournament;
    let (name, status) = (printable(&summary.terms.name), summary.status.as_str());
    let state = format!("{status}, with {} entrants and {} rounds", standings.len(), rounds.len());
    writeln!(out, "tournament {} ({name}): {state}; its pairings and standings hold", summary.id)?;
    writeln!(out, "  rank  points  tie-break  entrant")?;
    for it in standings {
        let (points, tie_break) = (f64::from(it.points), f64::from(it.tie_break));
        writeln!(out, "  {:>4}  {points:>6}  {tie_break:>9}  {}", it.rank, entrant(it))?;
    }
    let counts = |entrant| !standings.iter().any(|it| it.entrant == entrant && it.annulled);
    for round in rounds {
        let number = round.number;
        for table in &round.tables {
            let which = format!("round {number}, match {}", table.seating.id);
            match (&table.ruling, &table.ending) {
                (Some(ruling), _) => {
                    let by = if ruling.by == Authority::Creator { "organiser" } else { "operator" };
                    let ([first, second], reason) = (ruling.points, printable(&ruling.reason));
                    writeln!(
                        out,
                        "note: ruling, on the {by}'s word: {which}: {first} to {second}: {reason}"
                    )?;
                }
                (None, Some(ending)) if ending.outcome != Outcome::Played => {
                    let kind =
                        if ending.outcome == Outcome::Walkover { "walkover" } else { "no result" };
                    let [first, second] = ending.points;
                    writeln!(
                        out,
                        "note: {kind}, on the operator's word: {which}: {first} to {second}"
                    )?;
                }
                _ => {}
            }
        }
        for bye in &round.byes {
            if let Some(gone) = bye.against.filter(|&gone| counts(gone) && counts(bye.entrant)) {
                let (winner, points) = (bye.entrant, bye.points);
                let what =
                    format!("entrant {winner} gets {points}, since entrant {gone} had withdrawn");
                writeln!(out, "note: walkover, on the operator's word: round {number}: {what}")?;
            }
        }
    }
    Ok(())
}

fn entrant(standing: &Standing) -> String {
    let player = standing.player.map(|player| format!("player {player}"));
    let who = player.or_else(|| standing.level.map(|level| format!("{level} bot")));
    let withdrawn = match standing.withdrawn {
        Some(Withdrawal::Expelled) => ", expelled",
        Some(_) => ", withdrawn",
        None => "",
    };
    let annulled = if standing.annulled { ", counts for nobody" } else { "" };
    format!("{}: {}{withdrawn}{annulled}", standing.entrant, who.unwrap_or_default())
}
