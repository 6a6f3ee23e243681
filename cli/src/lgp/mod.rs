//! LGP, the archive that holds Final Fantasy VII's PC files. It is read a member at a time.

mod directory;
mod replace;

use crate::limits;
use anyhow::{Context, Result, ensure};
use directory::Entry;
use std::collections::HashMap;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

const SIGNATURE: &[u8; 12] = b"\0\0SQUARESOFT";
const NAME_LEN: usize = 20;
/// Each member's data follows its name and a 32-bit length.
const MEMBER_HEADER_LEN: u64 = NAME_LEN as u64 + 4;

/// An open archive. A member's path is the archive's path with the member's name joined on.
pub struct Archive<R = File> {
    path: PathBuf,
    reader: Mutex<R>,
    entries: Vec<Entry>,
    entry_numbers: HashMap<PathBuf, usize>,
}

impl Archive {
    /// Opens the archive at `path` and reads its directory.
    pub fn open(path: &Path) -> Result<Self> {
        Self::new(path, File::open(path)?)
    }

    /// Whether `path` is a regular file with an archive's signature or extension.
    pub fn recognize(path: &Path) -> bool {
        let is_signed = || {
            let mut start = [0; SIGNATURE.len()];
            File::open(path)
                .and_then(|mut file| file.read_exact(&mut start))
                .is_ok()
                && start == *SIGNATURE
        };
        path.is_file() && (Self::is_named_like_one(path) || is_signed())
    }

    pub(crate) fn is_named_like_one(path: &Path) -> bool {
        path.extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case("lgp"))
    }
}

impl<R: Read + Seek> Archive<R> {
    /// Reads the directory from `reader`. `path` only names the archive.
    pub fn new(path: &Path, mut reader: R) -> Result<Self> {
        let entries = directory::read(path, &mut reader)?;
        let entry_numbers = entries
            .iter()
            .map(|entry| entry.path.clone())
            .zip(0..)
            .collect();
        Ok(Self {
            path: path.into(),
            reader: Mutex::new(reader),
            entries,
            entry_numbers,
        })
    }

    /// The archive's own path.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Each member's path, in directory order.
    pub fn members(&self) -> impl Iterator<Item = &Path> {
        self.entries.iter().map(|entry| entry.path.as_path())
    }

    /// The content of a member. A damaged one does not affect the others.
    pub fn read(&self, member: &Path) -> Result<Vec<u8>> {
        let entry = self.entry(member)?;
        let mut reader = self.lock();
        let len = seek_to_data(&mut *reader, entry)?;
        limits::FILE_BYTES.check(len)?;
        let mut bytes = vec![0; len as usize];
        reader.read_exact(&mut bytes)?;
        Ok(bytes)
    }

    fn entry(&self, member: &Path) -> Result<&Entry> {
        let number = self
            .entry_numbers
            .get(member)
            .context("the archive has no such member")?;
        Ok(&self.entries[*number])
    }

    fn lock(&self) -> MutexGuard<'_, R> {
        self.reader.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Leaves `reader` at the member's data, and returns its checked length.
fn seek_to_data(reader: &mut (impl Read + Seek), entry: &Entry) -> Result<u64> {
    let Entry { offset, room, .. } = *entry;
    let no_room =
        || format!("the member at byte {offset} of the archive is cut short or overlaps another");
    let room = room.checked_sub(MEMBER_HEADER_LEN).with_context(no_room)?;
    reader.seek(SeekFrom::Start(offset + NAME_LEN as u64))?;
    let mut len = [0; 4];
    reader.read_exact(&mut len)?;
    let len = u32::from_le_bytes(len).into();
    ensure!(len <= room, no_room());
    Ok(len)
}
