//! Documents that are each valid, and cannot all be true.

use std::collections::HashMap;
use std::fmt;

use super::{EventHash, Leaf, LedgerEntry, PublicKey};
use crate::matches::MatchId;
use crate::tournament::TournamentId;

/// What some valid documents claim, each with the `Source` in which it was first seen.
#[derive(Debug)]
pub struct Claims<Source> {
    endings: HashMap<MatchId, (EventHash, Source)>,
    tournaments: HashMap<TournamentId, (EventHash, Source)>,
    matches: HashMap<(PublicKey, u64), (MatchId, Source)>,
    indices: HashMap<(PublicKey, MatchId), (u64, Source)>,
}

/// A claim that goes against an earlier one. It displays as what cannot be.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Contradiction<Source> {
    pub earlier: Source,
    reason: String,
}

impl<Source> fmt::Display for Contradiction<Source> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.reason)
    }
}

impl<Source> Default for Claims<Source> {
    fn default() -> Self {
        let (endings, tournaments, matches, indices) = Default::default();
        Self { endings, tournaments, matches, indices }
    }
}

impl<Source: Copy> Claims<Source> {
    /// Notes how a match ended.
    pub fn add_ending(&mut self, leaf: Leaf, source: Source) -> Result<(), Contradiction<Source>> {
        let (head, earlier) = *self.endings.entry(leaf.id).or_insert((leaf.head, source));
        if head != leaf.head {
            let reason = format!("match {} has two endings", leaf.id);
            return Err(Contradiction { earlier, reason });
        }
        Ok(())
    }

    /// Notes the hash with which a tournament ended.
    pub fn add_tournament(
        &mut self,
        id: TournamentId,
        head: EventHash,
        source: Source,
    ) -> Result<(), Contradiction<Source>> {
        let (first, earlier) = *self.tournaments.entry(id).or_insert((head, source));
        if first != head {
            return Err(Contradiction {
                earlier,
                reason: format!("tournament {id} has two endings"),
            });
        }
        Ok(())
    }

    /// Notes how a match ended, and its place in a ledger.
    pub fn add_entry(
        &mut self,
        entry: &LedgerEntry,
        source: Source,
    ) -> Result<(), Contradiction<Source>> {
        let (leaf, (key, index)) = (entry.leaf(), entry.position());
        let (id, place) = (leaf.id, index + 1);
        self.add_ending(leaf, source)?;
        let (other, earlier) = *self.matches.entry((key, index)).or_insert((id, source));
        if other != id {
            let reason = format!("place {place} of the ledger holds two matches, {other} and {id}");
            return Err(Contradiction { earlier, reason });
        }
        let (other, earlier) = *self.indices.entry((key, id)).or_insert((index, source));
        if other != index {
            let reason = format!("match {id} has two places, {} and {place}", other + 1);
            return Err(Contradiction { earlier, reason });
        }
        Ok(())
    }
}
