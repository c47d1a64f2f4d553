//! One player's changes, by stream or by long poll.

use std::net::SocketAddr;

use anyhow::{Context, Result};

use super::Connection;
use super::fields::seq_of;

pub(crate) const STREAM: &str = "/v1/players/me/stream";
const POLL: &str = "/v1/players/me/changes?wait=30";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Following {
    Stream,
    /// The stream leaves out what the player's own commands were answered.
    StreamWithoutEcho,
    LongPoll,
}

impl Following {
    /// What the stream and the commands of one program add to their paths.
    pub(super) fn query(self) -> &'static str {
        if self == Self::StreamWithoutEcho { "?client=bench" } else { "" }
    }
}

pub(super) struct Feed {
    connection: Connection,
    /// The player's token, if each answer must be followed by a new request.
    polls_as: Option<String>,
    /// How many states of the awaited matches it has brought.
    pub(super) states: usize,
}

impl Feed {
    pub(super) async fn open(address: SocketAddr, token: &str, how: Following) -> Result<Self> {
        let mut connection = Connection::open(address).await?;
        let polls_as = (how == Following::LongPoll).then(|| token.to_owned());
        if polls_as.is_some() {
            connection.send("GET", POLL, Some(token), "").await?;
        } else {
            let path = format!("{STREAM}{}", how.query());
            connection.follow(path, Some(token)).await?;
        }
        Ok(Self { connection, polls_as, states: 0 })
    }

    /// Reads until the match whose JSON holds `mark` has reached `seq`, and looks at that state.
    pub(super) async fn reach<T>(
        &mut self,
        (mark, seq): (&str, usize),
        look: impl Fn(&str) -> T,
    ) -> Result<T> {
        loop {
            let news = match self.polls_as {
                Some(_) => self.connection.answer().await?,
                None => self.connection.chunk().await?.context("a feed has ended")?,
            };
            let places = news.match_indices(mark).inspect(|_| self.states += 1);
            let seen = match places.last().map(|(place, _)| &news[place..]) {
                Some(state) if seq_of(state)? >= seq => Some(look(state)),
                _ => None,
            };
            if let Some(token) = &self.polls_as {
                let path = format!("{POLL}&cursor={}", super::text_field(news, "cursor")?);
                self.connection.send("GET", path, Some(token), "").await?;
            }
            if let Some(seen) = seen {
                return Ok(seen);
            }
        }
    }
}
