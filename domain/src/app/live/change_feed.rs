//! A player's changes: the latest state of each of their matches that has changed.
//!
//! A feed first asks what has changed since its cursor: the node if that is recent, and otherwise
//! the store. From then on the tail tells it of each commit, until it falls behind.

use std::mem;
use std::sync::Arc;

use async_trait::async_trait;

use crate::app::{
    ChangeCursor, ClientId, MatchTouch, Matches, Position, Presenter, RecentChanges, Result, Scene,
    Session, Subscription, Tail, Topic, Topics, Touch, Update,
};
use crate::json::Invalid;
use crate::matches::MatchId;
use crate::player::PlayerId;

/// Finds the matches that have changed, at a cost that depends on the player's own matches alone.
#[async_trait]
pub trait ChangeStore: Send + Sync {
    /// The next `limit` matches for a reader at `cursor`, in the order of their ids, and the last
    /// commit as of the same moment. It is `None` if the log does not lead through the cursor.
    ///
    /// Without an earlier position, these are the matches that are not over in which `player` has a
    /// seat or an invitation. With one, they are those of them that have changed since, and those
    /// in which the player's part has ended since.
    async fn changes(
        &self,
        player: PlayerId,
        cursor: Option<ChangeCursor>,
        limit: u32,
    ) -> Result<Option<(Position, Vec<MatchId>)>>;
}

/// Opens subscriptions to all of a player's matches.
pub struct ChangeFeeds {
    pub(crate) store: Arc<dyn ChangeStore>,
    pub(crate) matches: Arc<Matches>,
    pub(crate) presenter: Arc<Presenter>,
    pub(crate) topics: Arc<Topics>,
    pub(crate) tail: Arc<Tail>,
    pub(crate) recent: Arc<RecentChanges>,
}

impl ChangeFeeds {
    /// Subscribes to the caller's changes after `cursor`, without the answers to moves of `client`.
    pub async fn follow(
        self: &Arc<Self>,
        session: Session,
        cursor: Option<ChangeCursor>,
        client: Option<&str>,
    ) -> Result<ChangeFeed> {
        let player = session.player()?;
        let client = client.map(|name| ClientId { player, name: name.into() });
        let subscription = self.topics.subscribe(Topic::Player(player), session, client).await?;
        Ok(ChangeFeed { feeds: Arc::clone(self), player, subscription, cursor, is_behind: true })
    }
}

/// Some of a player's changes.
#[derive(Debug)]
pub struct ChangePage {
    /// Each match, with the cursor from which to go on if it is the last to be taken.
    pub items: Vec<(Scene, ChangeCursor)>,
    /// From where to go on after them all.
    pub cursor: ChangeCursor,
}

/// One subscriber's place among a player's changes.
pub struct ChangeFeed {
    feeds: Arc<ChangeFeeds>,
    player: PlayerId,
    subscription: Subscription,
    cursor: Option<ChangeCursor>,
    /// Whether there may be changes after the cursor that the subscription does not hold.
    is_behind: bool,
}

impl ChangeFeed {
    /// Waits until there may be something to take. It is safe to cancel.
    pub async fn ready(&self) {
        if !self.is_behind {
            self.subscription.ready().await;
        }
    }

