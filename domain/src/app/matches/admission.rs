//! Who may create or join a match: the checks that need more than the match itself.

use std::sync::Arc;

use crate::app::{Directory, Error, Guard, ListingStore, Locks, Result};
use crate::json::Invalid;
use crate::matches::{Creation, Match, Removal};
use crate::player::{Caller, PlayerId};

/// How many matches with bots one player may have created or offered that are not over.
const MAX_BOT_MATCHES: u64 = 100;
/// How many invitations from one player a guest may have unanswered. More would bury the guest's
/// own matches in listings.
const MAX_INVITATIONS: u64 = 100;

pub(crate) struct Admission {
    pub(crate) directory: Arc<Directory>,
    pub(crate) listings: Arc<dyn ListingStore>,
    /// Keeps one player's simultaneous creations from all passing the same counts.
    pub(crate) creators: Locks<PlayerId>,
}

impl Admission {
    /// Refuses a match that a guest could not join or does not want, or that its creator has too
    /// many of. The counts hold until the guard is dropped.
    pub(crate) async fn admit(&self, creation: &Creation) -> Result<Option<Guard>> {
        let creator = creation.creator;
        let seated = creation.seats.iter().filter_map(|seat| seat.player());
        let guests: Vec<_> = seated.filter(|&player| player != creator).collect();
        if !guests.is_empty() {
            self.check_guests(creation, &guests).await?;
        }
        self.reserve(creator, creation.has_bots(), &guests).await
    }

    /// Refuses a host who may have no more matches with bots, or no more invitations to one of the
    /// `guests`. The counts hold until the guard is dropped.
    pub(crate) async fn reserve(
        &self,
        host: PlayerId,
        has_bots: bool,
        guests: &[PlayerId],
    ) -> Result<Option<Guard>> {
        if !has_bots && guests.is_empty() {
            return Ok(None);
        }
        let guard = self.creators.lock(host).await;
        if has_bots && self.listings.bot_matches(host).await? >= MAX_BOT_MATCHES {
            return Err(Error::TooManyBotMatches(MAX_BOT_MATCHES));
        }
        for &guest in guests {
            if self.listings.unanswered(host, guest).await?.len() as u64 >= MAX_INVITATIONS {
                return Err(Error::TooManyInvitations(guest, MAX_INVITATIONS));
            }
        }
        Ok(Some(guard))
    }

    /// Refuses a player whom the match's creator blocks.
    pub(crate) async fn check_welcome(&self, player: PlayerId, state: &Match) -> Result<()> {
        state.admit(Caller::Player(player))?;
        self.directory.check_unblocked(player, &[state.creation().creator]).await
    }

    async fn check_guests(&self, creation: &Creation, guests: &[PlayerId]) -> Result<()> {
        if let Some(&(absent, absence)) = self.directory.absent(guests).await?.first() {
            let seat = creation.seats.iter().position(|it| it.player() == Some(absent));
            let fault = match absence {
                Removal::Erased => "there is no such player",
                Removal::Suspended => "this player is suspended",
            };
            return Err(Invalid::new(format!("seats[{}].player", seat.unwrap_or(0)), fault).into());
        }
        self.directory.check_unblocked(creation.creator, guests).await
    }
}
