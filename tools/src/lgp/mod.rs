//! LGP, the archive that holds Final Fantasy VII's PC files. It is read a member at a time.

mod build;
mod directory;
mod replace;

use crate::error::{FileFault, ensure};
use crate::{Result, limits, naming};
pub use build::write_new;
use directory::Entry;
use std::collections::HashMap;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

const SIGNATURE: &[u8; 12] = b"\0\0SQUARESOFT";
const NAME_LEN: usize = 20;
const ENTRY_LEN: usize = 27;
const FOLDER_NAME_LEN: usize = 128;
/// The size of the hash table by which the game finds a name.
const BUCKET_COUNT: usize = 900;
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
        (path.is_file() && Self::is_named_like_one(path)) || Self::is_signed(path)
    }

    /// Whether `path` is a regular file that starts as an archive does.
    pub(crate) fn is_signed(path: &Path) -> bool {
        let mut start = [0; SIGNATURE.len()];
        let read = |mut file: File| file.read_exact(&mut start);
        path.is_file() && File::open(path).and_then(read).is_ok() && start == *SIGNATURE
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

    /// The member at `relative` in any letter case.
    pub(crate) fn find(&self, relative: &Path) -> Option<&Path> {
        let path = self.path.join(relative);
        if let Ok(entry) = self.entry(&path) {
            return Some(&entry.path);
        }
        let wanted = naming::fold(path.as_os_str());
        (self.members()).find(|member| naming::fold(member.as_os_str()) == wanted)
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
            .ok_or(FileFault::NoSuchMember)?;
        Ok(&self.entries[*number])
    }

    fn lock(&self) -> MutexGuard<'_, R> {
        self.reader.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Leaves `reader` at the member's data, and returns its checked length.
fn seek_to_data(reader: &mut (impl Read + Seek), entry: &Entry) -> Result<u64> {
    let Entry { offset, room, .. } = *entry;
    let no_room = FileFault::MemberOverruns(offset);
    let room = room.checked_sub(MEMBER_HEADER_LEN).ok_or(no_room.clone())?;
    reader.seek(SeekFrom::Start(offset + NAME_LEN as u64))?;
    let mut len = [0; 4];
    reader.read_exact(&mut len)?;
    let len = u32::from_le_bytes(len).into();
    ensure!(len <= room, no_room);
    Ok(len)
}
