//! Telling the requests that wait on this node what has been committed.
//!
//! Each subscriber has a short mailbox. One who lets it overflow is told to read the store instead,
//! so a slow subscriber holds little memory and never slows a move.

use std::collections::{HashMap, HashSet};
use std::future::poll_fn;
use std::hash::Hash;
use std::sync::Arc;
use std::task::{Poll, Waker};

use parking_lot::Mutex;

use crate::app::{ClientId, Commit, Directory, Observer, Position, Result, Session, Touch, Update};
use crate::matches::{MatchId, Seq};
use crate::player::{AppId, PlayerId};
use crate::tournament::TournamentId;

const MAX_UNREAD: usize = 32;

/// What can be subscribed to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Topic {
    Match(MatchId),
    Tournament(TournamentId),
    /// A player's matches and seeks.
    Player(PlayerId),
    Account(PlayerId),
    App(AppId),
}

/// Touches in the order of their commits. A commit's touches always come together.
pub(crate) type News = Vec<(Position, Touch)>;

/// The subscribers of this node.
pub(crate) struct Topics {
    directory: Arc<Directory>,
    registry: Mutex<Registry>,
}

#[derive(Default)]
struct Registry {
    subscribers: HashMap<Topic, HashSet<u64>>,
    mailboxes: HashMap<u64, Mailbox>,
    last_number: u64,
}

struct Mailbox {
    /// Absent once news has been lost.
    unread: Option<News>,
    waker: Option<Waker>,
    /// The program that reads it, which is not sent the answers to its own moves.
    client: Option<ClientId>,
}

impl Topics {
    pub(crate) fn new(directory: Arc<Directory>) -> Arc<Self> {
        Arc::new(Self { directory, registry: Mutex::default() })
    }

    /// Subscribes for as long as the session's token is valid.
    pub(crate) async fn subscribe(
        self: &Arc<Self>,
        topic: Topic,
        session: Session,
        client: Option<ClientId>,
    ) -> Result<Subscription> {
        let account = session.caller().player().map(Topic::Account);
        let topics: Vec<_> =
            account.into_iter().chain(session.sponsor().map(Topic::App)).chain([topic]).collect();
        let number = self.registry.lock().add(&topics, client);
        let subscription = Subscription { all: Arc::clone(self), number, topics, session };
        // The token may have been revoked just before.
        self.directory.confirm(session).await.map(|_| subscription)
    }
}

impl Registry {
    fn add(&mut self, topics: &[Topic], client: Option<ClientId>) -> u64 {
        self.last_number += 1;
        for &topic in topics {
            self.subscribers.entry(topic).or_default().insert(self.last_number);
        }
        let mailbox = Mailbox { unread: Some(Vec::new()), waker: None, client };
        self.mailboxes.insert(self.last_number, mailbox);
        self.last_number
    }

    fn deliver(&mut self, topic: Topic, at: Position, touch: &Touch, wakers: &mut Vec<Waker>) {
        let answered = touch.update().and_then(|update| update.answered.as_ref());
        for number in self.subscribers.get(&topic).into_iter().flatten() {
            let Some(mailbox) = self.mailboxes.get_mut(number) else { continue };
            if answered.is_some() && answered == mailbox.client.as_ref() {
                continue;
            }
            match &mut mailbox.unread {
                Some(unread) if unread.len() < MAX_UNREAD => unread.push((at, touch.clone())),
                unread => *unread = None,
            }
            wakers.extend(mailbox.waker.take());
        }
    }
}

impl Touch {
    /// The match after the change, if that is known without a read.
    pub(crate) fn update(&self) -> Option<&Arc<Update>> {
        if let Self::Match(touch) = self { touch.update.get() } else { None }
    }
}

impl Observer for Topics {
    fn apply(self: Arc<Self>, commit: &Commit) {
        let (mut registry, mut wakers) = (self.registry.lock(), Vec::new());
        for touch in &commit.touches {
            let (topic, players) = match touch {
                Touch::Match(touch) => (Topic::Match(touch.id), &*touch.players),
                Touch::Tournament(id, _) => (Topic::Tournament(*id), &[][..]),
                Touch::Seeks(player) => (Topic::Player(*player), &[][..]),
                Touch::Account(player) => (Topic::Account(*player), &[][..]),
                Touch::App(app) => (Topic::App(*app), &[][..]),
                Touch::Webhooks => continue,
            };
            for topic in players.iter().copied().map(Topic::Player).chain([topic]) {
                registry.deliver(topic, commit.position, touch, &mut wakers);
            }
        }
        drop(registry);
        wakers.into_iter().for_each(Waker::wake);
    }

    fn reset(&self) {
        for mailbox in self.registry.lock().mailboxes.values_mut() {
            mailbox.unread = None;
            mailbox.waker.take().into_iter().for_each(Waker::wake);
        }
    }
}

/// One request's interest in a topic, which ends when this is dropped.
pub struct Subscription {
    all: Arc<Topics>,
    number: u64,
    topics: Vec<Topic>,
    pub(crate) session: Session,
}

impl Subscription {
    /// Waits until there is something to take. It is safe to cancel.
    pub(crate) async fn ready(&self) {
        poll_fn(|context| match self.all.registry.lock().mailboxes.get_mut(&self.number) {
            Some(mailbox) if mailbox.unread.as_ref().is_some_and(Vec::is_empty) => {
                mailbox.waker = Some(context.waker().clone());
                Poll::Pending
            }
            _ => Poll::Ready(()),
        })
        .await;
    }

    /// Empties the mailbox. It gives `None` if news was lost, and fails if the token was revoked.
    pub(crate) async fn take(&self) -> Result<Option<News>> {
        let empty = |mailbox: &mut Mailbox| mailbox.unread.replace(Vec::new());
        let news = self.all.registry.lock().mailboxes.get_mut(&self.number).and_then(empty);
        let is_of_account =
            |(_, touch): &(_, Touch)| matches!(touch, Touch::Account(_) | Touch::App(_));
        if news.as_ref().is_none_or(|news| news.iter().any(is_of_account)) {
            self.all.directory.confirm(self.session).await?;
        }
        Ok(news)
    }

    /// Waits until the match or tournament has an event after `seq`, or news is lost.
    pub async fn wait_past(&self, seq: Seq) -> Result<()> {
        let is_later = |(_, touch): &(_, Touch)| match touch {
            Touch::Match(touch) => touch.seq > seq,
            Touch::Tournament(_, latest) => *latest > seq,
            _ => false,
        };
        while self.take().await?.is_some_and(|news| !news.iter().any(is_later)) {
            self.ready().await;
        }
        Ok(())
    }
}

impl Drop for Subscription {
    fn drop(&mut self) {
        let mut registry = self.all.registry.lock();
        registry.mailboxes.remove(&self.number);
        for topic in &self.topics {
            if let Some(subscribers) = registry.subscribers.get_mut(topic)
                && subscribers.remove(&self.number)
                && subscribers.is_empty()
            {
                registry.subscribers.remove(topic);
            }
        }
    }
}
