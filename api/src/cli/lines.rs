//! Lines from a program or a file, of which none may take more than its share of memory.

use std::io::{self, BufRead, BufReader, Read};

use crate::text::as_utf8;

/// One line, without the blank space around it or a byte order mark.
pub(super) enum Line<'a> {
    Text(&'a [u8]),
    Blank,
    /// Its rest is skipped before the next line is read.
    TooLong,
}

pub(super) struct Lines {
    source: BufReader<Box<dyn Read>>,
    limit: usize,
    text: Vec<u8>,
    number: u64,
}

impl Lines {
    /// Reads lines of up to `limit` bytes, and waits for the first byte.
    pub(super) fn new(source: impl Read + 'static, limit: usize) -> io::Result<Self> {
        let mut source = BufReader::new(source);
        // The decoder waits for three bytes, and a first line may have two. So it reads only what
        // starts like the byte order mark of UTF-16.
        let is_utf16 = matches!(source.fill_buf()?, [0xfe | 0xff, ..]);
        let source: Box<dyn Read> =
            if is_utf16 { Box::new(as_utf8(source)) } else { Box::new(source) };
        Ok(Self {
            source: BufReader::with_capacity(1 << 16, source),
            limit,
            text: Vec::new(),
            number: 0,
        })
    }

    /// The number of the line that was read last, from 1.
    pub(super) const fn number(&self) -> u64 {
        self.number
    }

    /// Whether the next line can be read without waiting.
    pub(super) fn is_ready(&self) -> bool {
        !self.is_cut() && self.source.buffer().contains(&b'\n')
    }

    pub(super) fn read(&mut self) -> io::Result<Option<Line<'_>>> {
        if self.is_cut() {
            self.source.skip_until(b'\n')?;
        }
        self.text.clear();
        let mut source = self.source.by_ref().take(self.limit as u64 + 1);
        if source.read_until(b'\n', &mut self.text)? == 0 {
            return Ok(None);
        }
        self.number += 1;
        let text = self.text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&self.text);
        Ok(Some(match text.trim_ascii() {
            _ if self.is_cut() => Line::TooLong,
            [] => Line::Blank,
            text => Line::Text(text),
        }))
    }

    fn is_cut(&self) -> bool {
        self.text.len() > self.limit && !self.text.ends_with(b"\n")
    }
}
