//! Taking turns at an archive.
//!
//! The lock is on an empty file beside it. On Windows a lock on the archive itself would shut out
//! every reader, and a new archive has nothing to lock.

use super::litter::{Litter, temporary_for};
use fs4::FileExt;
use same_file::Handle;
use std::fs::File;
use std::io;
use std::path::Path;

/// The fields are dropped in order, so the file goes while it is still locked.
pub(super) struct Lock {
    _litter: Litter,
    _file: File,
}

impl Lock {
    /// Waits until no other run holds the lock of `archive`, whose folder must exist.
    pub(super) fn wait_for(archive: &Path) -> io::Result<Self> {
        let path = temporary_for(archive);
        loop {
            let mut options = File::options();
            let file = options.read(true).append(true).create(true).open(&path)?;
            FileExt::lock(&file)?;
            // Whoever held it has removed it, and another run may have made the next.
            let held = Handle::from_file(file.try_clone()?)?;
            if Handle::from_path(&path).is_ok_and(|named| named == held) {
                return Ok(Self {
                    _litter: Litter::of(path),
                    _file: file,
                });
            }
        }
    }
}
