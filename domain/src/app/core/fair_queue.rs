//! Fair queuing for anything that only a few may do at once.

use std::collections::{HashMap, VecDeque};
use std::hash::Hash;
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::oneshot;

/// A semaphore whose permits go round the waiting groups, and within a group round its members.
///
/// However many permits one member asks for, a member of another group waits behind at most one
/// of them. While a permit is free, anyone gets it at once.
pub struct FairQueue<Group, Member>(Arc<Mutex<Queue<Group, Member>>>);

struct Queue<Group, Member> {
    free: usize,
    waiting: Ring<Group, Ring<Member, VecDeque<oneshot::Sender<()>>>>,
}

/// A permit. Dropping it wakes the next waiter.
pub struct Permit<Group: Copy + Eq + Hash, Member: Copy + Eq + Hash> {
    queue: Arc<Mutex<Queue<Group, Member>>>,
    /// Present until the permit has been granted.
    grant: Option<oneshot::Receiver<()>>,
}

impl<Group: Copy + Eq + Hash, Member: Copy + Eq + Hash> FairQueue<Group, Member> {
    /// A queue with this many permits.
    pub fn new(permits: usize) -> Self {
        Self(Arc::new(Mutex::new(Queue { free: permits, waiting: Ring::default() })))
    }

    /// Waits for a permit. It is safe to cancel.
    pub async fn acquire(&self, group: Group, member: Member) -> Permit<Group, Member> {
        let grant = self.0.lock().join(group, member);
        let mut permit = Permit { queue: Arc::clone(&self.0), grant };
        if let Some(grant) = &mut permit.grant {
            // The permit keeps the queue alive, and with it the sender.
            grant.await.ok();
            permit.grant = None;
        }
        permit
    }

    /// Whether any member of `group` is waiting.
    pub fn is_waiting(&self, group: Group) -> bool {
        let queue = self.0.lock();
        let members = queue.waiting.lines.get(&group).into_iter().flat_map(|it| it.lines.values());
        members.flatten().any(|waiter| !waiter.is_closed())
    }

    pub(crate) fn is_member_waiting(&self, group: Group, member: Member) -> bool {
        let queue = self.0.lock();
        let line = queue.waiting.lines.get(&group).and_then(|members| members.lines.get(&member));
        line.into_iter().flatten().any(|waiter| !waiter.is_closed())
    }
}

impl<Group: Copy + Eq + Hash, Member: Copy + Eq + Hash> Queue<Group, Member> {
    fn join(&mut self, group: Group, member: Member) -> Option<oneshot::Receiver<()>> {
        if self.free > 0 {
            self.free -= 1;
            return None;
        }
        let (waiter, grant) = oneshot::channel();
        self.waiting.line(group).line(member).push_back(waiter);
        Some(grant)
    }

    fn release(&mut self) {
        while let Some(waiter) = self.next() {
            if waiter.send(()).is_ok() {
                return;
            }
        }
        self.free += 1;
    }

    fn next(&mut self) -> Option<oneshot::Sender<()>> {
        self.waiting.serve(|members| {
            let waiter = members.serve(|line| (line.pop_front(), line.is_empty()));
            (waiter, members.order.is_empty())
        })
    }
}

impl<Group: Copy + Eq + Hash, Member: Copy + Eq + Hash> Drop for Permit<Group, Member> {
    fn drop(&mut self) {
        // A wait may be given up just after its permit was granted.
        let is_granted = self.grant.take().is_none_or(|mut grant| {
            grant.close();
            grant.try_recv().is_ok()
        });
        if is_granted {
            self.queue.lock().release();
        }
    }
}

/// Lines that are served in turn. None of them is empty.
struct Ring<Key, Line> {
    order: VecDeque<Key>,
    lines: HashMap<Key, Line>,
}

impl<Key, Line> Default for Ring<Key, Line> {
    fn default() -> Self {
        Self { order: VecDeque::new(), lines: HashMap::new() }
    }
}

impl<Key: Copy + Eq + Hash, Line: Default> Ring<Key, Line> {
    fn line(&mut self, key: Key) -> &mut Line {
        self.lines.entry(key).or_insert_with(|| {
            self.order.push_back(key);
            Line::default()
        })
    }

    /// Takes from the next line. `take` also says whether that has emptied it.
    fn serve<T>(&mut self, take: impl FnOnce(&mut Line) -> (Option<T>, bool)) -> Option<T> {
        let key = self.order.pop_front()?;
        let (taken, is_empty) = take(self.lines.get_mut(&key)?);
        if is_empty {
            self.lines.remove(&key);
        } else {
            self.order.push_back(key);
        }
        taken
    }
}

#[cfg(test)]
mod tests {
    use std::pin::Pin;
    use std::task::{Context, Poll, Waker};

    use super::*;

    type Wait<'a> = Pin<Box<dyn Future<Output = Permit<char, u8>> + 'a>>;

    fn poll(wait: &mut Wait<'_>) -> Option<Permit<char, u8>> {
        match wait.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(permit) => Some(permit),
            Poll::Pending => None,
        }
    }

    fn at_once(queue: &FairQueue<char, u8>) -> Option<Permit<char, u8>> {
        poll(&mut (Box::pin(queue.acquire('z', 0)) as Wait<'_>))
    }

    fn line_up(queue: &FairQueue<char, u8>, (group, member): (char, u8)) -> Wait<'_> {
        let mut wait: Wait<'_> = Box::pin(queue.acquire(group, member));
        assert!(poll(&mut wait).is_none());
        wait
    }

    #[test]
    fn one_member_may_take_every_free_permit() {
        let queue = FairQueue::new(3);
        let permits = [(); 4].map(|()| at_once(&queue));
        assert_eq!(permits.each_ref().map(Option::is_some), [true, true, true, false]);
    }

    #[test]
    fn permits_go_round_the_groups_and_then_round_their_members() {
        let queue = FairQueue::new(1);
        let mut held = at_once(&queue);
        let arrivals = [('a', 1), ('a', 1), ('a', 1), ('a', 2), ('b', 1), ('b', 1), ('c', 1)];
        let mut waits = Vec::from(arrivals.map(|who| (who, line_up(&queue, who))));
        let mut served = Vec::new();
        while !waits.is_empty() {
            drop(held);
            let mut polled = waits.iter_mut().enumerate();
            let (index, permit) = polled.find_map(|(at, it)| Some((at, poll(&mut it.1)?))).unwrap();
            served.push(waits.remove(index).0);
            held = Some(permit);
        }
        assert_eq!(served, [('a', 1), ('b', 1), ('c', 1), ('a', 2), ('b', 1), ('a', 1), ('a', 1)]);
    }

    #[test]
    fn a_wait_that_is_given_up_neither_loses_a_permit_nor_makes_one() {
        let queue = FairQueue::new(1);
        let held = at_once(&queue);
        let [early, late] = [('a', 1), ('b', 1)].map(|who| line_up(&queue, who));
        drop(early);
        assert_eq!([queue.is_waiting('a'), queue.is_waiting('b')], [false, true]);
        drop(held);
        drop(late);
        let permits = [(); 2].map(|()| at_once(&queue));
        assert_eq!(permits.each_ref().map(Option::is_some), [true, false]);
    }
}
