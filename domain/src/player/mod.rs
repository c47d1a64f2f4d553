//! Players, and how they prove who they are.

mod account;
mod app;
mod name;
mod token;

pub use account::{Account, Denial, Edit};
pub use app::{AppAccount, AppId, AppToken, UserId};
pub use name::Name;
pub(crate) use name::check_line;
pub use token::{Credential, Grant, Salt, Scope, Token, TokenHash, TokenId};

use crate::bytes::hex_bytes;

hex_bytes! {
    /// A player's id. It is public, and outlives the player's name and token.
    PlayerId, 16
}

impl PlayerId {
    /// The creator of the matches that the server arranges. It has no name and no token.
    pub(crate) const SERVER: Self = Self([0; 16]);
}

/// A player, as anyone may see them.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Player {
    /// Their id.
    pub id: PlayerId,
    /// Their name, unless they were erased.
    pub name: Option<Name>,
}

/// Finds a player's name among some that were looked up.
pub(crate) fn name_of(players: &[Player], id: PlayerId) -> Option<Name> {
    players.iter().find(|player| player.id == id)?.name.clone()
}

/// Who is asking.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Caller {
    /// Someone without a token.
    Stranger,
    /// A player.
    Player(PlayerId),
    /// The operator, who reads everything and may abort, but cannot play.
    Operator,
}

impl Caller {
    /// The caller's id, if they are a player.
    pub const fn player(self) -> Option<PlayerId> {
        if let Self::Player(id) = self { Some(id) } else { None }
    }
}
