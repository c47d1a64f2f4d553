//! Reading the bulk export line by line, through broken connections and past damaged matches.

use std::io::{self, BufRead, BufReader, Read};
use std::thread;

use anyhow::{Context, bail, ensure};
use serde::Deserialize;
use ureq::http::StatusCode;

use super::{PAUSES, Refusal, Remote};
use crate::text::{EXPORT_LIMIT, unpacked};

/// The most lines that one request asks for.
const PAGE: u64 = 1000;

/// What the bulk export has at one place.
pub(in crate::cli) enum Served {
    /// An export, with its line feed.
    Line(Vec<u8>),
    /// A match that the server says it cannot read.
    Damaged,
    /// The server's history does not have the cursor of the line before. Nothing follows.
    Disowned,
}

pub(in crate::cli) struct BulkExport<'a> {
    remote: &'a Remote,
    /// The filters, as a query string.
    filters: &'a str,
    cursor: String,
    left: u64,
    /// The lines to ask for next; few after a break, which may be at a damaged match.
    page: u64,
    answer: Option<BufReader<Box<dyn Read>>>,
    /// The last line of `answer`, whose cursor is not yet in `cursor`.
    last: Option<Vec<u8>>,
}

impl<'a> BulkExport<'a> {
    /// Up to `count` matches after `cursor`.
    pub(in crate::cli) const fn new(
        remote: &'a Remote,
        filters: &'a str,
        cursor: String,
        count: u64,
    ) -> Self {
        Self { remote, filters, cursor, left: count, page: PAGE, answer: None, last: None }
    }

    pub(in crate::cli) fn read(&mut self) -> anyhow::Result<Option<Served>> {
        let mut pauses = PAUSES.into_iter();
        while self.left > 0 {
            let line = match &mut self.answer {
                Some(answer) => read_line(answer),
                None => match self.request() {
                    Ok(body) => unpacked(body.into_reader()).and_then(|text| {
                        read_line(self.answer.insert(BufReader::with_capacity(1 << 16, text)))
                    }),
                    Err(error) => return self.refused(error).map(Some),
                },
            };
            match line {
                Ok(line) if line.is_empty() && self.last.is_none() => break,
                Ok(line) if line.is_empty() => {
                    (self.answer, self.page) = (None, PAGE.min(2 * self.page));
                }
                Ok(line) => {
                    let mebibytes = EXPORT_LIMIT >> 20;
                    ensure!(line.ends_with(b"\n"), "the server sent a line over {mebibytes} MiB");
                    line.clone_into(self.last.get_or_insert_default());
                    self.left -= 1;
                    return Ok(Some(Served::Line(line)));
                }
                Err(error) => {
                    let pause = pauses.next().ok_or(error);
                    thread::sleep(pause.context("the bulk export keeps breaking off")?);
                    (self.answer, self.page) = (None, 1);
                }
            }
        }
        Ok(None)
    }

    fn request(&mut self) -> anyhow::Result<ureq::Body> {
        #[derive(Deserialize)]
        struct Line {
            cursor: String,
        }
        if let Some(last) = self.last.take() {
            let line = serde_json::from_slice::<Line>(&last).ok();
            self.cursor = line.context("a line of the bulk export has no cursor")?.cursor;
        }
        let cursor: String = form_urlencoded::byte_serialize(self.cursor.as_bytes()).collect();
        let (filters, limit) = (self.filters, self.left.min(self.page));
        self.remote.open(&format!("/v1/exports?{filters}&limit={limit}&cursor={cursor}"))
    }

    fn refused(&mut self, error: anyhow::Error) -> anyhow::Result<Served> {
        let refusal = |status| Refusal::within(&error, status);
        if let Some(Refusal { cursor: Some(past), .. }) = refusal(StatusCode::SERVICE_UNAVAILABLE) {
            (self.cursor, self.left) = (past.clone(), self.left - 1);
            return Ok(Served::Damaged);
        }
        let field = refusal(StatusCode::UNPROCESSABLE_ENTITY).and_then(|it| it.field.as_deref());
        if field != Some("cursor") {
            bail!(error);
        }
        self.left = 0;
        Ok(Served::Disowned)
    }
}

/// The next line; nothing at the end, and only its start if it is over the limit.
pub(in crate::cli) fn read_line(source: &mut impl BufRead) -> io::Result<Vec<u8>> {
    let mut line = Vec::new();
    let length = source.take(EXPORT_LIMIT as u64 + 1).read_until(b'\n', &mut line)?;
    if (1..=EXPORT_LIMIT).contains(&length) && !line.ends_with(b"\n") {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    Ok(line)
}
