//! Finding opponents.

mod matchmaker;
mod pairing;
mod store;
mod terms;

use std::sync::Arc;
use std::time::Duration;

pub(super) use self::matchmaker::Matchmaker;
pub use self::store::{Demand, NewSeek, Seek, SeekAdded, SeekId, SeekStatus, SeekStore, Waiting};
pub use self::terms::{Pool, SeekTerms};
use super::retry::Author;
use super::{Error, Generation, RatingStore, Retry, Session, ports};
use crate::json::Invalid;
use crate::matches::Seq;
use crate::player::{PlayerId, Scope};
use crate::registry::GameId;
use crate::stats::Rating;
use crate::time::Timestamp;

/// The most seeks of one player that are waiting, or whose match is.
const MOST_SEEKS: u32 = 8;
const LONGEST_SEEK: Duration = Duration::from_hours(24);
/// Whoever fails to join this many matches within this time waits until the first is that old.
const NO_SHOWS: (u32, Duration) = (3, Duration::from_mins(10));
const MOST_TERMS_LISTED: u32 = 200;

/// Players' wishes for a match with whoever comes.
pub struct Seeks {
    pub(super) matchmaker: Arc<Matchmaker>,
    pub(super) ratings: Arc<dyn RatingStore>,
}

impl Seeks {
    /// Seeks a match for at most `lifetime`. A retry gets the same seek, as it now stands.
    pub async fn open(
        &self,
        session: Session,
        terms: SeekTerms,
        lifetime: Duration,
        retry: Option<&Retry>,
    ) -> Result<Seek, Error> {
        let (author, journal) =
            (Author { session, retry }, &self.matchmaker.arranger.matches.journal);
        let id = match self.add(author, terms, lifetime).await {
            Ok((id, pool)) => {
                self.matchmaker.try_now(pool).await;
                id
            }
            Err(failure) => {
                let claim = author.recall(failure, &*journal.events, &*journal.players).await?;
                SeekId::from(*claim.id.as_bytes())
            }
        };
        self.get(session, id).await
    }

    /// One of the caller's seeks.
    pub async fn get(&self, session: Session, id: SeekId) -> Result<Seek, Error> {
        let seek = self.store().seek(session.player()?, id).await?.ok_or(Error::NoSuchSeek)?;
        if let Some(id) = seek.match_id {
            // The node that paired it may not have got as far as creating the match.
            self.matchmaker.arranger.get_or_create(id).await?;
        }
        Ok(seek)
    }

    /// Waits until one of the caller's seeks is no longer waiting. It is safe to cancel.
    pub async fn wait_until_closed(&self, session: Session, id: SeekId) -> Result<(), Error> {
        let player = session.player()?;
        let mut listener = self.matchmaker.arranger.matches.journal.listeners.listen(player);
        while self
            .store()
            .seek(player, id)
            .await?
            .is_some_and(|it| it.status == SeekStatus::Waiting)
        {
            listener.woken().await;
        }
        Ok(())
    }

    /// Cancels one of the caller's seeks if it is waiting, and shows how it stands.
    pub async fn cancel(&self, session: Session, id: SeekId) -> Result<Seek, Error> {
        session.permit(Scope::Play)?;
        self.matchmaker.cancel(session.player()?, Some(id)).await?;
        self.get(session, id).await
    }

    /// The terms that are being sought, the most sought first.
    pub async fn demand(&self, game: Option<GameId>) -> Result<Vec<Demand>, Error> {
        Ok(self.store().demand(game, self.now(), MOST_TERMS_LISTED).await?)
    }

    async fn add(
        &self,
        author: Author<'_>,
        terms: SeekTerms,
        lifetime: Duration,
    ) -> Result<(SeekId, Pool), Error> {
        let (terms, pool) = terms.validated()?;
        if !(Duration::from_secs(1)..=LONGEST_SEEK).contains(&lifetime) {
            return Err(
                Invalid::new("expires_in", "a seek lasts from 1 second to a day (86400)").into()
            );
        }
        author.session.permit(Scope::Play)?;
        let (player, now) = (author.session.player()?, self.now());
        self.check_no_shows(player, now).await?;
        let mu = if terms.rated { self.skill(player, terms.game).await? } else { 0.0 };

        let arranger = &self.matchmaker.arranger;
        let id = ports::new_id(&*arranger.clock, &*arranger.randomness)?;
        let waiting = Waiting { id: SeekId::from(*id.as_bytes()), player, mu, since: now };
        let (expires_at, claim) = (now + lifetime, author.claim(id, Seq::ZERO, None));
        let seek = NewSeek { waiting, terms, pool, expires_at, most_live: MOST_SEEKS, claim };
        match self.store().add_seek(&seek).await? {
            SeekAdded::Stored => Ok((waiting.id, pool)),
            SeekAdded::KeyTaken => Err(Error::KeyReused),
            SeekAdded::TooMany => Err(Error::TooManySeeks(MOST_SEEKS)),
        }
    }

    async fn check_no_shows(&self, player: PlayerId, now: Timestamp) -> Result<(), Error> {
        let (count, within) = NO_SHOWS;
        let latest = self.store().no_shows(player, count).await?;
        let wait = latest.get(count as usize - 1).map(|&first| (first + within).since(now));
        wait.filter(|wait| !wait.is_zero())
            .map_or(Ok(()), |wait| Err(Error::KeepsFailingToJoin(wait)))
    }

    async fn skill(&self, player: PlayerId, game: GameId) -> Result<f64, Error> {
        let mut ratings = self.ratings.ratings(Generation::Live, &[player]).await?.into_iter();
        Ok(ratings.find(|it| it.game == game).map_or(Rating::default(), |it| it.rating).mu)
    }

    fn store(&self) -> &dyn SeekStore {
        &*self.matchmaker.store
    }

    fn now(&self) -> Timestamp {
        self.matchmaker.arranger.now()
    }
}
