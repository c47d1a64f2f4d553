//! Fills a server's database with legal matches, through its API.

use std::net::SocketAddr;

use anyhow::Result;
use kharman_domain::game::MAX_SEATS;
use kharman_domain::registry::{GameId, Ruleset};

use crate::client::{Connection, Member, Party, Sitting, spread};
use crate::script::{self, Length, Script};
use crate::server::Server;

/// Players grow with the matches, so that each has as many in a database of any size.
const MATCHES_PER_CREATOR: usize = 50;
/// How many connections fill at once, and how many different deals they play.
const LANES: usize = 64;
/// One match in this many of a history is rated.
const RATED: usize = 10;

pub(crate) struct Stored {
    pub(crate) id: String,
    pub(crate) events: usize,
    pub(crate) moves: usize,
    pub(crate) creator: Member,
}

/// New players of one server, who play public matches with each other.
pub(crate) struct Club {
    lanes: (SocketAddr, usize),
    members: Vec<Member>,
}

impl Club {
    /// A club of the size that suits so many matches.
    pub(crate) async fn of(server: &Server, matches: usize) -> Result<Self> {
        let (lanes, size) = ((server.address, LANES), matches / MATCHES_PER_CREATOR);
        let register = async |connection: &mut Connection, _| Member::register(connection).await;
        let members = spread(lanes, size.max(MAX_SEATS.into()), register).await?;
        Ok(Self { lanes, members })
    }

    /// Seeded matches that are left in play after so many moves.
    pub(crate) async fn begin(
        &self,
        count: usize,
        rules: &Ruleset,
        moves: usize,
    ) -> Result<Vec<Stored>> {
        self.play(count, rules, Length::Moves(moves)).await
    }

    /// Seeded matches that are played to their end.
    pub(crate) async fn finish(&self, count: usize, rules: &Ruleset) -> Result<Vec<Stored>> {
        self.play(count, rules, Length::Whole).await
    }

    /// The ids of finished matches of Orchard for two. Seeded matches change no rating or
    /// statistic, so some are rated instead, and end at once by a resignation.
    pub(crate) async fn make_history(&self, count: usize) -> Result<Vec<String>> {
        let (rules, rated) = (script::rules(GameId::Orchard, 2)?, count / RATED);
        let terms = script::rated_terms(&rules);
        let resign = async |connection: &mut Connection, number| {
            let party = self.party(number, &rules);
            let id = party.sit(connection, &terms).await?;
            party.resign(connection, &id).await.map(|()| id)
        };
        let mut ids = spread(self.lanes, rated, resign).await?;
        ids.extend(self.finish(count - rated, &rules).await?.into_iter().map(|it| it.id));
        Ok(ids)
    }

    /// Plays a turn at a time, each with a retry key.
    async fn play(&self, count: usize, rules: &Ruleset, length: Length) -> Result<Vec<Stored>> {
        let scripts = Script::several(count.min(LANES), rules, length)?;
        let play = async |connection: &mut Connection, number: usize| {
            let (party, script) = (self.party(number, rules), &scripts[number % scripts.len()]);
            let creator = party.0[0].clone();
            let mut sitting = Sitting::start(connection, party, script, None).await?;
            sitting.play_turns(connection).await?;
            Ok(Stored::of(sitting.id, script, creator))
        };
        spread(self.lanes, count, play).await
    }

    fn party(&self, number: usize, rules: &Ruleset) -> Party {
        let member = |seat: usize| self.members[(number + seat) % self.members.len()].clone();
        Party((0..usize::from(rules.players())).map(member).collect())
    }
}

impl Stored {
    fn of(id: String, script: &Script, creator: Member) -> Self {
        let (moves, end) = (script.moves.len(), usize::from(script.length == Length::Whole));
        Self { id, events: script.start + moves + end, moves, creator }
    }
}
