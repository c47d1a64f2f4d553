//! The activity feed: what happens in matches, in the order of commits.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use async_trait::async_trait;
use parking_lot::RwLock;
use tokio::sync::watch;

use crate::app::{
    ActivityCursor, ActivityItem, ActivityType, Bulletin, Commit, Directory, Labels, Notice,
    Observer, Position, Result, Session, Tail,
};
use crate::json::Invalid;
use crate::player::{AppId, Caller};
use crate::time::Timestamp;

/// How many appends and commits a node keeps, so that readers who keep up need no query.
const RECENT: usize = 8192;
/// How many appends and commits one page looks through, whether or not they are for its reader.
const MAX_SCANNED: usize = 4096;
/// How many commits are read at a time.
const COMMITS_AT_ONCE: u32 = 64;

/// The log of commits, as the activity feed reads it.
#[async_trait]
pub trait ActivityStore: Send + Sync {
    /// The commit with this number and those after it.
    async fn bulletins(&self, from: i64, limit: u32) -> Result<Vec<Bulletin>>;
}

/// Whose matches a reader is told of.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Coverage {
    Public,
    App(AppId),
    All,
}

/// Some items, and where to read on.
#[derive(Debug)]
pub struct ActivityPage {
    pub items: Vec<ActivityItem>,
    pub cursor: ActivityCursor,
    /// Whether the page stopped before the end of the log.
    pub has_more: bool,
    /// The time of the last item that the cursor has passed, whether or not it was for the reader.
    pub(crate) reached: Option<Timestamp>,
}

/// Reads the activity for requests and webhooks.
pub struct Activity {
    pub(crate) store: Arc<dyn ActivityStore>,
    pub(crate) directory: Arc<Directory>,
    pub(crate) labels: Arc<Labels>,
    pub(crate) tail: Arc<Tail>,
    pub(crate) recent: RwLock<Recent>,
    /// Wakes readers after each commit, and when the tail has lost its place.
    pub(crate) changes: watch::Sender<()>,
}

/// The last commits, without a gap.
#[derive(Default)]
pub(crate) struct Recent {
    bulletins: VecDeque<Arc<Bulletin>>,
    weight: usize,
}

impl Activity {
    /// The cursor after the last commit that this node has applied.
    pub fn now(&self) -> ActivityCursor {
        self.tail.head().position.into()
    }

    /// The next items of these `types` that the caller may see. It fails if their token has ended.
    pub async fn read(
        &self,
        session: Session,
        cursor: ActivityCursor,
        types: &[ActivityType],
        limit: usize,
    ) -> Result<ActivityPage> {
        self.directory.confirm(session).await?;
        let coverage = match (session.app(), session.caller()) {
            (_, Caller::Operator) => Coverage::All,
            (Some(app), _) => Coverage::App(app),
            _ => Coverage::Public,
        };
        self.page(coverage, cursor, types, limit).await
    }

    /// Waits until there may have been a commit after `cursor`. It is safe to cancel.
    pub async fn wait_past(&self, cursor: ActivityCursor) {
        let mut changes = self.changes.subscribe();
        let end = self.recent.read().bulletins.back().map(|it| it.position);
        if end.unwrap_or_else(|| self.tail.head().position).number <= cursor.position.number {
            changes.changed().await.ok();
        }
    }

    pub(crate) async fn page(
        &self,
        coverage: Coverage,
        cursor: ActivityCursor,
        types: &[ActivityType],
        limit: usize,
    ) -> Result<ActivityPage> {
        let mut page = ActivityPage { items: Vec::new(), cursor, has_more: true, reached: None };
        let mut scanned = 0;
        while page.has_more && page.items.len() < limit && scanned < MAX_SCANNED {
            let mut bulletins = self.bulletins(page.cursor.position).await?;
            page.has_more = bulletins.len() == COMMITS_AT_ONCE as usize;
            // The first is the cursor's own commit. It is skipped unless the cursor is inside it.
            bulletins.drain(..usize::from(page.cursor.item.is_none()));
            if let Coverage::App(_) = coverage {
                self.find_apps(&bulletins).await?;
            }
            for bulletin in &bulletins {
                scanned += bulletin.weight();
                if !page.take(bulletin, coverage, types, limit) {
                    page.has_more = true;
                    break;
                }
            }
        }
        if let Coverage::App(app) = coverage {
            self.add_own_names(app, &mut page.items).await?;
        }
        Ok(page)
    }

