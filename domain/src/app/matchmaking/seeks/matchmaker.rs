//! Turning waiting seeks into matches. Nodes may race, since each seek can be taken only once.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use super::pairing;
use crate::app::{
    Arranger, Block, Directory, Environment, Error, Locks, Outcome, Pool, Result, SeekStore,
    SeekTerms, Waiting,
};

/// The most seeks that one pass looks at.
const PASS: u32 = 256;
/// How soon players who could fill a table, but were kept apart, are tried again.
const RETRY: Duration = Duration::from_secs(1);

pub(crate) struct Matchmaker {
    pub(crate) store: Arc<dyn SeekStore>,
    pub(crate) arranger: Arc<Arranger>,
    pub(crate) directory: Arc<Directory>,
    pub(crate) environment: Environment,
    /// Spares this node from racing itself in a pool.
    pub(crate) locks: Locks<Pool>,
}

impl Matchmaker {
    pub(crate) async fn work(&self, pool: Pool) -> Result<Outcome> {
        let _guard = self.locks.lock(pool).await;
        self.pass(pool).await.map(|()| Outcome::Done)
    }

    /// Pairs a pool unless that is under way. The pool stays due if this fails.
    pub(crate) async fn try_now(&self, pool: Pool) {
        if let Some(_guard) = self.locks.try_lock(pool)
            && let Err(error) = self.pass(pool).await
        {
            tracing::debug!(%error, "seeks will be paired later");
        }
    }

    async fn pass(&self, pool: Pool) -> Result<()> {
        let now = self.environment.now();
        self.store.expire_seeks(pool, now).await?;
        let Some((terms, waiting)) = self.store.pool(pool, pairing::horizon(now), PASS).await?
        else {
            return Ok(());
        };
        let seats = usize::from(terms.players);
        let (present, blocks) = self.admissible(&waiting).await?;
        let blocked = |one: &Waiting, other: &Waiting| {
            blocks.contains(&Block { blocker: one.player, blocked: other.player })
        };
        let accepts = |one: &Waiting, other: &Waiting| {
            !blocked(one, other) && (other.has_come() || !one.expects_company(terms.join_within))
        };
        let may_meet = |one: &_, other: &_| accepts(one, other) && accepts(other, one);

        let mut left: Vec<_> = waiting.iter().collect();
        for table in pairing::tables(present, seats, now, may_meet) {
            if !self.create_match(&terms, &table).await? {
                // Another node or a cancellation got there first. The rest are still due.
                return Ok(());
            }
            left.retain(|seek| !table.contains(seek));
        }
        let players: HashSet<_> = left.iter().map(|seek| seek.player).collect();
        let could_pair = players.len() >= seats || waiting.len() == PASS as usize;
        let until = now + if could_pair { RETRY } else { Duration::MAX };
        let left: Vec<_> = left.iter().map(|seek| seek.id).collect();
        self.store.postpone(&left, now, until).await
    }

    /// The seeks of players who are neither erased nor suspended, and the blocks among them.
    async fn admissible<'a>(
        &self,
        waiting: &'a [Waiting],
    ) -> Result<(Vec<&'a Waiting>, HashSet<Block>)> {
        let ids: HashSet<_> = waiting.iter().map(|seek| seek.player).collect();
        if ids.len() < 2 {
            return Ok(Default::default());
        }
        let ids = Vec::from_iter(ids);
        let absent = self.directory.absent(&ids).await?;
        let is_present = |seek: &&Waiting| absent.iter().all(|(id, _)| *id != seek.player);
        let blocks = self.directory.blocks_among(&ids).await?;
        Ok((waiting.iter().filter(is_present).collect(), blocks.into_iter().collect()))
    }

    /// Makes a table's match, with random seats, unless one of its seeks is no longer waiting.
    async fn create_match(&self, terms: &SeekTerms, table: &[&Waiting]) -> Result<bool> {
        let draw = |&&seek: &&Waiting| Ok((self.environment.random::<8>()?, seek));
        let mut drawn = table.iter().map(draw).collect::<Result<Vec<_>, Error>>()?;
        drawn.sort_by_key(|(lot, _)| *lot);
        let seeks: Vec<_> = drawn.into_iter().map(|(_, seek)| seek).collect();
        let plan = terms.plan(seeks.iter().map(|seek| seek.player));
        let arrangement = self.arranger.draw_up(plan, terms.join_within)?;
        let is_paired = self.store.pair(&seeks, &arrangement).await?;
        if is_paired {
            self.arranger.get_or_create(arrangement.id).await?;
        }
        Ok(is_paired)
    }
}
