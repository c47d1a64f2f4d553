//! The player who only wants to play.

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use anyhow::Result;
use kharman_domain::registry::GameId;
use serde_json::json;
use tokio::time::sleep;

use super::stage::{Stage, create};
use crate::client::{Connection, Member, Party, Sitting};
use crate::sample::{Sample, millis_since};
use crate::script::{self, Script};

pub(super) const KINDS: [&str; 3] = ["moves", "reads", "easy replies"];

/// Keeps the player well within their own rate limit.
const PAUSE: Duration = Duration::from_millis(20);

#[derive(Default)]
pub(super) struct Experience {
    /// One sample for each of the [`KINDS`].
    pub(super) millis: [Sample; 3],
    /// Requests that were refused or got no answer.
    pub(super) refusals: usize,
}

/// Plays for `time` on a thread of its own, where making the crowd's requests cannot delay it.
pub(super) async fn play(server: SocketAddr, stage: &Stage, time: Duration) -> Result<Experience> {
    let (me, pair) = (stage.bystander.clone(), stage.pair.clone());
    let play = move || {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let script = Script::new(GameId::Orchard, 0)?;
        let (mut experience, end) = (Experience::default(), Instant::now() + time);
        while Instant::now() < end {
            let sitting = sit(server, (&me, &pair), &script, end, &mut experience.millis);
            if let Err(refusal) = runtime.block_on(sitting) {
                eprintln!("the bystander was refused: {refusal:#}");
                experience.refusals += 1;
                std::thread::sleep(PAUSE);
            }
        }
        Ok(experience)
    };
    tokio::task::spawn_blocking(play).await?
}

/// Plays one match, and after each move reads a match and has a bot open another.
async fn sit(
    server: SocketAddr,
    (me, pair): (&Member, &Party),
    script: &Script,
    end: Instant,
    [moves, reads, replies]: &mut [Sample; 3],
) -> Result<()> {
    let seats = [json!({"kind": "bot", "level": "easy"}), json!({"kind": "me"})];
    let (against_a_bot, token) = (script::terms(GameId::Orchard, &seats), Some(&*me.token));
    let connection = &mut Connection::open(server).await?;
    let mut sitting = Sitting::start(connection, pair.clone(), script, None).await?;
    while sitting.has_moves_left() && Instant::now() < end {
        let start = Instant::now();
        sitting.play_next(connection).await?;
        moves.add(millis_since(start));

        let id = create(connection, "/v1/matches", me, &against_a_bot).await?;
        let start = Instant::now();
        connection.get(format_args!("/v1/matches/{id}?after=2&wait=30"), token).await?;
        replies.add(millis_since(start));

        // On a new connection, for which the node must have room too.
        let start = Instant::now();
        Connection::open(server).await?.get(format_args!("/v1/matches/{id}"), token).await?;
        reads.add(millis_since(start));

        connection.post(format_args!("/v1/matches/{id}/resign"), token, "{}").await?;
        sleep(PAUSE).await;
    }
    Ok(())
}
