//! A file of exports to which a download appends. It may have been cut, sorted or reformatted.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::slice;

use anyhow::{Context, bail, ensure};
use flate2::Compression;
use flate2::write::GzEncoder;
use kharman_domain::app::BulkCursor;
use serde::Deserialize;
use serde::de::Error;
use tempfile::NamedTempFile;

use super::record::Record;
use crate::cli::exports::Documents;
use crate::cli::{printable, progress};
use crate::text::{GZIP, unpacked};

pub(super) struct ExportFile {
    sink: Sink,
    matches: u64,
    /// The latest cursor when it was opened. Lines may have been sorted, so it need not be last.
    cursor: BulkCursor,
    /// The file's cursors, if its filters are unknown. Any other match may then be missing from it.
    scattered: Option<HashSet<BulkCursor>>,
    record: Record,
}

impl ExportFile {
    /// Makes the file ready for more exports that pass `filters`, or else leaves it as it is.
    pub(super) fn open(path: &Path, filters: &str) -> anyhow::Result<Self> {
        File::options().append(true).create(true).open(path)?;
        let path = path.canonicalize()?;
        ensure!(path.is_file(), "it is not a plain file");
        let mut record = Record::lock(&path, filters)?;
        let kept = record.kept()?;
        let mut scattered = kept.is_empty().then(HashSet::new);
        let contents = read(&path, |_, cursor| {
            if let Some(held) = &mut scattered {
                held.insert(cursor);
            }
            Ok(())
        })?;
        if contents.matches == 0 {
            scattered = None;
            record.write()?;
        } else {
            ensure!(
                kept.is_empty() || kept == filters,
                "it was downloaded with other filters ({}); give the same, or a new file",
                printable(&kept)
            );
        }

        let start = first_bytes(File::open(&path)?)?;
        let is_named_gzip = path.extension().is_some_and(|it| it == "gz");
        let is_gzip = if start.is_empty() { is_named_gzip } else { start == GZIP };
        // A gzip file may be cut even before its first byte of text.
        let text = unpacked(File::open(&path)?).and_then(first_bytes).unwrap_or_default();
        if !contents.is_tidy || matches!(text[..], [0xfe | 0xff, ..]) {
            rewrite(&path, is_gzip)?;
        }
        let sink = Sink::new(File::options().append(true).open(&path)?, is_gzip);
        Ok(Self { sink, matches: contents.matches, cursor: contents.cursor, scattered, record })
    }

    pub(super) const fn matches(&self) -> u64 {
        self.matches
    }

    pub(super) const fn cursor(&self) -> BulkCursor {
        self.cursor
    }

    /// Whether it may lack matches older than its latest, as a file made by hand may.
    pub(super) const fn may_have_gaps(&self) -> bool {
        self.scattered.is_some()
    }

    /// Adds a match, unless the file had it already.
    pub(super) fn add(&mut self, line: &[u8], cursor: BulkCursor) -> io::Result<()> {
        // A file that was begun with release 0.1 has bare cursors.
        let is_held = |held: &HashSet<_>| held.contains(&cursor) || held.contains(&cursor.bare());
        if !self.scattered.as_ref().is_some_and(is_held) {
            self.sink.write(line)?;
            self.matches += 1;
        }
        Ok(())
    }

    /// Syncs the file. If it `is_whole`, its filters are recorded, so that the next download can go
    /// on from its latest match.
    pub(super) fn close(mut self, is_whole: bool) -> io::Result<()> {
        self.sink.close()?;
        if is_whole && self.scattered.is_some() { self.record.write() } else { Ok(()) }
    }
}

fn first_bytes(source: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(2).read_to_end(&mut bytes).map(|_| bytes)
}

/// What a file holds.
struct Contents {
    matches: u64,
    cursor: BulkCursor,
    /// Whether each export is whole, and has one line to itself.
    is_tidy: bool,
}

