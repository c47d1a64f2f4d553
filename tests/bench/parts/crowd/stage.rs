//! What is in the database before any crowd comes.

use anyhow::{Context, Result};
use kharman_domain::registry::GameId;
use serde_json::{Value, json};

use super::Crowd;
use crate::client::{Connection, Member, Party, spread, text_field};
use crate::options::Options;
use crate::script;
use crate::server::Server;

/// Enough to take every stream of a node, at 256 each.
const PUPPETS: usize = 40;
const EXPORTED: usize = 300;
const HOARDED: usize = 20_000;
pub(super) const TOURNAMENTS: usize = 160;

pub(super) struct Stage {
    percent: usize,
    pub(super) bystander: Member,
    /// The bystander's two seats in a match between people.
    pub(super) pair: Party,
    /// The heavy caller's players. The first has many private matches in play.
    pub(super) puppets: Vec<Member>,
    /// A match in which nothing happens.
    pub(super) quiet: String,
    /// A long finished match, and the last event at which it can be forked.
    pub(super) long: (String, usize),
    /// Open tournaments that all the puppets have entered: the path of each, and its creator.
    pub(super) tournaments: Vec<(String, Member)>,
}

impl Stage {
    pub(super) async fn set(database: &str, options: &Options) -> Result<Self> {
        let server = Server::kharman(database).await?;
        let (connection, lanes) =
            (&mut Connection::open(server.address).await?, (server.address, 64));
        let puppets = spread(lanes, PUPPETS, async |it, _| Member::register(it).await).await?;
        let (bystander, pair) =
            (Member::register(connection).await?, Party::register(connection, 2).await?);
        let hot_seat = script::hot_seat_terms();
        let quiet = create(connection, "/v1/matches", &puppets[1], &hot_seat).await?;
        let long = long_match(connection, &puppets[1]).await?;
        let (percent, tournaments) = (options.crowd_size, Vec::new());
        let mut stage = Self { percent, bystander, pair, puppets, quiet, long, tournaments };

        if options.crowds().contains(&Crowd::Exports) {
            let path = format!("/v1/matches/{}/forks", stage.long.0);
            let ending = json!({"at": stage.long.1, "seats": bots("easy"), "visibility": "public"});
            let finish = async |connection: &mut Connection, number| {
                let id = create(connection, &path, stage.puppet(number), &ending).await?;
                await_end(connection, &id).await
            };
            spread((server.address, 8), stage.scaled(EXPORTED), finish).await?;
        }
        if options.crowds().contains(&Crowd::Listings) {
            let mut private = hot_seat;
            private["visibility"] = "private".into();
            let hoard = async |connection: &mut Connection, _| {
                create(connection, "/v1/matches", &stage.puppets[0], &private).await
            };
            spread(lanes, stage.scaled(HOARDED), hoard).await?;
        }
        if options.crowds().contains(&Crowd::Tournaments) {
            let open = async |connection: &mut Connection, number| {
                let creator = stage.puppet(number);
                Ok((stage.open_tournament(connection, creator).await?, creator.clone()))
            };
            stage.tournaments = spread(lanes, stage.scaled(TOURNAMENTS), open).await?;
        }
        server.stop().await.map(|()| stage)
    }

    async fn open_tournament(
        &self,
        connection: &mut Connection,
        creator: &Member,
    ) -> Result<String> {
        let terms = json!({
            "name": "Open", "game": "orchard", "rules_version": 1,
            "format": "round_robin", "legs": 25, "join_within": 1,
        });
        let id = create(connection, "/v1/tournaments", creator, &terms).await?;
        let path = format!("/v1/tournaments/{id}");
        for entrant in &self.puppets {
            connection.post(format_args!("{path}/join"), Some(&entrant.token), "").await?;
        }
        Ok(path)
    }

    pub(super) fn scaled(&self, count: usize) -> usize {
        (count * self.percent).div_ceil(100)
    }

    pub(super) fn puppet(&self, number: usize) -> &Member {
        &self.puppets[number % PUPPETS]
    }
}

/// Four seats for bots.
pub(super) fn bots(level: &str) -> Vec<Value> {
    vec![json!({"kind": "bot", "level": level}); 4]
}

pub(super) async fn create(
    connection: &mut Connection,
    path: &str,
    creator: &Member,
    terms: &Value,
) -> Result<String> {
    text_field(connection.post(path, Some(&creator.token), &terms.to_string()).await?, "id")
}

async fn long_match(connection: &mut Connection, creator: &Member) -> Result<(String, usize)> {
    let mut terms = script::terms(GameId::Keyflower, &bots("medium"));
    terms["seed"] = "5eed".repeat(16).into();
    let id = create(connection, "/v1/matches", creator, &terms).await?;
    let events = await_end(connection, &id).await?;
    Ok((id, events - 2))
}

/// Returns the match's last `seq`.
async fn await_end(connection: &mut Connection, id: &str) -> Result<usize> {
    let mut seq = 0;
    loop {
        let path = format!("/v1/matches/{id}?after={seq}&wait=30");
        let state: Value = connection.get(path, None).await?.parse()?;
        seq = state["seq"].as_u64().context("a match has no seq")?.try_into()?;
        if state["status"] == "finished" {
            return Ok(seq);
        }
    }
}
