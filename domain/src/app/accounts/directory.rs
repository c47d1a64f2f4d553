//! The players and tokens that a node remembers, which spares each move a read.
//!
//! The tail evicts a player whose account has changed. So answers are as fresh as the tail, and a
//! caller who needs fresher ones syncs the tail first.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::RwLock;
use quick_cache::sync::Cache;

use crate::app::{
    AccountStore, AppStore, Block, Commit, Environment, Error, Identity, Observer, Result, Session,
    Tail, Touch,
};
use crate::matches::Removal;
use crate::player::{AppAccount, AppId, Caller, Player, PlayerId, Scope, TokenHash, UserId};

/// The most players that a node remembers, and the most tokens.
const CAPACITY: usize = 131_072;
const APPS: usize = 4096;

/// Whose a token is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Holder {
    Operator,
    Player(PlayerId),
    App(AppId),
}

/// Tells whose a token is, and what players are called.
pub struct Directory {
    store: Arc<dyn AccountStore>,
    app_store: Arc<dyn AppStore>,
    tail: Arc<Tail>,
    environment: Environment,
    operator: Option<TokenHash>,
    identities: Cache<PlayerId, Arc<Identity>>,
    apps: Cache<AppId, Arc<AppAccount>>,
    /// Whose each token was when it was last seen. It may have been revoked since.
    holders: Cache<TokenHash, Holder>,
    /// The same for apps' users, who may have been erased since.
    users: Cache<(AppId, UserId), PlayerId>,
    /// Counts changes to accounts. A read is not cached if the count rose while it ran.
    changes: RwLock<u64>,
}

