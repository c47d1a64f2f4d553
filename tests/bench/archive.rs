//! Fills a server's database with legal matches, through its API.

use std::net::SocketAddr;

use anyhow::Result;
use clap::ValueEnum;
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

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum Filling {
    /// As forks of a few matches, taken just before the last move, which is the fastest way
    Forks,
    /// Played turn by turn, each with a retry key
    Turns,
}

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
    filling: Filling,
}

impl Club {
    /// A club of the size that suits so many matches.
    pub(crate) async fn of(server: &Server, matches: usize, filling: Filling) -> Result<Self> {
        let (lanes, size) = ((server.address, LANES), matches / MATCHES_PER_CREATOR);
        let register = async |connection: &mut Connection, _| Member::register(connection).await;
        let members = spread(lanes, size.max(MAX_SEATS.into()), register).await?;
        Ok(Self { lanes, members, filling })
    }

    /// Seeded matches that are left in play after so many moves.
    pub(crate) async fn begin(
        &self,
        count: usize,
        rules: &Ruleset,
        moves: usize,
    ) -> Result<Vec<Stored>> {
        let scripts = Script::several(count.min(LANES), rules, Length::Moves(moves))?;
        self.play(count, rules, &scripts).await
    }

    /// Seeded matches that are played to their end.
    pub(crate) async fn finish(&self, count: usize, rules: &Ruleset) -> Result<Vec<Stored>> {
        let scripts = Script::several(count.min(LANES), rules, Length::Whole)?;
        let played = if self.filling == Filling::Forks { scripts.len() } else { count };
        let mut stored = self.play(played, rules, &scripts).await?;
        let fork = async |connection: &mut Connection, number: usize| {
            let (party, deal) = (self.party(played + number, rules), number % scripts.len());
            let (creator, script) = (party.0[0].clone(), &scripts[deal]);
            let mut sitting = Sitting::fork(connection, party, script, &stored[deal].id).await?;
            connection.key_next_request();
            sitting.play_next(connection).await?;
            Ok(Stored::of(sitting.id, script, creator))
        };
        let forks = spread(self.lanes, count - played, fork).await?;
        stored.extend(forks);
        Ok(stored)
    }

    /// The ids of finished matches of Orchard for two. Seeded matches change no rating or
    /// statistic, so some are rated instead, and end at once by a resignation.
    pub(crate) async fn make_history(&self, count: usize) -> Result<Vec<String>> {
        let (rules, rated) = (script::rules(GameId::Orchard, 2)?, count / RATED);
        let terms = script::rated_terms(&rules);
        let resign = async |connection: &mut Connection, number| {
            let party = self.party(number, &rules);
            let id = party.sit(connection, "/v1/matches", &terms).await?;
            party.resign(connection, &id).await.map(|()| id)
        };
        let mut ids = spread(self.lanes, rated, resign).await?;
        ids.extend(self.finish(count - rated, &rules).await?.into_iter().map(|it| it.id));
        Ok(ids)
    }

    /// The matches, in the order of their scripts.
    async fn play(&self, count: usize, rules: &Ruleset, scripts: &[Script]) -> Result<Vec<Stored>> {
        let play = async |connection: &mut Connection, number: usize| {
            let (party, script) = (self.party(number, rules), &scripts[number % scripts.len()]);
            let creator = party.0[0].clone();
            let mut sitting = Sitting::start(connection, party, script, None).await?;
            sitting.play_turns(connection).await?;
            Ok((number, Stored::of(sitting.id, script, creator)))
        };
        let mut numbered = spread(self.lanes, count, play).await?;
        numbered.sort_by_key(|(number, _)| *number);
        Ok(numbered.into_iter().map(|(_, stored)| stored).collect())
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
