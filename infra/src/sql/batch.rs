//! One transaction for many appends, in which a loser fails alone.
//!
//! Locks are taken in one order: retry keys, then first events, then what only the winner of a
//! first event touches, and last the finishing counter.

use std::collections::{BTreeSet, HashSet};

use kharman_domain::app::store::{Append, Appended, Claim, RetryKey};
use kharman_domain::matches::{MatchId, Record, Seq};

use super::connection::Connection;
use super::database::Database;
use super::error::Result;
use super::listings;
use super::players::Roster;
use super::statement::{Param, Statement, params, sql};

const INSERT_EVENTS: &str = "INSERT INTO events (match_id, seq, at, data, hash) VALUES";

/// Writes `appends`, which are sorted by match, and tells how each came out.
pub(super) async fn commit(
    database: &Database,
    roster: &Roster,
    appends: &[Append],
) -> Result<Vec<Appended>> {
    let outcomes = vec![Appended::Stored; appends.len()];
    let mut batch = Batch { transaction: database.begin_batch().await?, appends, outcomes };
    batch.check_tokens(roster).await?;
    batch.claim_keys().await?;
    batch.race_for_first_events().await?;
    batch.release_losers_keys().await?;
    batch.write_the_rest().await?;
    batch.publish().await?;
    batch.transaction.commit().await?;
    Ok(batch.outcomes)
}

struct Batch<'a> {
    transaction: Connection,
    appends: &'a [Append],
    /// `Stored` until a step finds otherwise.
    outcomes: Vec<Appended>,
}

impl<'a> Batch<'a> {
    fn with_outcome(&self, wanted: Appended) -> impl Iterator<Item = &'a Append> + Clone {
        let all = self.appends.iter().zip(&self.outcomes);
        all.filter(move |(_, outcome)| **outcome == wanted).map(|(append, _)| append)
    }

    fn standing(&self) -> impl Iterator<Item = &'a Append> + Clone {
        self.with_outcome(Appended::Stored)
    }

    fn strike(&mut self, verdict: Appended, mut has_lost: impl FnMut(&Append) -> bool) {
        for (append, outcome) in self.appends.iter().zip(&mut self.outcomes) {
            if *outcome == Appended::Stored && has_lost(append) {
                *outcome = verdict;
            }
        }
    }

    async fn check_tokens(&mut self, roster: &Roster) -> Result<()> {
        let tokens = self.appends.iter().filter_map(|append| append.token).collect();
        let revoked = roster.revoked(&mut self.transaction, tokens).await?;
        self.strike(Appended::TokenRevoked, |it| it.token.is_some_and(|t| revoked.contains(&t)));
        Ok(())
    }

    async fn claim_keys(&mut self) -> Result<()> {
        let mut claims: Vec<_> = self.standing().filter_map(|it| it.claim.as_ref()).collect();
        claims.sort_by_key(|(key, _)| key);
        let inserts = Statement::for_rows(
            "INSERT INTO retry_keys (owner, name, fingerprint, match_id, seq, seat) VALUES",
            claims.into_iter().map(|(key, claim)| claim_row(key, claim)),
            "ON CONFLICT DO NOTHING RETURNING owner, name",
        );
        let rows = self.transaction.fetch_each(inserts).await?;
        let claimed = rows.iter().map(|row| Ok((row.get(0)?, row.get(1)?)));
        let mut claimed: BTreeSet<(String, String)> = claimed.collect::<Result<_>>()?;
        // Removing gives a key that is in the batch twice to the first, as the insert did.
        self.strike(Appended::KeyTaken, |append| {
            append.claim.iter().any(|(key, _)| !claimed.remove(&(owner(key), key.key.clone())))
        });
        Ok(())
    }

    /// The primary key picks the winner, who then owns every later `seq` too.
    async fn race_for_first_events(&mut self) -> Result<()> {
        let firsts = self.standing().filter_map(|it| Some(event_row(it.id, it.records.first()?)));
        let tail = "ON CONFLICT DO NOTHING RETURNING match_id, seq";
        let inserts = Statement::for_rows(INSERT_EVENTS, firsts, tail);
        let rows = self.transaction.fetch_each(inserts).await?;
        if rows.len() < self.standing().count() {
            let won = rows.iter().map(|row| Ok((row.parse(0)?, row.number(1)?)));
            let mut won: HashSet<(MatchId, Seq)> = won.collect::<Result<_>>()?;
            self.strike(Appended::Conflict, |append| {
                append.records.first().is_none_or(|first| !won.remove(&(append.id, first.seq)))
            });
        }
        Ok(())
    }

    async fn release_losers_keys(&mut self) -> Result<()> {
        let claims = self.with_outcome(Appended::Conflict).filter_map(|it| it.claim.as_ref());
        let release = |(key, _): &(RetryKey, Claim)| {
            sql(
                "DELETE FROM retry_keys WHERE owner = ? AND name = ?",
                params![owner(key), &*key.key],
            )
        };
        let deletes = claims.map(release).collect();
        self.transaction.fetch_each(deletes).await.map(drop)
    }

    async fn write_the_rest(&mut self) -> Result<()> {
        let statements = {
            let winners = self.standing();
            let later = |it: &'a Append| it.records.iter().skip(1).map(|r| event_row(it.id, r));
            let secret = |it: &Append| Some(params![it.id, it.secret?.as_bytes()]);
            let mut all = Statement::for_rows(INSERT_EVENTS, winners.clone().flat_map(later), "");
            let head = "INSERT INTO secrets (match_id, secret) VALUES";
            all.extend(Statement::for_rows(head, winners.clone().filter_map(secret), ""));
            all.extend(listings::updates(&winners.collect::<Vec<_>>())?);
            all
        };
        self.transaction.fetch_each(statements).await.map(drop)
    }

    /// The counter's row stays locked until the commit, so places become visible in order.
    async fn publish(&mut self) -> Result<()> {
        let finished: Vec<_> =
            self.standing().filter_map(|it| Some((it.id, it.publish?))).collect();
        let Ok(count @ 1..) = i64::try_from(finished.len()) else { return Ok(()) };
        let take = "UPDATE counters SET value = value + ? WHERE name = 'finishes' RETURNING value";
        let last = self.transaction.integer(sql(take, params![count])).await?;
        let rows = (last - count + 1..).zip(finished).map(|(at, (id, game))| params![at, id, game]);
        let head = "INSERT INTO finishes (place, match_id, game) VALUES";
        self.transaction.fetch_each(Statement::for_rows(head, rows, "")).await.map(drop)
    }
}

fn event_row(id: MatchId, record: &Record) -> [Param; 5] {
    params![id, record.seq, record.at, &*record.data, record.hash.as_bytes()]
}

fn claim_row(key: &RetryKey, claim: &Claim) -> [Param; 6] {
    let seat = Param::Int(claim.seat.map(|seat| u8::from(seat).into()));
    params![owner(key), &*key.key, claim.fingerprint.as_bytes(), claim.id, claim.seq, seat]
}

pub(super) fn owner(key: &RetryKey) -> String {
    key.owner.map_or_else(|| "operator".to_owned(), |player| player.to_string())
}
