//! Where appends wait for the writer. Each kind has a queue and a share of every commit, so a flood
//! of one kind holds up no other.

use std::future::poll_fn;
use std::iter;
use std::task::Poll;

use kharman_domain::app::{Append, Appended, Error, Occasion, Result};
use tokio::sync::{mpsc, oneshot};

/// A command of more events than this is the start of a fork.
const MAX_EVENTS_OF_A_COMMAND: usize = 8;

pub(crate) type Queued = (Append, oneshot::Sender<Result<Appended>>);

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
            Occasion::Command if append.records.len() > MAX_EVENTS_OF_A_COMMAND => Self::Fork,
            Occasion::Command => Self::Command,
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

pub(crate) struct Senders([mpsc::Sender<Queued>; Kind::ALL.len()]);

pub(crate) struct Receivers([(Kind, mpsc::Receiver<Queued>); Kind::ALL.len()]);

pub(crate) fn open() -> (Senders, Receivers) {
    let queues = Kind::ALL.map(|kind| (kind, mpsc::channel(kind.room())));
    let senders = Senders(queues.each_ref().map(|(_, (sender, _))| sender.clone()));
    (senders, Receivers(queues.map(|(kind, (_, receiver))| (kind, receiver))))
}

impl Senders {
    pub(crate) fn send(&self, queued: Queued) -> Result<()> {
        self.0[Kind::of(&queued.0) as usize].try_send(queued).map_err(|_| Error::QueueFull)
    }
}

impl Receivers {
    /// Waits for appends, until the senders are dropped.
    pub(crate) async fn next_batch(&mut self) -> Option<Vec<Queued>> {
        let mut batch = Vec::new();
        poll_fn(|context| {
            let mut are_closed = true;
            for (kind, queue) in &mut self.0 {
                are_closed &=
                    queue.poll_recv_many(context, &mut batch, kind.share()) == Poll::Ready(0);
            }
            if batch.is_empty() && !are_closed { Poll::Pending } else { Poll::Ready(()) }
        })
        .await;
        (!batch.is_empty()).then_some(batch)
    }

    pub(crate) fn drain(&mut self) -> impl Iterator<Item = Queued> {
        let queues = self.0.iter_mut();
        queues.flat_map(|(kind, queue)| iter::from_fn(|| queue.try_recv().ok()).take(kind.room()))
    }
}
