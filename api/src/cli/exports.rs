//! Reading exports from files, one at a time, however they are laid out.

use std::fmt;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use kharman_domain::json;
use kharman_domain::proof::VerifyError;
use serde_json::Value;

use crate::text::{EXPORT_LIMIT, as_utf8, unpacked};

/// The most bytes of a tournament's export apart from its matches, as UTF-8.
const TOURNAMENT_LIMIT: usize = 64 << 20;
/// And the most JSON values in it.
const TOURNAMENT_VALUES: u32 = 1_000_000;

/// The text of one JSON object, and where it starts.
pub(super) struct Document<'a> {
    pub(super) source: Source<'a>,
    pub(super) text: Vec<u8>,
}

impl Document<'_> {
    /// Whether it looks like a tournament's log, which may be larger than a match's.
    fn has_rounds(&self) -> bool {
        const ROUND: &[u8] = br#""round_paired""#;
        self.text.windows(ROUND.len()).any(|it| it == ROUND)
    }

    pub(super) fn parse(&self) -> Result<Value, VerifyError> {
        let parsed = json::parse(&self.text).or_else(|error| {
            if self.has_rounds() {
                json::parse_up_to(&self.text, TOURNAMENT_VALUES)
            } else {
                Err(error)
            }
        });
        parsed.map_err(|error| {
            let cause = if error.is_eof() {
                "the export is cut short"
            } else {
                "bad JSON in the export that starts here"
            };
            VerifyError::Unreadable(format!("{cause}: {error}"))
        })
    }
}

/// A position in the input.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    /// Named only if there are several.
    file: Option<&'a Path>,
    line: u64,
    /// Inside a JSON list, how many of its items have begun.
    item: Option<u32>,
    /// Whether that list is the `matches` of a tournament.
    is_table: bool,
}

impl Source<'_> {
    pub(super) const fn is_table(self) -> bool {
        self.is_table
    }

    /// Its line, unless it is inside a list.
    pub(super) const fn own_line(self) -> Option<u64> {
        if self.item.is_some() { None } else { Some(self.line) }
    }
}

impl fmt::Display for Source<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}", self.line)?;
        if let Some(item @ 1..) = self.item {
            write!(f, " (item {item})")?;
        }
        self.file.map_or(Ok(()), |file| write!(f, " of {}", file.display()))
    }
}

/// The JSON objects in some files. Each holds one or more, in a row or as a list, plain or in gzip.
///
/// A tournament's export may be too large to hold, so each of its `matches` comes by itself, and
/// then the rest of it.
pub(super) struct Documents<'a> {
    unopened: &'a [PathBuf],
    names_files: bool,
    may_be_empty: bool,
    open: Option<(&'a Path, Splitter<'a>)>,
}

impl<'a> Documents<'a> {
    /// Reads `files` in turn, where `-` is standard input.
    pub(super) const fn of(files: &'a [PathBuf]) -> Self {
        Self { unopened: files, names_files: files.len() > 1, may_be_empty: false, open: None }
    }

    /// Takes a file without any object for no error.
    pub(super) fn or_none(self) -> Self {
        Self { may_be_empty: true, ..self }
    }

    /// The line up to which the present file has been read.
    pub(super) fn line(&self) -> u64 {
        self.open.as_ref().map_or(1, |(_, splitter)| splitter.at.line)
    }

    /// The next object, or what there is of it.
    pub(super) fn read(&mut self) -> anyhow::Result<Option<Document<'a>>> {
        if let Some((path, splitter)) = &mut self.open
            && let Some(document) = splitter.read().map_err(|error| blame(path, error))?
        {
            return Ok(Some(document));
        }
        let Some(path) = self.unopened.split_off_first() else { return Ok(None) };
        let name = self.names_files.then_some(path.as_path());
        let splitter = Splitter::open(path, name).map_err(|error| blame(path, error.into()))?;
        let (_, splitter) = self.open.insert((path, splitter));
        let first = splitter.read().map_err(|error| blame(path, error))?;
        if first.is_none() && self.may_be_empty {
            return self.read();
        }
        let input = name.map_or("the input".into(), Path::to_string_lossy);
        first.map(Some).with_context(|| format!("{input} is empty"))
    }
}

/// Names the file in an error that does not say where it is.
fn blame(path: &Path, error: anyhow::Error) -> anyhow::Error {
    match error.downcast_ref().map(io::Error::kind) {
        Some(io::ErrorKind::UnexpectedEof) => {
            error.context(format!("{} is cut short", path.display()))
        }
        Some(_) => error.context(format!("cannot read {}", path.display())),
        None => error,
    }
}

struct Splitter<'a> {
    input: BufReader<Box<dyn Read>>,
    at: Source<'a>,
    /// The object in whose `matches` the input now is, as far as it has been read.
    outer: Option<Document<'a>>,
}

impl<'a> Splitter<'a> {
    fn open(path: &Path, name: Option<&'a Path>) -> io::Result<Self> {
        let bytes: Box<dyn Read> = if path == Path::new("-") {
            Box::new(io::stdin())
        } else {
            Box::new(File::open(path)?)
        };
        let text = Box::new(as_utf8(unpacked(bytes)?));
        let at = Source { file: name, line: 1, item: None, is_table: false };
        Ok(Self { input: BufReader::with_capacity(1 << 16, text), at, outer: None })
    }

