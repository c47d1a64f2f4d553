//! Every route, command and kit, on a small input and on a large one, worst first.

mod commands;
mod kits;
mod routes;
mod world;

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};

use crate::options::Options;
use crate::report::Target::AtMost;
use crate::report::{Report, figure, print_table};
use crate::sample::{Sample, float};
use world::World;

/// How one case went on one input.
struct Timing {
    name: String,
    /// How many things its job must handle, and what they are. None if that should not grow.
    work: Option<(usize, String)>,
    /// Each run, in order, or NaN if one failed.
    millis: Vec<f64>,
}

impl Timing {
    fn median(&self) -> f64 {
        self.millis.iter().copied().collect::<Sample>().median()
    }

    /// The time in µs, over the things that the job must handle.
    fn cost(&self) -> f64 {
        1e3 * self.median() / self.work.as_ref().map_or(1.0, |(count, _)| float(*count))
    }
}

/// A line of `routes.txt` or `commands.txt`.
struct Case {
    /// The size with which the job may grow.
    grows_with: Option<&'static str>,
    /// Whether it can be done only once.
    is_final: bool,
    text: &'static str,
}

impl Case {
    fn all(file: &'static str) -> Result<Vec<Self>> {
        let parse = |line: &'static str| {
            let (head, text) = line.split_once(':').with_context(|| format!("no colon: {line}"))?;
            let size = head.trim_end_matches(" once");
            let grows_with = Some(size).filter(|&size| size != "flat");
            Ok(Self { grows_with, is_final: size != head, text: text.trim() })
        };
        file.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).map(parse).collect()
    }

    async fn time(
        &self,
        (name, runs): (String, usize),
        world: &World,
        mut run: impl AsyncFnMut() -> Result<f64>,
    ) -> Result<Timing> {
        let mut millis = Vec::new();
        for _ in 0..if self.is_final { 1 } else { runs } {
            match run().await {
                Ok(time) => millis.push(time),
                // One stale case should not cost the figures of all the others.
                Err(error) => {
                    eprintln!("`{}` failed: {error:#}", self.text);
                    millis = vec![f64::NAN];
                    break;
                }
            }
        }
        let work = self.grows_with.map(|size| world.size(size)).transpose()?;
        Ok(Timing { name, work, millis })
    }
}

/// Whatever the server offers and no case times is a missed target, so that the cases stay current.
fn report_gaps(offered: &BTreeSet<&str>, timed: &BTreeSet<&str>, file: &str, report: &mut Report) {
    let gaps: Vec<_> = offered.difference(timed).copied().collect();
    let names = if gaps.is_empty() { "none".to_owned() } else { gaps.join(", ") };
    report.single(&format!("missing from {file}: {names}"), float(gaps.len()), "").aim(AtMost(0.0));
}

pub(super) async fn run(options: &Options, report: &mut Report) -> Result<()> {
    let (routes, commands) = (routes::Routes::load(report).await?, commands::load(report).await?);
    let kits = kits::Kits::install().await?;
    kits.race_async_bot(options, report).await?;
    let time_all = async |growth: u8| {
        let world = World::build(growth.into()).await?;
        let mut timings = commands::time(&commands, &world, options).await?;
        timings.extend(kits.time(&world, options).await?);
        // These come last, because some of them change the world for good.
        timings.extend(routes.time(&world).await?);
        world.server.stop().await.map(|()| timings)
    };
    let (small, large) = (time_all(1).await?, time_all(options.growth).await?);

    let mut pairs: Vec<_> = small.into_iter().zip(large).collect();
    pairs.sort_by(|(_, one), (_, other)| other.cost().total_cmp(&one.cost()));
    report.single("cases timed", float(pairs.len()), "");
    let (growing, flat): (Vec<_>, _) = pairs.iter().partition(|(_, large)| large.work.is_some());
    let head = ["Case", "Small, ms", "Large, ms", "Its first run", "Large ÷ small", "Large, each"];
    for (title, pairs) in [("should not grow", flat), ("must grow with the input", growing)] {
        let rows = pairs.into_iter().map(|(small, large)| cells(small, large)).collect();
        print_table(&format!("Jobs that {title}, worst first"), head, rows);
    }
    let failed = pairs.iter().filter(|(small, large)| (small.cost() + large.cost()).is_nan());
    let failed: Vec<_> = failed.map(|(_, large)| &*large.name).collect();
    ensure!(failed.is_empty(), "these cases failed: {}", failed.join(", "));
    Ok(())
}

fn cells(small: &Timing, large: &Timing) -> [String; 6] {
    let each = |(count, things): &(usize, String)| {
        format!("{} µs for each of {count} {things}", figure(large.cost()))
    };
    [
        large.name.clone(),
        figure(small.median()),
        figure(large.median()),
        figure(large.millis[0]),
        figure(large.median() / small.median()),
        large.work.as_ref().map(each).unwrap_or_default(),
    ]
}
