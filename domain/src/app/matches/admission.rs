//! Who may create or join a match: the checks that need more than the match itself.

use super::locks::Guard;
use super::store::Freshness;
use super::{Block, Commands, Error};
use crate::json::Invalid;
use crate::matches::{Creation, MatchId, Occupant};
use crate::player::{Caller, PlayerId, name_of};

/// How many matches with bots one player may have created that are not over.
const MOST_BOT_MATCHES: u64 = 100;

/// How many invitations from one creator a guest may have unanswered. More would bury the guest's
/// own matches in listings.
const MOST_INVITATIONS: u64 = 100;

impl Commands {
    /// Refuses an invitation that its guest could not take up, or does not want.
    pub(super) async fn check_guests(&self, creation: &Creation) -> Result<(), Error> {
        let host = creation.creator;
        let guest = |seat: &Occupant| seat.player().filter(|&player| player != host);
        let guests: Vec<_> = creation.seats.iter().filter_map(guest).collect();
        if guests.is_empty() {
            return Ok(());
        }
        let players = self.matches.journal.players.players(&guests, Freshness::Current).await?;
        let suspended = self.permissions.suspended(&guests).await?;
        for (index, seat) in creation.seats.iter().enumerate() {
            let fault = match guest(seat) {
                Some(guest) if name_of(&players, guest).is_none() => "there is no such player",
                Some(guest) if suspended.contains(&guest) => "this player is suspended",
                _ => continue,
            };
            return Err(Invalid::new(format!("seats[{index}].player"), fault).into());
        }
        self.check_unblocked(host, &guests).await
    }

    /// Refuses a player whom the match's creator blocks.
    pub(super) async fn check_welcome(&self, caller: Caller, id: MatchId) -> Result<(), Error> {
        let Some(player) = caller.player() else { return Ok(()) };
        let state = self.matches.recent(id).await?;
        state.admit(caller)?;
        self.check_unblocked(player, &[state.creation().creator]).await
    }

    /// Fails if any of `others` blocks `player`.
    pub(super) async fn check_unblocked(
        &self,
        player: PlayerId,
        others: &[PlayerId],
    ) -> Result<(), Error> {
        let blocks = self.permissions.blocks_among(&[others, &[player]].concat()).await?;
        let block = blocks.into_iter().find(|block| block.blocked == player);
        block.map_or(Ok(()), |Block { blocker, .. }| Err(Error::BlockedBy(blocker)))
    }

    /// Refuses a match that its creator has too many of. The counts hold until the guard is dropped.
    pub(super) async fn check_limits(&self, creation: &Creation) -> Result<Option<Guard>, Error> {
        let creator = creation.creator;
        let seated = creation.seats.iter().filter_map(|seat| seat.player());
        let guests: Vec<_> = seated.filter(|&player| player != creator).collect();
        if creator == PlayerId::SERVER || (guests.is_empty() && !creation.has_bots()) {
            return Ok(None);
        }
        let guard = if creation.has_bots() {
            self.reserve_bots(creator).await?
        } else {
            self.creators.lock(creator).await
        };
        if let Some(invitations) = &self.invitations {
            for guest in guests {
                if invitations.unanswered(creator, guest).await? >= MOST_INVITATIONS {
                    return Err(Error::TooManyInvitations(guest, MOST_INVITATIONS));
                }
            }
        }
        Ok(Some(guard))
    }

    /// Refuses a creator who may have no more matches with bots, with a guard as above.
    pub(super) async fn reserve_bots(&self, creator: PlayerId) -> Result<Guard, Error> {
        let guard = self.creators.lock(creator).await;
        if self.listings.bot_matches(creator).await? >= MOST_BOT_MATCHES {
            return Err(Error::TooManyBotMatches(MOST_BOT_MATCHES));
        }
        Ok(guard)
    }
}
