//! Where appends wait for the writer. Each kind has a queue and a share of every commit, so a flood
//! of one kind holds up no other.

use std::future::poll_fn;
use std::iter;
use std::task::Poll;

use kharman_domain::app::store::{Append, Appended, Occasion, Stored, Unavailable};
use tokio::sync::{mpsc, oneshot};

/// A command of more events than this is the start of a fork.
const MOST_EVENTS_OF_A_COMMAND: usize = 8;

pub(super) type Job = (Append, oneshot::Sender<Stored<Appended>>);

#[derive(Clone, Copy)]
enum Kind {
    Move,
    Command,
    Deadline,
    Fork,
}

impl Kind {
    const ALL: [Self; 4] = [Self::Move, Self::Command, Self::Deadline, Self::Fork];

    fn of(append: &Append) -> Self {
        match append.occasion {
            Occasion::Move => Self::Move,
            Occasion::Deadline => Self::Deadline,
            _ if append.records.len() > MOST_EVENTS_OF_A_COMMAND => Self::Fork,
            _ => Self::Command,
        }
    }

    /// The most that one commit takes.
    const fn share(self) -> usize {
        match self {
            Self::Move => 256,
            Self::Command => 16,
            // More than of commands, because each match that is created may also run out of time.
            Self::Deadline => 24,
            Self::Fork => 1,
        }
    }

    /// The most that may wait. Past it, a quick refusal beats a long wait.
    const fn room(self) -> usize {
        if let Self::Fork = self { 512 } else { 4096 }
    }
}

#[derive(Debug)]
pub(super) struct Senders([mpsc::Sender<Job>; Kind::ALL.len()]);

pub(super) struct Receivers([(Kind, mpsc::Receiver<Job>); Kind::ALL.len()]);

pub(super) fn open() -> (Senders, Receivers) {
    let queues = Kind::ALL.map(|kind| (kind, mpsc::channel(kind.room())));
    let senders = Senders(queues.each_ref().map(|(_, (sender, _))| sender.clone()));
    (senders, Receivers(queues.map(|(kind, (_, receiver))| (kind, receiver))))
}

impl Senders {
    pub(super) fn send(&self, job: Job) -> Stored<()> {
        self.0[Kind::of(&job.0) as usize].try_send(job).map_err(|_| Unavailable::queue_full())
    }
}

impl Receivers {
    /// Waits for appends, until the senders are dropped.
    pub(super) async fn next_batch(&mut self) -> Option<Vec<Job>> {
        let mut jobs = Vec::new();
        poll_fn(|context| {
            let mut are_closed = true;
            for (kind, queue) in &mut self.0 {
                are_closed &=
                    queue.poll_recv_many(context, &mut jobs, kind.share()) == Poll::Ready(0);
            }
            if jobs.is_empty() && !are_closed { Poll::Pending } else { Poll::Ready(()) }
        })
        .await;
        (!jobs.is_empty()).then_some(jobs)
    }

    pub(super) fn drain(&mut self) -> impl Iterator<Item = Job> {
        let queues = self.0.iter_mut();
        queues.flat_map(|(kind, queue)| iter::from_fn(|| queue.try_recv().ok()).take(kind.room()))
    }
}
