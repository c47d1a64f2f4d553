//! A place in a race, where the same players play one match after another.

use std::net::SocketAddr;
use std::time::Instant;

use anyhow::{Result, ensure};
use kharman_domain::registry::{GameId, Ruleset};
use serde_json::Value;

use super::feed::{Feed, Following};
use super::fields::{first_legal_move, seq_of};
use super::laps::Laps;
use super::{Connection, Member, Party, text_field};
use crate::script::{self, Script, Step};

/// How a race is played. Every request has a retry key, and a move is done when every seat has it.
#[derive(Clone, Copy)]
pub(crate) struct Way {
    pub(crate) game: GameId,
    pub(crate) seats: u8,
    pub(crate) play: Play,
    pub(crate) following: Following,
    pub(crate) seating: Seating,
    /// The token of the app whose users play, if any.
    pub(crate) app: Option<&'static str>,
}

impl Way {
    pub(crate) const USUAL: Self = Self {
        game: GameId::Orchard,
        seats: 2,
        play: Play::Moves,
        following: Following::Stream,
        seating: Seating::Together,
        app: None,
    };
}

#[derive(Clone, Copy)]
pub(crate) enum Play {
    /// A script, a move at a time.
    Moves,
    /// A script, with all the moves of a turn in one request.
    Turns,
    /// A rated match on the server's own deal, in which each move is the first legal one.
    Unseeded,
}

/// Whether the seats of a match use one node, or one each.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Seating {
    Together,
    Apart,
}

struct Chair {
    commands: Connection,
    feed: Feed,
}

pub(super) struct Table {
    way: Way,
    rated_terms: Value,
    party: Party,
    chairs: Vec<Chair>,
}

/// A match in play.
struct Game {
    path: String,
    /// What only this match's JSON holds.
    mark: String,
    /// In an unseeded match, a seat that is to move and its request.
    next: Option<(usize, String)>,
}

impl Table {
    pub(super) async fn lay(
        nodes: impl Iterator<Item = SocketAddr>,
        rules: &Ruleset,
        way: Way,
    ) -> Result<Self> {
        let mut nodes: Vec<_> = nodes.take(rules.players().into()).collect();
        if way.seating == Seating::Together {
            nodes = vec![nodes[0]; nodes.len()];
        }
        let (mut members, mut chairs) = (Vec::new(), Vec::new());
        for node in nodes {
            let mut commands = Connection::open(node).await?;
            let member = members.push_mut(match way.app {
                Some(app) => Member::of_app(&mut commands, app).await?,
                None => Member::register(&mut commands).await?,
            });
            let feed = Feed::open(node, &member.token, way.following).await?;
            chairs.push(Chair { commands, feed });
        }
        Ok(Self { way, rated_terms: script::rated_terms(rules), party: Party(members), chairs })
    }

    pub(super) fn states_fed(&self) -> usize {
        self.chairs.iter().map(|chair| chair.feed.states).sum()
    }

    /// Plays one match to its end, or until the time is up.
    pub(super) async fn play(&mut self, script: &Script, laps: &mut Laps<'_>) -> Result<()> {
        let (terms, route, steps) = match self.way.play {
            Play::Moves => (&script.terms, "moves", &script.moves[..]),
            Play::Turns => (&script.terms, "turns", &script.turns[..]),
            Play::Unseeded => (&self.rated_terms, "moves", &[][..]),
        };
        let id = self.party.sit(&mut self.chairs[0].commands, terms).await?;
        let path = format!("/v1/matches/{id}/{route}{}", self.way.following.query());
        let mut game = Game { path, mark: format!(r#""id":"{id}""#), next: None };
        self.show(&mut game, script.start, None).await?;

        let mut is_finished = false;
        for Step { seat, body, moves } in steps {
            if laps.is_time_up() {
                return Ok(());
            }
            is_finished = self.step(&mut game, (seat.index(), body, *moves), laps).await?;
        }
        while let Some((seat, body)) = game.next.take() {
            if laps.is_time_up() {
                return Ok(());
            }
            is_finished = self.step(&mut game, (seat, &body, 1), laps).await?;
        }
        ensure!(is_finished, "match {id} did not finish");
        Ok(())
    }

    /// Sends one request, waits until every seat has its outcome, and says if that is the end.
    async fn step(
        &mut self,
        game: &mut Game,
        (seat, body, moves): (usize, &str, usize),
        laps: &mut Laps<'_>,
    ) -> Result<bool> {
        let (start, commands) = (Instant::now(), &mut self.chairs[seat].commands);
        commands.key_next_request();
        let answer = commands.post(&game.path, Some(&self.party.0[seat].token), body).await?;
        let (seq, is_finished) = (seq_of(answer)?, text_field(answer, "status")? == "finished");
        let has_it = (self.way.following == Following::StreamWithoutEcho).then_some(seat);
        if has_it.is_some() {
            game.next = self.way.play.choose(answer, seq).map(|body| (seat, body));
        }
        self.show(game, seq, has_it).await?;
        laps.note(start, moves).await;
        Ok(is_finished)
    }

    /// Waits until the feed of each seat, but for one that `has_it`, has brought event `seq`.
    async fn show(&mut self, game: &mut Game, seq: usize, has_it: Option<usize>) -> Result<()> {
        let play = self.way.play;
        for (seat, chair) in self.chairs.iter_mut().enumerate().filter(|it| Some(it.0) != has_it) {
            let chosen = chair.feed.reach((&game.mark, seq), |it| play.choose(it, seq)).await?;
            if let Some(body) = chosen {
                game.next = Some((seat, body));
            }
        }
        Ok(())
    }
}

impl Play {
    /// The request of a seat that has no script, and is to move in this state.
    fn choose(self, state: &str, seq: usize) -> Option<String> {
        let Self::Unseeded = self else { return None };
        Some(format!(r#"{{"move":{},"expected_seq":{seq}}}"#, first_legal_move(state)?))
    }
}
