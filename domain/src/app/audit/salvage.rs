//! What a restore takes from the database that it replaces.
//!
//! A restore loses play, which cannot be helped. It must not also let a thief or an erased player
//! back in, or go on with a match whose deal has been shown to everyone.

use std::sync::Arc;

use crate::app::{
    AccountStore, Actor, AppEdit, AppStore, AuditEntry, Author, CommitLog, Environment,
    MatchJournal, MatchStore, Reason, Result, Runner, Tail, Uptime, WebhookEdit, WebhookStore,
};
use crate::matches::{Command, Match, MatchId};
use crate::player::{Account, Caller, Edit, PlayerId};
use crate::time::Timestamp;

/// How many players are compared at once.
const PAGE: usize = 64;

/// Brings a restored store, which no node serves, in line with the original, which may be damaged.
pub struct Salvage<'a, S> {
    pub restored: &'a Arc<S>,
    pub original: &'a S,
    pub environment: Environment,
}

/// What a [`Salvage`] has changed, and what it could not read.
#[derive(Debug, Default)]
pub struct Salvaged {
    pub revoked_tokens: u64,
    pub issued_tokens: u64,
    pub erased_players: u64,
    pub suspended_players: u64,
    pub aborted_matches: u64,
    pub has_unread_apps: bool,
    pub unread_players: Vec<PlayerId>,
    pub unread_matches: Vec<MatchId>,
}

impl<S: AccountStore + AppStore + WebhookStore + MatchStore + CommitLog + 'static> Salvage<'_, S> {
    /// Gives `players` the tokens and the standing that they have in the original, and aborts
    /// those of the `live` matches that are over there.
    pub async fn run(&self, players: &[PlayerId], live: &[MatchId]) -> Result<Salvaged> {
        let mut salvaged = Salvaged::default();
        self.abort_ended(live, &mut salvaged).await?;
        salvaged.has_unread_apps = self.update_apps().await?.is_none();
        for page in players.chunks(PAGE) {
            // If a page cannot be read, each of its players is tried alone.
            let later = self.original.identities(page).await.unwrap_or_default();
            for identity in self.restored.identities(page).await? {
                if !later.contains(&identity) {
                    self.update_account(identity.player.id, &mut salvaged).await?;
                }
            }
        }
        Ok(salvaged)
    }

    async fn abort_ended(&self, live: &[MatchId], salvaged: &mut Salvaged) -> Result<()> {
        let (store, environment) = (self.restored, &self.environment);
        let uptime = Uptime::new(store.clone(), Tail::new(store.clone()), environment.clone());
        let matches =
            Runner::new(MatchJournal { store: store.clone(), uptime }, environment.clone());
        for &id in live {
            let log = self.original.log(id).await.ok().flatten();
            match log.and_then(|log| log.fold(None).ok()) {
                Some(later) if later.status().is_over() => {
                    let abort = |state: &Match, _| state.decide(Caller::Operator, Command::Abort);
                    let reason =
                        Reason::fixed("it had ended before a restore, so its deal is known");
                    let author = Author { reason: Some(&reason), ..Author::SERVER };
                    match matches.change(author, id, abort).await {
                        Ok(_) => salvaged.aborted_matches += 1,
                        Err(error) if error.is_transient() => return Err(error),
                        // It is damaged in the backup, which must not cost the whole restore.
                        Err(_) => salvaged.unread_matches.push(id),
                    }
                }
                Some(_) => {}
                None => salvaged.unread_matches.push(id),
            }
        }
        Ok(())
    }

    /// Copies each app's token, its disabled flag and its webhooks' secrets from the original, and
    /// removes the webhooks that are gone there. It gives `None` if the original cannot be read.
    async fn update_apps(&self) -> Result<Option<()>> {
        let Ok(apps) = self.original.apps(None, u32::MAX).await else { return Ok(None) };
        for later in apps {
            if self.restored.app(later.id).await?.is_some_and(|it| it != later) {
                let edits = [AppEdit::Token(later.token), AppEdit::Disabled(later.is_disabled)];
                self.restored.edit_app(later.id, None, &edits, &[]).await?;
            }
            let Ok(kept) = self.original.webhooks_of(later.id).await else { return Ok(None) };
            for webhook in self.restored.webhooks_of(later.id).await? {
                let edit = match kept.iter().find(|it| it.id == webhook.id) {
                    Some(it) => WebhookEdit::Secrets(it.secrets),
                    None => WebhookEdit::Remove,
                };
                self.restored.edit_webhook(webhook.id, None, &[edit]).await?;
            }
        }
        Ok(Some(()))
    }

    async fn update_account(&self, player: PlayerId, salvaged: &mut Salvaged) -> Result<()> {
        let Ok(later) = self.original.account(player).await else {
            salvaged.unread_players.push(player);
            return Ok(());
        };
        let edits = edits(&self.restored.account(player).await?, &later, self.environment.now());
        for edit in &edits {
            match edit {
                Edit::Revoke(_) => salvaged.revoked_tokens += 1,
                Edit::Issue(_) => salvaged.issued_tokens += 1,
                Edit::Erase(_) => salvaged.erased_players += 1,
                Edit::Suspend(_) => salvaged.suspended_players += 1,
                _ => {}
            }
        }
        let reason = Reason::fixed("carried over by a restore");
        let act = (self.environment.now(), Actor::Server, Some(&reason));
        let entries = AuditEntry::of_edits(&edits, player, act);
        self.restored.edit(player, None, &|_| Ok((edits.clone(), entries.clone()))).await
    }
}

/// The edits that give `account` the tokens, suspension and erasure of `later`. New tokens are
/// copied too, since a player who has replaced a leaked one would otherwise have none.
fn edits(account: &Account, later: &Account, now: Timestamp) -> Vec<Edit> {
    if later.is_erased {
        return vec![Edit::Erase(now)];
    }
    let revoked = account.tokens.iter().filter(|it| later.token_with(it.hash).is_none());
    let issued = later.tokens.iter().filter(|it| account.token_with(it.hash).is_none());
    let standing = match (account.is_suspended, later.is_suspended) {
        (false, true) => Some(Edit::Suspend(now)),
        (true, false) => Some(Edit::Reinstate),
        _ => None,
    };
    let revocations = revoked.map(|it| Edit::Revoke(it.grant.id));
    revocations.chain(issued.cloned().map(Edit::Issue)).chain(standing).collect()
}
