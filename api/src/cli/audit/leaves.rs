//! A ledger's leaves on disk: one line each, all of one width, so that any can be read at once.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek, SeekFrom, Write};
use std::ops::Range;

use kharman_domain::proof::{Checkpoint, Frontier, Leaf, LedgerEntry};

/// An id, a space, a hash and a line feed.
const WIDTH: u64 = 32 + 1 + 64 + 1;
/// How many leaves are held in memory in the search for a match that has two.
const CHUNK: usize = 1 << 15;

/// Each call moves the file's position, so only one [`Leaves::read`] can be under way.
pub(super) struct Leaves(pub(super) File);

impl Leaves {
    pub(super) fn count(&self) -> io::Result<u64> {
        Ok(self.0.metadata()?.len() / WIDTH)
    }

    pub(super) fn truncate(&mut self, count: u64) -> io::Result<()> {
        self.0.set_len(count * WIDTH)
    }

    pub(super) fn append(&mut self, leaves: &[Leaf]) -> io::Result<()> {
        let mut lines = Vec::new();
        leaves.iter().try_for_each(|leaf| writeln!(lines, "{} {}", leaf.id, leaf.head))?;
        self.0.seek(SeekFrom::End(0))?;
        self.0.write_all(&lines)
    }

    pub(super) fn read(
        &mut self,
        range: Range<u64>,
    ) -> io::Result<impl Iterator<Item = io::Result<Leaf>>> {
        self.0.seek(SeekFrom::Start(range.start * WIDTH))?;
        let (mut lines, mut line) = (BufReader::new(&self.0), String::new());
        Ok(range.map(move |index| {
            line.clear();
            lines.read_line(&mut line)?;
            parse(&line).ok_or_else(|| {
                io::Error::other(format!("line {} of the mirror's leaves is damaged", index + 1))
            })
        }))
    }

    pub(super) fn get(&mut self, index: u64) -> io::Result<Leaf> {
        self.read(index..index + 1)?.next().unwrap_or(Err(io::ErrorKind::UnexpectedEof.into()))
    }

    /// The tree over some of the leaves.
    pub(super) fn tree(&mut self, range: Range<u64>) -> io::Result<Frontier> {
        let mut tree = Frontier::default();
        for leaf in self.read(range)? {
            tree.push(&leaf?);
        }
        Ok(tree)
    }

    /// The proof that `checkpoint`, whose leaves these are, has the one at `index`.
    pub(super) fn entry(&mut self, checkpoint: &Checkpoint, index: u64) -> io::Result<LedgerEntry> {
        let leaf = self.get(index)?;
        let hash_over = |range| self.tree(range).map(|tree| tree.root());
        let entry = LedgerEntry::prove(checkpoint, index, leaf, hash_over)?;
        entry.ok_or_else(|| io::Error::other("the mirror's leaves are not those of its checkpoint"))
    }

    /// The indices of two leaves of one match, of which the later is in `new`.
    pub(super) fn find_repeat(&mut self, new: Range<u64>) -> io::Result<Option<(u64, u64)>> {
        for start in new.clone().step_by(CHUNK) {
            let end = new.end.min(start + CHUNK as u64);
            let ids =
                self.read(start..end)?.zip(start..).map(|(leaf, index)| Ok((leaf?.id, index)));
            let mut chunk = ids.collect::<io::Result<Vec<_>>>()?;
            chunk.sort_unstable();
            for (leaf, index) in self.read(0..end)?.zip(0..) {
                let id = leaf?.id;
                let later = chunk.get(chunk.partition_point(|&other| other <= (id, index)));
                if let Some(&(_, later)) = later.filter(|(other, _)| *other == id) {
                    return Ok(Some((index, later)));
                }
            }
        }
        Ok(None)
    }
}

fn parse(line: &str) -> Option<Leaf> {
    let (id, head) = line.strip_suffix('\n')?.split_once(' ')?;
    Some(Leaf { id: id.parse().ok()?, head: head.parse().ok()? })
}
