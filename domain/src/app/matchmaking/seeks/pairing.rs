//! Who is seated with whom, among those who seek the same terms.

use crate::app::Waiting;
use crate::time::Timestamp;

/// How far apart in `mu` two rated seeks may be at once, and how much further for each second that
/// the older has waited. Newcomers have 25, and nearly everyone is within 20 of that.
const NEAR: f64 = 3.0;
const WIDENING: f64 = 1.0;

/// Forms tables of `seats`. The longest waiting choose first, and take the nearest in rating that
/// they may, or else the longest waiting.
pub(crate) fn tables(
    mut waiting: Vec<&Waiting>,
    seats: usize,
    now: Timestamp,
    may_meet: impl Fn(&Waiting, &Waiting) -> bool,
) -> Vec<Vec<&Waiting>> {
    waiting.sort_by_key(|seek| std::cmp::Reverse((seek.since, seek.id)));
    let mut tables = Vec::new();
    while let Some(first) = waiting.pop() {
        let reach = NEAR + WIDENING * now.since(first.since).as_secs_f64();
        let gap = |other: &Waiting| (first.mu - other.mu).abs();
        let mut near: Vec<_> =
            waiting.iter().rev().copied().filter(|it| gap(it) <= reach).collect();
        near.sort_by(|one, other| gap(one).total_cmp(&gap(other)));

        let mut table = vec![first];
        for next in near {
            let fits = |seated: &&Waiting| seated.player != next.player && may_meet(seated, next);
            if table.len() < seats && table.iter().all(fits) {
                table.push(next);
            }
        }
        if table.len() == seats {
            waiting.retain(|seek| table.iter().all(|seated| seated.id != seek.id));
            tables.push(table);
        }
    }
    tables
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Seeks of `(player, mu)`, made a millisecond apart, as they are paired so many `seconds` on.
    fn paired(seeks: &[(u8, f64)], seats: usize, seconds: i64) -> Vec<Vec<u8>> {
        let seek = |(number, &(player, mu)): (u8, &(u8, f64))| {
            let since = Timestamp::from_millis(number.into());
            Waiting { id: [number; 16].into(), player: [player; 16].into(), mu, since }
        };
        let seeks: Vec<_> = (0..).zip(seeks).map(seek).collect();
        let blocks = |one: &Waiting, other: &Waiting| {
            one.player.as_bytes()[0] + other.player.as_bytes()[0] == 100
        };
        let now = Timestamp::from_millis(1000 * seconds);
        let tables = tables(seeks.iter().collect(), seats, now, |a, b| !blocks(a, b));
        tables.iter().map(|it| it.iter().map(|seek| seek.id.as_bytes()[0]).collect()).collect()
    }

    #[test]
    fn the_longest_waiting_are_seated_first_and_nobody_with_themselves() {
        let seeks = [1, 1, 2, 3, 4].map(|player| (player, 0.0));
        assert_eq!(paired(&seeks, 2, 0), [[0, 2], [1, 3]]);
        assert_eq!(paired(&seeks, 3, 0), [[0, 2, 3]]);
        assert!(paired(&seeks, 5, 0).is_empty());
    }

    #[test]
    fn near_ratings_come_first_and_far_ones_after_a_wait() {
        let seeks = [(1, 25.0), (2, 40.0), (3, 27.0), (4, 26.0)];
        assert_eq!(paired(&seeks, 2, 1), [[0, 3]]);
        assert_eq!(paired(&seeks, 2, 11), [[0, 3], [1, 2]]);
    }

    #[test]
    fn players_who_may_not_meet_are_kept_apart_and_hold_up_nobody() {
        let seeks = [1, 40, 60, 2].map(|player| (player, 0.0));
        assert_eq!(paired(&seeks, 3, 0), [[0, 1, 3]]);
        assert_eq!(paired(&seeks[1..], 2, 0), [[0, 2]]);
    }

    #[test]
    fn the_reach_is_that_of_whoever_has_waited_longer() {
        let seek = |id, mu, millis| Waiting {
            id: [id; 16].into(),
            player: [id; 16].into(),
            mu,
            since: Timestamp::from_millis(millis),
        };
        let (old, new) = (seek(1, 25.0, 0), seek(2, 40.0, 11_000));
        let count =
            |now| tables(vec![&old, &new], 2, Timestamp::from_millis(now), |_, _| true).len();
        assert_eq!([count(11_999), count(12_000)], [0, 1]);
    }
}
