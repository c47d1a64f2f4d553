//! A server on SQLite in which everything that can grow has grown by one factor.

use std::collections::BTreeMap;
use std::fs::{self, File};

use anyhow::{Context, Result};
use kharman_domain::registry::GameId;
use serde_json::json;
use tempfile::TempDir;

use crate::archive::Club;
use crate::client::{Connection, Member, Party, Sitting, spread, text_field};
use crate::command::{self, binary, kharman, scratch};
use crate::random;
use crate::script::{self, Length, Script};
use crate::server::{COUNTING, Server, sqlite_in};

/// In the smallest world: rows of each kind, and moves of the long match.
const ROWS: usize = 10;
const MOVES: usize = 3;
const LANES: usize = 32;

/// What a case may name as `$name`. The top of `routes.txt` says what each is.
pub(super) type Names = BTreeMap<&'static str, String>;

pub(super) struct World {
    pub(super) server: Server,
    pub(super) names: Names,
    folder: TempDir,
}

impl World {
    pub(super) async fn build(growth: usize) -> Result<Self> {
        let (folder, operator) = (scratch()?, hex::encode(random::bytes::<32>()));
        let database = sqlite_in(folder.path());
        let flags = [COUNTING, ["--operator-token", &operator]].concat();
        let server = Server::serve(binary(), &database, &flags).await?;
        let names = Names::from([
            ("url", format!("http://{}", server.address)),
            ("database", database),
            ("operator", operator),
            ("rows", (ROWS * growth).to_string()),
            ("moves", (MOVES * growth).to_string()),
        ]);
        let (mut world, rows) = (Self { server, names, folder }, ROWS * growth);

        let connection = &mut Connection::open(world.server.address).await?;
        let party = Party::register(connection, 4).await?;
        world.add_long_matches(connection, &party, MOVES * growth).await?;
        world.add_people(connection, &party, rows).await?;
        let club = Club::of(&world.server, rows).await?;
        club.finish(rows, &script::rules(GameId::Orchard, 2)?).await?;
        world.server.settle().await?;
        world.save_exports(connection).await?;
        Ok(world)
    }

    /// The names, for a program's environment. The export is too long for that, and has a file.
    pub(super) fn environment(&self) -> impl Iterator<Item = (&&str, &String)> {
        self.names.iter().filter(|(name, _)| **name != "export")
    }

    /// How many there are of something, and its name.
    pub(super) fn size(&self, name: &str) -> Result<(usize, String)> {
        let count = self.names.get(name).with_context(|| format!("{name} is not a size"))?;
        Ok((count.parse()?, name.to_owned()))
    }

    async fn add_long_matches(
        &mut self,
        connection: &mut Connection,
        party: &Party,
        moves: usize,
    ) -> Result<()> {
        let script =
            Script::seated(&script::rules(GameId::Keyflower, 4)?, 0, Length::Moves(moves))?;
        for name in ["live", "done"] {
            let mut sitting = Sitting::start(connection, party.clone(), &script, None).await?;
            sitting.play_turns(connection).await?;
            self.names.insert(name, sitting.id);
        }
        party.resign(connection, &self.names["done"]).await?;
        let (at, seats) = (script.start + moves, vec![json!({"kind": "me"}); party.0.len()]);
        let fork = json!({"at": at, "seats": seats, "visibility": "public"});
        self.names.extend([("at", at.to_string()), ("fork", fork.to_string())]);
        Ok(())
    }

    /// Gives the hero `rows` of all that a player can have, and fills the lobby.
    async fn add_people(&mut self, to: &mut Connection, party: &Party, rows: usize) -> Result<()> {
        let (hero, rival, host) = (&party.0[0], &party.0[1], &party.0[2]);
        let swiss = json!({
            "name": "Open", "game": "orchard", "rules_version": 1,
            "format": "swiss", "join_within": 3600,
        })
        .to_string();
        let id = text_field(to.post("/v1/tournaments", Some(&host.token), &swiss).await?, "id")?;
        let rules = script::rules(GameId::Orchard, 2)?;
        let (open, rated) = (script::open_terms(&rules), script::rated_terms(&rules));
        let meet = async |to: &mut Connection, number: usize| {
            let stranger = Member::register(to).await?;
            let (pair, token) = (Party(vec![hero.clone(), stranger.clone()]), &*stranger.token);
            pair.sit(to, &open).await?;
            let finished = pair.sit(to, &rated).await?;
            pair.resign(to, &finished).await?;
            to.post(format!("/v1/tournaments/{id}/join"), Some(token), "").await?;
            if number.is_multiple_of(ROWS) {
                to.post("/v1/tournaments", Some(token), &swiss).await?;
                // No two have the same clock, so that none is paired.
                let clock = json!({"seconds_per_move": 100 + number});
                let seek = json!({
                    "game": "orchard", "rules_version": 1, "clock": clock, "expires_in": 86_400,
                });
                to.post("/v1/seeks", Some(token), &seek.to_string()).await?;
            } else {
                let path = format!("/v1/players/me/blocks/{}", stranger.id);
                to.ask("PUT", path, Some(&hero.token), "").await?;
            }
            Ok(())
        };
        spread((self.server.address, LANES), rows, meet).await?;
        self.names.extend([
            ("hero", hero.token.clone()),
            ("hero_id", hero.id.clone()),
            ("rival", rival.token.clone()),
            ("rival_id", rival.id.clone()),
            ("host", host.token.clone()),
            ("seeks", rows.div_ceil(ROWS).to_string()),
            ("tournament", id),
            ("swiss", swiss),
            ("open", open.to_string()),
        ]);
        Ok(())
    }

    async fn save_exports(&mut self, connection: &mut Connection) -> Result<()> {
        let [one, all] = ["one.json", "all.ndjson"].map(|name| self.folder.path().join(name));
        let path = format!("/v1/matches/{}/export", self.names["done"]);
        let export = connection.get(path, None).await?.to_owned();
        fs::write(&one, &export)?;
        connection
            .download("/v1/exports?rules_version=1&limit=1000000", &mut File::create(&all)?)
            .await?;
        let exported = command::run(kharman("verify").arg(&all)).await?;
        self.names.extend([
            ("export", export),
            ("export_file", one.display().to_string()),
            ("bulk_file", all.display().to_string()),
            ("events", events_in(&exported.output)?),
        ]);
        Ok(())
    }
}

/// The last count of events in what a command has printed.
fn events_in(output: &str) -> Result<String> {
    let before = output.rsplit_once(" events").and_then(|it| it.0.rsplit([' ', '(']).next());
    Ok(before.with_context(|| format!("no events are counted in {output}"))?.to_owned())
}