/// Hands each whole export to `take`, as one line with its cursor. Only the last may be cut.
fn read(
    path: &PathBuf,
    mut take: impl FnMut(&[u8], BulkCursor) -> io::Result<()>,
) -> anyhow::Result<Contents> {
    let mut documents = Documents::of(slice::from_ref(path)).or_none();
    let mut contents = Contents { matches: 0, cursor: BulkCursor::default(), is_tidy: true };
    let (bar, mut last_line, mut cut) = (progress(None, "matches read from the file"), 0, None);
    loop {
        let document = match documents.read() {
            Ok(Some(document)) => document,
            Ok(None) => break,
            // The cut is between exports, or in the gzip around them.
            Err(error) if is_cut(&error) => return Ok(Contents { is_tidy: false, ..contents }),
            Err(error) => return Err(error),
        };
        let source = document.source;
        let damage = |source| format!("{source} is damaged; cut the file before it");
        if let Some(source) = cut {
            bail!(damage(source));
        }
        // No JSON string holds a line break, so the blank space around one is only layout.
        let lines: Vec<_> =
            document.text.split(|&it| it == b'\n').map(<[u8]>::trim_ascii).collect();
        let mut line = lines.concat();
        match cursor_of(without_debris(&line)) {
            Ok(cursor) => {
                line.push(b'\n');
                take(&line, cursor)?;
                contents.matches += 1;
                contents.cursor = contents.cursor.max(cursor);
            }
            Err(error) if error.is_eof() => cut = Some(source),
            Err(error) if error.is_data() => bail!("{source} is not from the bulk export"),
            Err(_) => bail!(damage(source)),
        }
        contents.is_tidy &= lines.len() == 1 && source.own_line() > Some(last_line);
        last_line = documents.line();
        bar.inc(1);
    }
    contents.is_tidy &= cut.is_none() && contents.matches > 0 && documents.line() > last_line;
    Ok(contents)
}

fn is_cut(error: &anyhow::Error) -> bool {
    error.downcast_ref().map(io::Error::kind) == Some(io::ErrorKind::UnexpectedEof)
}

/// Drops what a cut can leave behind: half a character of UTF-16, or the zeros of a crash.
fn without_debris(mut text: &[u8]) -> &[u8] {
    while let Some(rest) = text.strip_suffix("\u{fffd}".as_bytes()).or(text.strip_suffix(b"\0")) {
        text = rest;
    }
    text
}

/// The cursor of a line of the bulk export.
pub(super) fn cursor_of(line: &[u8]) -> serde_json::Result<BulkCursor> {
    #[derive(Deserialize)]
    struct Export {
        cursor: String,
    }
    let Export { cursor } = serde_json::from_slice(line)?;
    cursor.parse::<u64>().map(BulkCursor::from).map_err(Error::custom)
}

/// Atomically rewrites the file as UTF-8 with one export to a line, and drops a cut one.
fn rewrite(path: &PathBuf, is_gzip: bool) -> anyhow::Result<()> {
    let draft = NamedTempFile::new_in(path.parent().context("it is in no folder")?)?;
    let mut sink = Sink::new(draft.reopen()?, is_gzip);
    read(path, |line, _| sink.write(line))?;
    sink.close()?;
    draft.as_file().set_permissions(fs::metadata(path)?.permissions())?;
    draft.persist(path)?;
    Ok(())
}

/// The end of a file. In gzip, each run adds a member, and readers take them all as one text.
enum Sink {
    Plain(BufWriter<File>),
    Gzip(Box<GzEncoder<File>>),
}

impl Sink {
    fn new(file: File, is_gzip: bool) -> Self {
        if is_gzip {
            Self::Gzip(GzEncoder::new(file, Compression::fast()).into())
        } else {
            Self::Plain(BufWriter::with_capacity(1 << 16, file))
        }
    }

    fn write(&mut self, line: &[u8]) -> io::Result<()> {
        match self {
            Self::Plain(file) => file.write_all(line),
            Self::Gzip(file) => file.write_all(line),
        }
    }

    fn close(self) -> io::Result<()> {
        match self {
            Self::Plain(file) => file.into_inner()?.sync_data(),
            Self::Gzip(file) => file.finish()?.sync_data(),
        }
    }
}