    fn read(&mut self) -> anyhow::Result<Option<Document<'a>>> {
        loop {
            let (mut document, depth) = match self.skip_to_object()? {
                Next::Nothing => return Ok(None),
                Next::Object => {
                    self.at.item = self.at.item.map(|begun| begun.saturating_add(1));
                    let source = Source { is_table: self.outer.is_some(), ..self.at };
                    (Document { source, text: Vec::new() }, 0)
                }
                Next::RestOf(outer) => (outer, 1),
            };
            if self.scan(&mut document, Scanner { depth, ..Scanner::default() })? {
                return Ok(Some(document));
            }
            (self.outer, self.at.item) = (Some(document), Some(0));
        }
    }

    /// Reads on to the end of `document` and says so, or else to the start of its `matches`.
    fn scan(&mut self, document: &mut Document<'a>, mut scanner: Scanner) -> anyhow::Result<bool> {
        let mut limit = EXPORT_LIMIT;
        loop {
            let buffer = self.input.fill_buf()?;
            let stop = buffer.iter().position(|&byte| scanner.stops_at(byte));
            let length = stop.map_or(buffer.len(), |last| last + 1);
            document.text.extend_from_slice(&buffer[..length]);
            self.input.consume(length);
            self.at.line += std::mem::take(&mut scanner.lines);
            if document.text.len() > limit {
                let (at, mebibytes) = (document.source, limit >> 20);
                ensure!(
                    limit < TOURNAMENT_LIMIT && document.has_rounds(),
                    "{at}: the export is cut short, or over the limit of {mebibytes} MiB"
                );
                limit = TOURNAMENT_LIMIT;
            }
            let opens_a_list = stop.is_some() && document.text.ends_with(b"[");
            if opens_a_list && self.outer.is_none() && opens_matches(&document.text) {
                return Ok(false);
            }
            if (stop.is_some() && !opens_a_list) || length == 0 {
                return Ok(true);
            }
        }
    }

    /// Passes blank space, a list's punctuation, and the byte order marks left by joining files.
    fn skip_to_object(&mut self) -> anyhow::Result<Next<'a>> {
        for _ in 0..EXPORT_LIMIT {
            let in_list = self.at.item.is_some();
            match self.input.fill_buf()?.first().copied() {
                None if in_list => return Err(self.cut("the list is cut short")),
                None => return Ok(Next::Nothing),
                Some(0) if self.only_zeros_follow() => return Err(self.cut("only zeros follow")),
                Some(b'{') => return Ok(Next::Object),
                Some(b'\n') => self.at.line += 1,
                Some(b' ' | b'\t' | b'\r' | 0xef | 0xbb | 0xbf) => {}
                Some(b'[') if !in_list => self.at.item = Some(0),
                Some(b',') if in_list => {}
                Some(b']') if in_list => {
                    let outer = self.outer.take();
                    self.at.item = outer.as_ref().and_then(|outer| outer.source.item);
                    if let Some(outer) = outer {
                        return Ok(Next::RestOf(outer));
                    }
                }
                Some(_) => bail!("{}: not a match export, which is a JSON object", self.at),
            }
            self.input.consume(1);
        }
        bail!("{}: more than {} MiB of blank space", self.at, EXPORT_LIMIT >> 20)
    }

    /// A crash can leave zeros where the end of a file was never written.
    fn only_zeros_follow(&mut self) -> bool {
        self.input.by_ref().bytes().take(EXPORT_LIMIT).all(|byte| matches!(byte, Ok(0)))
    }

    fn cut(&self, how: &str) -> anyhow::Error {
        io::Error::new(io::ErrorKind::UnexpectedEof, format!("{}: {how}", self.at)).into()
    }
}

enum Next<'a> {
    Nothing,
    Object,
    /// The end of this object's `matches`.
    RestOf(Document<'a>),
}

/// Whether the `[` with which `text` ends is that of a field named `matches`.
fn opens_matches(text: &[u8]) -> bool {
    let before = text.strip_suffix(b"[").map(<[u8]>::trim_ascii_end);
    let name = before.and_then(|it| it.strip_suffix(b":")).map(<[u8]>::trim_ascii_end);
    name.is_some_and(|it| it.ends_with(br#""matches""#))
}

/// Finds the end of an object without parsing it, so that parsing can use all cores.
#[derive(Default)]
struct Scanner {
    depth: u32,
    in_string: bool,
    escaped: bool,
    lines: u64,
}

impl Scanner {
    /// Whether `byte` ends the object, or opens a list that is one of its own fields.
    fn stops_at(&mut self, byte: u8) -> bool {
        match byte {
            b'\n' => {
                self.lines += 1;
                // No string holds a line break, so this object was cut.
                return self.in_string;
            }
            _ if self.escaped => self.escaped = false,
            b'\\' => self.escaped = true,
            b'"' => self.in_string = !self.in_string,
            b'[' if !self.in_string && self.depth == 1 => return true,
            b'{' if !self.in_string => self.depth += 1,
            b'}' if !self.in_string => self.depth -= 1,
            _ => {}
        }
        self.depth == 0
    }
}
