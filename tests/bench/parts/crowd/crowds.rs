//! The ways in which one address can be heavy while it stays within the stated limits.

use std::cell::Cell;
use std::convert::Infallible;
use std::fmt;
use std::net::{Ipv4Addr, SocketAddr};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use clap::ValueEnum;
use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use kharman_domain::registry::GameId;
use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::time::sleep;

use super::stage::{Stage, TOURNAMENTS, bots, create};
use crate::client::{Connection, Member, dial};
use crate::script;

/// How long one of the crowd's connections rests after a refusal.
const REST: Duration = Duration::from_millis(500);
const FILES: usize = 4096;

/// In the order in which they run. The last six leave work behind, which the next one meets too.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum Crowd {
    /// 17 players hold 256 unfinished bodies each
    Bodies,
    /// 40 players hold 256 streams each
    Streams,
    /// 8 players hold 2 unfinished verifications each
    Verifications,
    /// More idle connections than the server has file descriptors
    Connections,
    /// 256 anonymous gzip exports of 300 long matches
    Exports,
    /// 17 players read a long finished match, over 256 connections
    Reads,
    /// 17 players fork that match, over 64 connections
    Forks,
    /// Listings of a player with 20,000 private matches in play, over 256 connections
    Listings,
    /// 20 apps keep 100 webhooks busy, whose receiver never answers
    DeadWebhooks,
    /// 23 players invite the bystander as fast and as often as allowed
    Invitations,
    /// 40 players create matches whose clocks run out together, every 3 seconds
    Deadlines,
    /// One player keeps 100 Villagers tables of four `hard` bots
    Bots,
    /// 12 players do
    MoreBots,
    /// 40 players start 160 tournaments of 500 tables a round, to which nobody comes
    Tournaments,
}

impl Crowd {
    /// The server's limit on file descriptors, if the crowd is to reach it.
    pub(super) fn files(self, stage: &Stage) -> Option<usize> {
        (self == Self::Connections).then(|| stage.scaled(FILES).max(256))
    }

    /// What [`Crowd::press`] counts, if anything.
    pub(super) fn unit(self) -> Option<&'static str> {
        match self {
            Self::Exports => Some("gzip kB/s"),
            Self::Forks => Some("events/s"),
            Self::Reads | Self::Listings => Some("answers/s"),
            _ => None,
        }
    }

    /// Loads `server` for as long as it is polled.
    pub(super) async fn press(
        self,
        server: SocketAddr,
        stage: &Stage,
        done: &Cell<usize>,
    ) -> Result<Infallible> {
        // An address for each crowd, since the ports that one leaves behind stay taken for a while.
        let caller = Caller { from: Ipv4Addr::new(127, 0, 1, 1 + self as u8), server, stage, done };
        let token = |lane: usize, players: usize| &*stage.puppet(lane % players).token;
        let head = |request: &str, token: &str| {
            format!("{request} HTTP/1.1\r\nhost: localhost\r\nauthorization: Bearer {token}\r\n")
        };
        let unfinished = |request, token| head(request, token) + "content-length: 999\r\n\r\n{";
        let (long, at) = (format!("/v1/matches/{}", stage.long.0), stage.long.1);
        match self {
            Self::Bodies => {
                caller.hold(17 * 256, |it| unfinished("POST /v1/matches", token(it, 17))).await
            }
            Self::Streams => {
                let request = format!("GET /v1/matches/{}/stream?after=2", stage.quiet);
                caller.hold(40 * 256, |lane| head(&request, token(lane, 40)) + "\r\n").await
            }
            Self::Verifications => {
                caller.hold(16, |lane| unfinished("POST /v1/verifications", token(lane, 8))).await
            }
            Self::Connections => caller.hold(FILES + FILES / 4, |_| String::new()).await,
            Self::Exports => {
                let request = "GET /v1/exports HTTP/1.1\r\nhost: localhost\r\n\
                    accept-encoding: gzip\r\nconnection: close\r\n\r\n";
                caller.hold(256, |_| request.to_owned()).await
            }
            Self::Reads => {
                caller
                    .repeat(256, async |it, lane| {
                        it.get(&long, Some(token(lane, 17))).await.map(|_| 1)
                    })
                    .await
            }
            Self::Forks => {
                let seats = vec![json!({"kind": "me"}); 4];
                let terms = json!({"at": at, "seats": seats, "visibility": "public"});
                let path = format!("{long}/forks");
                caller
                    .repeat(64, async |it, lane| {
                        create(it, &path, stage.puppet(lane % 17), &terms).await.map(|_| at)
                    })
                    .await
            }
            Self::Listings => {
                let theirs = format!("/v1/matches?player={}", stage.puppet(0).id);
                let own_turn = "/v1/matches?my_turn=true&game=keyflower";
                let lists = [(&*theirs, None), (own_turn, Some(token(0, 1)))];
                let list = async |connection: &mut Connection, lane: usize| {
                    let (path, token) = lists[lane % 2];
                    connection.get(path, token).await.map(|_| 1)
                };
                caller.repeat(256, list).await
            }
            Self::DeadWebhooks => caller.keep_dead_webhooks().await,
            Self::Invitations => {
                let guest = json!({"kind": "invited", "player": stage.bystander.id});
                let terms = script::terms(GameId::Orchard, &[json!({"kind": "me"}), guest]);
                caller
                    .repeat(23, async |it, lane| {
                        create(it, "/v1/matches", stage.puppet(lane), &terms).await.map(|_| 1)
                    })
                    .await
            }
            Self::Deadlines => {
                let start = Instant::now();
                let doomed = async |connection: &mut Connection, lane| {
                    let clock = json!({"seconds_per_move": 3 - start.elapsed().as_secs() % 3});
                    let mut terms = script::hot_seat_terms();
                    terms["clock"] = clock;
                    create(connection, "/v1/matches", stage.puppet(lane), &terms).await.map(|_| 1)
                };
                caller.repeat(40, doomed).await
            }
            Self::Bots | Self::MoreBots => {
                let terms = script::terms(GameId::Villagers, &bots("hard"));
                let players = if self == Self::Bots { 1 } else { 12 };
                caller
                    .repeat(4 * players, async |it, lane| {
                        create(it, "/v1/matches", stage.puppet(lane % players), &terms)
                            .await
                            .map(|_| 1)
                    })
                    .await
            }
            Self::Tournaments => {
                let start = |lane: usize| {
                    let (path, creator) = &stage.tournaments[lane];
                    head(&format!("POST {path}/start"), &creator.token)
                        + "content-length: 0\r\n\r\n"
                };
                caller.hold(TOURNAMENTS, start).await
            }
        }
    }
}

