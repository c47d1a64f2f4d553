//! Seeking, reading and cancelling seeks.

use std::sync::Arc;
use std::time::Duration;

use crate::app::{
    Answer, Arranger, Author, Demand, Environment, Error, Matchmaker, NewSeek, Pool, ProjectionId,
    RatingStore, Result, RetryKeys, Seek, SeekId, SeekStatus, SeekStore, SeekTerms, Session, Topic,
    Topics, Waiting,
};
use crate::json::Invalid;
use crate::player::{PlayerId, Scope};
use crate::registry::GameId;
use crate::stats::Rating;
use crate::time::Timestamp;

/// The most seeks of one player that are waiting, or whose match is.
const MAX_SEEKS: u32 = 8;
const LONGEST_SEEK: Duration = Duration::from_hours(24);
/// Whoever fails to join this many matches within this time waits until the first is that old.
const NO_SHOWS: (u32, Duration) = (3, Duration::from_mins(10));

/// Players' wishes for a match with whoever comes.
pub struct Seeks {
    pub(crate) store: Arc<dyn SeekStore>,
    pub(crate) matchmaker: Arc<Matchmaker>,
    pub(crate) arranger: Arc<Arranger>,
    pub(crate) retry_keys: Arc<RetryKeys>,
    pub(crate) topics: Arc<Topics>,
    pub(crate) environment: Environment,
    pub(crate) ratings: Arc<dyn RatingStore>,
}

impl Seeks {
    /// Seeks a match for at most `lifetime`. A retry gets the same seek, as it now stands.
    pub async fn open(
        &self,
        author: Author<'_>,
        terms: SeekTerms,
        lifetime: Duration,
    ) -> Result<Seek> {
        let id = match self.add(author, terms, lifetime).await {
            Ok((id, pool)) => {
                self.matchmaker.try_now(pool).await;
                id
            }
            Err(failure) => self.retry_keys.recall(author, None, failure).await?.subject.into(),
        };
        self.get(author.session, id).await
    }

    /// One of the caller's seeks.
    pub async fn get(&self, session: Session, id: SeekId) -> Result<Seek> {
        let seek = self.store.seek(session.player()?, id).await?.ok_or(Error::NoSuchSeek)?;
        if let Some(id) = seek.match_id {
            // The node that paired it may not have got as far as creating the match.
            match self.arranger.get_or_create(id).await {
                Ok(_) | Err(Error::Damaged(..)) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(seek)
    }

    /// Waits until one of the caller's seeks is no longer waiting. It is safe to cancel.
    pub async fn wait_until_closed(&self, session: Session, id: SeekId) -> Result<()> {
        let player = session.player()?;
        let subscription = self.topics.subscribe(Topic::Player(player), session, None).await?;
        while self.store.seek(player, id).await?.is_some_and(|it| it.status == SeekStatus::Waiting)
        {
            subscription.ready().await;
            subscription.take().await?;
        }
        Ok(())
    }

    /// Cancels one of the caller's seeks if it is waiting, and shows how it stands.
    pub async fn cancel(&self, session: Session, id: SeekId) -> Result<Seek> {
        session.permit(Scope::Play)?;
        self.store.cancel_seeks(session.player()?, Some(id)).await?;
        self.get(session, id).await
    }

    /// Up to `limit` terms that are being sought, the most sought first, after those `skipped`.
    pub async fn demand(
        &self,
        game: Option<GameId>,
        skipped: u32,
        limit: u32,
    ) -> Result<Vec<Demand>> {
        self.store.demand(game, self.environment.now(), skipped, limit).await
    }

    async fn add(
        &self,
        author: Author<'_>,
        terms: SeekTerms,
        lifetime: Duration,
    ) -> Result<(SeekId, Pool)> {
        let (terms, pool) = terms.validated()?;
        if !(Duration::from_secs(1)..=LONGEST_SEEK).contains(&lifetime) {
            return Err(
                Invalid::new("expires_in", "a seek lasts from 1 second to a day (86400)").into()
            );
        }
        author.session.permit(Scope::Play)?;
        let (player, now) = (author.session.player()?, self.environment.now());
        self.check_no_shows(player, now).await?;
        let mu = if terms.rated { self.skill(player, terms.game).await? } else { 0.0 };

        let waiting = Waiting {
            id: self.environment.new_id()?,
            player,
            mu,
            since: now,
            expires_at: now + lifetime,
            let_down_at: None,
            next_return: None,
        };
        let claim = author.claim(Answer::about(waiting.id.as_bytes()));
        let seek = NewSeek { waiting, terms, pool, claim };
        let is_stored = self.store.add_seek(&seek, MAX_SEEKS).await?;
        if is_stored { Ok((waiting.id, pool)) } else { Err(Error::TooManySeeks(MAX_SEEKS)) }
    }

    async fn check_no_shows(&self, player: PlayerId, now: Timestamp) -> Result<()> {
        let (count, within) = NO_SHOWS;
        let latest = self.store.no_shows(player, count).await?;
        let wait = latest.get(count as usize - 1).map(|&first| (first + within).since(now));
        wait.filter(|wait| !wait.is_zero())
            .map_or(Ok(()), |wait| Err(Error::KeepsFailingToJoin(wait)))
    }

    async fn skill(&self, player: PlayerId, game: GameId) -> Result<f64> {
        let mut ratings = self.ratings.ratings(ProjectionId::Ratings, &[player]).await?.into_iter();
        Ok(ratings.find(|it| it.game == game).map_or(Rating::default(), |it| it.rating).mu)
    }
}
