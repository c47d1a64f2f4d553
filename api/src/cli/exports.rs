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

/// The text of one JSON object, and where it starts.
pub(super) struct Document<'a> {
    pub(super) source: Source<'a>,
    pub(super) text: Vec<u8>,
}

impl Document<'_> {
    pub(super) fn parse(&self) -> Result<Value, VerifyError> {
        json::parse(&self.text).map_err(|error| {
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
pub(super) struct Documents<'a> {
    unopened: &'a [PathBuf],
    names_files: bool,
    open: Option<(&'a Path, Splitter<'a>)>,
}

impl<'a> Documents<'a> {
    /// Reads `files` in turn, where `-` is standard input.
    pub(super) const fn of(files: &'a [PathBuf]) -> Self {
        Self { unopened: files, names_files: files.len() > 1, open: None }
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
}

impl<'a> Splitter<'a> {
    fn open(path: &Path, name: Option<&'a Path>) -> io::Result<Self> {
        let bytes: Box<dyn Read> = if path == Path::new("-") {
            Box::new(io::stdin())
        } else {
            Box::new(File::open(path)?)
        };
        let text = Box::new(as_utf8(unpacked(bytes)?)?);
        let at = Source { file: name, line: 1, item: None };
        Ok(Self { input: BufReader::with_capacity(1 << 16, text), at })
    }

    fn read(&mut self) -> anyhow::Result<Option<Document<'a>>> {
        if !self.skip_to_object()? {
            return Ok(None);
        }
        self.at.item = self.at.item.map(|begun| begun.saturating_add(1));
        let mut document = Document { source: self.at, text: Vec::new() };
        let mut scanner = Scanner::default();
        loop {
            let buffer = self.input.fill_buf()?;
            let end = buffer.iter().position(|&byte| scanner.ends_with(byte));
            let length = end.map_or(buffer.len(), |last| last + 1);
            document.text.extend_from_slice(&buffer[..length]);
            self.input.consume(length);
            if document.text.len() > EXPORT_LIMIT {
                let (at, mebibytes) = (self.at, EXPORT_LIMIT >> 20);
                bail!("{at}: the export is cut short, or over the limit of {mebibytes} MiB");
            }
            if end.is_some() || length == 0 {
                self.at.line += scanner.lines;
                return Ok(Some(document));
            }
        }
    }

    /// Passes blank space, a list's punctuation, and the byte order marks left by joining files.
    fn skip_to_object(&mut self) -> anyhow::Result<bool> {
        for _ in 0..EXPORT_LIMIT {
            let in_list = self.at.item.is_some();
            match self.input.fill_buf()?.first() {
                None => {
                    ensure!(!in_list, "{}: the list is cut short", self.at);
                    return Ok(false);
                }
                Some(b'{') => return Ok(true),
                Some(b'\n') => self.at.line += 1,
                Some(b' ' | b'\t' | b'\r' | 0xef | 0xbb | 0xbf) => {}
                Some(b'[') if !in_list => self.at.item = Some(0),
                Some(b',') if in_list => {}
                Some(b']') if in_list => self.at.item = None,
                Some(_) => bail!("{}: not a match export, which is a JSON object", self.at),
            }
            self.input.consume(1);
        }
        bail!("{}: more than {} MiB of blank space", self.at, EXPORT_LIMIT >> 20)
    }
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
    fn ends_with(&mut self, byte: u8) -> bool {
        match byte {
            b'\n' => {
                self.lines += 1;
                // No string holds a line break, so this object was cut.
                return self.in_string;
            }
            _ if self.escaped => self.escaped = false,
            b'\\' => self.escaped = true,
            b'"' => self.in_string = !self.in_string,
            b'{' if !self.in_string => self.depth += 1,
            b'}' if !self.in_string => self.depth -= 1,
            _ => {}
        }
        self.depth == 0
    }
}
