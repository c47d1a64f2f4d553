//! Pairing a round of a Swiss.
//!
//! The pairing is the first in a stated order of preference that can be completed. The matching
//! algorithm is only asked how many pairs are possible, so the result cannot change with it, and a
//! verifier in any language can redo it.

use std::cmp::Reverse;

use petgraph::algo::maximum_matching;
use petgraph::graph::UnGraph;

use super::contestant::{ByeClaim, Contestant};
use super::progress::Pairing;

/// Whether two entrants who are barred from the same seat are kept apart.
#[derive(Clone, Copy, PartialEq, Eq)]
enum SeatRule {
    Kept,
    Waived,
}

/// The fewest entrants who can be paired for so many rounds, whatever their results.
///
/// With the bye as one more entrant their number is even, and all have equally many opponents left.
/// They can be paired for as long as they cannot fall apart into two groups of odd size. So *n* are
/// sure of *n*/2 rounds, and of one more if that is even.
pub(super) fn min_entrants(rounds: usize) -> usize {
    (2 * (rounds & !1)).saturating_sub(1).max(rounds + 1)
}

/// Pairs round `round`, from 0, of the `field`, which is in the order of the draw, unless that needs
/// a pairing or a bye again. If it must, it waives the rule on seats, and then that on walkovers.
pub(super) fn pair(mut field: Vec<Contestant>, round: usize) -> Option<Pairing> {
    if field.len() < 2 {
        return None;
    }
    field.sort_by_key(|contestant| Reverse(contestant.points));
    let mut unpaired: Vec<_> = field.iter().collect();
    let mut pairing = Pairing::default();
    if unpaired.len() % 2 == 1 {
        pairing.odd = Some(unpaired.remove(choose_bye(&unpaired)?).entrant);
    } else if !can_pair(&unpaired, SeatRule::Waived) {
        return None;
    }
    let mut rule = SeatRule::Waived;
    while !unpaired.is_empty() {
        if rule == SeatRule::Waived && can_pair(&unpaired, SeatRule::Kept) {
            rule = SeatRule::Kept;
        }
        let top = unpaired.remove(0);
        let opponent = unpaired.remove(choose_opponent(top, &unpaired, rule)?);
        // Between equal claims the higher ranked has the first seat in odd rounds.
        let swaps = (opponent.seats, round.is_multiple_of(2)) < (top.seats, true);
        let pair = [top.entrant, opponent.entrant];
        pairing.pairs.push(if swaps { [pair[1], pair[0]] } else { pair });
    }
    Some(pairing)
}

/// The place of the lowest with the best claim to the bye, without whom the others can be paired.
fn choose_bye(field: &[&Contestant]) -> Option<usize> {
    let attempts = [
        (ByeClaim::Good, SeatRule::Kept),
        (ByeClaim::Absent, SeatRule::Kept),
        (ByeClaim::Good, SeatRule::Waived),
        (ByeClaim::Absent, SeatRule::Waived),
        (ByeClaim::AfterWalkover, SeatRule::Kept),
        (ByeClaim::AfterWalkover, SeatRule::Waived),
    ];
    attempts.into_iter().find_map(|(claim, rule)| {
        (0..field.len()).rfind(|&at| field[at].bye == claim && can_pair(&without(field, at), rule))
    })
}

/// The place of `top`'s opponent among the `rest`, of whom all others must still find one.
///
/// It is one who is nearest in points; of those, one who leaves the most pairs possible among the
/// others on those points; then one who needs the other seat; and then the first drawn.
fn choose_opponent(top: &Contestant, rest: &[&Contestant], rule: SeatRule) -> Option<usize> {
    let misfit = |other: &Contestant| {
        let (own, theirs) = (top.seats, other.seats);
        (
            top.clashes_with(other),
            (own.balance + theirs.balance).abs(),
            (own.last + theirs.last).abs(),
        )
    };
    let mut above = 0;
    for group in rest.chunk_by(|one, other| one.points == other.points) {
        let mut candidates: Vec<_> =
            (0..group.len()).filter(|&at| may_meet(top, group[at], rule)).collect();
        candidates.sort_by_key(|&at| misfit(group[at]));
        let mut best = None;
        for at in candidates {
            let others = without(group, at);
            let can_improve = |pairs| best.is_none_or(|(most, _)| pairs > most);
            if !can_improve(ceiling(&others, rule)) {
                continue;
            }
            let pairs = most_pairs(&others, rule);
            if can_improve(pairs) && can_pair(&without(rest, above + at), rule) {
                best = Some((pairs, above + at));
                if pairs == others.len() / 2 {
                    break;
                }
            }
        }
        if let Some((_, place)) = best {
            return Some(place);
        }
        above += group.len();
    }
    None
}

fn may_meet(one: &Contestant, other: &Contestant, rule: SeatRule) -> bool {
    !(one.has_met(other) || rule == SeatRule::Kept && one.clashes_with(other))
}

fn can_pair(contestants: &[&Contestant], rule: SeatRule) -> bool {
    let is_everyone = |pairs| 2 * pairs == contestants.len();
    is_everyone(ceiling(contestants, rule)) && is_everyone(most_pairs(contestants, rule))
}

/// The size of the largest group who are kept apart because of their seats.
fn most_barred(contestants: &[&Contestant], rule: SeatRule) -> usize {
    let barred_from = |seat| contestants.iter().filter(|it| it.seats.barred == seat).count();
    if rule == SeatRule::Kept { barred_from(1).max(barred_from(-1)) } else { 0 }
}

/// How many pairs could be made at once if none had met.
fn ceiling(contestants: &[&Contestant], rule: SeatRule) -> usize {
    (contestants.len() / 2).min(contestants.len() - most_barred(contestants, rule))
}

/// How many pairs that may meet can be made at once.
fn most_pairs(contestants: &[&Contestant], rule: SeatRule) -> usize {
    let met = contestants.iter().map(|it| it.met.len()).max().unwrap_or(0);
    // Past meetings are too few to matter if each may meet half of the others, by Dirac's theorem,
    // or has met at most a sixth of them, by Hall's.
    if contestants.len() >= (2 * (met + most_barred(contestants, rule).max(1))).min(6 * met) {
        return ceiling(contestants, rule);
    }
    let mut graph = UnGraph::<(), ()>::default();
    let nodes: Vec<_> =
        contestants.iter().map(|&contestant| (graph.add_node(()), contestant)).collect();
    for (at, &(node, one)) in nodes.iter().enumerate() {
        for &(other, _) in nodes[..at].iter().filter(|(_, other)| may_meet(one, other, rule)) {
            graph.add_edge(node, other, ());
        }
    }
    maximum_matching(&graph).len()
}

fn without<'a>(contestants: &[&'a Contestant], at: usize) -> Vec<&'a Contestant> {
    [&contestants[..at], &contestants[at + 1..]].concat()
}
