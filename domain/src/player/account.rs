//! All that is kept about one player, and how it may change.

use super::{Credential, Name, PlayerId, Scope, TokenHash, TokenId};
use crate::time::Timestamp;

/// The most tokens of one player.
const MAX_TOKENS: usize = 20;
/// The most players that one player blocks.
const MAX_BLOCKS: usize = 1000;

/// A player's tokens, blocks and standing.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Account {
    pub id: PlayerId,
    /// The token of the player's app, unless they have none or it is disabled.
    pub app_token: Option<TokenHash>,
    pub is_erased: bool,
    pub is_suspended: bool,
    /// Oldest first.
    pub tokens: Vec<Credential>,
    /// In the order of their ids.
    pub blocked: Vec<PlayerId>,
}

/// A change to an [`Account`].
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Edit {
    Issue(Credential),
    Revoke(TokenId),
    /// A token that has run out is forgotten.
    Expire(TokenId),
    Block(PlayerId),
    Unblock(PlayerId),
    Rename(Name),
    /// The player's withdrawal falls due with it, at this time.
    Suspend(Timestamp),
    /// Any withdrawal that is still due is dropped with it.
    Reinstate,
    /// The name, the tokens and the blocks go, and the id stays. A withdrawal falls due at this time.
    Erase(Timestamp),
}

/// Why an account stays as it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Denial {
    #[error("you have no such token; check the id")]
    NoSuchToken,
    #[error("this is your last `full` token; make another before you revoke it")]
    LastFullToken,
    #[error("you have {MAX_TOKENS} tokens; revoke one first")]
    TooManyTokens,
    #[error("you block {MAX_BLOCKS} players; unblock one first")]
    TooManyBlocks,
    #[error("you cannot block yourself")]
    OwnBlock,
    #[error("this player is erased, and can have no name or token again")]
    Erased,
}

impl Account {
    pub(crate) fn token_with(&self, hash: TokenHash) -> Option<&Credential> {
        self.tokens.iter().find(|token| token.hash == hash)
    }

    /// A token and all that descend from it, without `spared` and its own descendants.
    pub(crate) fn family_of(&self, id: TokenId, spared: Option<TokenId>) -> Vec<TokenId> {
        let mut family = vec![id];
        // A token is younger than the one that made it.
        for Credential { grant, .. } in &self.tokens {
            if Some(grant.id) != spared && grant.made_by.is_some_and(|it| family.contains(&it)) {
                family.push(grant.id);
            }
        }
        family
    }

    pub(crate) fn token(&self, id: TokenId) -> Option<&Credential> {
        self.tokens.iter().find(|token| token.grant.id == id)
    }

    pub(crate) fn issue(&self, token: Credential) -> Result<Vec<Edit>, Denial> {
        if self.tokens.len() >= MAX_TOKENS {
            return Err(Denial::TooManyTokens);
        }
        Ok(vec![Edit::Issue(token)])
    }

    /// Adds a token that an app lends. Expired ones are dropped, and at the limit so is the oldest.
    pub(crate) fn lend(&self, token: Credential, now: Timestamp) -> Vec<Edit> {
        let lent = self.tokens.iter().filter_map(|it| Some((it.grant.id, it.grant.expires_at?)));
        let (expired, valid): (Vec<_>, Vec<_>) = lent.partition(|&(_, end)| end <= now);
        let oldest = valid.first().filter(|_| valid.len() >= MAX_TOKENS);
        let expiries = expired.iter().map(|&(id, _)| Edit::Expire(id));
        expiries
            .chain(oldest.map(|&(id, _)| Edit::Revoke(id)))
            .chain([Edit::Issue(token)])
            .collect()
    }

    /// The operator may issue a token beyond the limit, since a thief may have filled the account.
    pub(crate) fn recover(&self, token: Credential) -> Result<Vec<Edit>, Denial> {
        if self.is_erased { Err(Denial::Erased) } else { Ok(vec![Edit::Issue(token)]) }
    }