    /// The commit at `position`, and the next ones.
    async fn bulletins(&self, position: Position) -> Result<Vec<Arc<Bulletin>>> {
        let recent = self.recent.read().from(position);
        if let Some(recent) = recent {
            return Ok(recent);
        }
        let stored = self.store.bulletins(position.number, COMMITS_AT_ONCE).await?;
        if stored.first().is_none_or(|first| first.position != position) {
            let reason = "this server's history does not have this cursor, as after a restore from \
                a backup; start again without one";
            return Err(Invalid::new("cursor", reason).into());
        }
        Ok(stored.into_iter().map(Arc::new).collect())
    }

    async fn find_apps(&self, bulletins: &[Arc<Bulletin>]) -> Result<()> {
        let notices = bulletins.iter().flat_map(|it| &it.notices);
        let unknown: Vec<_> = notices.filter(|it| it.apps.get().is_none()).collect();
        let players: Vec<_> = unknown.iter().flat_map(|it| it.concerned()).collect();
        let found = self.directory.affiliations(&players).await?;
        let apps: HashMap<_, _> = found.into_iter().map(|(player, app, _)| (player, app)).collect();
        for notice in unknown {
            notice.apps.get_or_init(|| {
                notice.concerned().filter_map(|it| apps.get(&it).copied()).collect()
            });
        }
        Ok(())
    }

    /// Adds what only this app may see: its ids for its users, and its labels.
    async fn add_own_names(&self, app: AppId, items: &mut [ActivityItem]) -> Result<()> {
        let seats = items.iter().flat_map(|item| &item.data.seats);
        let players: Vec<_> = seats.filter_map(|seat| seat.player).collect();
        let own = self.directory.affiliations(&players).await?.into_iter().filter(|it| it.1 == app);
        let users: HashMap<_, _> =
            own.filter_map(|(player, _, user)| Some((player, user?))).collect();
        let ids: Vec<_> = items.iter().map(|item| item.data.r#match).collect();
        let labels = self.labels.all(&ids).await?;
        for ActivityItem { data, .. } in items {
            let label = labels.get(&data.r#match).filter(|label| label.app == Some(app));
            data.label = label.map(|label| Arc::clone(&label.text));
            for seat in &mut data.seats {
                seat.user = seat.player.and_then(|player| users.get(&player).cloned());
            }
        }
        Ok(())
    }
}

impl ActivityPage {
    /// Adds a commit's items to the page. It returns false if the page fills up first.
    fn take(
        &mut self,
        bulletin: &Bulletin,
        coverage: Coverage,
        types: &[ActivityType],
        limit: usize,
    ) -> bool {
        let had = self.cursor.item.filter(|_| self.cursor.position == bulletin.position);
        for (id, notice, happening) in bulletin.happenings().filter(|it| it.0.item > had) {
            if coverage.covers(notice) && types.contains(&happening.1.kind()) {
                if self.items.len() >= limit {
                    return false;
                }
                self.items.push(notice.item(id, happening));
            }
            (self.cursor, self.reached) = (id, Some(Timestamp::from_millis(notice.digest.at)));
        }
        self.cursor = bulletin.position.into();
        true
    }
}

impl Coverage {
    fn covers(self, notice: &Notice) -> bool {
        match self {
            Self::Public => notice.digest.is_public,
            Self::App(app) => notice.apps.get().is_some_and(|apps| apps.contains(&app)),
            Self::All => true,
        }
    }
}

impl Bulletin {
    const fn weight(&self) -> usize {
        self.notices.len() + 1
    }
}

impl Recent {
    fn from(&self, position: Position) -> Option<Vec<Arc<Bulletin>>> {
        let offset = position.number.checked_sub(self.bulletins.front()?.position.number)?;
        let offset = usize::try_from(offset).ok()?;
        self.bulletins.get(offset).filter(|it| it.position == position)?;
        Some(self.bulletins.range(offset..).take(COMMITS_AT_ONCE as usize).cloned().collect())
    }
}

impl Observer for Activity {
    fn apply(self: Arc<Self>, commit: &Commit) {
        let (bulletin, mut recent) = (Bulletin::from(commit), self.recent.write());
        recent.weight += bulletin.weight();
        recent.bulletins.push_back(bulletin.into());
        while recent.weight > RECENT
            && let Some(oldest) = recent.bulletins.pop_front()
        {
            recent.weight -= oldest.weight();
        }
        drop(recent);
        self.changes.send_replace(());
    }

    fn reset(&self) {
        *self.recent.write() = Recent::default();
        // Every reader looks at the store, and learns there if their cursor has been lost.
        self.changes.send_replace(());
    }
}
