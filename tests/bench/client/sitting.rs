//! Players and their match, through Kharman's API.

use std::net::SocketAddr;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use super::{Connection, text_field};
use crate::random;
use crate::script::{Length, Script, Step};
use crate::server::OPERATOR;

#[derive(Clone)]
pub(crate) struct Member {
    pub(crate) id: String,
    pub(crate) token: String,
}

impl Member {
    pub(crate) async fn register(connection: &mut Connection) -> Result<Self> {
        let player = connection.post("/v1/players", None, r#"{"name":"Player"}"#).await?;
        Ok(Self { id: text_field(player, "id")?, token: text_field(player, "token")? })
    }

    /// A new user of an app, with a token that the app has lent them.
    pub(crate) async fn of_app(connection: &mut Connection, app: &str) -> Result<Self> {
        let path = format!("/v1/apps/me/users/{}", hex::encode(random::bytes::<8>()));
        let head = connection.ask("PUT", &path, Some(app), r#"{"name":"User"}"#).await?;
        let id = text_field(connection.body(head).await?, "id")?;
        let lent = connection.post(path + "/tokens", Some(app), r#"{"scope":"play"}"#).await?;
        Ok(Self { id, token: text_field(lent, "token")? })
    }
}

/// The players of a match, by seat.
#[derive(Clone)]
pub(crate) struct Party(pub(crate) Vec<Member>);

impl Party {
    pub(crate) async fn register(connection: &mut Connection, seats: u8) -> Result<Self> {
        let mut members = Vec::new();
        for _ in 0..seats {
            members.push(Member::register(connection).await?);
        }
        Ok(Self(members))
    }

    /// The first creates a match, and the others join it. Returns its id.
    pub(crate) async fn sit(&self, connection: &mut Connection, terms: &Value) -> Result<String> {
        let (host, guests) = self.0.split_first().context("the party is empty")?;
        let created = connection.post("/v1/matches", Some(&host.token), &terms.to_string()).await?;
        let id = text_field(created, "id")?;
        for guest in guests {
            connection
                .post(format_args!("/v1/matches/{id}/join"), Some(&guest.token), "{}")
                .await?;
        }
        Ok(id)
    }

    /// All but the last resign, which finishes the match.
    pub(crate) async fn resign(&self, connection: &mut Connection, id: &str) -> Result<()> {
        for loser in self.0.iter().rev().skip(1) {
            let path = format!("/v1/matches/{id}/resign");
            connection.post(path, Some(&loser.token), "{}").await?;
        }
        Ok(())
    }
}

impl Connection {
    /// The token of a new player.
    pub(crate) async fn register(&mut self) -> Result<String> {
        Ok(Member::register(self).await?.token)
    }

    /// The token of a new app.
    pub(crate) async fn create_app(&mut self) -> Result<String> {
        text_field(self.post("/v1/apps", Some(OPERATOR), r#"{"name":"App"}"#).await?, "token")
    }
}

/// A match that follows a script.
pub(crate) struct Sitting<'a> {
    pub(crate) id: String,
    party: Party,
    script: &'a Script,
    played: usize,
}

impl<'a> Sitting<'a> {
    pub(crate) async fn start(
        connection: &mut Connection,
        party: Party,
        script: &'a Script,
        seconds_per_move: Option<u32>,
    ) -> Result<Self> {
        let mut terms = script.terms.clone();
        if let Some(seconds) = seconds_per_move {
            terms["clock"] = json!({"seconds_per_move": seconds});
        }
        let id = party.sit(connection, &terms).await?;
        Ok(Self { id, party, script, played: 0 })
    }

    pub(crate) fn has_moves_left(&self) -> bool {
        self.played < self.script.moves.len()
    }

    pub(crate) async fn play_next(&mut self, connection: &mut Connection) -> Result<()> {
        let step = self.script.moves.get(self.played).context("no move is left")?;
        self.play(connection, "moves", step).await
    }

    /// Plays the whole script, a turn at a time and with retry keys.
    pub(crate) async fn play_turns(&mut self, connection: &mut Connection) -> Result<()> {
        for step in &self.script.turns {
            connection.key_next_request();
            self.play(connection, "turns", step).await?;
        }
        Ok(())
    }

    async fn play(&mut self, connection: &mut Connection, route: &str, step: &Step) -> Result<()> {
        self.played += step.moves;
        let (id, token) = (&self.id, &self.party.0[step.seat.index()].token);
        let path = format_args!("/v1/matches/{id}/{route}");
        let answer = connection.post(path, Some(token), &step.body).await?;
        let is_end = !self.has_moves_left() && self.script.length == Length::Whole;
        ensure!(
            !is_end || text_field(answer, "status")? == "finished",
            "a match did not finish: {answer}"
        );
        Ok(())
    }

    pub(crate) async fn is_over(&self, connection: &mut Connection) -> Result<bool> {
        let answer = connection.get(format_args!("/v1/matches/{}", self.id), None).await?;
        Ok(text_field(answer, "status")? != "playing")
    }

    /// Opens a seat's stream, and reads it up to the present.
    pub(crate) async fn watch(&self, address: SocketAddr, seat: usize) -> Result<Connection> {
        let mut stream = Connection::open(address).await?;
        let path = format!("/v1/matches/{}/stream", self.id);
        stream.follow(path, Some(&self.party.0[seat].token)).await?;
        self.catch_up(&mut stream).await.map(|()| stream)
    }

    /// Reads a stream until it has brought the last move.
    pub(crate) async fn catch_up(&self, stream: &mut Connection) -> Result<()> {
        let mark = format!("\nid: {}\n", self.script.start + self.played);
        while let Some(frames) = stream.chunk().await? {
            if frames.contains(&mark) {
                return Ok(());
            }
        }
        bail!("the stream of match {} ended early", self.id)
    }
}
