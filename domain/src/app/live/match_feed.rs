//! Following one match as it happens.

use std::sync::Arc;

use crate::app::{
    Error, Matches, Presenter, Result, Scene, Session, Subscription, Topic, Topics, Touch, Update,
};
use crate::game::Seats;
use crate::matches::{Event, Match, MatchId, Seq, Sight};
use crate::time::Timestamp;

/// Opens subscriptions to matches.
pub struct MatchFeeds {
    pub(crate) matches: Arc<Matches>,
    pub(crate) presenter: Arc<Presenter>,
    pub(crate) topics: Arc<Topics>,
}

impl MatchFeeds {
    /// Subscribes to the events after `cursor`.
    pub async fn follow(
        self: &Arc<Self>,
        session: Session,
        id: MatchId,
        sight: Sight,
        cursor: Seq,
    ) -> Result<MatchFeed> {
        // Subscribing before the read leaves no gap for an event to fall into.
        let subscription = self.topics.subscribe(Topic::Match(id), session, None).await?;
        let (outage, state) = (self.presenter.outage(), self.matches.recent(id).await?);
        state.viewpoint(session.caller(), sight, Seats::NONE)?;
        Ok(MatchFeed { feeds: Arc::clone(self), subscription, sight, cursor, state, outage })
    }
}

/// One subscriber's place in a match's log.
pub struct MatchFeed {
    feeds: Arc<MatchFeeds>,
    subscription: Subscription,
    sight: Sight,
    cursor: Seq,
    /// The latest state that the feed knows, and the one at the cursor once it has caught up.
    state: Arc<Match>,
    /// The last outage whose grace the subscriber has been shown.
    outage: Timestamp,
}

impl MatchFeed {
    /// The match's last event, as far as the feed knows.
    pub fn latest(&self) -> Seq {
        self.state.seq()
    }

    /// Whether the match is over and every event has been taken.
    pub fn is_exhausted(&self) -> bool {
        self.state.status().is_over() && self.cursor >= self.latest()
    }

    /// Waits until the match has an event after the cursor, for a caller who then reads it anew.
    pub async fn wait(self) -> Result<()> {
        if self.latest() > self.cursor {
            Ok(())
        } else {
            self.subscription.wait_past(self.cursor).await
        }
    }

    /// Takes the events that came before the subscription. It replays the whole log.
    pub async fn catch_up(&mut self) -> Result<Scene> {
        let mut events = Vec::new();
        let keep = |_: &Match, it: Event| events.extend((it.seq > self.cursor).then_some(it));
        let state = self.feeds.matches.replay(self.state.id(), keep).await?;
        self.show(Update::new(state.into(), events)).await
    }

    /// Waits until there may be something to take. It is safe to cancel.
    pub async fn ready(&self) {
        self.subscription.ready().await;
    }

    /// Takes what has happened since the last call, perhaps nothing. It fails if the subscriber has
    /// lost their seat or their token, or if the log has gone back in time.
    pub async fn take(&mut self) -> Result<Vec<Scene>> {
        let mut scenes = Vec::new();
        let Some(news) = self.subscription.take().await? else {
            let update = self.read_on().await?;
            if !update.events.is_empty() || self.has_new_grace() {
                scenes.push(self.show(update).await?);
            }
            return Ok(scenes);
        };
        for (_, touch) in news {
            if let Touch::Match(touch) = touch
                && touch.seq > self.cursor
            {
                let shared = touch.update.get_or_try_init(|| self.read_on()).await?;
                let follows_on =
                    shared.events.first().is_some_and(|it| it.seq == self.cursor.next());
                let update = if follows_on { Arc::clone(shared) } else { self.read_on().await? };
                scenes.push(self.show(update).await?);
            }
        }
        if self.has_new_grace() {
            scenes.push(self.show(Update::new(Arc::clone(&self.state), Vec::new())).await?);
        }
        Ok(scenes)
    }

    fn has_new_grace(&self) -> bool {
        let (outage, state) = (self.feeds.presenter.outage(), &self.state);
        outage != self.outage
            && state.next_deadline().is_some_and(|it| it < state.grace_ends(outage))
    }

    async fn read_on(&self) -> Result<Arc<Update>> {
        let (id, mut state) = (self.state.id(), Arc::clone(&self.state));
        let events = Box::pin(self.feeds.matches.read_on(&mut state)).await?;
        let lost = || Error::Unavailable(format!("the log of match {id} has gone back in time"));
        Ok(Update::new(state, events.ok_or_else(lost)?))
    }

    async fn show(&mut self, update: Arc<Update>) -> Result<Scene> {
        let session = self.subscription.session;
        let viewpoint = update.state.viewpoint(session.caller(), self.sight, Seats::NONE)?;
        (self.cursor, self.state) = (update.state.seq(), Arc::clone(&update.state));
        // The bytes that others have rendered may be from before the latest outage.
        let scene = self.feeds.presenter.scene(session, update, viewpoint).await?;
        self.outage = scene.outage;
        Ok(scene)
    }
}
