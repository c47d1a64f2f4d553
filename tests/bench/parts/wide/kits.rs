//! Times the Python and TypeScript kits, as a user installs them, if they have been built.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use tokio::process::Command;

use super::Timing;
use super::world::World;
use crate::client::{Connection, text_field};
use crate::command::{self, in_tests};
use crate::options::Options;
use crate::script;

struct Language {
    name: &'static str,
    /// How the name of its package ends.
    extension: &'static str,
    installer: &'static str,
    interpreter: &'static str,
    driver: &'static str,
}

const LANGUAGES: [Language; 2] = [
    Language {
        name: "Python",
        extension: "whl",
        installer: "python3 -m pip install --target . ./*.whl",
        interpreter: "python3",
        driver: "kit.py",
    },
    Language {
        name: "TypeScript",
        extension: "tgz",
        installer: "echo {} >package.json && npm install --ignore-scripts ./*.tgz",
        interpreter: "node",
        driver: "kit.cjs",
    },
];

pub(super) struct Kit {
    language: Language,
    /// A copy of the driver, beside the installed kit.
    driver: PathBuf,
}

pub(super) async fn install() -> Result<Vec<Kit>> {
    let mut kits = Vec::new();
    for language @ Language { name, extension, installer, driver, .. } in LANGUAGES {
        let built = fs::read_dir(in_tests("../openapi/clients/dist")).into_iter().flatten();
        let mut built = built.flatten().map(|entry| entry.path());
        let Some(package) = built.find(|it| it.extension().is_some_and(|it| it == extension))
        else {
            println!("The {name} kit is not timed, because it is not built; see docs/kits.md.");
            continue;
        };
        let home = command::install(&format!("kit-{name}"), &[package], installer).await?;
        fs::copy(in_tests("bench/parts/wide").join(driver), home.join(driver))?;
        kits.push(Kit { language, driver: home.join(driver) });
    }
    Ok(kits)
}

/// A driver prints a line of JSON for each call: its name, its work if that may grow, and its time.
pub(super) async fn time(kits: &[Kit], world: &World, options: &Options) -> Result<Vec<Timing>> {
    let (mut timings, terms) = (Vec::<Timing>::new(), script::hot_seat_terms().to_string());
    for Kit { language, driver } in kits.iter().cycle().take(kits.len() * options.rounds) {
        let mut connection = Connection::open(world.server.address).await?;
        let created = connection.post("/v1/matches", Some(&world.names["rival"]), &terms).await?;
        let mut command = Command::new(language.interpreter);
        command.arg(driver).envs(world.environment()).env("hot_seat", text_field(created, "id")?);
        for line in command::run(&mut command).await?.output.lines() {
            let (call, work, millis): (String, _, f64) = serde_json::from_str(line)?;
            let name = format!("{} kit: {call}", language.name);
            match timings.iter_mut().find(|timing| timing.name == name) {
                Some(timing) => timing.millis.push(millis),
                None => timings.push(Timing { name, work, millis: vec![millis] }),
            }
        }
    }
    Ok(timings)
}
