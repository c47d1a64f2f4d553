//! The services' use cases as methods of [`App`] itself. They give every transient failure as
//! [`Error::Unavailable`], and a damaged match as a [`Rejection`](crate::matches::Rejection).

use std::sync::Arc;

use super::follower::Step;
use super::store::{Due, Freshness, ListFilter, Place};
use super::{App, Error, Feed, Profile, Ranked, Retry, ScorePoint, Session, StatsFilter, Tended};
use crate::matches::{
    Blueprint, Clock, Command, Event, MatchId, SeatRequest, Seq, Sight, Snapshot, Summary,
};
use crate::player::{Name, PlayerId, Token};
use crate::proof::{Export, PublicKey};
use crate::registry::GameId;
use crate::stats::Stats;
use crate::time::Timestamp;

/// Writes methods that only call one of a service's.
macro_rules! forward {
    ($($name:ident($($argument:ident: $type:ty),*) -> $answer:ty = $service:ident.$method:ident;)+) => {$(
        #[doc = concat!("Calls `self.", stringify!($service), ".", stringify!($method), "`.")]
        pub async fn $name(&self, $($argument: $type),*) -> Result<$answer, Error> {
            self.$service.$method($($argument),*).await.map_err(Error::for_app_methods)
        }
    )+};
}

impl App {
    forward! {
        authenticate(token: &str, freshness: Freshness) -> Session = accounts.authenticate;
        confirm(session: Session, freshness: Freshness) -> () = accounts.confirm;
        register(name: &Name) -> (PlayerId, Token) = accounts.register;
        rename(session: Session, name: Name) -> () = accounts.rename;
        rotate_token(session: Session) -> Token = accounts.rotate_token;
        erase(session: Session) -> () = accounts.erase;

        create(session: Session, blueprint: Blueprint, retry: Option<&Retry>) -> Snapshot
            = commands.create;
        command(session: Session, id: MatchId, command: Command, retry: Option<&Retry>) -> Snapshot
            = commands.command;

        get(session: Session, id: MatchId, sight: Sight) -> Snapshot = queries.get;
        get_at(session: Session, id: MatchId, sight: Sight, at: Seq) -> Snapshot = queries.get_at;
        events(session: Session, id: MatchId, sight: Sight, after: Seq, limit: usize) -> Vec<Event>
            = queries.events;
        timeline(session: Session, id: MatchId) -> Vec<ScorePoint> = queries.timeline;
        list(session: Session, filter: &ListFilter) -> Vec<Summary> = queries.list;

        export(session: Session, id: MatchId) -> Export = exports.of;
        exports(game: Option<GameId>, after: Place, limit: u32) -> Vec<(Place, Export)>
            = exports.after;
        public_keys() -> Vec<PublicKey> = exports.public_keys;

        stats(game: GameId, filter: StatsFilter) -> Stats = statistics.of;
        profile(id: PlayerId) -> Profile = ratings.profile;
    }

    /// Creates a match that continues a finished one from an event, with its parent's visibility.
    pub async fn fork(
        &self,
        session: Session,
        from: (MatchId, Seq),
        seats: Vec<SeatRequest>,
        clock: Clock,
        retry: Option<&Retry>,
    ) -> Result<Snapshot, Error> {
        self.commands
            .fork(session, from, seats, (clock, None), retry)
            .await
            .map_err(Error::for_app_methods)
    }

    /// The best-rated players of a game.
    pub async fn leaderboard(&self, game: GameId, limit: u32) -> Result<Vec<Ranked>, Error> {
        Ok(self.ratings.leaderboard(game, 0, 0, limit).await.map_err(Error::for_app_methods)?.0)
    }

    /// Subscribes to the events after `cursor`.
    pub async fn follow(
        self: &Arc<Self>,
        session: Session,
        id: MatchId,
        sight: Sight,
        cursor: Seq,
    ) -> Result<Feed, Error> {
        self.feeds.follow(session, id, sight, cursor).await.map_err(Error::for_app_methods)
    }

    /// Whether the match has subscribers here who have not been told of `seq`.
    pub fn awaits(&self, id: MatchId, seq: Seq) -> bool {
        self.feeds.awaits(id, seq)
    }

    /// Tells the match's subscribers of what other nodes have appended.
    pub async fn notice(&self, id: MatchId) -> Result<(), Error> {
        self.feeds.notice(id).await.map_err(Error::for_app_methods)
    }

    /// The matches with subscribers that have moved on unnoticed, as when a wake-up was lost.
    /// Ends the feeds of any that have gone back instead.
    pub async fn unnoticed(&self) -> Result<Vec<(MatchId, Seq)>, Error> {
        self.feeds.unnoticed().await
    }

    /// A page of the matches that need tending, the longest waiting first.
    pub async fn due(&self, after: Option<Due>) -> Result<Vec<Due>, Error> {
        Ok(self.clocks.worker.listings.due(self.now(), after).await?)
    }

    /// Does all that is due in a match, on a node that has been serving since `started`.
    /// It is harmless when nothing is due, or when another node does the same.
    pub async fn tend(&self, id: MatchId, started: Timestamp) -> Result<Tended, Error> {
        let tend = async {
            let clock =
                self.clocks.worker.enforce(self.matches.current(id).await?, started).await?;
            let bots = self.bots.worker.play(id).await?;
            Ok(if bots == Tended::Done { clock } else { bots })
        };
        tend.await.map_err(Error::for_app_methods)
    }

    /// Counts matches that have finished since the last count, and says whether more are left.
    pub async fn count_finished(&self) -> Result<bool, Error> {
        Ok(matches!(self.statistics.follower.step().await?, Step::Advanced(_)))
    }
}
