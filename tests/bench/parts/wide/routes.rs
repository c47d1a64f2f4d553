//! Times the requests of `routes.txt`, which must cover the server's OpenAPI document.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use serde_json::Value;
use tokio::time::sleep;

use super::world::{Names, World};
use super::{Case, Timing, report_gaps};
use crate::client::{Connection, STREAM, text_field};
use crate::command::binary;
use crate::document::Document;
use crate::random;
use crate::report::Report;
use crate::sample::millis_since;

const RUNS: usize = 7;

struct Request<'a> {
    caller: &'a str,
    method: &'a str,
    path: &'a str,
    body: &'a str,
}

/// Each case, with the name of what it times.
pub(super) struct Routes(Vec<(Case, String)>);

impl Routes {
    pub(super) async fn load(report: &mut Report) -> Result<Self> {
        let document = Document::of(binary()).await?;
        let (mut cases, mut timed) = (Vec::new(), BTreeSet::new());
        for case in Case::all(include_str!("routes.txt"))? {
            let request = Request::parse(case.text.rsplit(" ; ").next().unwrap_or_default())?;
            timed.extend(document.find(request.method, request.path).map(|it| &*it.id));
            cases.push((case, request.name()));
        }
        let offered = document.operations().map(|it| &*it.id);
        report_gaps(&offered.collect(), &timed, "routes.txt", report);
        Ok(Self(cases))
    }

    pub(super) async fn time(&self, world: &World) -> Result<Vec<Timing>> {
        let mut timings = Vec::new();
        for (case, name) in &self.0 {
            let run = async || run(case.text, world).await;
            timings.push(case.time((name.clone(), RUNS), world, run).await?);
        }
        Ok(timings)
    }
}

/// Takes the steps of a case, and returns the milliseconds of the last.
async fn run(steps: &str, world: &World) -> Result<f64> {
    let (mut names, mut millis) = (world.names.clone(), f64::NAN);
    let unique = 10_000 + u32::from_be_bytes(random::bytes()) % 10_000_000;
    names.insert("unique", unique.to_string());
    let connection = &mut Connection::open(world.server.address).await?;
    // So that the timed request does not pay for the connection.
    connection.get("/healthz", None).await?;
    for step in steps.split(" ; ") {
        if step == "rest" {
            world.server.settle().await?;
            continue;
        }
        let step = fill_in(step, &names)?;
        let (request, start) = (Request::parse(&step)?, Instant::now());
        let answer = request.send(connection).await?;
        millis = millis_since(start);
        remember(&answer, &mut names);
    }
    Ok(millis)
}

impl<'a> Request<'a> {
    fn parse(step: &'a str) -> Result<Self> {
        let mut words = step.splitn(4, ' ');
        let [Some(caller), Some(method), Some(path), body] = [(); 4].map(|()| words.next()) else {
            bail!("`{step}` lacks a caller, a method or a path");
        };
        Ok(Self { caller, method, path, body: body.unwrap_or_default() })
    }

    fn name(&self) -> String {
        let Self { caller, method, path, .. } = self;
        let by = if *caller == "-" { String::new() } else { format!(" as {caller}") };
        format!("{method} {path}{by}")
    }

    /// The whole answer. A request that is only accepted is repeated until its work is done.
    async fn send(&self, connection: &mut Connection) -> Result<String> {
        let token = Some(self.caller).filter(|&caller| caller != "-");
        loop {
            let head = connection.ask(self.method, self.path, token, self.body).await?;
            let mut answer = String::new();
            if head.length.is_some() {
                answer += connection.body(head).await?;
            } else {
                while let Some(chunk) = connection.chunk().await? {
                    answer += chunk;
                    // These streams have no end, so they are timed until their first frames.
                    let is_endless = [STREAM, "/v1/activity/stream"].contains(&self.path);
                    if is_endless && answer.contains("id: ") {
                        break;
                    }
                }
            }
            if head.status != 202 {
                return Ok(answer);
            }
            sleep(Duration::from_millis(10)).await;
        }
    }
}

/// Replaces each `$name`.
fn fill_in(step: &str, names: &Names) -> Result<String> {
    let mut parts = step.split('$');
    let mut filled = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let rest = part.trim_start_matches(|it: char| it.is_ascii_lowercase() || it == '_');
        let name = &part[..part.len() - rest.len()];
        filled += names.get(name).with_context(|| format!("${name} is not known"))?;
        filled += rest;
    }
    Ok(filled)
}

/// Names what the next steps may need from an answer.
fn remember(answer: &str, names: &mut Names) {
    for name in ["id", "token", "cursor", "match"] {
        names.extend(text_field(answer, name).map(|value| (name, value)));
    }
    if let Ok(state) = answer.parse::<Value>() {
        names.extend(state.get("seat").map(|seat| ("seat", seat.to_string())));
        names.extend(state["legal_moves"].get(0).map(|play| ("move", play.to_string())));
    }
}
