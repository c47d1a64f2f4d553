//! Whom a player will not meet.

use std::sync::Arc;

use serde::Serialize;
use utoipa::ToSchema;

use super::account_editor::AccountEditor;
use super::retry::Author;
use super::store::Freshness;
use super::{Error, Retry, Session};
use crate::player::{Name, PlayerId, name_of};

/// A player whom the caller blocks.
#[derive(Debug, Serialize, ToSchema)]
#[schema(as = BlockedPlayer)]
pub struct Blocked {
    pub(crate) id: PlayerId,
    /// Absent if the player was erased.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) name: Option<Name>,
}

/// A player's blocks.
pub struct Blocks {
    pub(super) editor: Arc<AccountEditor>,
}

impl Blocks {
    /// Those whom the caller blocks, in the order of their ids.
    pub async fn list(&self, session: Session) -> Result<Vec<Blocked>, Error> {
        let ids = self.editor.account(session.player()?).await?.blocked;
        let players = self.editor.players.players(&ids, Freshness::Current).await?;
        Ok(ids.into_iter().map(|id| Blocked { id, name: name_of(&players, id) }).collect())
    }

    /// Keeps `other` from inviting the caller, joining their matches and being paired with them.
    pub async fn block(
        &self,
        session: Session,
        other: PlayerId,
        retry: Option<&Retry>,
    ) -> Result<(), Error> {
        let (author, about) = (Author { session, retry }, self.about(session, other).await?);
        self.editor.edit(author, about, |account| account.block(other)).await.map(drop)
    }

    /// Lifts the caller's block on `other`, if there is one.
    pub async fn unblock(
        &self,
        session: Session,
        other: PlayerId,
        retry: Option<&Retry>,
    ) -> Result<(), Error> {
        let (author, about) = (Author { session, retry }, self.about(session, other).await?);
        self.editor.edit(author, about, |account| Ok(account.unblock(other))).await.map(drop)
    }

    async fn about(
        &self,
        session: Session,
        other: PlayerId,
    ) -> Result<(PlayerId, [u8; 16]), Error> {
        let owner = session.owner()?;
        let players = self.editor.players.players(&[other], Freshness::Recent).await?;
        players.first().map(|_| (owner, *other.as_bytes())).ok_or(Error::NoSuchPlayer)
    }
}
