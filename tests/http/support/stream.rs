//! Reading server-sent events.

use std::io::{BufRead, BufReader, Lines};

use ureq::BodyReader;

use super::{Client, SPEC, Value};

const QUIET: [&str; 2] = ["cursor", "heartbeat"];

pub(crate) struct Stream {
    lines: Lines<BufReader<BodyReader<'static>>>,
    /// What a client would resume from.
    pub(crate) last_id: String,
    is_of_one_match: bool,
}

impl Stream {
    #[track_caller]
    pub(crate) fn open(client: &Client, path: &str) -> Self {
        Self::attempt(client, path).expect("the server is down")
    }

    /// Opens a stream on a server that may be down.
    #[track_caller]
    pub(crate) fn attempt(client: &Client, path: &str) -> Option<Self> {
        let response = client.open("GET", path, &[]).ok().filter(|it| it.status() != 503)?;
        assert_eq!(response.status(), 200);
        assert_eq!(response.headers()["content-type"], "text/event-stream; charset=utf-8");
        assert_eq!(response.headers().get("content-encoding"), None);
        let lines = BufReader::new(response.into_body().into_reader()).lines();
        Some(Self {
            lines,
            last_id: String::new(),
            is_of_one_match: path.starts_with("/v1/matches"),
        })
    }

    /// The `Event`s up to the next `Match`, and that `Match`.
    pub(crate) fn batch(&mut self) -> (Vec<Value>, Value) {
        let mut events = Vec::new();
        loop {
            match self.next().expect("the stream closed") {
                (kind, event) if kind == "event" => events.push(event),
                (_, snapshot) => return (events, snapshot),
            }
        }
    }

    /// The `Event`s from here on, for as long as the stream lasts.
    pub(crate) fn events(&mut self) -> impl Iterator<Item = Value> {
        self.filter_map(|(kind, data)| (kind == "event").then_some(data))
    }

    pub(crate) fn await_heartbeat(&mut self) {
        while self.frame().expect("the stream closed").0 != "heartbeat" {}
    }

    fn frame(&mut self) -> Option<(String, Value)> {
        let (mut kind, mut id, mut data) = (String::new(), None, Value::Null);
        loop {
            let line = self.lines.next()?.ok()?;
            match line.split_once(": ") {
                Some(("event", value)) => value.clone_into(&mut kind),
                Some(("id", value)) => {
                    id = value.parse().ok();
                    value.clone_into(&mut self.last_id);
                }
                Some(("data", value)) => data = serde_json::from_str(value).unwrap(),
                _ if line.is_empty() => break,
                _ => assert!(!kind.is_empty(), "a frame starts with `{line}` and not its name"),
            }
        }
        assert!(data.is_object(), "a frame has no JSON");
        match &*kind {
            "event" => SPEC.check_named("Event", &data),
            "match" => SPEC.check_named("Match", &data),
            "activity" => SPEC.check_named("ActivityItem", &data),
            other => assert!(other == "end" || QUIET.contains(&other), "{other}"),
        }
        if self.is_of_one_match {
            assert_eq!(id, data["seq"].as_u64().filter(|_| kind == "event"));
        }
        Some((kind, data))
    }
}

/// Each frame's `event` and `data`, if it holds news.
impl Iterator for Stream {
    type Item = (String, Value);

    fn next(&mut self) -> Option<Self::Item> {
        std::iter::from_fn(|| self.frame()).find(|(kind, _)| !QUIET.contains(&&**kind))
    }
}