struct Caller<'a> {
    from: Ipv4Addr,
    server: SocketAddr,
    stage: &'a Stage,
    done: &'a Cell<usize>,
}

impl Caller<'_> {
    /// Each app's user opens a match every 50 ms, of which all five of its webhooks try to tell.
    async fn keep_dead_webhooks(&self) -> Result<Infallible> {
        let deaf = tokio::net::TcpListener::bind("127.0.0.1:0").await?;
        let webhook = json!({"url": format!("http://{}/", deaf.local_addr()?)}).to_string();
        self.on_each(20, async |_| {
            let mut connection = Connection::over(dial(self.from, self.server).await?)?;
            let app = connection.create_app().await?;
            for _ in 0..5 {
                connection.post("/v1/apps/me/webhooks", Some(&app), &webhook).await?;
            }
            let user = Member::of_app(&mut connection, &app).await?;
            loop {
                create(&mut connection, "/v1/matches", &user, &script::hot_seat_terms()).await?;
                sleep(Duration::from_millis(50)).await;
            }
        })
        .await
    }

    /// On each connection sends a text and reads what comes, and starts again once it is closed.
    async fn hold(&self, lanes: usize, text: impl Fn(usize) -> String) -> Result<Infallible> {
        self.on_each(lanes, async |lane| {
            let mut socket = dial(self.from, self.server).await?;
            socket.write_all(text(lane).as_bytes()).await.ok();
            let mut kilobyte = [0; 1000];
            while socket.read_exact(&mut kilobyte).await.is_ok() {
                self.done.update(|done| done + 1);
            }
            Ok(())
        })
        .await
    }

    /// On each connection makes one request after another, and starts again after a refusal.
    async fn repeat(
        &self,
        lanes: usize,
        request: impl AsyncFn(&mut Connection, usize) -> Result<usize>,
    ) -> Result<Infallible> {
        self.on_each(lanes, async |lane| {
            let mut connection = Connection::over(dial(self.from, self.server).await?)?;
            while let Ok(work) = request(&mut connection, lane).await {
                self.done.update(|done| done + work);
            }
            Ok(())
        })
        .await
    }

    async fn on_each(
        &self,
        lanes: usize,
        attempt: impl AsyncFn(usize) -> Result<()>,
    ) -> Result<Infallible> {
        let lane = async |lane| {
            loop {
                attempt(lane).await.context("the crowd could not go on")?;
                sleep(REST).await;
            }
        };
        let mut lanes: FuturesUnordered<_> = (0..self.stage.scaled(lanes)).map(lane).collect();
        lanes.next().await.context("the crowd is empty")?
    }
}

impl fmt::Display for Crowd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.to_possible_value().ok_or(fmt::Error)?.get_name())
    }
}
