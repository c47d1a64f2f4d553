//! JSON as editors and shells really save it.

use std::io::{self, Cursor, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;

/// The most bytes of one export, as UTF-8.
pub(crate) const EXPORT_LIMIT: usize = 8 << 20;

/// What a gzip file starts with, and no JSON does.
pub(crate) const GZIP: [u8; 2] = [0x1f, 0x8b];

/// Reads what is in a gzip file, or in several that were joined, and any other file as it is.
pub(crate) fn unpacked<'a>(mut source: impl Read + 'a) -> io::Result<Box<dyn Read + 'a>> {
    let mut start = Vec::new();
    source.by_ref().take(2).read_to_end(&mut start)?;
    let is_packed = start == GZIP;
    let whole = Cursor::new(start).chain(source);
    Ok(if is_packed { Box::new(MultiGzDecoder::new(whole)) } else { Box::new(whole) })
}

/// Reads UTF-8, or the UTF-16 that a byte order mark announces, as plain UTF-8.
pub(crate) fn as_utf8(source: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source)
}
