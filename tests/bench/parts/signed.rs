//! The same matches with and without signatures, on the server and in `kharman verify`.

use std::fs::File;

use anyhow::Result;
use ed25519_dalek::{Signer, SigningKey};
use kharman_domain::matches::Pledge;
use kharman_domain::registry::{GameId, Move};
use serde_json::{Value, json};

use crate::client::{Connection, Party, spread, text_field};
use crate::command::{self, kharman, scratch};
use crate::options::Options;
use crate::report::Report;
use crate::sample::{Sample, float};
use crate::script::{self, Length, Script};
use crate::server::{Server, sqlite_in};

const MATCHES: usize = 256;

pub(super) async fn run(options: &Options, report: &mut Report) -> Result<()> {
    let scripts = Script::several(MATCHES, &script::rules(GameId::Orchard, 2)?, Length::Whole)?;
    let key = SigningKey::from_bytes(&[7; 32]);
    let mut rows =
        [("unsigned", None), ("signed", Some(&key))].map(|it| (it, <[Sample; 2]>::default()));
    for _ in 0..options.rounds {
        for ((_, key), samples) in &mut rows {
            let micros = measure(options, &scripts, *key).await?;
            samples.iter_mut().zip(micros).for_each(|(sample, micros)| sample.add(micros));
        }
    }
    for ((name, _), [server, verify]) in &rows {
        report.rounds(&format!("{name}: server's CPU a move"), server, "µs");
        report.rounds(&format!("{name}: CPU of `verify` a move"), verify, "µs");
    }
    Ok(())
}

async fn measure(
    options: &Options,
    scripts: &[Script],
    key: Option<&SigningKey>,
) -> Result<[f64; 2]> {
    let folder = scratch()?;
    let server = Server::kharman(&sqlite_in(folder.path())).await?;
    let connection = &mut Connection::open(server.address).await?;
    let (party, before) = (Party::register(connection, 2).await?, server.process.cpu()?);
    let play =
        async |to: &mut Connection, number: usize| play(to, &party, &scripts[number], key).await;
    spread((server.address, options.in_flight), scripts.len(), play).await?;
    let serving = server.process.cpu()? - before;

    let file = folder.path().join("exports");
    connection.download("/v1/exports", &mut File::create(&file)?).await?;
    // If it ended any later, its CPU time would be counted as that of `verify`.
    server.stop().await?;
    let verifying = command::run(kharman("verify").arg(file)).await?.cpu;
    let moves = float(scripts.iter().map(|it| it.moves.len()).sum());
    Ok([serving, verifying].map(|seconds| 1e6 * seconds / moves))
}

async fn play(
    to: &mut Connection,
    party: &Party,
    script: &Script,
    key: Option<&SigningKey>,
) -> Result<()> {
    let (mut terms, public) = (script.terms.clone(), key.map(|it| hex::encode(it.verifying_key())));
    terms["signing_key"] = json!(public);
    let id = text_field(
        to.post("/v1/matches", Some(&party.0[0].token), &terms.to_string()).await?,
        "id",
    )?;
    let (path, joining) = (format!("/v1/matches/{id}"), json!({"signing_key": public}).to_string());
    let joined = to.post(format_args!("{path}/join"), Some(&party.0[1].token), &joining).await?;
    let mut head = text_field(joined, "head")?;
    for step in &script.moves {
        let mut body: Value = step.body.parse()?;
        if let Some(key) = key {
            let mut pledge = Pledge::new(id.parse()?, step.seat, head.parse()?);
            let message = pledge.add_move(Move::from_json(&body["move"])?);
            body["signature"] = hex::encode(key.sign(&message).to_bytes()).into();
        }
        let token = Some(&*party.0[step.seat.index()].token);
        to.key_next_request();
        head = text_field(
            to.post(format_args!("{path}/moves"), token, &body.to_string()).await?,
            "head",
        )?;
    }
    Ok(())
}
