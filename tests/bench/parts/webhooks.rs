//! The race of `moves` between an app's users, with and without a webhook that is told each turn.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::mpsc::{self, Sender};
use std::thread;
use std::time::{Instant, SystemTime, UNIX_EPOCH};

use anyhow::{Context, Result};
use kharman_domain::time::Timestamp;
use serde_json::json;

use super::moves::{CPU, RATE, Series};
use crate::client::{Connection, Following, Pace, Way, race, text_field};
use crate::command::{binary, scratch};
use crate::options::Options;
use crate::report::Report;
use crate::report::Target::{AtLeast, AtMost};
use crate::sample::{Sample, float};
use crate::server::{COUNTING, FOR_APPS, Server, sqlite_in};

/// When an item came, and how many milliseconds after its event.
type Arrival = (Instant, f64);

pub(super) async fn run(options: &Options, report: &mut Report) -> Result<()> {
    let [mut without, mut with] = ["no webhook", "a webhook"].map(|it| Series::new(it.to_owned()));
    let (mut rates, mut delays) = (Sample::default(), Sample::default());
    for _ in 0..options.rounds {
        without.add(race_of_users(options, None).await)?;
        let (sender, arrivals) = mpsc::channel();
        with.add(race_of_users(options, Some(receive(sender)?)).await)?;
        let arrivals: Vec<_> = arrivals.try_iter().collect();
        let (end, _) = *arrivals.last().context("nothing was delivered")?;
        let measured = arrivals.iter().filter(|(at, _)| end.duration_since(*at) < options.seconds);
        let millis: Sample = measured.map(|&(_, millis)| millis).collect();
        rates.add(float(millis.len()) / options.seconds.as_secs_f64());
        delays.add(millis.percentile(99));
    }
    for series in [&without, &with] {
        series.report(&[RATE, CPU], report);
    }
    report.rounds("items delivered", &rates, "/s").aim(AtLeast(2000.0));
    report.rounds("p99 from an event to its receiver", &delays, "ms").aim(AtMost(100.0));
    with.compare((RATE, &without), Some(AtLeast(0.9)), report);
    Ok(())
}

async fn race_of_users(options: &Options, receiver: Option<String>) -> Result<Pace> {
    let (folder, flags) = (scratch()?, [&COUNTING[..], &FOR_APPS].concat());
    let server = Server::serve(binary(), &sqlite_in(folder.path()), &flags).await?;
    let connection = &mut Connection::open(server.address).await?;
    let app = connection.create_app().await?;
    if let Some(url) = receiver {
        connection
            .post("/v1/apps/me/webhooks", Some(&app), &json!({"url": url}).to_string())
            .await?;
    }
    let way = Way { app: Some(app.leak()), following: Following::StreamWithoutEcho, ..Way::USUAL };
    let pace = race(options, std::slice::from_ref(&server), None, way).await?;
    server.stop().await.map(|()| pace)
}

/// Starts a receiver on loopback, and gives its URL.
fn receive(arrivals: Sender<Arrival>) -> Result<String> {
    let listener = TcpListener::bind("127.0.0.1:0")?;
    let url = format!("http://{}/", listener.local_addr()?);
    thread::spawn(move || {
        for socket in listener.incoming().flatten() {
            let (arrivals, mut socket) = (arrivals.clone(), BufReader::new(socket));
            thread::spawn(move || while answer(&mut socket, &arrivals).is_some() {});
        }
    });
    Ok(url)
}

fn answer(socket: &mut BufReader<TcpStream>, arrivals: &Sender<Arrival>) -> Option<()> {
    let head = socket.lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    let length = head.filter_map(|line| line.strip_prefix("content-length: ")?.parse().ok()).last();
    let mut body = vec![0; length?];
    socket.read_exact(&mut body).ok()?;
    let at: Timestamp = text_field(str::from_utf8(&body).ok()?, "timestamp").ok()?.parse().ok()?;
    let now = SystemTime::now().duration_since(UNIX_EPOCH).ok()?.as_secs_f64() * 1000.0;
    arrivals.send((Instant::now(), now - float(at.millis().try_into().ok()?))).ok()?;
    socket.get_mut().write_all(b"HTTP/1.1 204 No Content\r\n\r\n").ok()
}
