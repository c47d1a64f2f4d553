//! The players and tokens that a node remembers, which spares each move a read.
//!
//! The tail makes it forget a player whose account has changed. So an answer is as new as the tail,
//! and whoever needs it newer syncs the tail first.

use std::sync::Arc;

use parking_lot::RwLock;
use quick_cache::sync::Cache;

use crate::app::{
    AccountStore, Block, Commit, Error, Identity, Observer, Result, Session, Tail, Touch,
};
use crate::matches::Removal;
use crate::player::{Caller, Player, PlayerId, Scope, TokenHash};

/// The most players that a node remembers. It remembers twice as many tokens.
const CAPACITY: usize = 32_768;

/// Tells whose a token is, and what players are called.
pub struct Directory {
    store: Arc<dyn AccountStore>,
    tail: Arc<Tail>,
    operator: Option<TokenHash>,
    identities: Cache<PlayerId, Arc<Identity>>,
    /// Whose each token was when it was last seen. It may have been revoked since.
    holders: Cache<TokenHash, PlayerId>,
    /// Counts changes to accounts. A read that a change has overtaken is not kept.
    changes: RwLock<u64>,
}

impl Directory {
    pub(crate) fn new(
        store: Arc<dyn AccountStore>,
        tail: Arc<Tail>,
        operator: Option<TokenHash>,
    ) -> Arc<Self> {
        let (identities, holders) = (Cache::new(CAPACITY), Cache::new(2 * CAPACITY));
        Arc::new(Self { store, tail, operator, identities, holders, changes: RwLock::default() })
    }

    /// Who last used `token` here. It needs no query, and says who pays but never who is let in.
    pub fn last_holder(&self, token: TokenHash) -> Option<Caller> {
        if self.operator == Some(token) {
            return Some(Caller::Operator);
        }
        self.holders.get(&token).map(Caller::Player)
    }

    /// Finds whose token this is. The answer is good only for a command whose append checks the
    /// token again; anything else must call [`Directory::authorize`] too.
    pub async fn authenticate(&self, token: TokenHash) -> Result<Session> {
        if self.operator == Some(token) {
            return Ok(Session::trusted(Caller::Operator));
        }
        let session = self.look_up(token).await?;
        // A suspension may have been lifted, and a refused request makes no append to show that.
        if session.permit(Scope::Play) == Err(Error::Suspended) {
            Box::pin(self.tail.sync()).await?;
            return self.look_up(token).await;
        }
        Ok(session)
    }

    /// Fails unless the session may do what needs `scope`, as of now.
    pub async fn authorize(&self, session: Session, scope: Scope) -> Result<()> {
        if session.token.is_some() {
            self.tail.sync().await?;
        }
        self.confirm(session).await?.permit(scope)
    }

    /// The session as the tail now knows it. It fails if the token has been revoked.
    pub(crate) async fn confirm(&self, session: Session) -> Result<Session> {
        match session.token {
            Some(token) => self.look_up(token).await,
            None => Ok(session),
        }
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

    async fn look_up(&self, token: TokenHash) -> Result<Session> {
        let known = self.holders.get(&token).and_then(|player| self.identities.get(&player));
        if let Some(session) = known.and_then(|identity| Session::of(token, &identity)) {
            return Ok(session);
        }
        let changes = *self.changes.read();
        let Some(identity) = self.store.holder(token).await? else {
            self.holders.remove(&token);
            return Err(Error::Unauthorized);
        };
        self.holders.insert(token, identity.player.id);
        let session = Session::of(token, &identity).ok_or(Error::Unauthorized);
        self.keep(changes, identity);
        session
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
            if let Touch::Account(player) = touch {
                *self.changes.write() += 1;
                self.identities.remove(player);
            }
        }
    }

    fn reset(&self) {
        *self.changes.write() += 1;
        self.identities.clear();
    }
}
