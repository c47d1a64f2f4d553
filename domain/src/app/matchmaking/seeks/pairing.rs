//! Who is seated with whom, among those who seek the same terms.

use std::cmp::Reverse;
use std::time::Duration;

use crate::app::Waiting;
use crate::matches::JoinWithin;
use crate::time::Timestamp;

/// How far apart in `mu` two rated seeks may be at once, and how much further for each second that
/// the older has waited. Newcomers have 25, and nearly everyone is within 20 of that.
const NEAR: f64 = 3.0;
const WIDENING: f64 = 1.0;
/// How long after its deadline a match may take to give its seeks back.
const SETTLING: Duration = Duration::from_secs(5);

/// Nobody waits any longer for a player whose match had its deadline before this.
pub(super) fn horizon(now: Timestamp) -> Timestamp {
    Timestamp::from_millis(now.millis().saturating_sub(1000 * SETTLING.as_secs().cast_signed()))
}

impl Waiting {
    /// Whether the player has shown that they are there, by joining a match that never started.
    pub(super) const fn has_come(&self) -> bool {
        self.let_down_at.is_some()
    }

    /// Whether the seek waits for another who came, and who was being kept waiting when this one was
    /// let down. Otherwise each would be paired with the next absentee while the other is away.
    pub(super) fn expects_company(&self, join_within: JoinWithin) -> bool {
        self.let_down_at.zip(self.next_return).is_some_and(|(let_down_at, back)| {
            back <= let_down_at + join_within.duration() && back + SETTLING < self.expires_at
        })
    }
}

/// Forms tables of `seats`. Those who came to an earlier match choose first, and then the longest
/// waiting. Within their reach they take those who came, then the nearest in rating, and then the
/// longest waiting.
pub(crate) fn tables(
    mut waiting: Vec<&Waiting>,
    seats: usize,
    now: Timestamp,
    may_meet: impl Fn(&Waiting, &Waiting) -> bool,
) -> Vec<Vec<&Waiting>> {
    waiting.sort_by_key(|seek| (seek.has_come(), Reverse((seek.since, seek.id))));
    let mut tables = Vec::new();
    while let Some(first) = waiting.pop() {
        let reach = NEAR + WIDENING * now.since(first.since).as_secs_f64();
        let gap = |other: &Waiting| (first.mu - other.mu).abs();
        let mut near: Vec<_> =
            waiting.iter().rev().copied().filter(|it| gap(it) <= reach).collect();
        near.sort_by(|one, other| {
            other.has_come().cmp(&one.has_come()).then(gap(one).total_cmp(&gap(other)))
        });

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

    fn waiting(id: u8, mu: f64, millis: i64) -> Waiting {
        let since = Timestamp::from_millis(millis);
        Waiting {
            id: [id; 16].into(),
            player: [id; 16].into(),
            mu,
            since,
            expires_at: since + Duration::from_mins(2),
            let_down_at: None,
            next_return: None,
        }
    }

    /// Seeks of `(player, mu)`, made a millisecond apart, as they are paired so many `seconds` on.
    fn paired(seeks: &[(u8, f64)], seats: usize, seconds: i64) -> Vec<Vec<u8>> {
        let seek = |(number, &(player, mu)): (u8, &(u8, f64))| Waiting {
            player: [player; 16].into(),
            ..waiting(number, mu, number.into())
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
        let (old, new) = (waiting(1, 25.0, 0), waiting(2, 40.0, 11_000));
        let count =
            |now| tables(vec![&old, &new], 2, Timestamp::from_millis(now), |_, _| true).len();
        assert_eq!([count(11_999), count(12_000)], [0, 1]);
    }

    #[test]
    fn those_who_came_go_first_and_take_each_other() {
        let now = Timestamp::from_millis(9);
        let came = |id| Waiting { let_down_at: Some(now), ..waiting(id, id.into(), id.into()) };
        let seeks = [waiting(0, 1.0, 0), came(1), waiting(2, 1.0, 2), came(3)];
        let tables = tables(seeks.iter().collect(), 2, now, |_, _| true);
        assert_eq!(tables, [[&seeks[1], &seeks[3]], [&seeks[0], &seeks[2]]]);
    }

    #[test]
    fn nobody_waits_for_a_later_match_or_until_their_own_seek_runs_out() {
        let expects = |let_down_at: i64, back: i64| {
            let [let_down_at, next_return] =
                [let_down_at, back].map(|seconds| Some(Timestamp::from_millis(1000 * seconds)));
            let seek = Waiting { let_down_at, next_return, ..waiting(1, 0.0, 0) };
            seek.expects_company(JoinWithin::default())
        };
        assert_eq!([expects(30, 60), expects(30, 61)], [true, false]);
        assert_eq!([expects(100, 114), expects(100, 115)], [true, false]);
    }
}
