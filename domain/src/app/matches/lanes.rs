//! Whose bots go next, when more are to move than a node can play at once.

use tokio::sync::Semaphore;

use crate::app::{FairQueue, Permit};
use crate::player::PlayerId;

/// How many cheap moves of matches without people are being stored at once.
const UNATTENDED_MOVES: usize = 8;
/// How many matches may wait here, whoever made them. The rest stay due in the store.
const ROOM: usize = 128;
/// Room beyond that, kept for creators who have no match waiting yet.
const RESERVE: usize = 256;

/// The creator of a match in which someone waits for the bot. All other matches are one group.
type Group = Option<PlayerId>;

/// What a bot's move needs a permit for.
#[derive(Clone, Copy)]
pub(crate) struct Ticket {
    pub(crate) charged_to: PlayerId,
    pub(crate) is_attended: bool,
    pub(crate) needs_thought: bool,
}

pub(crate) struct Lanes {
    thinking: FairQueue<Group, PlayerId>,
    unattended: FairQueue<Group, PlayerId>,
    /// For matches without people, and for those with.
    rooms: [Room; 2],
}

struct Room {
    shared: Semaphore,
    reserve: Semaphore,
}

impl Ticket {
    /// A cheap reply to a person waits for nothing.
    pub(crate) const fn must_queue(self) -> bool {
        self.needs_thought || !self.is_attended
    }
}

impl Lanes {
    pub(crate) fn new(threads: usize) -> Self {
        let room = |()| Room { shared: Semaphore::new(ROOM), reserve: Semaphore::new(RESERVE) };
        Self {
            // One more than there are threads, so that a thread that finishes has a job waiting.
            thinking: FairQueue::new(threads + 1),
            unattended: FairQueue::new(UNATTENDED_MOVES),
            rooms: [(); 2].map(room),
        }
    }

    /// Waits for a permit to make one move, unless too many wait already.
    pub(crate) async fn enter(&self, ticket: Ticket) -> Option<Permit<Group, PlayerId>> {
        let Ticket { charged_to: creator, is_attended, needs_thought } = ticket;
        let queue = if needs_thought { &self.thinking } else { &self.unattended };
        let (group, room) = (is_attended.then_some(creator), &self.rooms[usize::from(is_attended)]);
        let _in_line = match room.shared.try_acquire() {
            Ok(in_line) => in_line,
            Err(_) if queue.is_member_waiting(group, creator) => return None,
            Err(_) => room.reserve.try_acquire().ok()?,
        };
        Some(queue.acquire(group, creator).await)
    }
}

#[cfg(test)]
mod tests {
    use std::pin::Pin;
    use std::task::{Context, Poll, Waker};

    use super::*;

    type Entry = Option<Permit<Group, PlayerId>>;
    type Wait<'a> = Pin<Box<dyn Future<Output = Entry> + 'a>>;

    fn hard(creator: u8, is_attended: bool) -> Ticket {
        Ticket { charged_to: [creator; 16].into(), is_attended, needs_thought: true }
    }

    fn poll(wait: &mut Wait<'_>) -> Poll<Entry> {
        wait.as_mut().poll(&mut Context::from_waker(Waker::noop()))
    }

    /// Twelve creators with a hundred tables of bots each: who thinks, and who waits.
    fn crowded(lanes: &Lanes) -> (Vec<Permit<Group, PlayerId>>, Vec<Wait<'_>>) {
        let (mut thinking, mut waiting) = (Vec::new(), Vec::new());
        for creator in (0..12).flat_map(|creator| [creator; 100]) {
            let mut wait: Wait<'_> = Box::pin(lanes.enter(hard(creator, false)));
            match poll(&mut wait) {
                Poll::Ready(permit) => thinking.extend(permit),
                Poll::Pending => waiting.push(wait),
            }
        }
        (thinking, waiting)
    }

    #[test]
    fn every_creator_has_a_match_in_line_however_many_the_others_have() {
        let lanes = Lanes::new(1);
        let (thinking, waiting) = crowded(&lanes);
        assert_eq!((thinking.len(), waiting.len()), (2, ROOM + 10));
    }

    #[test]
    fn a_person_waits_behind_one_thought_of_all_the_matches_without_people() {
        let lanes = Lanes::new(1);
        let (thinking, _waiting) = crowded(&lanes);
        let mut reply: Wait<'_> = Box::pin(lanes.enter(hard(0, true)));
        assert!(poll(&mut reply).is_pending());
        drop(thinking);
        assert!(matches!(poll(&mut reply), Poll::Ready(Some(_))));
    }

    #[test]
    fn a_cheap_move_waits_behind_no_thought() {
        let lanes = Lanes::new(1);
        let _crowd = crowded(&lanes);
        let cheap = |is_attended| Ticket { needs_thought: false, ..hard(0, is_attended) };
        assert!(!cheap(true).must_queue());
        let mut unattended: Wait<'_> = Box::pin(lanes.enter(cheap(false)));
        assert!(matches!(poll(&mut unattended), Poll::Ready(Some(_))));
    }
}
