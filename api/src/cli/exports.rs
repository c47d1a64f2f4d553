//! Reading exports from a file, one at a time, however they are laid out.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use anyhow::{Context, bail};
use kharman_domain::json;
use kharman_domain::proof::{self, PublicKey, Verified, VerifyError};

use crate::text::{EXPORT_LIMIT, as_utf8};

/// The text of one export, and where it starts.
pub(super) struct Document {
    pub(super) line: u64,
    pub(super) text: Vec<u8>,
}

impl Document {
    pub(super) fn verify(&self, key: Option<PublicKey>) -> Result<Verified, VerifyError> {
        let value = json::parse(&self.text).map_err(|error| {
            let cause = if error.is_eof() {
                "the export is cut short"
            } else {
                "bad JSON in the export that starts here"
            };
            VerifyError::Unreadable(format!("{cause}: {error}"))
        })?;
        proof::verify(&value, key)
    }
}

/// Splits a file into JSON objects: one, pretty-printed or not, or any number in a row.
pub(super) struct Documents {
    source: BufReader<Box<dyn Read>>,
    line: u64,
}

impl Documents {
    /// Opens `path`, where `-` is standard input.
    pub(super) fn open(path: &Path) -> anyhow::Result<Self> {
        let open = || -> io::Result<Box<dyn Read>> {
            if path == Path::new("-") {
                return Ok(Box::new(as_utf8(io::stdin())?));
            }
            Ok(Box::new(as_utf8(File::open(path)?)?))
        };
        let source = open().with_context(|| format!("cannot read {}", path.display()))?;
        Ok(Self { source: BufReader::with_capacity(1 << 16, source), line: 1 })
    }

    /// The next object, or what there is of it.
    pub(super) fn read(&mut self) -> anyhow::Result<Option<Document>> {
        if !self.skip_to_object()? {
            return Ok(None);
        }
        let mut document = Document { line: self.line, text: Vec::new() };
        let mut scanner = Scanner::default();
        loop {
            let buffer = self.source.fill_buf()?;
            let end = buffer.iter().position(|&byte| scanner.ends_with(byte));
            let length = end.map_or(buffer.len(), |last| last + 1);
            document.text.extend_from_slice(&buffer[..length]);
            self.source.consume(length);
            if document.text.len() > EXPORT_LIMIT {
                let (line, mebibytes) = (document.line, EXPORT_LIMIT >> 20);
                bail!("line {line}: the export is cut short, or over the limit of {mebibytes} MiB");
            }
            if end.is_some() || length == 0 {
                self.line += scanner.lines;
                return Ok(Some(document));
            }
        }
    }

    /// Passes blank space, and the byte order marks left by joining files.
    fn skip_to_object(&mut self) -> anyhow::Result<bool> {
        for _ in 0..EXPORT_LIMIT {
            match self.source.fill_buf()?.first() {
                None => return Ok(false),
                Some(b'{') => return Ok(true),
                Some(b'\n') => self.line += 1,
                Some(b' ' | b'\t' | b'\r' | 0xef | 0xbb | 0xbf) => {}
                Some(0x1f) => bail!("line {}: this looks compressed; unpack it first", self.line),
                Some(_) => bail!("line {}: not a match export, which is a JSON object", self.line),
            }
            self.source.consume(1);
        }
        bail!("line {}: more than {} MiB of blank space", self.line, EXPORT_LIMIT >> 20)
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