    pub(crate) fn revoke(&self, ids: Vec<TokenId>) -> Result<Vec<Edit>, Denial> {
        if ids.iter().any(|&id| self.token(id).is_none()) {
            return Err(Denial::NoSuchToken);
        }
        if !self
            .tokens
            .iter()
            .any(|it| !ids.contains(&it.grant.id) && it.grant.scope == Scope::Full)
        {
            return Err(Denial::LastFullToken);
        }
        Ok(ids.into_iter().map(Edit::Revoke).collect())
    }

    pub(crate) fn block(&self, other: PlayerId) -> Result<Vec<Edit>, Denial> {
        if other == self.id {
            Err(Denial::OwnBlock)
        } else if self.blocked.contains(&other) {
            Ok(Vec::new())
        } else if self.blocked.len() >= MAX_BLOCKS {
            Err(Denial::TooManyBlocks)
        } else {
            Ok(vec![Edit::Block(other)])
        }
    }

    pub(crate) fn unblock(&self, other: PlayerId) -> Vec<Edit> {
        self.blocked.contains(&other).then_some(Edit::Unblock(other)).into_iter().collect()
    }

    /// What the operator asks for. Whatever is absent stays as it is.
    pub(crate) fn moderate(
        &self,
        name: Option<&Name>,
        suspended: Option<bool>,
        now: Timestamp,
    ) -> Result<Vec<Edit>, Denial> {
        if self.is_erased && name.is_some() {
            return Err(Denial::Erased);
        }
        let standing = suspended.filter(|&wanted| wanted != self.is_suspended);
        let standing = standing.map(|it| if it { Edit::Suspend(now) } else { Edit::Reinstate });
        Ok(name.cloned().map(Edit::Rename).into_iter().chain(standing).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::player::Grant;

    fn token(number: u8, scope: Scope) -> Credential {
        let grant = Grant {
            id: [number; 16].into(),
            name: Name::fixed("spare"),
            scope,
            made_by: None,
            expires_at: None,
        };
        Credential { grant, hash: [number; 32].into(), salt: None }
    }

    fn holding(scopes: &[Scope]) -> Account {
        let tokens = (0..).zip(scopes).map(|(number, &scope)| token(number, scope)).collect();
        Account {
            id: [7; 16].into(),
            app_token: None,
            is_erased: false,
            is_suspended: false,
            tokens,
            blocked: Vec::new(),
        }
    }

    #[test]
    fn any_token_but_the_last_full_one_can_be_revoked() {
        let id = |number| TokenId::from([number; 16]);
        let account = holding(&[Scope::Full, Scope::Play]);
        assert_eq!(account.revoke(vec![id(0)]), Err(Denial::LastFullToken));
        assert_eq!(account.revoke(vec![id(1)]), Ok(vec![Edit::Revoke(id(1))]));
        assert_eq!(account.revoke(vec![id(2)]), Err(Denial::NoSuchToken));
        assert_eq!(holding(&[Scope::Full; 2]).revoke(vec![id(0)]), Ok(vec![Edit::Revoke(id(0))]));
    }

    #[test]
    fn only_the_operator_issues_a_token_past_the_limit() {
        let (crowded, new) = (holding(&[Scope::Full; MAX_TOKENS]), token(99, Scope::Full));
        assert_eq!(crowded.issue(new.clone()), Err(Denial::TooManyTokens));
        assert_eq!(crowded.recover(new.clone()), Ok(vec![Edit::Issue(new)]));
    }

    #[test]
    fn a_full_list_of_blocks_takes_no_more_but_allows_a_repeat() {
        let player = |number: usize| PlayerId::from((number as u128).to_be_bytes());
        let account = Account { blocked: (0..MAX_BLOCKS).map(player).collect(), ..holding(&[]) };
        assert_eq!(account.block(player(0)), Ok(Vec::new()));
        assert_eq!(account.block(player(MAX_BLOCKS)), Err(Denial::TooManyBlocks));
    }
}
