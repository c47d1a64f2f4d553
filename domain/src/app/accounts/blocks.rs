//! Whom a player will not meet.

use serde::Serialize;
use utoipa::ToSchema;

use crate::app::{Accounts, Author, Error, Result, Session};
use crate::player::{Account, Name, PlayerId, name_of};

/// A player whom the caller blocks.
#[derive(Debug, Serialize, ToSchema)]
#[schema(as = BlockedPlayer)]
pub struct Blocked {
    id: PlayerId,
    /// Absent if the player was erased.
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<Name>,
}

impl Accounts {
    /// Those whom the caller blocks, in the order of their ids.
    pub async fn blocked(&self, session: Session) -> Result<Vec<Blocked>> {
        let ids = self.store.account(session.player()?).await?.blocked;
        let players = self.directory.players(&ids).await?;
        Ok(ids.into_iter().map(|id| Blocked { id, name: name_of(&players, id) }).collect())
    }

    /// Sets whether `other` is kept from inviting the caller, joining their matches and being
    /// paired with them. A block also declines the invitations that the caller has from them.
    pub async fn block(&self, author: Author<'_>, other: PlayerId, is_blocked: bool) -> Result<()> {
        let owner = author.session.owner()?;
        self.directory.players(&[other]).await?.first().ok_or(Error::NoSuchPlayer)?;
        let decide =
            |it: &Account| if is_blocked { it.block(other) } else { Ok(it.unblock(other)) };
        self.edit(author, owner, other.as_bytes(), decide).await?;
        // The store decides and not `is_blocked`, since this may repeat a block since lifted.
        if self.store.account(owner).await?.blocked.contains(&other) {
            self.withdrawals.decline_invitations(other, owner).await?;
        }
        Ok(())
    }
}