impl Directory {
    pub(crate) fn new<S: AccountStore + AppStore + 'static>(
        store: &Arc<S>,
        tail: Arc<Tail>,
        environment: Environment,
        operator: Option<TokenHash>,
    ) -> Arc<Self> {
        Arc::new(Self {
            store: store.clone(),
            app_store: store.clone(),
            tail,
            environment,
            operator,
            identities: Cache::new(CAPACITY),
            apps: Cache::new(APPS),
            holders: Cache::new(CAPACITY),
            users: Cache::new(CAPACITY),
            changes: RwLock::default(),
        })
    }

    /// Whose `token` was when this node last saw it. The answer needs no query and may be stale, so
    /// use it to charge limits and never to grant access.
    pub fn last_holder(&self, token: TokenHash) -> Option<Holder> {
        if self.operator == Some(token) { Some(Holder::Operator) } else { self.holders.get(&token) }
    }

    /// The same for an app's user.
    pub fn last_player(&self, app: AppId, user: &UserId) -> Option<PlayerId> {
        self.users.get(&(app, user.clone()))
    }

    /// Finds whose token this is, and with an app's token its `user`. The answer is good only for a
    /// command whose append checks the token again; anything else must call
    /// [`Directory::authorize`] too.
    pub async fn authenticate(&self, token: TokenHash, user: Option<&UserId>) -> Result<Session> {
        let session = self.identify(token, user).await?;
        // The suspension may have been lifted. No append will check, so sync before refusing.
        if session.permit(Scope::Play) == Err(Error::Suspended) {
            Box::pin(self.tail.sync()).await?;
            return Box::pin(self.identify(token, user)).await;
        }
        Ok(session)
    }

    /// How long the session's token has left, if it expires.
    pub fn time_left(&self, session: Session) -> Option<Duration> {
        Some(session.pass?.expires_at?.since(self.environment.now()))
    }

    /// Fails unless the session may do what needs `scope`, as of now.
    pub async fn authorize(&self, session: Session, scope: Scope) -> Result<()> {
        if session.pass.is_some() {
            self.tail.sync().await?;
        }
        self.confirm(session).await?.permit(scope)
    }

    /// The session as the tail now knows it. It fails if the token has been revoked.
    pub(crate) async fn confirm(&self, session: Session) -> Result<Session> {
        let Some(token) = session.token() else { return Ok(session) };
        let holder = self.look_up(token).await?;
        match session.caller().player().filter(|_| session.app().is_some()) {
            Some(player) => {
                let acting = self.read(&[player], |user| holder.acting_as(user)).await?;
                acting.into_iter().flatten().next().ok_or(Error::UnknownUser)
            }
            None => Ok(holder),
        }
    }

    /// For each of `ids` who is an app's user: their id, the app, and its id for them.
    pub(crate) async fn affiliations(
        &self,
        ids: &[PlayerId],
    ) -> Result<Vec<(PlayerId, AppId, Option<UserId>)>> {
        let pick = |it: &Identity| it.app.clone().map(|(app, user)| (it.player.id, app, user));
        Ok(self.read(ids, pick).await?.into_iter().flatten().collect())
    }

    /// Those of `ids` that exist, with their names.
    pub(crate) async fn players(&self, ids: &[PlayerId]) -> Result<Vec<Player>> {
        self.tail.reach_accounts().await?;
        self.read(ids, |identity| identity.player.clone()).await
    }

    /// Like [`Directory::players`], as of now.
    pub(crate) async fn current_players(&self, ids: &[PlayerId]) -> Result<Vec<Player>> {
        self.tail.sync().await?;
        self.players(ids).await
    }

    /// A player as they are now.
    pub(crate) async fn identity(&self, id: PlayerId) -> Result<Identity> {
        self.store.identities(&[id]).await?.pop().ok_or(Error::NoSuchPlayer)
    }

    /// Those of `ids` who can take no seat now, in order. One who never was counts as erased.
    pub(crate) async fn absent(&self, ids: &[PlayerId]) -> Result<Vec<(PlayerId, Removal)>> {
        let identities = self.store.identities(ids).await?;
        let absence = |&id: &PlayerId| match identities.iter().find(|it| it.player.id == id) {
            Some(it) if it.player.name.is_some() => {
                it.is_suspended.then_some((id, Removal::Suspended))
            }
            _ => Some((id, Removal::Erased)),
        };
        Ok(ids.iter().filter_map(absence).collect())
    }

    pub(crate) async fn blocks_among(&self, players: &[PlayerId]) -> Result<Vec<Block>> {
        self.store.blocks_among(players).await
    }

    /// Fails if any of `others` blocks `player`.
    pub(crate) async fn check_unblocked(
        &self,
        player: PlayerId,
        others: &[PlayerId],
    ) -> Result<()> {
        let blocks = self.blocks_among(&[others, &[player]].concat()).await?;
        let block = blocks.into_iter().find(|block| block.blocked == player);
        block.map_or(Ok(()), |Block { blocker, .. }| Err(Error::BlockedBy(blocker)))
    }

    async fn identify(&self, token: TokenHash, user: Option<&UserId>) -> Result<Session> {
        let session = if self.operator == Some(token) {
            Session::trusted(Caller::Operator)
        } else {
            self.look_up(token).await?
        };
        let Some(user) = user else { return Ok(session) };
        let app = session.app().ok_or(Error::UnknownUser)?;
        let known = self.last_player(app, user).and_then(|player| self.identities.get(&player));
        if let Some(acting) = known.and_then(|identity| session.acting_as(&identity)) {
            return Ok(acting);
        }
        let changes = *self.changes.read();
        let identity = self.store.user(app, user).await?.ok_or(Error::UnknownUser)?;
        self.users.insert((app, user.clone()), identity.player.id);
        let acting = session.acting_as(&identity).ok_or(Error::UnknownUser);
        self.keep(changes, identity);
        acting
    }

    async fn look_up(&self, token: TokenHash) -> Result<Session> {
        let known = match self.holders.get(&token) {
            Some(Holder::Player(id)) => {
                self.identities.get(&id).and_then(|it| Session::of(token, &it))
            }
            Some(Holder::App(id)) => self.apps.get(&id).and_then(|it| Session::of_app(token, &it)),
            _ => None,
        };
        let session = if known.is_some() { known } else { Box::pin(self.load(token)).await? };
        let session = session.filter(|&it| self.time_left(it).is_none_or(|left| !left.is_zero()));
        session.ok_or_else(|| {
            self.holders.remove(&token);
            Error::Unauthorized
        })
    }

    async fn load(&self, token: TokenHash) -> Result<Option<Session>> {
        let changes = *self.changes.read();
        if let Some(identity) = self.store.holder(token).await? {
            self.holders.insert(token, Holder::Player(identity.player.id));
            let session = Session::of(token, &identity);
            self.keep(changes, identity);
            return Ok(session);
        }
        let Some(app) = self.app_store.app_holding(token).await? else { return Ok(None) };
        self.holders.insert(token, Holder::App(app.id));
        let (session, changes_now) = (Session::of_app(token, &app), self.changes.read());
        if *changes_now == changes {
            self.apps.insert(app.id, app.into());
        }
        Ok(session)
    }

    async fn read<T>(&self, ids: &[PlayerId], pick: impl Fn(&Identity) -> T) -> Result<Vec<T>> {
        let (mut found, mut unknown) = (Vec::with_capacity(ids.len()), Vec::new());
        for id in ids {
            match self.identities.get(id) {
                Some(identity) => found.push(pick(&identity)),
                None => unknown.push(*id),
            }
        }
        if !unknown.is_empty() {
            unknown.sort_unstable();
            unknown.dedup();
            let changes = *self.changes.read();
            for identity in self.store.identities(&unknown).await? {
                found.push(pick(&identity));
                self.keep(changes, identity);
            }
        }
        Ok(found)
    }

    fn keep(&self, changes_before_read: u64, identity: Identity) {
        let changes = self.changes.read();
        if *changes == changes_before_read {
            self.identities.insert(identity.player.id, identity.into());
        }
    }
}

impl Observer for Directory {
    fn apply(self: Arc<Self>, commit: &Commit) {
        for touch in &commit.touches {
            match touch {
                Touch::Account(player) => {
                    *self.changes.write() += 1;
                    self.identities.remove(player);
                }
                // Its users' tokens may have ended too. Only the operator causes this, so it is
                // rare enough to clear everything.
                Touch::App(_) => self.reset(),
                _ => {}
            }
        }
    }

    fn reset(&self) {
        *self.changes.write() += 1;
        self.identities.clear();
        self.apps.clear();
    }
}
