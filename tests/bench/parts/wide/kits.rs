//! Times the Python and TypeScript kits, as a user installs them.

use std::fs;

use anyhow::Result;
use tempfile::TempDir;
use tokio::process::Command;

use super::Timing;
use super::world::World;
use crate::client::{Connection, text_field};
use crate::command::{self, in_tests, scratch};
use crate::options::Options;
use crate::report::Report;
use crate::sample::Sample;
use crate::script;
use crate::server::{Server, sqlite_in};

/// Each kit's name, its interpreter and its driver.
const KITS: [(&str, &str, &str); 2] =
    [("Python", "python3", "kit.py"), ("TypeScript", "node", "kit.cjs")];
const ASYNC_DRIVER: &str = "kit_async.py";

const INSTALLER: &str = r#"python3 -m pip install --target . "$0/python" &&
    echo {} >package.json && npm pack "$0/typescript" && npm install --ignore-scripts ./*.tgz"#;

/// A folder with both kits, and copies of their drivers.
pub(super) struct Kits(TempDir);

impl Kits {
    pub(super) async fn install() -> Result<Self> {
        eprintln!("installing the kits");
        let (home, mut shell) = (scratch()?, Command::new("sh"));
        shell.args(["-c", INSTALLER]).arg(in_tests("../openapi/kits")).current_dir(home.path());
        command::run(&mut shell).await?;
        for driver in KITS.map(|(_, _, driver)| driver).into_iter().chain([ASYNC_DRIVER]) {
            fs::copy(in_tests("bench/parts/wide").join(driver), home.path().join(driver))?;
        }
        Ok(Self(home))
    }

    /// On a server of its own, since its matches would change the world's sizes.
    pub(super) async fn race_async_bot(
        &self,
        options: &Options,
        report: &mut Report,
    ) -> Result<()> {
        let folder = scratch()?;
        let server = Server::kharman(&sqlite_in(folder.path())).await?;
        let mut rates = Sample::default();
        for _ in 0..options.rounds {
            let mut bot = Command::new("python3");
            bot.arg(self.0.path().join(ASYNC_DRIVER)).arg(format!("http://{}", server.address));
            rates.add(command::run(&mut bot).await?.output.trim().parse()?);
        }
        report.rounds("Python's AsyncBot in 200 matches at once", &rates, "moves/s");
        server.stop().await
    }

    /// A driver prints a line of JSON for each call: its name, its work if that may grow, and its
    /// time.
    pub(super) async fn time(&self, world: &World, options: &Options) -> Result<Vec<Timing>> {
        let (mut timings, terms) = (Vec::<Timing>::new(), script::hot_seat_terms().to_string());
        for (language, interpreter, driver) in KITS.repeat(options.rounds) {
            let mut connection = Connection::open(world.server.address).await?;
            let created =
                connection.post("/v1/matches", Some(&world.names["rival"]), &terms).await?;
            let mut command = Command::new(interpreter);
            command.arg(self.0.path().join(driver)).envs(world.environment());
            command.env("hot_seat", text_field(created, "id")?);
            for line in command::run(&mut command).await?.output.lines() {
                let (call, work, millis): (String, _, f64) = serde_json::from_str(line)?;
                let name = format!("{language} kit: {call}");
                match timings.iter_mut().find(|timing| timing.name == name) {
                    Some(timing) => timing.millis.push(millis),
                    None => timings.push(Timing { name, work, millis: vec![millis] }),
                }
            }
        }
        Ok(timings)
    }
}