    /// Takes up to `limit` changes, perhaps none, if that needs no log to be folded. Otherwise only
    /// [`ChangeFeed::read`] can go on. It fails if the caller's token has been revoked.
    pub async fn take(&mut self, limit: u32) -> Result<Option<ChangePage>> {
        let Some(ChangeCursor::At(from)) = self.cursor else { return Ok(None) };
        let was_behind = mem::replace(&mut self.is_behind, true);
        let news = self.subscription.take().await?;
        if was_behind {
            let is_cached = |id: &MatchId| self.feeds.matches.cached(*id).is_some();
            return match self.feeds.recent.of(self.player, from) {
                Some((head, ids)) if ids.len() < limit as usize && ids.iter().all(is_cached) => {
                    self.page(head, &ids, limit).await.map(Some)
                }
                _ => Ok(None),
            };
        }
        let Some(news) = news.filter(|it| it.len() <= limit as usize) else { return Ok(None) };
        let (mut items, mut reached) = (Vec::new(), from);
        for (index, (position, touch)) in news.iter().enumerate() {
            let Touch::Match(touch) = touch else { continue };
            let later = news[index + 1..].iter().filter_map(|(at, it)| match it {
                Touch::Match(it) => Some((at, it.id)),
                _ => None,
            });
            if position.number <= from.number {
                continue;
            }
            // A reader who stops within a commit must get the rest of it again.
            if later.clone().all(|(at, _)| at != position) {
                reached = *position;
            }
            if later.clone().all(|(_, id)| id != touch.id) {
                let Some(update) = self.latest(touch).await? else { return Ok(None) };
                items.push((self.show(update).await?, ChangeCursor::At(reached)));
            }
        }
        (self.cursor, self.is_behind) = (Some(ChangeCursor::At(reached)), false);
        Ok(Some(ChangePage { items, cursor: ChangeCursor::At(reached) }))
    }

    /// Reads up to `limit` changes from the store, perhaps none. It fails if the caller's token has
    /// been revoked, or if the cursor is from a history that the database has lost.
    pub async fn read(&mut self, limit: u32) -> Result<ChangePage> {
        // All that the subscription holds so far is in the store.
        self.subscription.take().await?;
        let lost =
            "the database has been restored since this cursor was given; start again without one";
        let found = self.feeds.store.changes(self.player, self.cursor, limit).await?;
        let (head, ids) = found.ok_or_else(|| Invalid::new("cursor", lost))?;
        self.feeds.tail.reach(head.number).await?;
        self.page(head, &ids, limit).await
    }

    /// Shows the next matches of a pass, which were found as of `head`.
    async fn page(&mut self, head: Position, ids: &[MatchId], limit: u32) -> Result<ChangePage> {
        let (since, began) = match self.cursor {
            None => (None, head),
            Some(ChangeCursor::At(since)) => (Some(since), head),
            Some(ChangeCursor::Within { since, began, .. }) => (since, began),
        };
        let (mut items, mut cursor) = (Vec::new(), ChangeCursor::At(began));
        for &id in ids {
            cursor = ChangeCursor::Within { since, began, after: id };
            let shown = async {
                self.show(Update::new(self.feeds.matches.recent(id).await?, Vec::new())).await
            };
            match shown.await {
                Ok(scene) => items.push((scene, cursor)),
                Err(error) if error.is_transient() => return Err(error),
                Err(error) => tracing::warn!(%id, %error, "a match is left out of a feed"),
            }
        }
        let is_last_page = ids.len() < limit as usize;
        if is_last_page {
            cursor = ChangeCursor::At(began);
            items.last_mut().into_iter().for_each(|(_, last)| *last = cursor);
        }
        // What has changed during a pass of several pages is left for the next pass.
        (self.cursor, self.is_behind) = (Some(cursor), !is_last_page || began != head);
        Ok(ChangePage { items, cursor })
    }

    /// The match as of `touch` or later, unless its log would have to be folded. An earlier read
    /// may have shown a later state than the touch has, and a feed must never go back.
    async fn latest(&self, touch: &MatchTouch) -> Result<Option<Arc<Update>>> {
        let cached = self.feeds.matches.cached(touch.id).map(|state| state.seq());
        Ok(match (touch.update.get(), cached) {
            (Some(update), None) if update.state.status().is_over() => Some(Arc::clone(update)),
            (Some(update), Some(seq)) if update.state.seq() >= seq => Some(Arc::clone(update)),
            (_, Some(_)) => {
                Some(Update::new(Box::pin(self.feeds.matches.recent(touch.id)).await?, Vec::new()))
            }
            (_, None) => None,
        })
    }

    async fn show(&self, update: Arc<Update>) -> Result<Scene> {
        let viewpoint = update.state.default_viewpoint(self.player)?;
        self.feeds.presenter.scene(self.subscription.session, update, viewpoint).await
    }
}
